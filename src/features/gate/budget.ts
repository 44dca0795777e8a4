import type { EventContext } from "../../assess/assessment.ts";
import { pausedUntil } from "../../system/pause.ts";

/** All the runs of one stop or one call together. Hosts are asked to wait an hour. */
export const BUDGET_MS = 3400 * 1000;

const PULSE_MS = 1000;

export interface Budget {
  readonly signal: AbortSignal;
  /** When the event began. A run that ends after this is fresh, whichever process made it. */
  readonly since: number;
  /** The time by which every gate must have ended, whatever its own timeout. */
  readonly deadline: number;
}

/** Keeps the launcher waiting while `work` runs, and aborts it if the person pauses Pawl meanwhile. */
export async function withinBudget<T>(
  ctx: EventContext,
  outer: AbortSignal,
  since: number,
  work: (budget: Budget) => Promise<T>,
): Promise<T> {
  const pause = new AbortController();
  const pulse = setInterval(() => {
    ctx.heartbeat();
    if (pausedUntil(ctx.place.state)) pause.abort(new Error("it was paused"));
  }, PULSE_MS);
  try {
    return await work({ signal: AbortSignal.any([outer, pause.signal]), since, deadline: since + BUDGET_MS });
  } finally {
    clearInterval(pulse);
  }
}
