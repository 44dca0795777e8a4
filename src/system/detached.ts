import { spawn } from "node:child_process";
import { join } from "node:path";
import { recordFailure } from "./failures.ts";
import type { Env, Place } from "./place.ts";

interface Helper {
  /** The part of Pawl whose failure it is if the program does not start. */
  readonly part: string;
  /** A file beside this bundle. Its first argument is the home folder. */
  readonly program: string;
  readonly args?: readonly string[];
  readonly flags?: readonly string[];
  readonly env?: Env;
}

/** It gets a session of its own and none of the hook's descriptors, so the host neither waits for it nor ends it. */
export function startDetached(
  { home, state }: Place,
  { part, program, args = [], flags = [], env = {} }: Helper,
): void {
  const options = { cwd: home, env, detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [...flags, join(__dirname, `${program}.cjs`), home, ...args], options)
    .on("error", ({ message }) => recordFailure(state, part, `the ${program} could not start: ${message}`))
    .unref();
}
