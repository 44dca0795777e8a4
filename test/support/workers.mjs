// A memory worker, a watcher or a sender is detached, so a test can only find it by its command line, which names the home that it serves.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const processesOf = (script, dirs) =>
  execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: 2 ** 28 })
    .split("\n")
    .filter((line) => dirs.some((dir) => line.includes(`${script} ${dir}`)))
    .map((line) => Number.parseInt(line, 10));

/** The ids of the living workers of the homes in or at `dirs`. */
export const workersOf = (...dirs) => processesOf("worker.cjs", dirs);

export const watchersOf = (...dirs) => processesOf("watcher.cjs", dirs);

export const sendersOf = (...dirs) => processesOf("sender.cjs", dirs);

export async function workersDone(...dirs) {
  while (dirs.length > 0 && workersOf(...dirs).length > 0) await sleep(40);
}
