// What the rest of a statement says about each of its clauses.
import { type Clause, clausesOf, forbids } from "./clauses.ts";
import { isCommand, isPath, type Setting, spell } from "./code.ts";
import type { Context } from "./draft.ts";
import { arePlain } from "./groups.ts";
import { type Statement, sentencesIn, wordsIn } from "./statement.ts";
import { has, is, type Token } from "./tokens.ts";

/** With something in its place, `pnpm test <file>` differs from `pnpm test`. */
const OPERAND = /<[^<>]*(?:file|path|test|name|pattern)[^<>]*>/gi;

const isOffer = ({ tokens }: Clause): boolean => has(tokens, "use", "uses", "run", "must", "instead");

/** The commands that a clause tells the agent to run. */
function commandsWantedBy(clause: Clause, setting: Setting): string[] {
  const { tokens } = clause;
  if (forbids(clause) || !(isOffer(clause) || arePlain(tokens, "code"))) return [];
  return tokens.flatMap(({ kind, text }) =>
    kind === "code" && isCommand(text, has(tokens, "run"), setting) ? text : [],
  );
}

/** The commands that a statement shows as the right ones. */
export function commandsIn(statement: Statement, setting: Setting): string[] {
  const clauses = sentencesIn(statement, setting).flatMap((sentence) => sentence.clauses);
  if (statement.command && !clauses.some(forbids)) return [statement.command];
  return clauses.flatMap((clause) => commandsWantedBy(clause, setting));
}

interface Mention {
  readonly paths: readonly string[];
  /** A path is `described` where the clause is about it, as "`gen/` is generated" is. */
  readonly as: "described" | "editable" | "other";
}

function mentionIn(clause: Clause, setting: Setting): Mention | undefined {
  const tokens = clause.tokens.flatMap((token) => token.inside ?? token);
  const isSpelt = ({ kind, text }: Token): boolean => kind === "code" && isPath(text, has(tokens, "files"), setting);
  const at = tokens.findIndex(isSpelt);
  if (at < 0) return undefined;
  const end = tokens.findIndex((token, index) => index > at && !isSpelt(token) && !is(token, "and", "comma"));
  const listed = tokens.slice(at, end < 0 ? undefined : end);
  const paths = listed.filter(isSpelt).map(({ text }) => text);
  const before = tokens.slice(0, at);
  const isYours = /\byou (?:can |may )?edit\b/i.test(tokens.map(({ text }) => text).join(" ")) && !forbids(clause);
  if (isYours) return { paths, as: "editable" };
  if (has(before, "edit", "run")) return { paths, as: has(before, "edit") && !forbids(clause) ? "editable" : "other" };
  const hasAdjective = before.length === 1 && /ed$/.test(before[0]?.text ?? "") && is(tokens[end], "files");
  const isDescribed = has(before, "generated")
    ? !is(before.at(-1), "from", "use", "with")
    : arePlain(before, "files", "stuff") || hasAdjective;
  return { paths, as: isDescribed ? "described" : "other" };
}

/** What a file is generated from is there to be edited. */
function sourcesIn(clause: Clause, setting: Setting): string[] {
  const tokens = clause.tokens.flatMap((token) => token.inside ?? token);
  const isSource = ({ kind, text }: Token, at: number): boolean =>
    kind === "code" && /^(?:from|由|根据)$/i.test(tokens[at - 1]?.text ?? "") && isPath(text, false, setting);
  return has(tokens, "edit", "touch") ? [] : tokens.filter(isSource).map(({ text }) => text);
}

export function contextOf(clauses: readonly Clause[], statement: Statement, setting: Setting): Context {
  const mentions = clauses.flatMap((clause) => mentionIn(clause, setting) ?? []);
  const [lead] = clausesOf(wordsIn(statement.leads?.[0], setting));
  const subject = mentions.find(({ as }) => as !== "editable") ?? (lead && mentionIn(lead, setting));
  const offers = clauses.filter((clause, at) => isOffer(clause) || is(clauses[at + 1]?.tokens[0], "over", "no"));
  return {
    ...setting,
    tokens: clauses.flatMap(({ tokens }) => tokens),
    preferred: offers
      .flatMap((clause) => commandsWantedBy(clause, setting))
      .map((code) => ({ ...spell(code.replace(OPERAND, "a.txt")), written: code })),
    subject: subject?.as === "described" ? subject.paths : [],
    editable: [
      ...mentions.flatMap(({ as, paths }) => (as === "editable" ? paths : [])),
      ...clauses.flatMap((clause) => sourcesIn(clause, setting)),
    ],
    command: statement.command,
    heading: wordsIn(statement.leads?.at(-1), setting),
  };
}
