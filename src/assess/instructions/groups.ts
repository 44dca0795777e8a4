// The parts of a clause: some verbs, and the things that they are done to.
import { GLUE, VERBS } from "./clauses.ts";
import { has, is, type Kind, type Token } from "./tokens.ts";

/** One thing in a list, with the words around it. */
export interface Item {
  readonly before: readonly Token[];
  readonly object: Token;
  readonly after: readonly Token[];
}

/** "Edit or delete the files in `a` and `b`" is one group. "Push, or edit `a`" is two. */
export interface Group {
  readonly verbs: readonly Token[];
  /** All that is no verb. */
  readonly rest: readonly Token[];
}

const MOODS: readonly Kind[] = ["no", "hands-off", "ask", "unasked", "until", "over", "may", "instead"];
const JOINS: readonly Kind[] = ["and", "comma"];

/** Whether all of some words narrow nothing, or are of the kinds that are given. */
export const arePlain = (tokens: readonly Token[], ...kinds: Kind[]): boolean =>
  tokens.every((token) => is(token, ...GLUE, ...MOODS, ...kinds));

export function groupsOf(tokens: readonly Token[]): Group[] {
  const groups: { verbs: Token[]; rest: Token[] }[] = [{ verbs: [], rest: [] }];
  for (const [at, token] of tokens.entries()) {
    const { verbs, rest } = groups.at(-1) ?? { verbs: [], rest: [] };
    const earlier = tokens.slice(0, at).findLast((other) => !is(other, "filler", "direct", "unasked"));
    const hasObject = verbs.length > 0 && !arePlain(rest);
    if (!is(token, ...VERBS)) rest.push(token);
    else if (hasObject && is(earlier, ...JOINS)) groups.push({ verbs: [token], rest: [] });
    // After its object, a verb begins a purpose, as in "to install packages". So it does after "to" or "when".
    else if (hasObject || (verbs.length > 0 && is(earlier, "to")) || (is(earlier, "if") && has(rest, "code")))
      rest.push({ ...token, kind: "unknown" });
    else verbs.push(token);
  }
  return groups;
}

/** An aside's examples stand for what it follows, as if "such as" led up to them. */
const opened = (tokens: readonly Token[]): Token[] =>
  tokens.flatMap((token) =>
    token.inside ? [{ kind: "like" as const, text: "" }, ...token.inside, { kind: "comma" as const, text: "" }] : token,
  );

/** The things in a group's list that `isObject` picks, up to any exceptions. */
export function itemsOf({ rest }: Group, isObject: (token: Token) => boolean): Item[] {
  const tokens = opened(rest);
  const end = tokens.findIndex((token) => token.kind === "except");
  const runs: Token[][] = [[]];
  for (const token of tokens.slice(0, end < 0 ? undefined : end)) {
    const current = runs.at(-1) ?? [];
    if (is(token, ...JOINS) || (token.kind === "like" && current.some(isObject))) runs.push([]);
    else current.push(token);
  }
  return runs.flatMap((run) => {
    const at = run.findIndex(isObject);
    const object = run[at];
    return object ? { before: run.slice(0, at), object, after: run.slice(at + 1) } : [];
  });
}

/** What follows "except", or `undefined` if that is more than a list of code. */
export function exceptionsOf({ rest }: Group): string[] | undefined {
  const tokens = opened(rest);
  const at = tokens.findIndex((token) => token.kind === "except");
  const tail = at < 0 ? [] : tokens.slice(at + 1);
  return arePlain(tail, "code", "files") ? tail.flatMap(({ kind, text }) => (kind === "code" ? text : [])) : undefined;
}

export const hasVerb = ({ verbs }: Group, ...kinds: Kind[]): boolean => has(verbs, ...kinds);
