import fs from "node:fs";
import { dirname } from "node:path";
import { errorCode, lstat, makePrivateDir } from "./files.ts";
import { isAlive } from "./process-tree.ts";
import { readDocument } from "./store.ts";

interface Lock {
  readonly v: 1;
  readonly pid: number;
}

const RENEW_MS = 2000;

/** A holder that has been silent for this long is gone, even if another process has its id by now. */
const STALE_MS = 30_000;

function isStale(file: string): boolean {
  const holder = readDocument<Lock>(file, 1);
  const silentMs = Date.now() - (lstat(file)?.mtimeMs ?? Date.now());
  return silentMs > STALE_MS || (holder !== undefined && !isAlive(holder.pid));
}

/**
 * Takes a lock and returns the function that releases it; `undefined` while another process holds it.
 * Two that take over a stale lock at the same instant may both get it, so use it only to save work.
 */
export function tryLock(file: string): (() => void) | undefined {
  makePrivateDir(dirname(file));
  if (isStale(file)) fs.rmSync(file, { force: true });
  try {
    fs.writeFileSync(file, JSON.stringify({ v: 1, pid: process.pid } satisfies Lock), { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
  const renewal = setInterval(() => fs.utimes(file, new Date(), new Date(), () => {}), RENEW_MS);
  return () => {
    clearInterval(renewal);
    fs.rmSync(file, { force: true });
  };
}
