// SQLite keeps one database in several files, and they only make sense as they were at one time.

const SIDE_FILE = /(?<=[^/\\])-(?:wal|journal|shm)$/;

/** The path of the database that a side file belongs to. Any other path is its own. */
export const mainFileOf = (path: string): string => path.replace(SIDE_FILE, "");

/** The files that would hold a database's data, the main one first. */
export const dataFilesOf = (main: string): string[] => [main, `${main}-wal`, `${main}-journal`];

/** It holds no data, and SQLite makes it again from the log. */
export const sharedMemoryOf = (main: string): string => `${main}-shm`;

export const isDatabaseHeader = (header: Buffer): boolean => header.toString("latin1", 0, 16) === "SQLite format 3\0";
