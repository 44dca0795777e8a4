// "Never run `npm test`", "do not push to main", "use pnpm, not npm".
import { exampleOf } from "../../effects/programs/acts.ts";
import { LAUNCHED_BY, SINGLE_PURPOSE } from "../../effects/programs/alternatives.ts";
import type { Act } from "../../engine/effects.ts";
import type { Condition } from "../../system/config/own-rules.ts";
import { conditionOf, isCommand, isOption, type SpeltCommand, spell } from "./code.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, exceptionsOf, type Group, hasVerb, type Item, itemsOf } from "./groups.ts";
import { has, is, type Token } from "./tokens.ts";

const wordsOf = ({ head, args }: SpeltCommand): string[] => [...head, ...args];
const isPartOf = (part: SpeltCommand, whole: SpeltCommand): boolean =>
  wordsOf(part).every((word) => wordsOf(whole).includes(word));

const optionsIn = (words: readonly string[]): string[] => words.filter(isOption).map((word) => word.replace(/=.*/, ""));

/** The exception that lets a preferred command through. `null` if it differs only by what it is run on, as one test does from all. */
function exceptionFor(preferred: SpeltCommand, banned: SpeltCommand): Condition | undefined | null {
  const [program = "", verb] = preferred.head;
  if (isPartOf(banned, preferred) && program === banned.head[0]) {
    const options = optionsIn(preferred.args).filter((option) => !banned.args.includes(option));
    if (options.length > 0) return { args: options.slice(0, 1) };
    return banned.head.length === 1 && verb ? { program: `${program} ${verb}` } : null;
  }
  if (program === banned.head[0]) return undefined;
  const launches = !verb || LAUNCHED_BY.has(`${program} ${verb}`) || wordsOf(preferred).includes(banned.head[0] ?? "");
  return launches
    ? {
        program: preferred.head
          .slice(0, 2)
          .filter((word) => word !== banned.head[0])
          .join(" "),
      }
    : undefined;
}

/** A ban on one command, which lets through those that are preferred to it. */
export function banOn(banned: SpeltCommand, preferred: readonly SpeltCommand[], isDirect = false): Draft[] {
  const others = preferred.filter((each) => each.text !== banned.text);
  const unless = others.map((each) => exceptionFor(each, banned)).filter((exception) => exception !== undefined);
  if (!unless.every((exception) => exception !== null) || others.length < preferred.length) return [];
  // A choice between tools is about what the agent types. The project's own scripts have made theirs.
  const isChoice = isDirect || unless.length > 0 || others.some(({ head }) => head[0] !== banned.head[0]);
  const examples = { stops: [banned.text], ...(others[0] && { passes: [others[0].text] }) };
  return [
    { ...conditionOf(banned), ...(unless.length > 0 && { unless }), ...(isChoice && { direct: true }), examples },
  ];
}

/** "To install packages" says what a tool is for. "In CI" and "while it runs" say when, which a hook cannot tell. */
function narrows(after: readonly Token[], command: SpeltCommand, { preferred }: Context): boolean {
  if (arePlain(after, "stuff", "files")) return false;
  const [first] = after.filter((token) => !is(token, "filler", "direct"));
  const isPurpose = is(first, "to") || (is(first, "unknown", "act") && !/^\w/.test(first?.text ?? ""));
  const isSpecific = command.args.length > 0 || SINGLE_PURPOSE.has(command.head[0] ?? "");
  const hasRival = preferred.some(({ head }) => head[0] !== command.head[0]) && command.head.length > 1;
  return !isPurpose || has(after, "if", "code") || !(isSpecific || hasRival);
}

/** Options that many programs have, each with its own meaning. */
const COMMON_OPTION = /^(?:-\w|--(?:force|all|yes|global|hard|watch|fix|write|update|verbose|quiet|help))$/;

function optionBan(option: string, { verbs }: Group, context: Context): Draft[] {
  const args = option.split(" ").slice(0, 1);
  const act = verbs.find((verb) => verb.act)?.act;
  const named =
    context.command ??
    context.tokens.find(({ kind, text }) => kind === "code" && isCommand(text, false, context))?.text;
  const head = named && spell(named).head.slice(0, 2).join(" ");
  if (/^--no-verify$|^--amend$/.test(option))
    return [{ program: "git", args, examples: { stops: [`git commit ${option}`] } }];
  if (head) return [{ program: head, args, examples: { stops: [`${head} ${option}`] } }];
  if (act) return [{ does: act, args, examples: { stops: [`${exampleOf(act)} ${option}`] } }];
  return COMMON_OPTION.test(option) || !/^--[\w-]+$/.test(option)
    ? []
    : [{ args, direct: true, examples: { stops: [`make ${option}`] } }];
}

