import fs from "node:fs";
import { join } from "node:path";
import { recordNote } from "../../records/journal/write.ts";
import { recordFailure } from "../../system/failures.ts";
import { lstat } from "../../system/files.ts";
import type { Usage } from "../../system/models/model.ts";
import type { Place } from "../../system/place.ts";
import { appendRecords, readRecords } from "../../system/store.ts";
import { count } from "../../system/text.ts";
import { memoryDir } from "./scope.ts";

/** One attempt to learn from one session. It holds nothing that was said. */
export interface Run {
  readonly v: 1;
  readonly at: string;
  readonly host: string;
  readonly session: string;
  readonly outcome: "saved" | "nothing durable" | "failed";
  /** A run that failed may still have saved what the person said to remember. */
  readonly saved: number;
  /** How many of the model's proposals had no evidence. */
  readonly rejected: number;
  /** Absent if no model answered. */
  readonly usage?: Usage;
  readonly cause?: string;
}

const MAX_BYTES = 512 * 1024;

const filesOf = (state: string): [older: string, newer: string] => [
  join(memoryDir(state), "runs.old.jsonl"),
  join(memoryDir(state), "runs.jsonl"),
];

export const readRuns = (state: string): Run[] => filesOf(state).flatMap((file) => readRecords<Run>(file, 1));

/** Also puts it in the journal and, if it failed, among what the next start reports. */
export function recordRun(place: Place, facts: Omit<Run, "v" | "at" | "outcome">): void {
  const { saved, rejected, usage, cause } = facts;
  const outcome = cause !== undefined ? "failed" : saved > 0 ? "saved" : "nothing durable";
  const [older, newer] = filesOf(place.state);
  if ((lstat(newer)?.size ?? 0) > MAX_BYTES) fs.renameSync(newer, older);
  appendRecords<Run>(newer, { v: 1, at: new Date().toISOString(), outcome, ...facts });

  const details = [
    cause !== undefined && `failed (${cause})`,
    saved > 0 ? `saved ${count(saved, "memory", "memories")}` : cause === undefined && outcome,
    rejected > 0 && `${rejected} rejected for lack of evidence`,
    count((usage?.input ?? 0) + (usage?.output ?? 0), "token"),
  ];
  recordNote(place, `Memory: ${details.filter(Boolean).join(", ")}`);
  if (cause !== undefined) recordFailure(place.state, "memory", cause);
}
