import { spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { messageOf } from "../../engine/errors.ts";
import { loadUserConfig } from "../../system/config/load.ts";
import { recordFailure } from "../../system/failures.ts";
import { errorCode, isMissing, lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { isAlive } from "../../system/process-tree.ts";
import { addressFile, readAddress, readStarter, startingFile } from "./address.ts";

/** A resident that has not touched its address for this long is hung. One that died in starting is tried again then. */
const SILENT_MS = 5000;

/** On an overloaded machine a start takes seconds, and a second one would only add to the load. */
const STARTING_MS = 60_000;

/** A small young generation, and few threads with few pools to allocate from, keep the process small. */
const FLAGS = ["--max-semi-space-size=2", "--v8-pool-size=1"];
const MALLOC_ARENA_MAX = "2";

const ageOf = (file: string): number => Math.abs(Date.now() - (lstat(file)?.mtimeMs ?? 0));

function isThereOne(runtime: string): boolean {
  const pid = readAddress(runtime)?.pid;
  if (pid && isAlive(pid) && ageOf(addressFile(runtime)) < SILENT_MS) return true;
  const starter = readStarter(runtime);
  return ageOf(startingFile(runtime)) < (starter && isAlive(starter) ? STARTING_MS : SILENT_MS);
}

/** Starts a resident for the calls to come, unless there is one. Of two that start at once, the earlier leaves. */
export function spawnResident(place: Place, runtime: string): void {
  const fail = (error: unknown): void =>
    recordFailure(place.state, "resident", `it could not start: ${messageOf(error)}`);
  try {
    if (!loadUserConfig(place, RULE_IDS).resident.enabled || isThereOne(runtime)) return;
    if (ageOf(startingFile(runtime)) >= SILENT_MS && lstat(startingFile(runtime))) fs.rmSync(startingFile(runtime));
    const claim = fs.openSync(startingFile(runtime), "wx", 0o600);
    // It serves every project, so it inherits nothing but how the person reads dates.
    const { TZ, LANG } = place.env;
    const options = { cwd: "/", env: { TZ, LANG, MALLOC_ARENA_MAX }, detached: true, stdio: "ignore" } as const;
    const child = spawn(process.execPath, [...FLAGS, join(runtime, "start.cjs"), "resident", place.home], options);
    child.on("error", fail).unref();
    fs.writeSync(claim, String(child.pid));
  } catch (error) {
    if (errorCode(error) !== "EEXIST" && !isMissing(error)) fail(error);
  }
}