/** "`cargo build` with `--release`", and "`go test` without `-race`". */
function qualifiedBan({ object, after }: Item): Draft[] | undefined {
  const [link, code, ...others] = after.filter((token) => !is(token, "filler", "direct"));
  if (!is(link, "with", "without") || code?.kind !== "code" || !arePlain(others, "use")) return undefined;
  const [command, given] = [spell(object.text), spell(code.text)];
  if (link?.kind === "with") return isOption(code.text) ? banOn(spell(`${object.text} ${code.text}`), []) : [];
  return banOn(command, [
    isOption(code.text) ? spell(`${object.text} ${code.text}`) : spell(`${given.text} ${object.text}`),
  ]);
}

export function commandBans(group: Group, context: Context): Draft[] {
  const isRun = hasVerb(group, "run");
  const isObject = ({ kind, text }: Token): boolean =>
    (kind === "code" && (isOption(text) || isCommand(text, isRun, context))) ||
    (kind === "quote" && isCommand(text, false, context));
  const items = itemsOf(group, isObject);
  const exceptions = exceptionsOf(group)?.map(spell);
  if (!exceptions) return [];
  const last = items.at(-1);
  const isDirect = has(group.rest, "direct");
  // A list may begin with where it holds, or end with things that are not known and what they are for.
  if (has(items[0]?.before ?? [], "in") && has(items[0]?.before ?? [], "unknown") && !has(group.rest, "like"))
    return [];
  const end = last && !qualifiedBan(last) ? group.rest.slice(group.rest.indexOf(last.object) + 1) : [];
  const beyond = end.slice(
    Math.max(
      end.findIndex((token) => is(token, "to", "if", "in")),
      0,
    ),
    has(end, "to", "if", "in") ? undefined : 0,
  );
  return items.flatMap((item) => {
    const { before, object, after } = item;
    if (!arePlain(before, "with", "we") && !has(before, "like")) return [];
    if (isOption(object.text)) {
      const isOwn =
        arePlain(after, "with", "code", "message") ||
        is(
          after.find((token) => !is(token, "filler")),
          "to",
        );
      return isOwn || after.every((token) => is(token, "if", "unknown") && /^when$|ing$/.test(token.text))
        ? optionBan(object.text, group, context)
        : [];
    }
    const command = spell(object.text);
    const qualified = qualifiedBan(item);
    if (qualified) return qualified;
    // What narrows the last of a list narrows all of it.
    const tails = [after, last && !qualifiedBan(last) ? last.after : [], beyond];
    if (tails.some((tail) => narrows(tail, command, context))) return [];
    const drafts = banOn(command, [...context.preferred, ...exceptions], isDirect);
    return drafts.map((draft) => (isDirect || has(group.rest, "over") ? { ...draft, isImplied: true } : draft));
  });
}

const ON_A_BRANCH: readonly Act[] = ["commit", "push", "force-push", "amend", "rebase"];

function branchesIn(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => {
    if (kind === "main")
      return /^\w+$/.test(text) ? text.toLowerCase() : /^main/i.test(text) ? "main" : ["main", "master"];
    const isBranch = /^(?:main|master|trunk|dev(?:elop)?|staging|prod(?:uction)?|next|canary|release\S*)$/.test(text);
    return kind === "code" && (isBranch || (has(tokens, "branch") && /^[\w*/.-]+$/.test(text))) ? text : [];
  });
}

export function actBan(act: Act, branch: readonly string[] = []): Draft {
  const [name] = branch.map((each) => each.replace("*", "1"));
  if (!name) return { does: act, examples: { stops: [exampleOf(act)] } };
  const on = (target: string): string => `git switch -c ${target} && ${exampleOf(act)}`;
  return { does: act, branch: [...new Set(branch)], examples: { stops: [on(name)], passes: [on("topic")] } };
}

/** The acts of a group, if it says no more of them than which branch. `git push` counts as one where a branch follows. */
export function actBans({ verbs, rest }: Group, context: Context): Draft[] {
  const spelt = rest.flatMap(({ kind, text }) => (kind === "code" && conditionOf(spell(text)).does) || []);
  const branches = branchesIn(rest);
  const others = rest.filter(
    ({ kind, text }) => kind !== "code" || !(branches.includes(text) || conditionOf(spell(text)).does),
  );
  const isWork = verbs.every((verb) => is(verb, "edit")) && has(rest, "in") && (verbs.length > 0 || has(rest, "stuff"));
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
  const lease =
    context.preferred.some(({ args }) => args.includes("--force-with-lease")) ||
    context.tokens.some(({ text }) => text === "--force-with-lease");
  return acts.flatMap((act) => (act === "force-push" && lease ? banOn(spell("git push --force"), []) : actBan(act)));
}
