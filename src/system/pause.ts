import fs from "node:fs";
import { join } from "node:path";
import { hasPolicy } from "./config/policy.ts";
import { expecting, UNREADABLE } from "./expected.ts";
import { readDocument, writeDocument } from "./store.ts";

interface Pause {
  readonly v: 1;
  readonly until: string;
}

const fileOf = (state: string): string => join(state, "pause.json");

/** When the person's pause ends; `undefined` if Pawl is on. Nothing pauses a machine's policy. */
export function pausedUntil(state: string): Date | undefined {
  // A pause that cannot be read leaves Pawl on.
  const until = new Date(expecting(UNREADABLE, () => readDocument<Pause>(fileOf(state), 1))?.until ?? 0);
  return until.getTime() > Date.now() && !hasPolicy() ? until : undefined;
}

export const pause = (state: string, until: Date): void =>
  writeDocument<Pause>(fileOf(state), { v: 1, until: until.toISOString() });

export const resume = (state: string): void => fs.rmSync(fileOf(state), { force: true });
