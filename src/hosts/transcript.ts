import { join } from "node:path";
import type { ToolCall } from "../engine/points.ts";
import type { Part } from "../protocol/conversation.ts";
import { listNames, lstat } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import type { Place } from "../system/place.ts";
import { isRecord } from "../system/values.ts";
import type { Host } from "./host.ts";
import { linesOf } from "./lines.ts";

export type Row = Record<string, unknown>;

export interface PastCall {
  readonly tool: ToolCall;
  readonly cwd?: string;
  readonly at?: string;
}

/** How to read what a host keeps of its sessions, one JSON row at a time. */
export interface TranscriptReader {
  readonly host: Host;
  find(place: Place): string[];
  /** Whether a row could only come from this host. */
  recognises(row: Row): boolean;
  /** The working folder from this row on, for a host that names it only once. It comes back as `cwd`. */
  folderIn?(row: Row, file: string): string | undefined;
  callsIn(row: Row, cwd?: string): PastCall[];
  /** `undefined` for a row that seems to hold a message, in a shape that is not known. */
  partsIn(row: Row, cwd?: string): Part[] | undefined;
}

export function filesUnder(dir: string, ending: string): string[] {
  return listNames(dir)
    .sort()
    .flatMap((name) => {
      const path = join(dir, name);
      return lstat(path)?.isDirectory() ? filesUnder(path, ending) : name.endsWith(ending) ? path : [];
    });
}

/** The rows of a JSON Lines file, read as a stream, with strings cut at 1 MB. A line that is no JSON object gives `undefined`. */
export async function* rowsOf(
  file: string,
  onBytes: (bytes: number) => void = () => {},
): AsyncGenerator<Row | undefined> {
  for await (const line of linesOf(file, onBytes)) {
    const text = line?.trim(); // which also drops a byte-order mark
    if (text === "") continue;
    const row = text && parseJson(text);
    yield isRecord(row) ? row : undefined;
  }
}
