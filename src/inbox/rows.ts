// A record of the journal, cut down to what the page shows.
import { sep } from "node:path";
import { factsNamed, type KnownFacts } from "../records/journal/facts.ts";
import { type JournalRecord, MACHINE_PROMPT, rulesOf, verdictsOf } from "../records/journal/record.ts";
import type { Outcome, Row } from "./api.ts";

const KINDS: Partial<Record<JournalRecord["point"], Row["kind"]>> = {
  beforePrompt: "prompt",
  beforeToolCall: "call",
  shouldStopAfterTurn: "stop",
  onSessionStart: "start",
  onSessionEnd: "end",
  beforeCompact: "compaction",
  beforeConfigChange: "settings",
  note: "note",
};

export const fromProject = (path: string, project: string): string =>
  path.startsWith(project + sep) ? path.slice(project.length + 1) : path;

export function factIn<T extends string>(
  record: JournalRecord,
  name: keyof KnownFacts,
  values?: readonly T[],
): T | undefined {
  const value = factsNamed(record, name).at(-1);
  return typeof value === "string" && (!values || values.includes(value as T)) ? (value as T) : undefined;
}

/** The files that a record itself names. They outlast the snapshot, and a call that never ran has no other. */
export const filesIn = (record: JournalRecord): string[] =>
  [
    ...factsNamed(record, "written"),
    ...factsNamed(record, "lost"),
    ...factsNamed(record, "subjects").flatMap(({ paths }) => paths ?? []),
  ].flatMap((path) => (typeof path === "string" ? fromProject(path, record.project) : []));

/** What is known of a call when it is proposed. */
function outcomeOf({ verdict, outcome }: JournalRecord): Outcome {
  if (outcome === "parked") return "parked";
  if (outcome === "refused") return "declined";
  if (verdict === "deny") return "refused";
  return verdict === "ask" && outcome !== "approved" ? "asking" : "running";
}

export const isOpen = ({ outcome }: Row): boolean => outcome === "running" || outcome === "asking";

/** Every record that has a verdict gets a row, so that each number of the chart leads to as many. */
export function rowOf(record: JournalRecord, seq: number): Row | undefined {
  const { at, point, project, tool, summary, reason, notices = [] } = record;
  const answer = factIn(record, "answer", ["approve", "deny"] as const);
  const known = point === "onHostEvent" && answer ? "answer" : summary === MACHINE_PROMPT ? undefined : KINDS[point];
  const verdicts = verdictsOf(record);
  if (!known && verdicts.length === 0) return undefined;
  const kind = known ?? "event";
  const outcome = kind === "call" ? outcomeOf(record) : undefined;
  const row: Row = {
    seq,
    at,
    kind,
    subagent: record.agent,
    tool,
    summary: fromProject(summary, project),
    verdicts,
    rules: rulesOf(record),
    outcome,
    detail: [reason ?? [], notices].flat().join("\n") || undefined,
    gate: factIn(record, "gate", ["passed", "refused", "unverified"] as const),
    answer,
    approved: factIn(record, "approved"),
    files: filesIn(record),
  };
  return !outcome || isOpen(row) ? Object.assign(row, { snapshot: factIn(record, "snapshot") }) : row;
}
