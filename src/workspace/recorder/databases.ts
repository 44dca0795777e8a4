// SQLite keeps one database in several files, and they only make sense as they were at one time.
import { extname } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat, readRange } from "../../system/files.ts";
import { captureAll } from "./capture.ts";
import { MEGABYTE, type Objects } from "./objects.ts";
import type { Change } from "./version.ts";

const SIDE_FILE = /(?<=[^/\\])-(?:wal|journal|shm)$/;

const COPY_MS = 4000;

export const isDatabaseHeader = (header: Buffer): boolean => header.toString("latin1", 0, 16) === "SQLite format 3\0";

/** The path of the database that a side file belongs to. Any other path is its own. */
export function mainFileOf(path: string): string {
  const main = path.replace(SIDE_FILE, "");
  if (main === path) return path;
  const stats = lstat(main);
  // With nothing to look at, the name must tell, and `work-journal` is more likely somebody's diary.
  if (!stats || (stats.isFile() && stats.size === 0))
    return extname(main) !== "" || path.endsWith("-wal") ? main : path;
  const header = stats.isFile() && expecting(UNREADABLE, () => readRange(main, 0, 16));
  return header && isDatabaseHeader(header) ? main : path;
}

/** The files that would hold the data of the database that a path is part of, the main one first. */
export function dataFilesOf(path: string): string[] {
  const main = mainFileOf(path);
  return [main, ...[`${main}-wal`, `${main}-journal`].filter((side) => mainFileOf(side) === main)];
}

/** It holds no data, and SQLite makes it again from the log. */
export const sharedMemoryOf = (main: string): string => `${main}-shm`;

/** Adds the unchanged files of each database that changed, since it is restored whole or not at all. */
export function withWholeDatabases(changes: readonly Change[], objects: Objects): Change[] {
  const changed = new Set(changes.map(({ path }) => path));
  const present = changes
    .flatMap(({ path }) => dataFilesOf(path))
    .filter((path) => !changed.has(path) && lstat(path)?.isFile());
  const versions = captureAll(present, objects, { bytes: 1024 * MEGABYTE, deadline: Date.now() + COPY_MS });
  return [...changes, ...[...versions].map(([path, version]) => ({ path, before: version, after: version }))];
}
