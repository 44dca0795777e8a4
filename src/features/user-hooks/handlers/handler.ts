import type { EventContext } from "../../../assess/assessment.ts";
import type { Payload } from "../../../protocol/events.ts";
import type { HandlerConfig } from "../../../system/config/hook-types.ts";

export interface HandlerCall<Config extends HandlerConfig = HandlerConfig> {
  readonly config: Config;
  readonly payload: Payload;
  readonly ctx: EventContext;
  /** Aborts at the handler's timeout or when the call is cancelled. Whatever the handler started must end then. */
  readonly signal: AbortSignal;
}

/** What a handler came back with. What that means at each event is decided elsewhere, once for all types. */
export type HandlerResult =
  /** Read as a command's: 0 with a JSON reply or plain text on stdout, 2 blocks with stderr, the rest are failures. */
  | { readonly kind: "exit"; readonly code: number; readonly stdout: string; readonly stderr: string }
  /** A model's answer. One that is not `ok` blocks, at the events that can be blocked. */
  | { readonly kind: "verdict"; readonly ok: boolean; readonly reason?: string };

/**
 * Runs one handler once. Rejects, naming the cause, when it could get no result.
 * The caller matches, keeps the deadline and the launcher's heartbeat, and applies `onFailure`.
 */
export type Handler<Config extends HandlerConfig> = (call: HandlerCall<Config>) => Promise<HandlerResult>;

export const MAX_REPLY_LENGTH = 16 * 1024 * 1024;
