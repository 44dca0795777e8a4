import { basename } from "node:path";
import type { Disk } from "../../disk.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Kind } from "../../overlay.ts";

export interface Visit {
  /** Spelt from the starting point as it was given. It ends in `UNKNOWN` when it stands for files that were not walked. */
  readonly path: string;
  readonly kind: Kind | undefined;
  readonly depth: number;
}

const MAX_VISITS = 20_000;

export interface WalkOptions {
  readonly maxDepth?: number;
  /** Called for each path, parents first. Returning false keeps the walk out of a folder. */
  readonly enter?: (visit: Visit) => boolean;
  readonly skipGit?: boolean;
  /** Links are followed down to this depth, at which the start is 0. By default none is. */
  readonly linkDepth?: number;
}

/**
 * Lists a tree as the call would find it. What is in a disposable folder or on another machine, and whatever is past
 * the limit, is not listed: one unknown path stands for it.
 */
export function walk(
  disk: Disk,
  start: string,
  { maxDepth = Infinity, enter = () => true, skipGit = true, linkDepth = -1 }: WalkOptions = {},
): Visit[] {
  const visits: Visit[] = [];
  const add = (visit: Visit): boolean => visits.push(visit) > 0 && enter(visit);
  const below = (dir: string, name: string): string => `${dir.replace(/\/$/, "")}/${name}`;
  const isSeen = disk.locate(start) !== undefined;

  const visit = (path: string, depth: number): void => {
    const kind = (depth <= linkDepth && disk.kind(path)) || disk.kind(path, { follow: false });
    if (kind === undefined && isSeen) return;
    if (!add({ path, kind, depth }) || (kind !== "folder" && isSeen) || depth >= maxDepth) return;
    if (!isSeen || disk.isDisposable(path)) add({ path: below(path, UNKNOWN), kind: undefined, depth: depth + 1 });
    else if (!(skipGit && depth > 0 && basename(path) === ".git")) {
      for (const name of disk.list(path) ?? []) if (visits.length < MAX_VISITS) visit(below(path, name), depth + 1);
    }
  };
  visit(start, 0);
  if (visits.length >= MAX_VISITS) add({ path: below(start, `${UNKNOWN}/${UNKNOWN}`), kind: undefined, depth: 1 });
  return visits;
}
