// What a collector has not had yet. The journal is the queue, and a cursor says how far into each file it has got.
import { join } from "node:path";
import { readRange } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import { readDocument, writeDocument } from "../../system/store.ts";

export interface FileProgress {
  readonly offset: number;
  /** How the file begins. A journal that was deleted starts again under the same names. */
  readonly head: string;
}

export interface Cursor {
  readonly v: 1;
  readonly files: Readonly<Record<string, FileProgress>>;
}

export const cursorFile = (state: string, url: string): string => join(state, "export", `${fileNameFor(url)}.json`);

export const readCursor = (state: string, url: string): Cursor["files"] =>
  readDocument<Cursor>(cursorFile(state, url), 1)?.files ?? {};

export const writeCursor = (state: string, url: string, files: Cursor["files"]): void =>
  writeDocument<Cursor>(cursorFile(state, url), { v: 1, files });

/** As far as the first record's time. */
export const headOf = (file: string): string => readRange(file, 0, 40).toString();

/** Where sending goes on in a file. */
export const resumeAt = (file: string, progress: FileProgress | undefined): number =>
  progress?.head === headOf(file) ? progress.offset : 0;

/** Where OTLP/HTTP takes logs, given the collector's address or that very URL. */
export function logsUrl(endpoint: string): string {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(?:\/v1\/logs)?\/*$/, "/v1/logs");
  return url.href;
}
