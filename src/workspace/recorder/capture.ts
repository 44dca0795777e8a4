// Turns what is on disk into versions, copying files into the object store as far as room and time allow.
import fs from "node:fs";
import { dirname, extname } from "node:path";
import { expecting, isOneOf, UNREADABLE } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import { decodeNames, onDisk } from "../../system/raw-names.ts";
import { isSettled, remembered } from "../../system/remembered.ts";
import type { Objects } from "./objects.ts";
import { ABSENT, stampOf, type Version } from "./version.ts";

/** Gives an `lstat` to which whatever lies behind a link is not there. It remembers folders, so it serves one moment. */
export function directLstat(): (path: string) => fs.Stats | undefined {
  const isRealFolder: (dir: string) => boolean = remembered(
    Infinity,
    (dir) => dirname(dir) === dir || (isRealFolder(dirname(dir)) && lstat(dir)?.isDirectory() === true),
  );
  return (path) => (isRealFolder(dirname(path)) ? lstat(path) : undefined);
}

const isCurrent = (known: Version | undefined, stats: fs.Stats): known is Version & { type: "file" } =>
  known?.type === "file" && !known.isFresh && known.stamp === stampOf(stats);

function copyOf(path: string, stats: fs.Stats, objects: Objects): Version {
  try {
    const isFresh = !isSettled(stats);
    const content = objects.putFile(path, stats.size);
    return { type: "file", mode: stats.mode & 0o7777, ...content, stamp: stampOf(stats), ...(isFresh && { isFresh }) };
  } catch (error) {
    // A file that cannot be read is only named. A store that cannot be written is a failure.
    const { syscall, path: culprit } = error as NodeJS.ErrnoException;
    if (!isOneOf(error, UNREADABLE) || (syscall !== "read" && culprit !== onDisk(path).toString())) throw error;
    return lstat(path) ? { type: "unkept", why: "unreadable", stamp: stampOf(stats) } : ABSENT;
  }
}

/** What is at a path. A file is read unless `known` is still true of it. A pipe or a socket holds nothing, and is absent. */
export function capture(path: string, objects: Objects, known?: Version, lstatOf = directLstat()): Version {
  const stats = lstatOf(path);
  if (stats?.isDirectory()) return { type: "folder", mode: stats.mode & 0o7777 };
  if (stats?.isFile()) return isCurrent(known, stats) ? known : copyOf(path, stats, objects);
  const target = stats?.isSymbolicLink() && expecting(UNREADABLE, () => fs.readlinkSync(onDisk(path), "buffer"));
  return target ? { type: "link", target: decodeNames(target) } : ABSENT;
}

export interface Budget {
  readonly bytes: number;
  /** No file is begun after this time. The next capture goes on from there. */
  readonly deadline: number;
  known?(path: string): Version | undefined;
  /** Files of a lower rank are served first. */
  rank?(path: string): number;
}

/**
 * A file that does not fit takes no room. Files of one kind in one folder queue as a group, the smallest group first,
 * so that thousands of small images do not crowd out the model or the notes beside them.
 */
export function captureAll(paths: Iterable<string>, objects: Objects, budget: Budget): Map<string, Version> {
  const versions = new Map<string, Version>();
  const files: { path: string; stats: fs.Stats; rank: number; group: { bytes: number } }[] = [];
  const groups = new Map<string, { bytes: number }>();
  const lstatOf = directLstat();
  for (const path of new Set(paths)) {
    const stats = lstatOf(path);
    if (!stats?.isFile())
      versions.set(
        path,
        capture(path, objects, undefined, () => stats),
      );
    else if (stats.size > budget.bytes) versions.set(path, { type: "unkept", why: "size", stamp: stampOf(stats) });
    else {
      const kind = `${dirname(path)}/*${extname(path)}`;
      const group = groups.get(kind) ?? { bytes: 0 };
      groups.set(kind, group);
      group.bytes += stats.size;
      files.push({ path, stats, group, rank: budget.rank?.(path) ?? 0 });
    }
  }

  let room = budget.bytes;
  for (const { path, stats } of files.sort((a, b) => a.rank - b.rank || a.group.bytes - b.group.bytes)) {
    const known = budget.known?.(path);
    const isLate = !isCurrent(known, stats) && Date.now() > budget.deadline;
    const why = stats.size > room ? "size" : isLate ? "time" : undefined;
    versions.set(
      path,
      why ? { type: "unkept", why, stamp: stampOf(stats) } : capture(path, objects, known, () => stats),
    );
    if (!why) room -= stats.size;
  }
  return versions;
}
