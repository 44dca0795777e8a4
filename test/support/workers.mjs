// A memory worker is detached, so a test can only find it by its command line, which names the home that it serves.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** The ids of the living workers of the homes in or at `dirs`. */
export const workersOf = (...dirs) =>
  execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: 2 ** 28 })
    .split("\n")
    .filter((line) => dirs.some((dir) => line.includes(`worker.cjs ${dir}`)))
    .map((line) => Number.parseInt(line, 10));

export async function workersDone(...dirs) {
  while (dirs.length > 0 && workersOf(...dirs).length > 0) await sleep(40);
}
