// "Never run `npm test`", "use pnpm, not npm".
import { LAUNCHED_BY, SINGLE_PURPOSE } from "../../effects/programs/alternatives.ts";
import type { Condition } from "../../system/config/own-rules.ts";
import { conditionOf, isCommand, isOption, type SpeltCommand, spell } from "./code.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, exceptionsOf, type Group, hasVerb, type Item, itemsOf } from "./groups.ts";
import { optionBans } from "./option-bans.ts";
import { has, is, type Token } from "./tokens.ts";

const wordsOf = ({ head, args }: SpeltCommand): string[] => [...head, ...args];
const isPartOf = (part: SpeltCommand, whole: SpeltCommand): boolean =>
  part.head.every((word, at) => word === whole.head[at]) && part.args.every((word) => whole.args.includes(word));

const optionsIn = (words: readonly string[]): string[] => words.filter(isOption).map((word) => word.replace(/=.*/, ""));

/** The exception that lets a preferred command through. `null` if it differs only by what it is run on. */
function exceptionFor(preferred: SpeltCommand, banned: SpeltCommand): Condition | undefined | null {
  const [program = "", verb] = preferred.head;
  if (isPartOf(banned, preferred)) {
    const options = optionsIn(preferred.args).filter((option) => !banned.args.includes(option));
    if (options.length > 0) return { args: options.slice(0, 1) };
    return banned.head.length === 1 && verb ? { program: `${program} ${verb}` } : null;
  }
  if (program === banned.head[0]) return undefined;
  const launches = !verb || LAUNCHED_BY.has(`${program} ${verb}`) || wordsOf(preferred).includes(banned.head[0] ?? "");
  const launcher = preferred.head.slice(0, 2).filter((word) => word !== banned.head[0]);
  return launches ? { program: launcher.join(" ") } : undefined;
}

/** A ban on one command, which lets through those that are preferred to it. */
export function banOn(banned: SpeltCommand, preferred: readonly SpeltCommand[], isDirect = false): Draft[] {
  const others = preferred.filter(
    (each, at) => each.text !== banned.text && preferred.findIndex(({ text }) => text === each.text) === at,
  );
  const unless = others.map((each) => exceptionFor(each, banned)).filter((exception) => exception !== undefined);
  const examples = { stops: [banned.text], ...(others[0] && { passes: [others[0].text] }) };
  if (preferred.some(({ text }) => text === banned.text)) return [];
  // Where one test is preferred to all of them, the examples bear this out. Anywhere else they drop the rule.
  if (!unless.every((exception) => exception !== null))
    return [{ ...conditionOf(banned), does: "test-all", direct: true, examples }];
  // A choice between tools is about what the agent types. The project's own scripts have made theirs.
  const isChoice = isDirect || unless.length > 0 || others.some(({ head }) => head[0] !== banned.head[0]);
  return [
    { ...conditionOf(banned), ...(unless.length > 0 && { unless }), ...(isChoice && { direct: true }), examples },
  ];
}

/** "To install packages" says what a tool is for. "In CI" and "while it runs" say when, which a hook cannot tell. */
function narrows(after: readonly Token[], command: SpeltCommand, { preferred }: Context): boolean {
  if (arePlain(after, "stuff", "files")) return false;
  const [first, second] = after.filter((token) => !is(token, "filler", "direct"));
  const saysTask = /^when$/i.test(first?.text ?? "") && /^\w+ing\b/.test(second?.text ?? "");
  if (saysTask && preferred.length > 0 && !has(after, "code")) return false;
  const isPurpose = is(first, "to") || (is(first, "unknown", "act") && !/^\w/.test(first?.text ?? ""));
  const [program = "", verb = "install"] = command.head;
  const isSpecific = command.args.length > 0 || (SINGLE_PURPOSE.has(program) && /^(?:install|add)$/.test(verb));
  const hasRival = preferred.some(({ head }) => head[0] !== command.head[0]) && command.head.length > 1;
  return !isPurpose || has(after, "if", "code") || !(isSpecific || hasRival);
}

/** "`cargo build` with `--release`", and "`go test` without `-race`". */
function qualifiedBan({ object, after }: Item): Draft[] | undefined {
  const [link, code, ...others] = after.filter((token) => !is(token, "filler", "direct"));
  if (link?.kind === "without" && /^(?:paths?|filters?|arguments|args)$/.test(code?.text ?? ""))
    return [{ ...conditionOf(spell(object.text)), does: "test-all", direct: true, examples: { stops: [object.text] } }];
  if (!is(link, "with", "without") || code?.kind !== "code" || !arePlain(others, "use")) return undefined;
  const [command, given] = [spell(object.text), spell(code.text)];
  if (link?.kind === "with") return isOption(code.text) ? banOn(spell(`${object.text} ${code.text}`), []) : [];
  return banOn(command, [
    isOption(code.text) ? spell(`${object.text} ${code.text}`) : spell(`${given.text} ${object.text}`),
  ]);
}

/** What narrows the last of a list narrows all of it, also where that last one is not known: "`sed` or cat to read a file". */
function tailsOf({ rest }: Group, last: Item | undefined): (readonly Token[])[] {
  if (!last || qualifiedBan(last)) return [];
  const end = rest.slice(rest.indexOf(last.object) + 1);
  const at = end.findIndex((token) => is(token, "to", "if", "in"));
  return at < 0 ? [last.after] : [last.after, end.slice(at)];
}

export function commandBans(group: Group, context: Context): Draft[] {
  const isRun = hasVerb(group, "run");
  const isObject = ({ kind, text }: Token): boolean =>
    (kind === "code" && (isOption(text) || isCommand(text, isRun, context))) ||
    (kind === "quote" && isCommand(text, false, context));
  const items = itemsOf(group, isObject);
  const exceptions = exceptionsOf(group)?.map(spell);
  const opening = items[0]?.before ?? [];
  const isLocal = has(opening, "in") && has(opening, "unknown") && !has(group.rest, "like");
  if (!exceptions || isLocal) return [];
  const isDirect = has(group.rest, "direct");
  return items.flatMap((item) => {
    const { before, object, after } = item;
    if (!arePlain(before, "with", "we") && !has(before, "like")) return [];
    if (isOption(object.text)) return optionBans(item, group, context);
    const qualified = qualifiedBan(item);
    if (qualified) return qualified;
    const command = spell(object.text);
    if ([after, ...tailsOf(group, items.at(-1))].some((tail) => narrows(tail, command, context))) return [];
    const isAlone =
      before.some(({ text }) => text === "bare") && command.head.length === 1 && context.preferred.length === 0;
    if (isAlone) return [{ program: command.text, unless: [{ args: ["*"] }], examples: { stops: [command.text] } }];
    const drafts = banOn(command, [...context.preferred, ...exceptions], isDirect);
    return drafts.map((draft) => (isDirect || has(group.rest, "over") ? { ...draft, isImplied: true } : draft));
  });
}
