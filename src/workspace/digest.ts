import crypto from "node:crypto";
import fs from "node:fs";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { lstat } from "../system/files.ts";

const MAX_HASHED_BYTES = 32 * 1024 * 1024;

export const sha256 = (bytes: Uint8Array | string): string => crypto.createHash("sha256").update(bytes).digest("hex");

/** Tells one content of a regular file from another; `undefined` if there is no such file. A huge one goes by its times. */
export function digestOf(path: string): string | undefined {
  const stats = lstat(path);
  if (!stats?.isFile()) return undefined;
  const bytes = stats.size <= MAX_HASHED_BYTES && expecting(UNREADABLE, () => fs.readFileSync(path));
  return bytes ? sha256(bytes) : `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}
