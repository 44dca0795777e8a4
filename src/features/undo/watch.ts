// The watcher's loop. It lives for as long as a call waits for the person.
import fs from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../records/lock.ts";
import type { Config } from "../../system/config/schema.ts";
import { expected, expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { sleep } from "../../system/process.ts";
import { isAlive } from "../../system/process-tree.ts";
import { momentsOf } from "./observe.ts";
import { callsFolder, type Found, isWaiting, openCalls } from "./open-calls.ts";
import { sight, watcherLock } from "./waiting.ts";

const TICK_MS = 20;
const CHECK_MS = 200;
const LIFE_MS = 12 * 60 * 60 * 1000;
const MAX_CALLS = 8;
const MAX_FOLDERS = 200;

/** With no sign of a change it still looks this often, and never for more than a twentieth of its time. */
const IDLE_MS = 2000;

function waitingCalls(state: string): Found[] {
  const isLive = ({ call: { at, session } }: Found): boolean =>
    Date.now() - at < LIFE_MS && (session.pid === undefined || isAlive(session.pid));
  return openCalls(state, (name) => isWaiting(join(callsFolder(state), name)))
    .filter(isLive)
    .slice(-MAX_CALLS);
}

/** Where a save is most likely, and is noticed at once. Elsewhere the next idle look finds it. */
function foldersOf({ call }: Found, state: string): string[] {
  const unsaved = momentsOf(call, state).flatMap(({ entries }) => [...entries.keys()]);
  const paths = [...call.roots, ...call.copies.map(([path]) => path), ...unsaved].slice(0, MAX_FOLDERS * 10);
  return [...new Set(paths.map((path) => (lstat(path)?.isDirectory() ? path : join(path, ".."))))].slice(
    0,
    MAX_FOLDERS,
  );
}

export interface WatchOptions {
  readonly state: string;
  /** It ends when this file goes, as on an upgrade or an uninstall. */
  readonly script: string;
  contextOf(project: string): { place: Place; config: Config };
}

async function watchAll({ state, script, contextOf }: WatchOptions, lost: AbortSignal): Promise<void> {
  const watchers = new Map<string, fs.FSWatcher | undefined>();
  const known = new Set<string>();
  let calls: Found[] = [];
  let [checkedAt, lookedAt, lookMs] = [0, 0, 0];
  let isStirred = false;
  const stir = (): void => {
    isStirred = true;
  };

  for (; !lost.aborted; await sleep(TICK_MS)) {
    if (Date.now() - checkedAt > CHECK_MS) [calls, checkedAt] = [lstat(script) ? waitingCalls(state) : [], Date.now()];
    if (calls.length === 0) break;
    for (const found of calls.filter(({ call }) => !known.has(call.id))) {
      known.add(found.call.id);
      stir();
      for (const folder of foldersOf(found, state).filter((each) => !watchers.has(each)))
        watchers.set(
          folder,
          expecting(NO_WATCH, () => fs.watch(folder, stir).on("error", expected(NO_WATCH))),
        );
    }
    if (Date.now() - lookedAt < (isStirred ? lookMs * 2 : Math.max(IDLE_MS, lookMs * 20))) continue;
    const began = Date.now();
    isStirred = false;
    for (const project of new Set(calls.map(({ call }) => call.project))) {
      const { place, config } = contextOf(project);
      sight(
        calls.filter(({ call, file }) => call.project === project && isWaiting(file)),
        place,
        config,
      );
    }
    [lookedAt, lookMs] = [Date.now(), Date.now() - began];
  }
  for (const watcher of watchers.values()) watcher?.close();
}

const NO_WATCH = [...UNREADABLE, "ENOSPC", "EMFILE"];

export async function watch(options: WatchOptions): Promise<void> {
  // A call that began to wait while the lock was being given up has started no watcher of its own.
  while (lstat(options.script) && waitingCalls(options.state).length > 0) {
    const lock = tryLock(watcherLock(options.state));
    if (!lock) return;
    await watchAll(options, lock.lost).finally(() => lock.release());
  }
}
