// "Do not commit", "never push to main".
import { exampleOf } from "../../effects/programs/acts.ts";
import type { Act } from "../../engine/effects.ts";
import { conditionOf, spell } from "./code.ts";
import { banOn } from "./command-bans.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, type Group } from "./groups.ts";
import { has, is, type Token } from "./tokens.ts";

const ON_A_BRANCH: readonly Act[] = ["commit", "push", "force-push", "amend", "rebase", "open-pull-request"];

function branchesIn(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => {
    if (kind === "main")
      return /^\w+$/.test(text) ? text.toLowerCase() : /^main/i.test(text) ? "main" : ["main", "master"];
    const isBranch = /^(?:main|master|trunk|dev(?:elop)?|staging|prod(?:uction)?|next|canary|release\S*)$/.test(text);
    return kind === "code" && (isBranch || (has(tokens, "branch") && /^[\w*/.-]+$/.test(text))) ? text : [];
  });
}

/** "Never push to it" and "do not push directly" are about a branch that they do not name. */
function branchesMeant(rest: readonly Token[], context: Context): string[] {
  const named = branchesIn(rest);
  const pointsBack = rest.some(
    (token, at) => /^direct/i.test(token.text) || (is(token, "to", "in") && is(rest[at + 1], "it")),
  );
  if (named.length > 0 || !pointsBack || has(rest, "unasked")) return named;
  const earlier = branchesIn(context.tokens);
  return earlier.length > 0 ? earlier : ["main", "master"];
}

export function actBan(act: Act, branch: readonly string[] = []): Draft {
  const [name] = branch.map((each) => each.replace("*", "1"));
  if (!name) return { does: act, examples: { stops: [exampleOf(act)] } };
  const on = (target: string): string =>
    act === "open-pull-request" ? `${exampleOf(act)} --base ${target}` : `git switch -c ${target} && ${exampleOf(act)}`;
  return { does: act, branch: [...new Set(branch)], examples: { stops: [on(name)], passes: [on("topic")] } };
}

/** The acts of a group, if it says no more of them than which branch. `git push` counts as one where a branch follows. */
export function actBans({ verbs, rest }: Group, context: Context): Draft[] {
  const spelt = rest.flatMap(({ kind, text }) => (kind === "code" && conditionOf(spell(text)).does) || []);
  const branches = verbs.some(({ act }) => act && ON_A_BRANCH.includes(act))
    ? branchesMeant(rest, context)
    : branchesIn(rest);
  const others = rest.filter(
    ({ kind, text }) => kind !== "code" || !(branches.includes(text) || conditionOf(spell(text)).does),
  );
  const isWork =
    verbs.every((verb) => is(verb, "edit")) && (verbs.length > 0 || (has(rest, "in") && has(rest, "stuff")));
  // "Never committed" is said of some file.
  const acts = [
    ...verbs.flatMap(({ act, text }) => (/ed$/i.test(text) ? [] : (act ?? []))),
    ...(branches.length > 0 ? spelt : []),
  ];
  if (!arePlain(others, "stuff", "main", "we", ...(branches.length > 0 ? (["branch"] as const) : []))) return [];
  if (branches.length > 0) {
    const all = acts.length === 0 && isWork ? ["commit" as const] : acts;
    return all.filter((act) => ON_A_BRANCH.includes(act)).map((act) => actBan(act, branches));
  }
  // Under "When you review a pull request", "do not commit" is no rule for every task.
  if (has(context.heading, "if") && has(context.heading, "unknown")) return [];
  const isLease = ({ text }: Token): boolean => text.includes("--force-with-lease");
  const allowsLease = context.tokens.some(isLease) && !rest.flatMap((token) => token.inside ?? token).some(isLease);
  return acts.flatMap((act) =>
    act === "force-push" && allowsLease ? banOn(spell("git push --force"), []) : actBan(act),
  );
}
