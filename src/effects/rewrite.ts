import { FIGURE, isKnown, linesOf, UNKNOWN } from "./marks.ts";
import type { Taint } from "./taint.ts";

type Mode = "edit" | "replace";

/** An edit leaves at least this share of a file in it. */
const KEPT = 0.25;

/** A copy with a name or two replaced still has this share of the original's words. */
const KEPT_IN_COPY = 0.8;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}\uFDD0-\uFDEF]+/gu) ?? [];

/** Whether `text` is `original` line for line, apart from a few words. */
export function isNearCopy(original: string, text: string): boolean {
  if (!isKnown(text) || linesOf(original).length !== linesOf(text.trimEnd()).length) return false;
  const [old, fresh] = [new Set(wordsOf(original)), new Set(wordsOf(text))];
  return [...old].filter((word) => fresh.has(word)).length >= Math.max(old.size * KEPT_IN_COPY, 1);
}

/** How a filter changes the file that it reads: it edits it, unless it is seen to drop a secret or nearly every line. */
export function filterMode(before: string, after: string, taint: Taint): Mode {
  if (after === FIGURE) return "replace";
  if (before.includes(UNKNOWN) || after.includes(UNKNOWN)) return "edit";
  const count = (text: string): number => linesOf(text).filter((line) => line.trim() !== "").length;
  return count(after) < count(before) * KEPT || taint.dropsSecret(before, after) ? "replace" : "edit";
}

/** How a program changes a file that it has read: it edits it, unless the new text plainly owes nothing to the old. */
export function rewriteMode(before: string, after: string, taint: Taint): Mode {
  if (!isKnown(after) || taint.secretsIn(before).length > 0) return filterMode(before, after, taint);
  const [old, fresh] = [wordsOf(before.replaceAll(UNKNOWN, "")), new Set(wordsOf(after))];
  return after !== "" && old.filter((word) => fresh.has(word)).length >= old.length * KEPT ? "edit" : "replace";
}
