import { regexOf } from "../../../system/expected.ts";
import { bracketBody, escapeRegExp } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";

/** Returns `undefined` when the result cannot be told. */
export type Change = (text: string) => string | undefined;

/** What a filter makes of text. Nothing is worked out unless the result feeds a command or the text holds a secret. */
export function filtered(call: Invocation, text: string, change: Change): string {
  return !call.frame.stdout.wanted && isKnown(text) ? UNKNOWN : call.analysis.taint.filter(text, change);
}

/** A change that is made to each line by itself. A line with an unknown part stays unknown. */
export const perLine =
  (change: (line: string, index: number) => string | readonly string[]): Change =>
  (text) =>
    fromLines(linesOf(text).flatMap((line, index) => (line.includes(UNKNOWN) ? line : change(line, index))));

/** Of an edit in place to more files than this, the rest are only known to change. */
export const MAX_FOLLOWED = 100;

export type Flavour = "basic" | "extended" | "perl" | "fixed";

const TOKEN = /\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\\.|[(){}|+?]/gs;

function translate(pattern: string, flavour: Flavour): string {
  if (flavour === "fixed") return escapeRegExp(pattern);
  if (flavour === "perl") return pattern.replace(/^(.*)\\K/, "(?<=$1)").replace(/\[:(\w+):\]/g, bracketBody);
  return pattern.replace(TOKEN, (token, negation?: string, body?: string) => {
    if (body !== undefined) return `[${negation}${bracketBody(body)}]`;
    if (token === "\\<" || token === "\\>") return "\\b";
    if (flavour === "extended" || !/^\\?[(){}|+?]$/.test(token)) return token;
    // In a basic expression a backslash makes these special, and bare ones are plain.
    return token.length === 2 ? token.slice(1) : `\\${token}`;
  });
}

/** A POSIX or Perl pattern as a JavaScript one; `undefined` if it cannot be. */
export function toRegExp(pattern: string, flavour: Flavour, flags = ""): RegExp | undefined {
  const ignoresCase = flavour !== "fixed" && pattern.startsWith("(?i)");
  if (!isKnown(pattern)) return undefined;
  const source = translate(ignoresCase ? pattern.slice(4) : pattern, flavour);
  return regexOf(source, ignoresCase && !flags.includes("i") ? `${flags}i` : flags);
}
