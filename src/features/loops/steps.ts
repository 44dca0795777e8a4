// An agent's latest calls, and whether they go round in a circle.
import { join } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import { fileNameFor } from "../../system/paths.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";

/** Each field is a hash. */
export interface Step {
  readonly call: string;
  readonly result: string;
  /** The project's files after the call. They are looked at only once a call repeats. */
  readonly files?: string;
}

interface Steps {
  readonly v: 1;
  readonly steps: readonly Step[];
}

export const LONGEST_CYCLE = 3;
export const BLOCKED_AT = 10;

const fileOf = ({ place, session }: Caller): string =>
  join(sessionDir(place.state, session), `steps-${fileNameFor(session.agent ?? "main")}.json`);

export const stepsOf = (caller: Caller): readonly Step[] => readDocument<Steps>(fileOf(caller), 1)?.steps ?? [];

export const storeSteps = (caller: Caller, steps: readonly Step[]): void =>
  writeDocument<Steps>(fileOf(caller), { v: 1, steps: steps.slice(-LONGEST_CYCLE * BLOCKED_AT) });

export const isSameStep = (a: Step, b: Step | undefined): boolean =>
  a.call === b?.call && a.result === b.result && (!a.files || !b.files || a.files === b.files);

export interface Cycle {
  /** How many calls it has. */
  readonly length: number;
  /** How many times it has run whole. */
  readonly rounds: number;
  /** Whether the latest step ended a round. */
  readonly isAtEnd: boolean;
}

/** The cycle that the steps end in which has gone round most often. Any step is a cycle of one round. */
export function cycleIn(steps: readonly Step[]): Cycle {
  const cycles = Array.from({ length: LONGEST_CYCLE }, (_, index): Cycle => {
    const length = index + 1;
    const repeated = steps.length - 1 - steps.findLastIndex((step, at) => !isSameStep(step, steps[at - length]));
    return { length, rounds: 1 + Math.floor(repeated / length), isAtEnd: repeated % length === 0 };
  });
  return cycles.reduce((most, each) => (each.rounds > most.rounds ? each : most));
}
