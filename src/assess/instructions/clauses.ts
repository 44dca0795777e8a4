// Splits a sentence into clauses, and says what each one wants.
import { has, is, type Kind, type Token } from "./tokens.ts";

/** `must` and `may` are what is left when nothing is forbidden: an order, or a permission. */
export type Mood = "deny" | "ask" | "must" | "may" | "none";

export interface Clause {
  /** Without its reason. An aside is here only if it holds nothing but examples or exceptions. */
  readonly tokens: readonly Token[];
  readonly mood: Mood;
  /** Whether it hangs on a condition that an earlier or a later clause of its sentence sets. */
  readonly isConditional: boolean;
}

export const forbids = ({ mood }: Clause): boolean => mood === "deny" || mood === "ask";

export const VERBS: readonly Kind[] = ["run", "use", "edit", "touch", "create", "delete", "read", "add", "act"];

/** Words that narrow nothing. */
export const GLUE: readonly Kind[] = ["filler", "and", "comma", "colon", "direct", "like", "it", "in", "to", "must"];

export const FORBIDDING: readonly Kind[] = ["no", "hands-off", "ask", "over"];

const OPENERS: readonly Kind[] = ["no", "must", "may", "instead", "because", "if", "we", "it", "prefer", "over"];

/** After a comma, these begin a new thought and no further item of a list. */
const GOES_ON =
  /^(?:just|simply|let|let's|but|so|then|thanks?|please|first|ok(?:ay)?|tell|show|there|there's|that's|it's)$/i;

const isList = ({ inside = [] }: Token): boolean =>
  has(inside, "code", "quote") && inside.every((token) => is(token, "code", "quote", "except", "files", ...GLUE));

/** "Never run:" only leads up to what is forbidden. */
export const isLead = (tokens: readonly Token[]): boolean =>
  has(tokens, ...FORBIDDING) && tokens.every((token) => !is(token, "code", "act", "named", "unknown", "hands-off"));

/** Whether a comma ends a clause. "Do not commit, push or merge" is a list, and "do not commit, push it" is none. */
function endsList(following: readonly Token[], current: readonly Token[]): boolean {
  const [next] = following;
  if (is(next, ...OPENERS) || GOES_ON.test(next?.text ?? "")) return true;
  // "`a` not `b`, `c` not `d`" is two choices.
  if (is(next, "code") && is(following[1], "over")) return true;
  if (is(next, "use", "run") && !has(current, "act")) return true;
  const isBan = has(current, ...FORBIDDING);
  const isListed = isBan && has(following, "and", "comma");
  return !isListed && (is(next, ...VERBS) || (is(next, "unknown") && isBan && has(current, ...VERBS)));
}

function startsClause(token: Token, following: readonly Token[], current: readonly Token[]): boolean {
  const [next] = following;
  const isOrder = has(current, ...VERBS) && has(current, "code", "act", "named");
  if (token.kind === "over") return has(current, "code");
  if (token.kind === "no")
    return (
      (isOrder || /^(?:but|但是?|不过)$/i.test(current.at(-1)?.text ?? "")) && next !== undefined && !is(next, "break")
    );
  if (token.kind === "comma") return endsList(following, current);
  if (token.kind === "and") return is(next, "no", "must", "instead") || (is(next, "use") && isOrder);
  if (token.kind === "colon") return !isLead(current);
  // In Chinese a comma ends a clause, and some people put it between the items of a list too.
  return token.kind === "break" && !(token.text === "，" && is(current.at(-1), "code") && is(next, "code"));
}

function split(tokens: readonly Token[]): Token[][] {
  const clauses: Token[][] = [[]];
  const asides: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    const isNew = startsClause(token, tokens.slice(at + 1), clauses.at(-1) ?? []);
    if (isNew) clauses.push([]);
    if (token.kind === "aside" && !isList(token)) asides.push(...split(token.inside ?? []));
    else if (!isNew || is(token, "over", "no")) clauses.at(-1)?.push(token);
  }
  return [...clauses, ...asides].filter((clause) => clause.length > 0);
}

function withoutReason(tokens: readonly Token[]): readonly Token[] {
  const at = tokens.findIndex((token, index) => index > 0 && token.kind === "because");
  return at < 0 ? tokens : tokens.slice(0, at);
}

const isOnly = (tokens: readonly Token[], ...kinds: Kind[]): boolean =>
  has(tokens, ...kinds) && tokens.every((token) => is(token, ...kinds, "filler"));

/** "When committing" and "before you push" only say what the sentence is about. */
function isCondition(tokens: readonly Token[]): boolean {
  const words = tokens.filter((token) => !is(token, "filler"));
  const isSet = is(words[0], "if") || is(words.at(-1), "if") || is(words[0], "in", "to");
  return isSet && !has(tokens, ...FORBIDDING) && has(words, "unknown", "code", "named");
}

function moodOf(tokens: readonly Token[], earlier: readonly Token[], around: readonly (readonly Token[])[]): Mood {
  const isContrast =
    is(tokens[0], "over") && has(earlier, "use", "uses", "run", "must", "code") && !has(earlier, "no", "prefer");
  if (has(tokens, "no", "hands-off") || isContrast) {
    const isMerely = /^(?:just|only|merely|simply|只|光|仅)$/i.test(
      tokens[tokens.findIndex((token) => is(token, "no")) + 1]?.text ?? "",
    );
    const isNegated = isMerely || (has(tokens, "hands-off", "ask") && has(tokens, "no", "over"));
    const isAsk = has(tokens, "unasked") || around.some((other) => isOnly(other, "unasked", "ask"));
    return isNegated ? "none" : isAsk ? "ask" : "deny";
  }
  // Chinese puts "only if the user asks" in a clause of its own, ahead of what it is about.
  if (has(tokens, "ask") || (isOnly(earlier, "ask") && tokens[0]?.text === "才")) return "ask";
  if (has(tokens, "may")) return "may";
  return has(tokens, "must") ? "must" : "none";
}

export function clausesOf(tokens: readonly Token[]): Clause[] {
  const all = split(tokens).map(withoutReason);
  return all.map((own, at) => {
    const next = all[at + 1] ?? [];
    const isExcepted = /^(?:unless|until|except|除非)/i.test(next[0]?.text ?? "") && is(next[0], "if", "except");
    return {
      tokens: own,
      mood: moodOf(own, all[at - 1] ?? [], all),
      isConditional:
        all.slice(0, at).some(isCondition) ||
        (isExcepted && !next.every((token) => is(token, "except", "code", "and"))),
    };
  });
}
