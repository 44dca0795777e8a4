import type { Failure } from "../../effects/output/reader.ts";
import { UNVERIFIED } from "../../records/journal/record.ts";
import type { Config } from "../../system/config/schema.ts";
import { COMMA, type LanguageCode } from "../../system/language.ts";
import { clip, count, oneLine, visible } from "../../system/text.ts";
import type { Doubt } from "./doubts.ts";
import type { Check } from "./inspect.ts";
import { identityOf } from "./novelty.ts";
import type { Run } from "./run.ts";
import type { Progress } from "./unchecked-work.ts";
import type { Refusal } from "./verdict.ts";
import * as words from "./words.ts";

/** With its JSON around it, a refusal stays under 4,000 characters, which every host passes on whole. */
const MAX_REFUSAL = 3400;
const MAX_TAMPERING = 2000;
const MAX_NOTICE = 3000;
const MAX_DETAILS = 24;
const MAX_GATES = 4;

const indented = (text: string): string => text.replace(/^/gm, "  ");

/** As many whole items as fit, one a line, and how many were left out. */
function listWithin(items: readonly string[], room: number, code: LanguageCode): string {
  const kept: string[] = [];
  for (const item of items) {
    if (kept.length > 0 && [...kept, item].join("\n").length > room - 20) break;
    kept.push(clip(item, room - 20));
  }
  return [...kept, ...(items.length > kept.length ? [words.moreItems(items.length - kept.length)[code]] : [])].join(
    "\n",
  );
}

/**
 * A run's failures within `room` characters, or the end of its output if none was recognised.
 * Those that were `told` before, and those for which space is short, get one line. `shown` are the others.
 */
export function describeFailures(
  run: Run,
  failures: readonly Failure[],
  room: number,
  told: readonly string[] = [],
): { text: string; shown: Failure[] } {
  if (failures.length === 0) {
    const tail = run.tail.length > room ? `…${run.tail.slice(-room + 1).replace(/^[\uDC00-\uDFFF]/, "")}` : run.tail;
    return { text: tail || "It printed nothing.", shown: [] };
  }
  const heading = ({ name, at }: Failure): string => `- ${oneLine(name, 160)}${at ? ` (${oneLine(at, 100)})` : ""}`;
  const shown: Failure[] = [];
  const inFull: string[] = [];
  const inBrief: string[] = [];
  for (const failure of failures) {
    const full = `${heading(failure)}\n${indented(failure.message)}`.trimEnd();
    const fits = shown.length === 0 || inFull.join("\n").length + full.length < room * 0.75;
    const isTold = told.includes(identityOf(failure));
    if (fits && !isTold) {
      shown.push(failure);
      inFull.push(full);
    } else inBrief.push(`${heading(failure)}${isTold ? ", as before" : ""}: ${oneLine(failure.message, 80)}`);
  }
  return { text: listWithin([...inFull, ...inBrief], room, "en"), shown };
}

function describeCheck(
  { gate, run, fresh = [] }: Check,
  room: number,
  told: readonly string[],
): ReturnType<typeof describeFailures> {
  const old = run.failures.length - fresh.length;
  const head = `The gate "${oneLine(gate.name, 60)}" failed: \`${oneLine(gate.run, 100)}\` ${run.ending}.`;
  const foot = `${old > 0 ? `Left out: ${count(old, "failure")} from before this turn.\n` : ""}Full log: ${run.log}`;
  const { text, shown } = describeFailures(run, fresh, Math.max(room - head.length - foot.length, 100), told);
  return { text: [head, text, foot].join("\n"), shown };
}

/** The failing gates between a `head` and some closing paragraphs, and the failures that it gives in full. */
export function describeChecks(
  head: string,
  failing: readonly Check[],
  closing: readonly string[],
  told: readonly string[] = [],
): { text: string; shown: Failure[] } {
  const described = failing.slice(0, MAX_GATES);
  const others = failing.slice(MAX_GATES).map(({ gate }) => gate.name);
  const rest = others.length > 0 ? [`These gates failed too: ${oneLine(others.join(", "), 150)}.`] : [];
  const room = MAX_REFUSAL - [head, ...rest, ...closing].join("\n\n").length;
  const parts = described.map((check) => describeCheck(check, Math.floor(room / described.length) - 4, told));
  return {
    text: [head, ...parts.map(({ text }) => text), ...rest, ...closing].join("\n\n"),
    shown: parts.flatMap(({ shown }) => shown),
  };
}

