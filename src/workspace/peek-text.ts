import fs from "node:fs";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { decodeText } from "../system/files.ts";

const MAX_BYTES = 2 * 1024 * 1024;

/** The text of a regular file of modest size; otherwise `undefined`. Never blocks on a pipe or a device. */
export function peekText(path: string): string | undefined {
  return expecting(UNREADABLE, () => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_BYTES ? decodeText(fs.readFileSync(path)) : undefined;
  });
}
