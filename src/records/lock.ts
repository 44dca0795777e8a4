import fs from "node:fs";
import { dirname } from "node:path";
import { expecting, MISSING } from "../system/expected.ts";
import { errorCode, lstat, makePrivateDir } from "../system/files.ts";
import { isAlive } from "../system/process-tree.ts";
import { readDocument } from "../system/store.ts";

interface Holder {
  readonly v: 1;
  readonly pid: number;
}

export interface Lock {
  /** Aborts if the lock's file is removed, or another process takes it over. */
  readonly lost: AbortSignal;
  release(): void;
}

const RENEW_MS = 250;

/** A holder that has been silent for this long is gone, even if another process has its id by now. */
const STALE_MS = 30_000;

function isStale(file: string): boolean {
  const holder = readDocument<Holder>(file, 1);
  const silentMs = Date.now() - (lstat(file)?.mtimeMs ?? Date.now());
  return silentMs > STALE_MS || (holder !== undefined && !isAlive(holder.pid));
}

/** Whether a living process has a lock. */
export const isHeld = (file: string): boolean => lstat(file) !== undefined && !isStale(file);

/** Takes a lock away, which its holder learns from `lost`. Returns the holder's process id. */
export function revokeLock(file: string): number | undefined {
  const pid = isHeld(file) ? readDocument<Holder>(file, 1)?.pid : undefined;
  expecting(MISSING, () => fs.unlinkSync(file));
  return pid;
}

/** That takes a lock of its own. Of two that found it stale, the slower would otherwise remove the faster one's new lock. */
function removeIfStale(file: string): void {
  const removal = isStale(file) && tryLock(`${file}.stale`);
  if (!removal) return;
  try {
    if (isStale(file)) fs.rmSync(file, { force: true });
  } finally {
    removal.release();
  }
}

/** Takes a lock; `undefined` while a living process holds it. */
export function tryLock(file: string): Lock | undefined {
  makePrivateDir(dirname(file));
  removeIfStale(file);
  try {
    fs.writeFileSync(file, JSON.stringify({ v: 1, pid: process.pid } satisfies Holder), { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
  const loss = new AbortController();
  const isOurs = (): boolean => readDocument<Holder>(file, 1)?.pid === process.pid;
  const renewal = setInterval(() => {
    if (isOurs()) expecting(MISSING, () => fs.utimesSync(file, new Date(), new Date()));
    else loss.abort(new Error("its lock was taken away"));
  }, RENEW_MS).unref();
  return {
    lost: loss.signal,
    release() {
      clearInterval(renewal);
      if (isOurs()) fs.rmSync(file, { force: true });
    },
  };
}
