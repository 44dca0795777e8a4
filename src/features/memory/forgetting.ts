// A `forget` writes down all that it will change before it changes anything, so any later run can finish it.
import fs from "node:fs";
import { join } from "node:path";
import { listNames } from "../../system/files.ts";
import { applyPatches, type LinePatch } from "../../system/line-patches.ts";
import type { Place } from "../../system/place.ts";
import { appendRecords, readDocument, writeDocument } from "../../system/store.ts";
import { recordNote } from "../journal/journal.ts";
import { forgettingDir } from "./scope.ts";
import type { Forgotten } from "./store.ts";

/** It holds none of the words that are to go. */
export interface Forgetting {
  readonly v: 1;
  /** The memories that the person named. */
  readonly ids: readonly string[];
  readonly appends: readonly { readonly file: string; readonly entry: Forgotten }[];
  readonly patches: readonly LinePatch[];
}

function finish(place: Place, file: string, { ids, appends, patches }: Forgetting): boolean {
  for (const each of appends) appendRecords(each.file, each.entry);
  const isWhole = applyPatches(patches);
  for (const id of ids) recordNote(place, `Forgot the memory ${id}`);
  fs.rmSync(file, { force: true });
  return isWhole;
}

/** Returns whether every line was still as the plan had found it. */
export function carryOut(place: Place, plan: Forgetting): boolean {
  const file = join(forgettingDir(place.state), `${Date.now()}-${process.pid}.json`);
  writeDocument(file, plan);
  return finish(place, file, plan);
}

/** Finishes each `forget` that was cut short, and returns the ids of its memories. */
export function finishForgetting(place: Place): string[] {
  const dir = forgettingDir(place.state);
  return listNames(dir)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      const plan = readDocument<Forgetting>(join(dir, name), 1);
      if (plan) finish(place, join(dir, name), plan);
      return plan?.ids ?? [];
    });
}
