// The files in which a run has written its results.
import { join, resolve } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { listEntries, lstat, readText } from "../../system/files.ts";
import { isAlwaysDisposableName } from "../../workspace/disposable.ts";

const REPORT_NAME = /\.(?:xml|tap)$/i;
const NAMED_REPORT = /[^\s"'=]+\.(?:xml|tap)\b/gi;

const MAX_LISTED = 50_000;
const MAX_BYTES = 50 * 1024 * 1024;

/** A file's time comes from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 20;

function candidatesBelow(top: string): string[] {
  const [folders, files]: [string[], string[]] = [[top], []];
  let listed = 0;
  for (const folder of folders) {
    const entries = listEntries(folder);
    for (const entry of entries.filter(({ name }) => name !== ".git" && !isAlwaysDisposableName(name))) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (REPORT_NAME.test(entry.name)) files.push(join(folder, entry.name));
    }
    listed += entries.length;
    if (listed > MAX_LISTED) break;
  }
  return files;
}

/** The texts of the XML and TAP files that were written `since` a time, below `folder` or where `command` names one. */
export function reportsSince(since: number, folder: string, command: string): string[] {
  const named = command.match(NAMED_REPORT)?.map((name) => resolve(folder, name)) ?? [];
  let room = MAX_BYTES;
  return [...new Set([...named, ...candidatesBelow(folder)])].flatMap((path) => {
    const stats = lstat(path);
    if (!stats?.isFile() || stats.mtimeMs < since - CLOCK_SLACK_MS || stats.size > room) return [];
    room -= stats.size;
    return expecting(UNREADABLE, () => readText(path)) ?? [];
  });
}
