// What an order rules out: "always use pnpm", "always pass `--frozen`", "work on a feature branch".
import { LAUNCHED_BY, RIVALS } from "../../effects/programs/alternatives.ts";
import { actBan } from "./act-bans.ts";
import type { Clause } from "./clauses.ts";
import { isOption, type SpeltCommand, spell } from "./code.ts";
import { banOn } from "./command-bans.ts";
import { commitDemands } from "./commit-demands.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain } from "./groups.ts";
import { has, is, type Token } from "./tokens.ts";

function rivalBans(chosen: SpeltCommand, isOrder: boolean, tokens: readonly Token[]): Draft[] {
  const rivals = chosen.head.length === 1 && chosen.args.length === 0 ? (RIVALS.get(chosen.head[0] ?? "") ?? []) : [];
  // "Use npm or pnpm" chooses neither.
  if (rivals.some((rival) => tokens.some(({ text }) => text === rival))) return [];
  return rivals.flatMap((rival) => {
    const drafts = banOn(spell(rival), [chosen]);
    return isOrder
      ? drafts
      : drafts.map((draft) => ({ ...draft, does: "install", examples: { stops: [`${rival.split(" ")[0]} install`] } }));
  });
}

function launcherBans({ head }: SpeltCommand): Draft[] {
  const launcher = head.slice(0, 2).join(" ");
  const tools =
    head.length === 2 ? LAUNCHED_BY.get(launcher) : LAUNCHED_BY.get(launcher)?.filter((tool) => tool === head[2]);
  return (tools ?? []).flatMap((tool) => banOn(spell(tool), [spell(`${launcher} ${tool}`)]));
}

/** An option is wanted on the commands that the file shows it with. */
function optionDemands(code: string, { commands }: Context): Draft[] {
  const own = spell(code);
  const option = isOption(code) ? code.split(/[ =]/)[0] : own.args.length === 1 ? own.args.find(isOption) : undefined;
  if (!option) return [];
  const shown = isOption(code)
    ? commands.map(spell).filter(({ args }) => args.some((arg) => arg.split("=")[0] === option))
    : [own];
  const heads = new Set(shown.map(({ head }) => head.slice(0, /^(?:gh|glab)$/.test(head[0] ?? "") ? 3 : 2).join(" ")));
  return [...heads].flatMap((head) => banOn(spell(head), [spell(`${head} ${option}`)]));
}

/** "For the frontend, use bun" and "use `--release` for benchmarks" hold only in part. */
function isForEverything(after: readonly Token[]): boolean {
  const scope = after.map(({ text }) => text).join(" ");
  const isPartial = /\b(?:front|back)-?end|\bdocs|website|\bci\b|docker|global|前 端|后 端/i.test(scope);
  return !isPartial && !has(after, "main") && !after.some(({ kind, text }) => kind === "code" && text.includes("/"));
}

export function requirementsOf({ tokens, mood }: Clause, context: Context): Draft[] {
  const lead = tokens.find((token) => !is(token, "filler", "we", "it"));
  const isOrder = mood === "must" || is(lead, "use", "own-branch");
  const isFact = has(context.tokens, "uses");
  if (has(context.tokens, "prefer", "may")) return [];
  const forCommits = commitDemands(tokens, isOrder, context);
  if (forCommits.length > 0 || !(isOrder || isFact)) return forCommits;
  const branch = tokens.find((token) => token.kind === "own-branch");
  if (branch)
    return mood === "must" || / for /.test(branch.text) || tokens.some(({ text }) => /^(?:main|master)$/.test(text))
      ? [actBan("commit", ["main", "master"])]
      : [];

  // In "all Python commands must go through `uv run`", the first name only says which commands.
  const at = tokens.findIndex(
    ({ kind }, index) => kind === "code" && !/^(?:commands|scripts|命令|脚本)$/.test(tokens[index + 1]?.text ?? ""),
  );
  const code = tokens[at]?.text;
  if (code === undefined || has(tokens.slice(0, at), "unknown", "if", "act") || !isForEverything(tokens.slice(at + 1)))
    return [];
  const isDemanded = has(tokens.slice(0, at), "must", "use", "uses") || arePlain(tokens.slice(at + 1), "uses");
  if (!isDemanded) return [];
  const chosen = spell(code);
  const isUnconditional = mood === "must" && !has(tokens.slice(at), "if", "to", "in");
  const drafts = [
    ...rivalBans(chosen, isOrder, tokens),
    ...((mood === "must" || /^prefix/i.test(lead?.text ?? "")) &&
    !tokens.some(({ text }) => /^(?:before|after|之?前|之?后)$/i.test(text))
      ? launcherBans(chosen)
      : []),
    ...(isUnconditional || (mood === "must" && chosen.head.length > 1 && has(tokens, "use"))
      ? optionDemands(code, context)
      : []),
  ];
  return drafts.map((draft) => ({ ...draft, instead: `Use \`${code}\`.`, isImplied: true }));
}
