// What a process that answers many calls may keep between them: only what cannot be out of date.
import fs from "node:fs";
import { expecting, UNREADABLE } from "./expected.ts";

/** Remembers a pure function's results, and starts afresh when it has `limit` of them. */
export function remembered<T>(limit: number, compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, { readonly value: T }>();
  return (key) => {
    let entry = known.get(key);
    if (!entry) {
      if (known.size >= limit) known.clear();
      entry = { value: compute(key) };
      known.set(key, entry);
    }
    return entry.value;
  };
}

/** Two changes within one tick of a file system's clock get the same time. Some clocks tick every two seconds. */
export const isSettled = ({ ctimeMs }: fs.Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 100);

const isSame = (a: fs.Stats, b: fs.Stats): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.ino === b.ino && a.size === b.size && a.dev === b.dev;

function statOf(path: string): fs.Stats | undefined {
  return expecting(UNREADABLE, () => fs.statSync(path, { throwIfNoEntry: false }));
}

/** A text that changes when one of some files does, comes or goes; `undefined` while a change may not show yet. */
export function settledStampOf(paths: readonly string[]): string | undefined {
  const all = paths.map(statOf);
  if (!all.every((stats) => !stats || isSettled(stats))) return undefined;
  return all.map((stats) => stats && [stats.ctimeMs, stats.mtimeMs, stats.ino, stats.size, stats.dev]).join(";");
}

/** Remembers what `read` makes of a file or a folder, until that changes. Gives `undefined` where nothing can be seen. */
export function untilChanged<T>(limit: number, read: (path: string) => T): (path: string) => T | undefined {
  const slotOf = remembered<{ stats?: fs.Stats; value?: T }>(limit, () => ({}));
  return (path) => {
    const stats = statOf(path);
    if (!stats) return undefined;
    const slot = slotOf(path);
    if (!slot.stats || !isSame(slot.stats, stats)) {
      const wasSettled = isSettled(stats);
      slot.value = read(path);
      slot.stats = wasSettled ? stats : undefined;
    }
    return slot.value;
  };
}
