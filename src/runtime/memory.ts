import { spawn } from "node:child_process";
import { join } from "node:path";
import type { EventContext } from "../assess/assessment.ts";
import type { MemoryRuntime } from "../features/memory/events.ts";
import { recordFailure } from "../system/failures.ts";
import type { Place } from "../system/place.ts";

/** A repository can set these, and they would change what Node runs or whom it believes. */
const UNWANTED = /^(?:NODE_(?!EXTRA_CA_CERTS$)|OPENSSL_)/;

/** Without a bound on its heap, V8 lets the garbage of a long transcript pile up. */
export const WORKER_FLAGS = ["--max-old-space-size=256", "--max-semi-space-size=2"];

/** The worker has a session of its own and none of the hook's descriptors, so the host neither waits for it nor ends it. */
export function startWorker(place: Place, seconds: number, retry: boolean): void {
  const args = [join(__dirname, "worker.cjs"), place.home, place.project, String(seconds), retry ? "retry" : "fresh"];
  const env = Object.fromEntries(Object.entries(place.env).filter(([name]) => !UNWANTED.test(name)));
  spawn(process.execPath, [...WORKER_FLAGS, ...args], {
    cwd: place.home,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", ({ message }) => recordFailure(place.state, "memory", `the worker could not start: ${message}`))
    .unref();
}

export const memoryRuntime = ({ place, config }: EventContext): MemoryRuntime => ({
  async *read(transcript) {
    yield* (await import("../hosts/conversation.ts")).conversationIn(transcript);
  },
  startWorker: ({ retry }) => startWorker(place, config.memory.timeout, retry),
});
