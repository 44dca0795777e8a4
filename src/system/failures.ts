import fs from "node:fs";
import { join } from "node:path";
import { messageOf } from "../engine/errors.ts";
import { expecting, UNWRITABLE } from "./expected.ts";
import { appendRecords, readRecords } from "./store.ts";

/** Something went wrong in a part of Pawl that must not hold up the work. The person hears of it later. */
export interface Failure {
  readonly v: 1;
  readonly at: string;
  readonly part: string;
  readonly message: string;
}

const MAX_BYTES = 256 * 1024;

const logOf = (state: string): string => join(state, "failures.jsonl");

/** Does nothing where the log cannot be written: `pawl doctor` finds that by itself. */
export function recordFailure(state: string, part: string, message: string): void {
  expecting([...UNWRITABLE, "EMFILE", "ENFILE", "ENOMEM"], () => {
    if ((fs.statSync(logOf(state), { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) return;
    appendRecords<Failure>(logOf(state), { v: 1, at: new Date().toISOString(), part, message: message.slice(0, 500) });
  });
}

/** What `work` returns; `undefined`, with the failure recorded, if it throws. */
export function recordingFailure<T>(state: string, part: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    recordFailure(state, part, messageOf(error));
    return undefined;
  }
}

export const readFailures = (state: string): Failure[] => readRecords<Failure>(logOf(state), 1);

/** Forgets the failures, once the person has been shown them. */
export const clearFailures = (state: string): void => fs.rmSync(logOf(state), { force: true });
