// A `forget` writes down all that it will change before it changes anything, so any later run can finish it.

import fs from "node:fs";
import { recordNote } from "../../records/journal/write.ts";
import { tryLock } from "../../records/lock.ts";
import { lstat } from "../../system/files.ts";
import { applyPatch, type LinePatch } from "../../system/line-patches.ts";
import type { Place } from "../../system/place.ts";
import { sleepSync } from "../../system/process-tree.ts";
import { appendRecords, readDocument, writeDocument } from "../../system/store.ts";
import { planFile } from "./scope.ts";
import type { Forgotten } from "./store.ts";

/** It holds none of the words that are to go. */
export interface Forgetting {
  readonly v: 1;
  /** The memories that the person named. */
  readonly ids: readonly string[];
  readonly appends: readonly { readonly file: string; readonly entry: Forgotten }[];
  readonly patches: readonly LinePatch[];
}

const POLL_MS = 50;

const lockFile = (place: Place): string => `${planFile(place)}.lock`;

/** Carries out the plan on disk, if there is one, and returns the ids of its memories. It needs the lock. */
function finish(place: Place): readonly string[] {
  const plan = readDocument<Forgetting>(planFile(place), 1);
  if (!plan) return [];
  for (const { file, entry } of plan.appends) appendRecords(file, entry);
  for (const patch of plan.patches) applyPatch(patch);
  for (const id of plan.ids) recordNote(place, `Forgot the memory ${id}`);
  fs.rmSync(planFile(place), { force: true });
  return plan.ids;
}

/** Makes a plan and carries it out. Two at once could each bring back what the other had erased, so it waits its turn. */
export function carryOut(place: Place, makePlan: () => Forgetting): void {
  let lock = tryLock(lockFile(place));
  for (; !lock; lock = tryLock(lockFile(place))) sleepSync(POLL_MS);
  try {
    finish(place);
    writeDocument(planFile(place), makePlan());
    finish(place);
  } finally {
    lock.release();
  }
}

/** Finishes a `forget` that was cut short, and returns the ids of its memories. One that is still running is left to it. */
export function finishForgetting(place: Place): readonly string[] {
  const lock = lstat(planFile(place)) && tryLock(lockFile(place));
  if (!lock) return [];
  try {
    return finish(place);
  } finally {
    lock.release();
  }
}
