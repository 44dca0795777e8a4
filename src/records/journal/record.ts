import type { Point } from "../../engine/points.ts";
import type { TraceEntry } from "../../engine/types.ts";
import type { Verdict } from "../../system/config/schema.ts";
import { fromPawl, type Phrase, verbatim } from "../../system/language.ts";
import { factsNamed } from "./facts.ts";

/** Put to the person in the host's `dialog`, `parked` for them, or already `approved` or `refused` by them. */
export type AskOutcome = "dialog" | "parked" | "approved" | "refused";

/** One line of the journal. Its texts are masked and clipped, and still come from outside: make them `visible` to show them. */
export interface JournalRecord {
  readonly v: 1;
  readonly at: string;
  /** A `note` is something that the person did, such as a pause or an undo. */
  readonly point: Point | "note";
  readonly project: string;
  readonly cwd: string;
  readonly summary: string;
  readonly host?: string;
  readonly session?: string;
  readonly agent?: string;
  /** The host's process, where it is known. */
  readonly pid?: number;
  readonly tool?: string;
  /** The host's id of the call, which joins a decision to its result. */
  readonly call?: string;
  /** Whether the tool failed. */
  readonly failed?: boolean;
  /** Those that the call made, oldest first, each as its short id and its subject. */
  readonly commits?: readonly string[];
  /** Absent at the points where nothing is decided. */
  readonly verdict?: Verdict;
  /** What became of an ask. */
  readonly outcome?: AskOutcome;
  readonly rule?: string;
  readonly reason?: string;
  readonly notices?: readonly string[];
  readonly trace?: readonly TraceEntry[];
}

/** The summary of a prompt that the person did not write. */
export const MACHINE_PROMPT = "(written by a machine)";

/** The summary of the note that `pawl gate run` leaves when it has run every gate, and all have passed. */
export const GATES_PASSED = "Ran all the gates by hand, and they passed";

/** A call in a few words. A command speaks for itself, where a path or some arguments need their tool. */
export const callIn = ({ tool = "", summary }: Pick<JournalRecord, "tool" | "summary">): string =>
  /^(?:Bash|PowerShell|)$/.test(tool) ? summary : `${tool} ${summary}`;

/** The first line of the notice of an unverified stop. */
export const UNVERIFIED: Phrase = { en: "Pawl: this work is UNVERIFIED.", zh: "Pawl：这项工作未经验证。" };

/** What the agent or the person was told of a stop, on one line. */
export function gateTextIn({ reason, notices = [] }: JournalRecord): string {
  if (reason !== undefined) return reason.split("\n")[0] ?? "";
  const text = notices.join(" ");
  const leads = [...Object.values(UNVERIFIED).map((line) => `${line}\n- `), ...Object.values(fromPawl(verbatim("")))];
  return text
    .slice(leads.find((lead) => text.startsWith(lead))?.length)
    .replace(/\n {4}.*/g, "") // the code and the output below each reason
    .replace(/\n(?:- )?/g, " ");
}

function outcomeOf({ point, verdict, trace }: JournalRecord): AskOutcome | undefined {
  const entry = point === "beforeToolCall" && Array.isArray(trace) && trace.find((each) => each?.hook === "approvals");
  if (!entry) return undefined;
  if (entry.facts?.parked) return "parked";
  if (entry.facts?.answer) return entry.facts.answer === "approve" ? "approved" : "refused";
  return verdict === "ask" && entry.replied ? "dialog" : undefined;
}

/**
 * Tells an ask from what became of it: the host is told "deny" of a parked call, and "pass" of an approved one.
 * Readers apply this too, since release 0.1.0 stored what the host was told as the verdict.
 */
export function withOutcome(record: JournalRecord): JournalRecord {
  const outcome = record.outcome ? undefined : outcomeOf(record);
  return outcome ? { ...record, verdict: "ask", outcome } : record;
}

/** The rule that decided, and every other that had a finding. */
export function rulesOf(record: JournalRecord): string[] {
  const found = factsNamed(record, "findings").map(({ rule }) => rule);
  return [...new Set([record.rule, ...found])].filter((rule) => typeof rule === "string");
}

/** Whether a time is `since` or later, and before `until`. */
export const isInPeriod = (
  at: string,
  { since, until }: { readonly since?: string; readonly until?: string },
): boolean => (!since || at >= since) && (!until || at < until);

/** Whether one of some rules is `wanted`, or of that family. */
export const isUnderRule = (rules: readonly string[], wanted: string): boolean =>
  rules.some((id) => id === wanted || id.startsWith(`${wanted}.`));

const VERDICTS = ["pass", "ask", "deny"] as const;

/** The verdicts that a record counts under: its own, and in watch-only mode also the one that it would have had. */
export function verdictsOf(record: JournalRecord): Verdict[] {
  const all = [record.verdict, ...factsNamed(record, "wouldHave")];
  return VERDICTS.filter((verdict) => all.includes(verdict));
}
