import fs from "node:fs";
import { readRange, replaceFile } from "../../system/files.ts";

/** Of a longer output only the two ends are kept, since a call waits for the search. */
const MAX_BYTES = 16 * 1024 * 1024;

const CUT = "\n[Pawl left out the middle of this output, which is too long to be searched for secrets.]\n";

/** Cuts at the ends of lines, so that no half of a secret is left. */
function endsOf(path: string, size: number): string {
  const [start, end] = [readRange(path, 0, MAX_BYTES / 2), readRange(path, size - MAX_BYTES / 2, size)];
  const lastLines = end.includes("\n") ? end.subarray(end.indexOf("\n") + 1) : "";
  return `${start.subarray(0, start.lastIndexOf("\n") + 1)}${CUT}${lastLines}`;
}

/**
 * Replaces a host's file of a command's output, so that a program that is still running goes on writing to the old one.
 * A file that can be reached only through a link in `/proc` is rewritten in place.
 */
export function redactFile(path: string, redact: (text: string) => string): void {
  const { size } = fs.statSync(path);
  const text = size > MAX_BYTES ? endsOf(path, size) : fs.readFileSync(path, "utf8");
  const redacted = redact(text);
  if (redacted === text && size <= MAX_BYTES) return;
  if (path.startsWith("/proc/")) fs.writeFileSync(path, redacted);
  else replaceFile(path, redacted);
}
