// Changes to lines of stored files, made where they stand so that others can go on appending.
// A patch holds nothing of the old line, and can be applied again however far an earlier try got.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { expecting, MISSING } from "./expected.ts";
import { readRange } from "./files.ts";
import { parseRecords, type Versioned } from "./store.ts";

export interface LinePatch {
  readonly file: string;
  /** Where the line is, in bytes. */
  readonly start: number;
  readonly length: number;
  /** The new line, which spaces fill up to the old length. */
  readonly text: string;
  /** The hash of the old line. */
  readonly was: string;
  /** The first byte that changes. A line that is new up to and including it was being patched. */
  readonly differsAt: number;
}

const NEWLINE = 0x0a;

const hashOf = (line: Buffer): string => createHash("sha256").update(line).digest("hex");

function newLine({ text, length }: Pick<LinePatch, "text" | "length">): Buffer {
  const line = Buffer.alloc(length, " ");
  if (Buffer.byteLength(text) <= length) line.write(text);
  return line;
}

/**
 * The patches that `change` asks for in a file of records. It returns the record itself to keep it, a smaller one in its
 * place, or nothing. Lines that a killed writer left half done are wiped too.
 */
export function patchesFor<T extends Versioned>(
  file: string,
  change: (record: T) => T | undefined,
  version = 1,
): LinePatch[] {
  const bytes = expecting(MISSING, () => fs.readFileSync(file)) ?? Buffer.alloc(0);
  const patches: LinePatch[] = [];
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const old = bytes.subarray(start, end);
    const line = old.toString().trim();
    const [record] = parseRecords<T>(line, version);
    const changed = record && change(record);
    const isOfAnotherVersion = !record && /^\{"v":.*\}$/.test(line) && !line.startsWith(`{"v":${version},`);
    if (line === "" || isOfAnotherVersion || (record && changed === record)) continue;
    const patch = { file, start, length: old.length, text: changed ? JSON.stringify(changed) : "", was: hashOf(old) };
    const differsAt = newLine(patch).findIndex((byte, index) => byte !== old[index]);
    if (differsAt >= 0) patches.push({ ...patch, differsAt });
  }
  return patches;
}

/** Leaves alone a line that has gone, or has become something else meanwhile. */
export function applyPatch(patch: LinePatch): void {
  const { file, start, length, was, differsAt } = patch;
  const [present, wanted] = [readRange(file, start, start + length + 1), newLine(patch)];
  if (present.indexOf(NEWLINE) !== length) return;
  const isBegun = present.subarray(0, differsAt + 1).equals(wanted.subarray(0, differsAt + 1));
  if (!isBegun && hashOf(present.subarray(0, length)) !== was) return;
  const descriptor = expecting(MISSING, () => fs.openSync(file, "r+"));
  if (descriptor === undefined) return;
  try {
    fs.writeSync(descriptor, wanted, 0, length, start);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
