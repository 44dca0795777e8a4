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

const NO_WATCH = [...UNREADABLE, "ENOSPC", "EMFILE"];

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

/** Watches folders, and tells whether anything in them has changed. */
class Alarm {
  #isRinging = false;
  #wake: (() => void) | undefined;
  readonly #watchers = new Map<string, fs.FSWatcher | undefined>();

  readonly ring = (): void => {
    this.#isRinging = true;
    this.#wake?.();
  };

  watch(folder: string): void {
    if (this.#watchers.has(folder)) return;
    this.#watchers.set(
      folder,
      expecting(NO_WATCH, () => fs.watch(folder, this.ring).on("error", expected(NO_WATCH))),
    );
  }

  /** Waits for a change, for at most some time, and returns whether there has been one since the last wait. */
  async hasRung(ms: number): Promise<boolean> {
    const ringing = new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    if (!this.#isRinging) await Promise.race([ringing, sleep(ms)]);
    const hasRung = this.#isRinging;
    this.#isRinging = false;
    return hasRung;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher?.close();
  }
}

async function watchAll({ state, script, contextOf }: WatchOptions, alarm: Alarm, lost: AbortSignal): Promise<void> {
  const known = new Set<string>();
  let nextLook = 0;
  for (let hasRung = false; !lost.aborted && lstat(script); hasRung = await alarm.hasRung(CHECK_MS)) {
    const calls = waitingCalls(state);
    const fresh = calls.filter(({ call }) => !known.has(call.id));
    if (calls.length === 0) return;
    for (const found of fresh) {
      known.add(found.call.id);
      for (const folder of foldersOf(found, state)) alarm.watch(folder);
    }
    if (!hasRung && fresh.length === 0 && Date.now() < nextLook) continue;

    const began = Date.now();
    for (const project of new Set(calls.map(({ call }) => call.project))) {
      const { place, config } = contextOf(project);
      const own = calls.filter(({ call }) => call.project === project);
      sight(own, place, config);
    }
    const lookMs = Date.now() - began;
    nextLook = Date.now() + Math.max(IDLE_MS, lookMs * 20);
    // A call that is running by now may write without a pause, and must keep most of the processor.
    await sleep(lookMs * 2);
  }
}

export async function watch(options: WatchOptions): Promise<void> {
  // A call that began to wait while the lock was being given up has started no watcher of its own.
  while (lstat(options.script) && waitingCalls(options.state).length > 0) {
    const lock = tryLock(watcherLock(options.state));
    if (!lock) return;
    const alarm = new Alarm();
    try {
      await watchAll(options, alarm, lock.lost);
    } finally {
      alarm.close();
      lock.release();
    }
    if (lock.lost.aborted) return;
  }
}
