import type { EventContext } from "../../assess/assessment.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import type { HookEvent } from "../../protocol/reply.ts";

/** It may go on after the host has its reply. */
export type LateWork = (signal: AbortSignal) => Promise<void>;

/** What is at hand while one call is put to the person. */
export interface Asking {
  readonly ctx: EventContext;
  readonly event: HookEvent;
  readonly hook: InterceptorContext;
  /** Runs once the reply is out. */
  afterwards(work: LateWork): void;
}
