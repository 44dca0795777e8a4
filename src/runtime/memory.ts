import type { EventContext } from "../assess/assessment.ts";
import type { MemoryRuntime } from "../features/memory/events.ts";
import { startDetached } from "../system/detached.ts";
import type { Place } from "../system/place.ts";

/** A repository can set these, and they would change what Node runs or whom it believes. */
const UNWANTED = /^(?:NODE_(?!EXTRA_CA_CERTS$)|OPENSSL_)/;

/** Without a bound on its heap, V8 lets the garbage of a long transcript pile up. */
export const WORKER_FLAGS = ["--max-old-space-size=256", "--max-semi-space-size=2"];

export function startWorker(place: Place, seconds: number, retry: boolean): void {
  const args = [place.project, String(seconds), retry ? "retry" : "fresh"];
  const env = Object.fromEntries(Object.entries(place.env).filter(([name]) => !UNWANTED.test(name)));
  startDetached(place, { part: "memory", program: "worker", args, flags: WORKER_FLAGS, env });
}

export const memoryRuntime = ({ place, config }: EventContext): MemoryRuntime => ({
  async *read(transcript) {
    yield* (await import("../hosts/conversation.ts")).conversationIn(transcript);
  },
  startWorker: ({ retry }) => startWorker(place, config.memory.timeout, retry),
});
