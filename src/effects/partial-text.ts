import { regexOf } from "../system/expected.ts";
import type { Status } from "./frame.ts";
import { escapeRegExp } from "./glob.ts";
import { isKnown, UNKNOWN } from "./marks.ts";
import type { Taint } from "./taint.ts";

/** A regular expression of .NET, Python or Perl as one of JavaScript's; `undefined` if it cannot be read as one. */
export function foreignRegex(source: string, flags = ""): RegExp | undefined {
  const [, inline = "", body = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source) ?? [];
  if (!isKnown(source) || flags.includes("x") || /\\[AZzKQh]/.test(body)) return undefined;
  return regexOf(body.replaceAll("(?P<", "(?<"), [...new Set((flags + inline).match(/[gims]/g))].join(""));
}

export const literally = (text: string, flags = "g"): RegExp | undefined => foreignRegex(escapeRegExp(text), flags);

/** Asks a question of text as the running program would see it. The answer gives none of a secret away. */
export function holds(text: string, taint: Taint, test: ((clear: string) => boolean) | undefined): Status {
  if (!test || text.includes(UNKNOWN)) return undefined;
  const answer = taint.filter(text, (clear) => (isKnown(clear) ? String(+test(clear)) : undefined));
  return isKnown(answer) ? answer === "1" : undefined;
}

export const matches = (text: string, taint: Taint, regex: RegExp | undefined): Status =>
  holds(text, taint, regex && ((clear) => clear.search(regex) >= 0));

/** The groups of the first match, each with what it holds of a secret; none if there is no match. */
export function captures(text: string, taint: Taint, regex: RegExp): string[] {
  const once = new RegExp(regex.source, regex.flags.replace("g", ""));
  const count = Number(taint.filter(text, (clear) => String(once.exec(clear)?.length ?? 0)));
  return Array.from({ length: count }, (_, index) => taint.filter(text, (clear) => once.exec(clear)?.[index] ?? ""));
}

/** Where `part` first is in text, as a number in text; unknown if anything before it is. */
export function positionOf(part: string, text: string): string {
  const index = text.indexOf(part);
  return isKnown(index < 0 ? text + part : text.slice(0, index) + part) ? String(index) : UNKNOWN;
}

/** So few characters of a secret are how people tell one key from another. */
const GLIMPSE = 8;

/** `text.slice(start, end)`, where either bound may be `NaN` for unknown. */
export function sliced(text: string, taint: Taint, start: number, end?: number): string {
  const length =
    end === undefined ? (start < 0 ? -start : Number.NaN) : start < 0 === end < 0 ? end - start : Number.NaN;
  if (!isKnown(text) && length <= GLIMPSE) return UNKNOWN;
  if (text.includes(UNKNOWN) || Number.isNaN(start + (end ?? 0))) return taint.blur(text);
  return taint.filter(text, (clear) => clear.slice(start, end));
}
