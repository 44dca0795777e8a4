import { onAbort } from "./abort.ts";

/** Timers overflow past this many milliseconds and fire at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as { then?: unknown } | null | undefined)?.then === "function";

export const overrun = (timeoutMs: number): Error =>
  Object.assign(new Error(`it took longer than ${timeoutMs} ms`), { name: "TimeoutError" });

/** Calls `expire` once `timeoutMs` have passed since `startedAt`. */
export const setDeadline = (expire: () => void, startedAt: number, timeoutMs: number): ReturnType<typeof setTimeout> =>
  setTimeout(expire, Math.max(Math.min(timeoutMs - (Date.now() - startedAt), LONGEST_TIMER), 0));

/**
 * Runs `work` until it settles, `timeoutMs` passes or `outer` aborts, whichever is first; the last two reject and
 * abort the signal that `work` was given. Work that blocks the thread cannot be cut short, so it is rejected afterwards.
 * In the `background`, the wait alone does not keep the process from exiting.
 */
export async function withDeadline<T>(
  work: (signal: () => AbortSignal) => T | PromiseLike<T>,
  timeoutMs: number,
  outer?: AbortSignal,
  { background = false } = {},
): Promise<T> {
  outer?.throwIfAborted();
  // Most hooks never look at their signal, and a controller costs more than they do.
  let controller: AbortController | undefined;
  const control = (): AbortController => {
    controller ??= new AbortController();
    return controller;
  };
  const startedAt = Date.now();
  const pending = work(() => control().signal);

  const value = !isThenable(pending)
    ? pending
    : await new Promise<T>((resolve, reject) => {
        const stop = (reason: unknown): void => {
          release();
          reject(reason);
          control().abort(reason);
        };
        const timer = setDeadline(() => stop(overrun(timeoutMs)), startedAt, timeoutMs);
        if (background) timer.unref?.();
        const stopListening = outer && onAbort(outer, () => stop(outer.reason));
        const release = (): void => {
          clearTimeout(timer);
          stopListening?.();
        };
        if (outer?.aborted) stop(outer.reason);
        Promise.resolve(pending).finally(release).then(resolve, reject);
      });

  if (Date.now() - startedAt > timeoutMs) throw overrun(timeoutMs);
  return value;
}

export interface Watched {
  /** Starts real timers. */
  arm(): void;
}

/**
 * A timer costs more than ten quick hooks, and most chains are over before any timer could fire.
 * So one timer serves them all, and arms only the chains that are still waiting when it does fire.
 */
export class Watchdog {
  readonly #fresh: Watched[] = [];
  #isSet = false;

  watch(chain: Watched): void {
    this.#fresh.push(chain);
    if (this.#isSet) return;
    this.#isSet = true;
    setTimeout(() => {
      this.#isSet = false;
      for (const waiting of this.#fresh.splice(0)) waiting.arm();
    }, 0);
  }

  forget(chain: Watched): void {
    const index = this.#fresh.lastIndexOf(chain);
    if (index < 0) return;
    this.#fresh[index] = this.#fresh[this.#fresh.length - 1] as Watched;
    this.#fresh.pop();
  }
}
