import type { Caller } from "./caller.ts";

const BEAT_MS = 3000;

/** Keeps the launcher from taking the wait for a hang, until the work is done or `signal` aborts. */
export async function withHeartbeat<T>(
  { heartbeat }: Caller,
  work: () => T | PromiseLike<T>,
  signal?: AbortSignal,
): Promise<T> {
  heartbeat();
  const timer = setInterval(heartbeat, BEAT_MS);
  signal?.addEventListener("abort", () => clearInterval(timer));
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
