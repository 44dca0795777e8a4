// Empties an outbox. This runs in a process that no hook waits for.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../engine/errors.ts";
import { tryLock } from "../../records/lock.ts";
import { messageFor } from "./message.ts";
import type { Outbox } from "./outbox.ts";

/** News often comes in a burst, which makes one message. */
const GATHER_MS = 1500;

/** A phone does not buzz more often than this. */
const BETWEEN_MESSAGES_MS = 20_000;

const RETRY_SECONDS = [2, 5, 15, 60, 180, 600];
const TIMEOUT_MS = 10_000;

/** Returns whether it has gone. The cause of a failure holds no part of the address but its host. */
async function send(outbox: Outbox, signal: AbortSignal): Promise<boolean> {
  const { url, format } = outbox.channel;
  const waiting = outbox.waiting();
  let failure: string | undefined;
  try {
    const response = await fetch(url, {
      ...messageFor(format, [...waiting.values()]),
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    await response.body?.cancel();
    if (!response.ok) failure = `it answered with status ${response.status}`;
  } catch (error) {
    failure = messageOf(error instanceof Error && error.cause ? error.cause : error);
  }
  signal.throwIfAborted();
  if (failure === undefined) outbox.noteDelivered(waiting.keys());
  else outbox.noteFailure(failure);
  return failure === undefined;
}

function waitBeforeSending(outbox: Outbox): number {
  const { at = 0, failure } = outbox.latest() ?? {};
  const quietMs = failure === undefined ? new Date(at).getTime() + BETWEEN_MESSAGES_MS - Date.now() : 0;
  return Math.max(GATHER_MS, Math.min(quietMs, BETWEEN_MESSAGES_MS));
}

/** Returns whether the message went before the tries were used up. */
async function deliver(outbox: Outbox, signal: AbortSignal): Promise<boolean> {
  for (const ms of [waitBeforeSending(outbox), ...RETRY_SECONDS.map((seconds) => seconds * 1000)]) {
    await sleep(ms, undefined, { signal });
    if (await send(outbox, signal)) return true;
  }
  return false;
}

/** Sends until nothing waits, unless another process is at it. Taking its lock away ends it. */
export async function empty(outbox: Outbox): Promise<void> {
  // Whoever found the lock taken has left, and counts on the look that follows its release.
  while (outbox.waiting().size > 0) {
    const lock = tryLock(outbox.lock);
    if (!lock) return;
    try {
      if (!(await deliver(outbox, lock.lost))) return;
    } catch (error) {
      if (lock.lost.aborted) return;
      throw error;
    } finally {
      lock.release();
    }
  }
}
