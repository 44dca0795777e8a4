import { join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import {
  cursorFile,
  type FileProgress,
  headOf,
  readCursor,
  resumeAt,
  writeCursor,
} from "../../records/journal/cursor.ts";
import { journalDir, journalFiles } from "../../records/journal/files.ts";
import { type JournalRecord, withOutcome } from "../../records/journal/record.ts";
import { tryLock } from "../../records/lock.ts";
import { recordFailure } from "../../system/failures.ts";
import { lstat, readRange } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { parseRecords } from "../../system/store.ts";
import { count, oneLine } from "../../system/text.ts";
import type { Rejection } from "./answer.ts";
import type { Collector, Entry } from "./collector.ts";
import type { Destination } from "./destination.ts";

export interface Sent {
  readonly sent: number;
  /** What the collector will never take. Each is also on record as a failure. */
  readonly rejections: readonly Rejection[];
  /** Why the rest is still waiting. */
  readonly error?: string;
}

/** Well under the 4 MB that collectors take at once, after the growth in OTLP's encoding. */
const BATCH_BYTES = 256 * 1024;

/** The whole lines from `offset` on, up to about one batch. */
function nextLines(file: string, offset: number): Buffer {
  const size = lstat(file)?.size ?? 0;
  for (let length = BATCH_BYTES; ; length *= 2) {
    const bytes = readRange(file, offset, Math.min(offset + length, size));
    const whole = bytes.lastIndexOf("\n") + 1;
    if (whole > 0 || offset + length >= size) return bytes.subarray(0, whole);
  }
}

function entriesIn(lines: Buffer, name: string, offset: number): Entry[] {
  let at = offset;
  return lines
    .toString("latin1")
    .split("\n")
    .flatMap((line) => {
      const position = `${name}:${at}`;
      at += line.length + 1;
      const records = parseRecords<JournalRecord>(Buffer.from(line, "latin1").toString(), 1);
      return records
        .filter((record) => Date.parse(record.at) > 0)
        .map((record) => ({ record: withOutcome(record), position }));
    });
}

export const countOf = (rejections: readonly Rejection[]): number =>
  rejections.reduce((sum, each) => sum + each.count, 0);

export const describeRejection = (rejection: Rejection, { url }: Destination): string =>
  `${new URL(url).origin} rejected ${count(rejection.count, "record")} (${oneLine(rejection.cause, 300)})`;

/** Sends what a collector has not had, oldest first. The cursor moves only past what it has taken or rejected for good. */
export async function sendBacklog(place: Place, destination: Destination): Promise<Sent | "busy"> {
  const { state } = place;
  const pathOf = (name: string): string => join(journalDir(state), name);
  const backlog = (files: Readonly<Record<string, FileProgress>>): string[] =>
    journalFiles(state).filter((name) => resumeAt(pathOf(name), files[name]) < (lstat(pathOf(name))?.size ?? 0));
  if (backlog(readCursor(state, destination.url)).length === 0) return { sent: 0, rejections: [] };

  const lock = tryLock(`${cursorFile(state, destination.url)}.lock`);
  if (!lock) return "busy";
  let collector: Collector | undefined;
  let sent = 0;
  const rejections: Rejection[] = [];
  try {
    collector = (await import("./collector.ts")).connect(place, destination);
    const known = Object.entries(readCursor(state, destination.url));
    const files = Object.fromEntries(known.filter(([name]) => lstat(pathOf(name))));
    for (const name of backlog(files)) {
      let offset = resumeAt(pathOf(name), files[name]);
      for (let lines = nextLines(pathOf(name), offset); lines.length > 0; lines = nextLines(pathOf(name), offset)) {
        const entries = entriesIn(lines, name, offset);
        const rejected = entries.length > 0 ? await collector.send(entries) : [];
        for (const each of rejected)
          recordFailure(state, "export", `${describeRejection(each, destination)}, in ${name}`);
        rejections.push(...rejected);
        sent += entries.length - countOf(rejected);
        offset += lines.length;
        files[name] = { offset, head: headOf(pathOf(name)) };
        writeCursor(state, destination.url, files);
      }
    }
    return { sent, rejections };
  } catch (error) {
    return { sent, rejections, error: messageOf(error) };
  } finally {
    await collector?.close();
    lock.release();
  }
}
