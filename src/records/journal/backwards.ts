// Reads a log from its end. A journal file may have 20 MB, and what a call needs is nearly always in its last few lines.
import { readInto } from "../../system/files.ts";

export const NEWLINE = 0x0a;

const BATCH_BYTES = 64 * 1024;

interface Batch {
  /** Lines, of which the first is whole. */
  readonly bytes: Buffer;
  /** Their offset in the file. */
  readonly start: number;
}

/**
 * A file's lines up to an offset, the latest batch first. The batches share one buffer, so each is gone once the next is
 * asked for: V8 frees buffers late, and a resident would swell by all that it had read.
 */
export function* batchesBefore(file: string, offset: number): Generator<Batch> {
  let window = Buffer.allocUnsafe(BATCH_BYTES);
  for (let end = offset; end > 0; ) {
    const from = Math.max(end - window.length, 0);
    const bytes = readInto(window.subarray(0, end - from), file, from);
    if (bytes.length === 0) return; // pruned meanwhile
    const skipped = from === 0 ? 0 : bytes.indexOf(NEWLINE);
    if (skipped < 0) window = Buffer.allocUnsafe(window.length * 2);
    else {
      end = from + skipped;
      yield { bytes: bytes.subarray(skipped), start: end };
    }
  }
}

/** Where the last whole line before an offset ends. What follows may still be on its way. */
export function endOfLines(file: string, offset: number): number {
  const [last] = batchesBefore(file, offset);
  return last ? last.start + last.bytes.lastIndexOf(NEWLINE) + 1 : 0;
}