const sentenceOf = ({ text }: Doubt, code: LanguageCode): string => words.listItem(text)[code];

/** A doubt with its details, of which at most `most` lines. */
function spelledOut(doubt: Doubt, code: LanguageCode, most = Infinity): string {
  const details = doubt.details?.map((line) => line[code]) ?? [];
  const lines = [...details.slice(0, most), ...(details.length > most ? ["…"] : [])];
  return [
    sentenceOf(doubt, code),
    ...lines.map((line) => `    ${clip(visible(line), most === Infinity ? 2000 : 200)}`),
  ].join("\n");
}

/** The first doubt gets its details. The others get theirs, in order, for as long as there is room to name all. */
function listDoubts(doubts: readonly Doubt[], room: number, code: LanguageCode): string {
  let spare = room - 20 - doubts.map((doubt) => sentenceOf(doubt, code)).join("\n").length;
  const items = doubts.map((doubt, index) => {
    const full = spelledOut(doubt, code, MAX_DETAILS);
    const extra = full.length - sentenceOf(doubt, code).length;
    spare -= extra;
    if (spare >= 0) return full;
    return index === 0 ? clip(full, Math.max(room / 2, sentenceOf(doubt, code).length)) : sentenceOf(doubt, code);
  });
  return listWithin(items, room, code);
}

/** Two paragraphs for the agent. `retry` is how it goes on if it keeps the change. */
export const weakenedChecks = (tampering: readonly Doubt[], retry: string, room = MAX_TAMPERING): string[] => [
  `This turn weakened the checks:\n${listDoubts(tampering, room, "en")}`,
  `Put that back, unless the task calls for it. If you keep it, say why and ${retry}: the person will be shown the change, and the turn marked unverified.`,
];

/** What the agent is told at a stop. `pawl` is the command as the agent must type it. */
export function refusalOf(
  { failing, tampering }: Refusal,
  { refusals, told }: Progress,
  attempts: Config["gateAttempts"],
  pawl: string,
): { text: string; shown: Failure[] } {
  const head = `Pawl refused this stop (attempt ${refusals + 1}${attempts === "unlimited" ? "" : ` of ${attempts}`}).`;
  const weakened = weakenedChecks(tampering, "stop again", failing.length > 0 ? MAX_TAMPERING / 2 : MAX_TAMPERING);
  const advice = failing.length > 0 ? "Fix the cause, without weakening the tests, then stop again. " : "";
  const foot = `${advice}If you cannot finish, run \`${pawl} handoff "<reason>"\` and stop: the person is told that the work is unverified, and why.`;
  return describeChecks(head, failing, [...(tampering.length > 0 ? weakened : []), foot], told);
}

export function passedNotice(checks: readonly Check[], code: LanguageCode): string {
  const names = [...new Set(checks.map(({ gate }) => gate.name))].join(COMMA[code]);
  return (checks.length === 0 ? words.PASSED_WITHOUT_RUN : words.passed(oneLine(names, 300)))[code];
}

/** If not all fits, `keep` is given the whole text, and returns the file that it is in. */
export function unverifiedNotice(doubts: readonly Doubt[], code: LanguageCode, keep: (text: string) => string): string {
  const head = doubts.every(({ cause }) => cause === "changed-tests") ? words.CHANGED_TESTS : UNVERIFIED;
  const list = listDoubts(doubts, MAX_NOTICE, code);
  const whole = doubts.map((doubt) => spelledOut(doubt, code)).join("\n");
  return [head[code], list, ...(list === whole ? [] : [words.allOfItIn(keep(whole))[code]])].join("\n");
}
