// An explanation as text.

import {
  type Asker,
  type Concern,
  type Diff,
  type Explanation,
  gravest,
  type Touch,
  type Translations,
  weightOf,
} from "../../protocol/explanation.ts";
import type { Card } from "../../records/requests/request.ts";
import { clip } from "../../system/text.ts";
import type { Language } from "./languages/en.ts";

/** A dialog shows ten screen lines, and the long ones wrap. */
const DIALOG = { concerns: 2, touches: 3, quote: 90 };
const SUMMARY_LENGTH = 160;

/** `gemini-cli` is "Gemini CLI". */
export const hostName = (id: string): string =>
  id.replace(/\bcli\b|\b[a-z]/g, (part) => part.toUpperCase()).replaceAll("-", " ");

const isChange = (touch: Touch): boolean => weightOf(touch) === "loss" || weightOf(touch) === "change";

/** One of a call's `touches`. Beside a known change or purpose, only the other effects are said to be unknown. */
export function sayTouch(touch: Touch, touches: readonly Touch[], { touch: phrases, labels }: Language): string {
  const phrase = (phrases[touch.kind] as (touch: Touch) => string)(touch);
  if (weightOf(touch) !== "unknown") return phrase;
  return (touches.some(isChange) ? labels.restUnknown : labels.unknown) + labels.colon + phrase;
}

/** A concern that has no words in a language keeps the finding's own. */
export function sayConcerns(concerns: readonly Concern[], { code, labels }: Language): Concern[] {
  const said = concerns.map(({ rule, text, translations }) => {
    const translated = translations?.[code as keyof Translations];
    return { rule, text: translated ? translated + labels.fullStop : text };
  });
  return [...new Map(said.map((concern) => [concern.rule + concern.text, concern])).values()];
}

export const sayAsker = ({ host, ...rest }: Asker, language: Language): string =>
  language.asker({ ...rest, host: hostName(host) });

function touchLines({ touches, more = 0, diffs }: Explanation, language: Language, limit = Infinity): string[] {
  const listed = gravest(touches, limit);
  const lines = listed.map((touch) => {
    const diff = "path" in touch && diffs.find(({ path }) => path === touch.path);
    return sayTouch(touch, touches, language) + (diff ? ` (+${diff.added} −${diff.removed})` : "");
  });
  const left = touches.length + more - listed.length;
  if (left > 0) lines.push(`${lines.pop()}${language.labels.separator}${language.more(left)}`);
  const onlyLooks = more === 0 && touches.every((touch) => touch.kind === "purpose" && touch.looks);
  return [...lines, ...(onlyLooks ? [language.labels.nothing] : [])].map((line) => `• ${line}`);
}

const labelled = ({ labels }: Language, label: string, text: string | undefined): string[] =>
  text ? [label + labels.colon + text] : [];

function contextLines(
  { asker, task, claim }: Pick<Explanation, "asker" | "task" | "claim">,
  language: Language,
  length = Infinity,
): string[] {
  const { labels, quote } = language;
  return [
    ...labelled(language, labels.agent, asker && sayAsker(asker, language)),
    ...labelled(language, labels.task, task && quote(clip(task, length))),
    ...labelled(language, labels.claim, claim && quote(clip(claim, length))),
  ];
}

export const concernLines = ({ concerns }: Explanation, language: Language): string[] =>
  sayConcerns(concerns, language).map(({ rule, text }) => `[${rule}] ${text}`);

const undoLine = ({ undo }: Explanation, language: Language): string[] =>
  labelled(language, language.labels.undo, language.undo[undo]);

const diffLines = ({ path, lines, gap }: Diff, language: Language): string[] => [
  `--- ${path}`,
  ...lines,
  ...(gap ? [`(${language.diffGap[gap]})`] : []),
];

/** For a host's own dialog, which shows the call itself. What matters most comes first, as the end may be cut. */
export function forDialog(explanation: Explanation, language: Language): string {
  const lines = [
    ...concernLines(explanation, language).slice(0, DIALOG.concerns),
    ...touchLines(explanation, language, DIALOG.touches),
    ...undoLine(explanation, language),
    ...contextLines(explanation, language, DIALOG.quote),
  ];
  return `Pawl${language.labels.colon}${lines.join("\n").replace(/^• /, "")}`;
}

/** All that is known of the call's effects. */
export function effectLines(explanation: Explanation, language: Language): string[] {
  return [
    ...touchLines(explanation, language),
    ...undoLine(explanation, language),
    ...explanation.diffs.flatMap((diff) => diffLines(diff, language)),
  ];
}

export function inFull(explanation: Explanation, language: Language): string {
  const { tool, call, omitted, cwd } = explanation;
  // Indented, so that no line of a command can pass for one of Pawl's.
  const shown = call.replaceAll("\n", "\n    │ ") + (omitted ? ` ${language.omitted(omitted)}` : "");
  return [
    ...contextLines(explanation, language),
    ...labelled(language, language.labels.folder, cwd),
    ...labelled(language, tool, shown),
    ...concernLines(explanation, language),
    ...effectLines(explanation, language),
  ].join("\n");
}

/** One line on what a call changes; `undefined` if it is not known to change anything. */
export function inOneLine(touches: readonly Touch[], language: Language): string | undefined {
  const changes = touches.filter(isChange);
  if (changes.length === 0) return undefined;
  const phrases = changes.map((touch) => sayTouch(touch, touches, language));
  const { separator, restUnknown } = language.labels;
  let fitting = 1;
  while (fitting < phrases.length && phrases.slice(0, fitting + 1).join(separator).length <= SUMMARY_LENGTH) fitting++;
  return [
    ...phrases.slice(0, fitting),
    ...(fitting < phrases.length ? [language.more(phrases.length - fitting)] : []),
    ...(touches.some((touch) => weightOf(touch) === "unknown") ? [restUnknown] : []),
  ].join(separator);
}

export function cardText({ explanation, text, remarks, ...who }: Card, language: Language): string {
  const { labels } = language;
  return [
    ...(explanation ? [inFull(explanation, language)] : contextLines(who, language)),
    ...(text ? [text] : []),
    ...remarks.map((remark) => labels[remark.by] + labels.colon + remark.text.replaceAll("\n", "\n    ")),
  ].join("\n");
}
