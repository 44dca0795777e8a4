// Cuts content where its own bytes say so, which is what lets an insertion leave all later blocks as they were.
import { lazy } from "../../system/values.ts";

/** Content up to this size is one block. */
export const WHOLE_BYTES = 64 * 1024;

/** Past this size, blocks are sixteen times as large, which keeps their number down. */
const LARGE_BYTES = 64 * 1024 * 1024;

const WINDOW_BYTES = 4 * 1024 * 1024;

/** A number for each byte. Other numbers would cut elsewhere, and share no block with what is stored. */
const gear = lazy(() => {
  let state = 1;
  return Int32Array.from({ length: 256 }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  });
});

/** Where the block that begins at `start` ends: from 2^bits to 2^(bits + 3) bytes on, and 2^(bits + 1) on average. */
function endOfBlock(bytes: Buffer, start: number, limit: number, bits: number): number {
  const table = gear();
  const end = Math.min(limit, start + (8 << bits));
  for (let at = start + (1 << bits), hash = 0; at < end; at++) {
    hash = ((hash << 1) + (table[bytes[at] as number] as number)) | 0;
    if (hash >>> (32 - bits) === 0) return at + 1;
  }
  return end;
}

/** Fills a buffer from an offset in the content, and returns how many bytes that gave. */
export type Reader = (into: Buffer, from: number) => number;

/** The blocks of the first `size` bytes. They share one buffer, so each is gone once the next is asked for. */
export function* blocksIn(read: Reader, size: number): Generator<Buffer> {
  const window = Buffer.allocUnsafe(Math.min(size, WINDOW_BYTES));
  if (size <= WHOLE_BYTES) return yield window.subarray(0, read(window, 0));
  const bits = size > LARGE_BYTES ? 17 : 13;
  for (let from = 0, isLast = false; !isLast; ) {
    const length = Math.min(read(window, from), size - from);
    isLast = length === 0 || from + length === size || length < window.length;
    let start = 0;
    while (isLast ? start < length : start + (8 << bits) <= length) {
      const end = endOfBlock(window, start, length, bits);
      yield window.subarray(start, end);
      start = end;
    }
    from += start;
  }
}
