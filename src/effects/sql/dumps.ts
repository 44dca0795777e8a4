// Scripts that cannot be read whole, because they are large or compressed.
import { basename } from "node:path";
import zlib from "node:zlib";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat, readRange } from "../../system/files.ts";
import type { Invocation } from "../invocation.ts";
import { UNKNOWN } from "../marks.ts";

const DUMP_NAME = /dump|backup|snapshot|\.sql\.(?:gz|bz2|xz|zst)$/i;

/** A dump drops its first table before it gives any rows. */
const OPENING_BYTES = 32 * 1024;

const pathsRead = ({ analysis: { effects, pipelineStart } }: Invocation): string[] =>
  effects.slice(pipelineStart).flatMap((effect) => (effect.kind === "read" ? effect.path : []));

/** Loading a dump puts old data in place of what is there. */
export const readsDump = (call: Invocation): boolean => pathsRead(call).some((path) => DUMP_NAME.test(basename(path)));

function openingOf(path: string): string {
  const bytes = expecting(UNREADABLE, () => readRange(path, 0, OPENING_BYTES));
  const unzip = (): Buffer | undefined => bytes && zlib.gunzipSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  const plain = path.endsWith(".gz") ? expecting(["Z_DATA_ERROR", "Z_BUF_ERROR"], unzip) : bytes;
  const text = plain?.toString("utf8", 0, OPENING_BYTES) ?? "";
  // Half a statement may read as another, as a `DELETE` does without its `WHERE`.
  return text.slice(0, Math.max(text.lastIndexOf(";\n"), text.lastIndexOf(";\r\n")) + 1);
}

/** What a client is given, after the first statements of the script that it comes from, if those could not be read. */
export function withOpening(sql: string, call: Invocation): string {
  const script = pathsRead(call).findLast((path) => /\.sql(?:\.gz)?$/i.test(path) && lstat(path)?.isFile());
  const isUnread = script !== undefined && (script.endsWith(".gz") || sql.trim() === UNKNOWN);
  return isUnread ? `${openingOf(script)}\n${sql}` : sql;
}
