// Scripts that cannot be read whole, because they are large or compressed.
import zlib from "node:zlib";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { readRange } from "../../system/files.ts";
import { UNKNOWN, unmarked } from "../marks.ts";

/** A dump drops its first table before it gives any rows. */
const OPENING_BYTES = 32 * 1024;

export const isPacked = (path: string): boolean => /\.sql\.gz$/i.test(path);

/** The first statements of a script of SQL, and the rest as unknown; `undefined` for any other file. */
export function openingOf(path: string): string | undefined {
  if (!/\.sql(?:\.gz)?$/i.test(path)) return undefined;
  const bytes = expecting(UNREADABLE, () => readRange(path, 0, OPENING_BYTES));
  const unzip = (): Buffer | undefined => bytes && zlib.gunzipSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  const plain = isPacked(path) ? expecting(["Z_DATA_ERROR", "Z_BUF_ERROR"], unzip) : bytes;
  // Rows may hold raw bytes, which must not make the script look like a file that is still packed.
  const text = unmarked(plain?.toString("utf8", 0, OPENING_BYTES) ?? "").replaceAll("\uFFFD", "?");
  // Half a statement may read as another, as a `DELETE` does without its `WHERE`.
  const end = Math.max(text.lastIndexOf(";\n"), text.lastIndexOf(";\r\n")) + 1;
  return end > 0 ? `${text.slice(0, end)}\n${UNKNOWN}` : UNKNOWN;
}
