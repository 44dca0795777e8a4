import { findShapes } from "./shapes.ts";
import type { Span } from "./spans.ts";

/** Every token lies in a long unbroken run, which has a digit or several capitals. Most texts have none. */
const LONG_RUN = /[\w.+/=~:@|!-]{18,}/g;
const NOT_WORDS = /\d|[A-Z][^A-Z]{0,6}[A-Z][^A-Z]{0,6}[A-Z]/;

/** The secrets that can be told by their form alone. */
export function findTokens(text: string): Span[] {
  const runs = (text.match(LONG_RUN) ?? []).filter((run) => NOT_WORDS.test(run)).join(" ");
  return runs === "" ? [] : findShapes(text, runs);
}
