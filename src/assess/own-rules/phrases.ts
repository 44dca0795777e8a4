import { escapeRegExp } from "../../effects/glob.ts";
import { regexIn } from "../../system/config/own-rules.ts";
import { withinTimeLimit } from "../../system/time-limit.ts";

/** A project's pattern may run away. The error that ends it blocks the call. */
const LIMIT_MS = 1000;

/** The text that every match of a pattern is, where the pattern has nothing but that and word boundaries. */
const textOf = (source: string): string | undefined =>
  /^(?:[\w @#:=,'"!<>-]|\\[b\W])*$/.test(source) ? source.replace(/\\b|\\(\W)/g, "$1") : undefined;

/** Each place where a text has a rule's phrase: a `/pattern/`, or else plain text in any letter case. */
export function occurrences(phrase: string, text: string): string[] {
  const [source, flags] = regexIn(phrase) ?? [escapeRegExp(phrase), "i"];
  const find = (): string[] => text.match(new RegExp(source, `g${flags}`)) ?? [];
  const literal = textOf(source);
  if (literal === undefined) return withinTimeLimit(LIMIT_MS, find);
  return flags.includes("i") || text.includes(literal) ? find() : [];
}
