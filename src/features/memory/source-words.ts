// The words that a memory came from, and how to take them, and nothing else, out of a copy of a prompt.

import { sentencesOf } from "../../assess/instructions/own-words.ts";
import { escapeRegExp } from "../../effects/glob.ts";
import { visible } from "../../system/text.ts";
import type { Secrets } from "../../workspace/secrets/secrets.ts";
import { requestsIn } from "./explicit.ts";
import type { Learned } from "./store.ts";
import { keyOf } from "./terms.ts";

/** What a stored text says of where it is from. */
export interface Origin {
  readonly host?: string;
  readonly session?: string;
  readonly at?: string;
}

export type Eraser = (text: string, origin: Origin) => string;

/** A quote this long is the same statement wherever its session has it. A shorter one must stand in its own sentence. */
const TELLING_LENGTH = 24;

/** A clipped text counts as holding a quote if it ends with this much of its beginning. */
const TELLING_PREFIX = 12;

/** A forked session repeats its prompts under another id, with their times as they were. */
const SAME_MOMENT_MS = 5000;

/** Copies of a prompt show a line break as ↵. */
const SPACE = /[\s↵]+/g;

function wholeWords(quote: string): RegExp {
  const words = escapeRegExp(quote).replace(SPACE, () => SPACE.source);
  return new RegExp(`${/^\w/.test(quote) ? "\\b" : ""}${words}${/\w$/.test(quote) ? "\\b" : ""}`, "g");
}

function withoutClippedEnd(text: string, quote: string): string {
  if (!text.endsWith("…")) return text;
  const flat = (each: string): string => each.replace(SPACE, " ");
  for (const { index } of text.matchAll(/\S/g)) {
    const end = flat(text.slice(index, -1));
    if (end.length >= TELLING_PREFIX && flat(quote).startsWith(end)) return `${text.slice(0, index)}…`;
  }
  return text;
}

function inOwnSentences(text: string, pattern: RegExp, isOwn: (sentence: string) => boolean): string {
  let [done, rest] = ["", text];
  for (const sentence of sentencesOf(text.replaceAll("↵", "\n"))) {
    const start = rest.indexOf(sentence);
    done += rest.slice(0, start) + (isOwn(sentence) ? sentence.replace(pattern, "*") : sentence);
    rest = rest.slice(start + sentence.length);
  }
  return done + rest;
}

function eraserFor({ quote, sentences = [], source, at }: Learned, secrets: Secrets): Eraser {
  const spellings = [...new Set([quote, visible(secrets.mask(quote))])].map((each) => each.trim());
  const isTelling = quote.length >= TELLING_LENGTH || sentencesOf(quote).length > 1;
  const isSource = (sentence: string): boolean =>
    sentences.includes(keyOf(sentence)) ||
    // Erasing the sentence before this one took the full stop between them too.
    sentence.split(/\*\s*/).includes(quote) ||
    sentence === quote ||
    requestsIn(sentence).some((each) => each.quote === quote);

  return (text, origin) => {
    const isSameSession = origin.host === source.host && origin.session === source.session;
    const isSameMoment = Math.abs(Date.parse(origin.at ?? "") - Date.parse(at)) < SAME_MOMENT_MS;
    if (!isSameSession && !(isSameMoment && isTelling)) return text;
    // A sentence that was clipped, or has had other words erased, is known only by its time.
    const isOwn = (sentence: string): boolean => isSource(sentence) || (isSameMoment && /\*|…$/.test(sentence));
    return spellings.reduce((rest, words) => {
      const pattern = wholeWords(words);
      return withoutClippedEnd(isTelling ? rest.replace(pattern, "*") : inOwnSentences(rest, pattern, isOwn), words);
    }, text);
  };
}

/** Erases what these entries quote. One that was added by a command came from no conversation, and erases nothing. */
export function eraserOf(entries: readonly Learned[], secrets: Secrets): Eraser {
  const erasers = entries
    .filter(({ origin, quote }) => origin !== "added" && quote.trim() !== "")
    .map((entry) => eraserFor(entry, secrets));
  return (text, origin) => erasers.reduce((rest, erase) => erase(rest, origin), text);
}
