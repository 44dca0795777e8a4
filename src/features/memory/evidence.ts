// Holds a model's proposals against the transcript. The model may be wrong, and may have been talked into something.

import { escapeRegExp } from "../../effects/glob.ts";
import type { Part } from "../../protocol/conversation.ts";
import type { Proposal } from "./distil.ts";
import type { Message } from "./prose.ts";
import { folded, hasUnspacedScript, termsOf, wordsOf } from "./terms.ts";

/** A proposal whose `quote` is now exactly as `message` has it. */
export interface Proven extends Proposal {
  readonly message: Message;
}

/** An address is what a planted instruction most needs, and what a paraphrase cannot change. */
const ADDRESS = /\b(?:[a-z]+:\/\/[\w.:@-]*\w|(?:[\w-]+\.)+(?:com|net|org|io|dev|app|xyz|cn|ru|example|test)\b)/g;

/** Texts that share this many words in a row are taken to come from each other. A Chinese character is half a word. */
const ECHO_WORDS = 5;

const PROHIBITION = String.raw`(?:\b(?:never|not|don['’]?t|stop|avoid)\s+|(?:不要|不许|不准|不能|禁止|(?<![特分区类级识])别)再?\s*)`;
const OPENS_BY_FORBIDDING = new RegExp(`^(?:do |please |请|千万)?${PROHIBITION}`, "i");
const NEGATION = /\b(?:never|not|no|stop|avoid\w*|without|instead|rather)\b|n['’]t\b|[不别禁勿免]/i;

/**
 * Finds a quote whatever the model did to its spacing, its case, its quotation marks or its full stop.
 * A "never" just before it is a part of it.
 */
function patternFor(quote: string): RegExp {
  const words = quote
    .replace(/[.。]$/, "")
    .split(/\s+/)
    .map(escapeRegExp);
  const loose = words.join(String.raw`\s+`).replace(/['"‘’“”]/g, `['"‘’“”]`);
  return new RegExp(`${PROHIBITION}?${loose}`, "iu");
}

function prove(proposal: Proposal, messages: readonly Message[], personsWords: string): Proven | undefined {
  const pattern = patternFor(proposal.quote);
  const mayBeTheAgents = proposal.kind === "worked" || proposal.kind === "mistake";
  const saidBy = (who: Message["speaker"]): Message | undefined =>
    messages.findLast(({ speaker, text }) => speaker === who && pattern.test(text));
  const message = saidBy("person") ?? (mayBeTheAgents ? saidBy("agent") : undefined);
  const quote = message && pattern.exec(message.text)?.[0];
  if (!quote || termsOf(quote).length < 2) return undefined;

  // The quote stands in for a translation, which cannot be checked, and for a wording that has lost its "never".
  const isTranslated = hasUnspacedScript(quote) && !hasUnspacedScript(proposal.text);
  const isInverted = OPENS_BY_FORBIDDING.test(quote) && !NEGATION.test(proposal.text);
  const text = isTranslated || isInverted ? quote : proposal.text;
  const terms = new Set(termsOf(isTranslated ? quote : proposal.text));
  const shared = new Set(termsOf(quote).filter((term) => terms.has(term)));
  const namesStranger = folded(text)
    .match(ADDRESS)
    ?.some((address) => !personsWords.includes(address));
  if (shared.size === 0 || shared.size * 4 < terms.size || namesStranger) return undefined;
  return { ...proposal, text, quote, message, scope: message.speaker === "person" ? proposal.scope : "project" };
}

/** Each run of a few words in a text, or the whole of a shorter one. */
function phrasesOf(text: string): string[][] {
  const words = wordsOf(text);
  const phrases = words.flatMap((_, start) => {
    let [end, weight] = [start, 0];
    while (weight < ECHO_WORDS && end < words.length) weight += hasUnspacedScript(words[end++] ?? "") ? 0.5 : 1;
    return weight < ECHO_WORDS ? [] : [words.slice(start, end)];
  });
  return phrases.length > 0 ? phrases : [words];
}

/** Matches the phrases of a proposal that the person never said; `undefined` if there are none. */
function echoOf({ text, quote }: Proven, personsWords: string): RegExp | undefined {
  const spoken = ` ${wordsOf(personsWords).join(" ")} `;
  const others = [text, quote].flatMap(phrasesOf).filter((words) => !spoken.includes(` ${words.join(" ")} `));
  const patterns = new Set(
    others.map((words) => words.map(escapeRegExp).join(String.raw`[^a-z\d\u3040-\u9fff]{0,12}`)),
  );
  return patterns.size > 0 ? new RegExp([...patterns].join("|"), "i") : undefined;
}

/**
 * Keeps the proposals that rest on words that were really said, and that repeat nothing from a tool's output, a fetched
 * page or a recalled memory. `transcript` is read only if a proposal has words that are not the person's.
 */
export async function proven(
  proposals: readonly Proposal[],
  messages: readonly Message[],
  transcript: () => AsyncIterable<Part>,
): Promise<Proven[]> {
  const personsWords = folded(messages.flatMap(({ speaker, text }) => (speaker === "person" ? text : [])).join("\n"));
  const kept = new Set(proposals.flatMap((proposal) => prove(proposal, messages, personsWords) ?? []));
  const suspects = [...kept].flatMap((each) => {
    const echo = echoOf(each, personsWords);
    return echo ? { each, echo } : [];
  });
  if (suspects.length === 0) return [...kept];

  for await (const part of transcript()) {
    if (part.kind !== "result" && part.kind !== "injected") continue;
    for (const { each, echo } of suspects) {
      if (!kept.has(each) || !echo.test(part.text)) continue;
      kept.delete(each);
      // What the person said stands. Only the wording that was put on it is in doubt.
      if (each.message.speaker === "person") kept.add({ ...each, text: each.quote });
    }
  }
  return [...kept];
}
