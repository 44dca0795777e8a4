import { join } from "node:path";
import { lstat, readRange } from "../../system/files.ts";
import type { AgentSession } from "../../system/session.ts";
import { parseRecords } from "../../system/store.ts";
import { batchesBefore, endOfLines, NEWLINE } from "./backwards.ts";
import { journalDir, journalFiles } from "./files.ts";
import { type JournalRecord, withOutcome } from "./record.ts";

const sizeOf = (file: string): number => lstat(file)?.size ?? 0;

/** Reads the journal while others write it and prune it. No record comes back twice. */
export class JournalReader {
  readonly #state: string;
  /** How far each file has been read. */
  readonly #offsets = new Map<string, number>();

  constructor(state: string) {
    this.#state = state;
  }

  /** The last `limit` records that match, oldest first. `matches` sees the newest first. Only the files that are needed are opened. */
  latest(limit: number, matches: (record: JournalRecord) => boolean, since = ""): JournalRecord[] {
    const found: JournalRecord[] = [];
    for (const [index, name] of journalFiles(this.#state).reverse().entries()) {
      const file = this.#fileOf(name);
      // Only the newest file may end in a line that is still on its way.
      const isNeeded = index === 0 || (found.length < limit && name >= since.slice(0, 10));
      const end = isNeeded ? endOfLines(file, sizeOf(file)) : sizeOf(file);
      this.#offsets.set(name, end);
      for (const { bytes } of isNeeded ? batchesBefore(file, end) : []) {
        const batch = parse(bytes);
        found.push(...batch.reverse().filter(matches));
        if (found.length >= limit || (batch.length > 0 && batch.every(({ at }) => at < since))) break;
      }
    }
    return found.slice(0, limit).reverse();
  }

  /** The records written since this reader last looked. */
  fresh(): JournalRecord[] {
    return journalFiles(this.#state).flatMap((name) => parse(this.#unread(name)));
  }

  /** As `fresh`, but only of the oldest file that has any. */
  freshOfOneFile(): JournalRecord[] {
    for (const name of journalFiles(this.#state)) {
      const records = parse(this.#unread(name));
      if (records.length > 0) return records;
    }
    return [];
  }

  #fileOf(name: string): string {
    return join(journalDir(this.#state), name);
  }

  /** Whole lines only: the last may still be on its way. */
  #unread(name: string): Buffer {
    const from = this.#offsets.get(name) ?? 0;
    const bytes = readRange(this.#fileOf(name), from, sizeOf(this.#fileOf(name)));
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    this.#offsets.set(name, from + whole);
    return bytes.subarray(0, whole);
  }
}

/** One session's records at one point, newest first, from the last few files. Only lines that may match are parsed. */
export function* sessionRecords(
  state: string,
  { host, id }: Pick<AgentSession, "host" | "id">,
  point: JournalRecord["point"],
  files = 4,
): Generator<JournalRecord> {
  const needle = Buffer.from(`"point":${JSON.stringify(point)}`);
  for (const name of journalFiles(state).reverse().slice(0, files)) {
    const file = join(journalDir(state), name);
    for (const { bytes } of batchesBefore(file, sizeOf(file)))
      for (const line of linesWith(needle, bytes)) {
        const [record] = parse(line);
        if (record?.point === point && record.host === host && record.session === id) yield record;
      }
  }
}

/** The last first. */
function* linesWith(needle: Buffer, bytes: Buffer): Generator<Buffer> {
  for (let at = bytes.lastIndexOf(needle); at > 0; ) {
    const [start, end] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
    yield bytes.subarray(start, end < 0 ? undefined : end);
    at = start > 0 ? bytes.lastIndexOf(needle, start - 1) : -1;
  }
}

const parse = (bytes: Buffer): JournalRecord[] =>
  parseRecords<JournalRecord>(bytes.toString(), 1)
    .filter(
      ({ at, project, summary, trace = [] }) =>
        typeof at === "string" && typeof project === "string" && typeof summary === "string" && Array.isArray(trace),
    )
    .map(withOutcome);
