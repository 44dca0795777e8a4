// A statement's sentences, each with the mood that a heading or a line such as "Never modify:" hands down to it.
import { type Clause, clausesOf, FORBIDDING, isLead, VERBS } from "./clauses.ts";
import type { Setting } from "./code.ts";
import { sentencesOf } from "./own-words.ts";
import { has, is, type Token, tokensOf } from "./tokens.ts";

/** A paragraph, an item of a list, a row of a table or a line of code. */
export interface Statement {
  readonly text: string;
  /** What introduces it, nearest first: the item that it is under, a line that ends in a colon, its heading. */
  readonly leads?: readonly string[];
  /** Whether something above it says that it holds only at times, or no longer. */
  readonly isOccasional?: boolean;
  /** The command that it is a comment on. */
  readonly command?: string;
}

export interface Sentence {
  readonly text: string;
  readonly clauses: readonly Clause[];
  /** The words that it goes on from. */
  readonly lead?: string;
}

/** Longer than any instruction, and the time to read one grows faster than its length. */
const LONGEST_SENTENCE = 1000;

export const wordsIn = (text = "", { exists }: Setting): Token[] =>
  text.length > LONGEST_SENTENCE ? [] : tokensOf(text, exists);

/** The mood and the verbs of a lead: none if it is no plain ban, and `undefined` if it has no mood at all. */
function handedDownBy(lead: string, setting: Setting): Token[] | undefined {
  const tokens = wordsIn(lead, setting).flatMap((token) => token.inside ?? token);
  const clauses = clausesOf(tokens);
  const ban = clauses.findLast((clause) => has(clause.tokens, ...FORBIDDING));
  if (clauses.some(({ mood }) => mood === "may" || mood === "must")) return [];
  if (!ban) return undefined;
  // "Forbidden git operations" has a word for its topic. "Never use npm or yarn" has said all that it forbids.
  const words = ban.tokens.filter((token) => !is(token, "code", "unknown", "colon") && token.act !== "commit");
  const strangers = ban.tokens.filter((token) => is(token, "unknown", "code")).length;
  const isComplete =
    has(ban.tokens, "code") && has(ban.tokens, ...VERBS) && !/\bfollowing\b|\bthese\b|以下|下列/i.test(lead);
  const isMixed = /\bdo'?s\b|\bdo (?:and|&|\/|vs)/i.test(lead) || ban.isConditional || has(ban.tokens, "if", "over");
  if (isMixed || isComplete || strangers > 2 || !(isLead(words) || has(words, "hands-off"))) return [];
  const kept = ban.tokens.filter((token) => is(token, "no", "ask", "unasked", "hands-off", "direct", ...VERBS));
  const asking: Token[] = ban.mood === "ask" && has(kept, "no") ? [{ kind: "unasked", text: "" }] : [];
  return [...kept, ...asking, ...tokens.filter((token) => is(token, "generated"))];
}

function nearestLead({ leads = [] }: Statement, setting: Setting): { text: string; tokens: Token[] } | undefined {
  for (const text of leads.map((lead) => sentencesOf(lead).at(-1) ?? "")) {
    const tokens = handedDownBy(text, setting);
    if (tokens) return tokens.length > 0 ? { text, tokens } : undefined;
  }
  return undefined;
}

/** The first sentence of an item goes on from its lead, unless it has a mood of its own. */
export function sentencesIn(statement: Statement, setting: Setting): Sentence[] {
  const lead = nearestLead(statement, setting);
  return sentencesOf(statement.text.replaceAll("\n", " ")).map((text, index) => {
    const tokens = wordsIn(text, setting);
    const clauses = clausesOf(tokens);
    if (!lead || index > 0 || clauses[0]?.mood !== "none") return { text, clauses };
    const hasOwnVerb = has(clauses[0].tokens.slice(0, 2), ...VERBS);
    const opening = lead.tokens.filter((token) => !(hasOwnVerb && is(token, ...VERBS)));
    return { text, clauses: clausesOf([...opening, ...tokens]), lead: lead.text };
  });
}
