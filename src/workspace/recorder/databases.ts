// SQLite keeps one database in several files, and they only make sense as they were at one time.
import { extname } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat, readRange } from "../../system/files.ts";

const SIDE_FILE = /(?<=[^/\\])-(?:wal|journal|shm)$/;

export const isDatabaseHeader = (header: Buffer): boolean => header.toString("latin1", 0, 16) === "SQLite format 3\0";

/** A name with an extension is taken at its word. Without one, `work-journal` is more likely somebody's diary. */
function mayBeDatabase(path: string): boolean {
  const header = (): Buffer | undefined => expecting(UNREADABLE, () => readRange(path, 0, 16));
  return extname(path) !== "" || (lstat(path)?.isFile() === true && isDatabaseHeader(header() ?? Buffer.alloc(0)));
}

/** The path of the database that a side file belongs to. Any other path is its own. */
export function mainFileOf(path: string): string {
  const main = path.replace(SIDE_FILE, "");
  return main !== path && mayBeDatabase(main) ? main : path;
}

/** The files that would hold the data of the database that a path is part of, the main one first. */
export function dataFilesOf(path: string): string[] {
  const main = mainFileOf(path);
  return mayBeDatabase(main) ? [main, `${main}-wal`, `${main}-journal`] : [main];
}

/** It holds no data, and SQLite makes it again from the log. */
export const sharedMemoryOf = (main: string): string => `${main}-shm`;
