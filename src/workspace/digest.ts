import crypto from "node:crypto";
import type { Stats } from "node:fs";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { lstat, readRange } from "../system/files.ts";

const MAX_HASHED_BYTES = 256 * 1024 * 1024;
const PIECE_BYTES = 1024 * 1024;

export const sha256 = (bytes: Uint8Array | string): string => crypto.createHash("sha256").update(bytes).digest("hex");

/** What a file is known by when it is not read. A move leaves it as it is. */
export const markOfFile = ({ ino, size, mtimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}`;

function hashOfFile(path: string, size: number): string {
  const hash = crypto.createHash("sha256");
  for (let at = 0; at < size; at += PIECE_BYTES) hash.update(readRange(path, at, Math.min(at + PIECE_BYTES, size)));
  return hash.digest("hex");
}

/** Tells one content of a regular file from another; `undefined` if there is no such file. A huge one goes by its times. */
export function digestOf(path: string): string | undefined {
  const stats = lstat(path);
  if (!stats?.isFile()) return undefined;
  const hash = stats.size <= MAX_HASHED_BYTES && expecting(UNREADABLE, () => hashOfFile(path, stats.size));
  return hash || markOfFile(stats);
}
