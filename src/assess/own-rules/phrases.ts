import { escapeRegExp } from "../../effects/glob.ts";
import { regexIn } from "../../system/config/own-rules.ts";
import { withinTimeLimit } from "../../system/time-limit.ts";

/** A project's pattern may run away. The error that ends it blocks the call. */
const LIMIT_MS = 1000;

/** Each place where a text has a rule's phrase: a `/pattern/`, or else plain text in any letter case. */
export function occurrences(phrase: string, text: string): string[] {
  const [source, flags] = regexIn(phrase) ?? [escapeRegExp(phrase), "i"];
  return withinTimeLimit(LIMIT_MS, () => text.match(new RegExp(source, `g${flags}`)) ?? []);
}
