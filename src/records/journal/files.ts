import fs from "node:fs";
import { join } from "node:path";
import type { Config } from "../../system/config/schema.ts";
import { recordFailure } from "../../system/failures.ts";
import { listNames, lstat } from "../../system/files.ts";
import { untilChanged } from "../../system/remembered.ts";
import { appendRecords } from "../../system/store.ts";
import { logsUrl, readCursor, resumeAt } from "./cursor.ts";
import type { JournalRecord } from "./record.ts";

type Limits = Config["journal"];

const FILE_NAME = /^\d{4}-\d\d-\d\d\.\d{6}\.jsonl$/;
const DAY_MS = 24 * 60 * 60 * 1000;

/** A busy day is split into parts, so that the size limit can be kept by removing whole files and never rewriting one. */
const PARTS_IN_LIMIT = 10;

/** How many times the size limit may wait for a collector. */
const UNSENT_LIMITS = 10;

const limitBytes = ({ megabytes }: Limits): number => megabytes * 1024 * 1024;
const sizeOf = (file: string): number => lstat(file)?.size ?? 0;

export const journalDir = (state: string): string => join(state, "journal");

const filesIn = untilChanged(4, (dir) =>
  listNames(dir)
    .filter((name) => FILE_NAME.test(name))
    .sort(),
);

/** The names of the journal's files, oldest first. Each is a day in UTC and the number of a part. */
export function journalFiles(state: string): string[] {
  return [...(filesIn(journalDir(state)) ?? [])];
}

/** Adds a record to the latest part of its day. Returns whether that began a new file. */
export function append(state: string, record: JournalRecord, limits: Limits): boolean {
  const day = record.at.slice(0, 10);
  const fileOf = (part: number): string => join(journalDir(state), `${day}.${String(part).padStart(6, "0")}.jsonl`);
  const latest = journalFiles(state).findLast((name) => name.startsWith(day));
  const part = Number(latest?.split(".")[1] ?? 0);
  const isNew = !latest || sizeOf(fileOf(part)) >= limitBytes(limits) / PARTS_IN_LIMIT;
  appendRecords(fileOf(isNew ? part + 1 : part), record);
  return isNew;
}

/**
 * Removes the files that are too old, and the oldest of the rest until there is room for the newest to fill up.
 * What the collector at `endpoint` has not had stays past both limits, as long as the disk can be expected to bear it.
 */
export function prune(state: string, limits: Limits, endpoint?: string): void {
  const sent = endpoint === undefined ? undefined : readCursor(state, logsUrl(endpoint));
  let room = limitBytes(limits) * (1 - 1 / PARTS_IN_LIMIT);
  for (const name of journalFiles(state).reverse().slice(1)) {
    const file = join(journalDir(state), name);
    const daysSinceItEnded = (Date.now() - Date.parse(name.slice(0, 10))) / DAY_MS - 1;
    room -= sizeOf(file);
    if (room >= 0 && daysSinceItEnded <= limits.days) continue;
    if (sent && resumeAt(file, sent[name]) < sizeOf(file)) {
      if (room > -UNSENT_LIMITS * limitBytes(limits)) continue;
      recordFailure(state, "export", `${name} was dropped from the journal unsent, because too much is waiting`);
    }
    fs.rmSync(file, { force: true });
  }
}
