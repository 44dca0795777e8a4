// The engine's replies are what every loop understands. A coding agent understands more, and an interceptor asks for that
// by returning `forHost(…)` among its replies. `runtime/extras.ts` adds them up.
import type { EventOf, Point, ReplyOf, ToolResult } from "../engine/points.ts";
import type { Hooks, InterceptorContext, InterceptorOptions, Opinion } from "../engine/types.ts";
import type { Payload } from "./events.ts";
import type { SpecificOutput } from "./hook-output.ts";

/** Has a model explain a permission request. Rejects, naming the cause. */
export type Explainer = (signal: AbortSignal) => Promise<string | undefined>;

export interface Extras {
  /** Of several, `defer` beats `ask`, which beats `allow`. */
  readonly permission?: { readonly decision: "allow" | "ask" | "defer"; readonly reason?: string };
  /** What a person's hook would answer to a permission request. It reaches the host only as an `approval`. */
  readonly proposal?: SpecificOutput["decision"];
  /** The yes to a permission request, from the person or from a proposal that the guard has checked. */
  readonly approval?: SpecificOutput["decision"];
  /** Ends the turn. */
  readonly halt?: { readonly reason?: string };
  readonly terminalSequence?: string;
  /** One line on what a passing call changes, for the dialog that the host may open. */
  readonly summary?: string;
  /** The person's `prompt` and `agent` handlers for a permission request. They run while its card is already showing. */
  readonly explainers?: readonly Explainer[];
  /** For the model, at the points whose outcome has no context. */
  readonly context?: readonly string[];
  /** The fields of `hookSpecificOutput` that are passed on as they are. */
  readonly fields?: SpecificOutput;
}

export interface ForHost extends Extras {
  readonly kind: "for-host";
}

export const forHost = (extras: Extras): ForHost => ({ kind: "for-host", ...extras });

export const isForHost = (reply: unknown): reply is ForHost => (reply as ForHost | undefined)?.kind === "for-host";

export type HostInterceptor<P extends Point> = (
  event: EventOf<P>,
  context: InterceptorContext<P>,
) => Opinion<ReplyOf<P> | ForHost> | PromiseLike<Opinion<ReplyOf<P> | ForHost>>;

export interface HostHooks extends Hooks {
  intercept<P extends Point>(
    point: P,
    interceptor: HostInterceptor<P>,
    options?: InterceptorOptions<EventOf<P>>,
  ): () => void;
}

/** A plugin whose interceptors may return extras. */
export type HostPlugin = (hooks: HostHooks) => void;

/** The event that a host has sent, for the features that deal in its format. */
export interface HookEvent {
  readonly point: Point;
  readonly payload: Payload;
  /** What the interceptors so far have returned, added up. */
  extras(): Extras;
}

/**
 * All that a host is told about one event. Everything in it is settled: a host puts as much of it as it can into its own
 * words, and decides nothing. At most one of `refusal` and `question` is there.
 */
export interface Reply extends Pick<Extras, "permission" | "halt" | "terminalSequence" | "summary" | "fields"> {
  /** Why the call, prompt or stop is refused. */
  readonly refusal?: string;
  /** What to ask the person before the call runs. Only where one can be asked. */
  readonly question?: string;
  /** The call's new input, in the host's words. */
  readonly input?: unknown;
  /** What to put in place of the tool's result. `withheld` says why, if none of the result may be shown. */
  readonly output?: Pick<ToolResult, "content"> & { readonly withheld?: string };
  /** For the model. */
  readonly context: readonly string[];
  /** For the person. */
  readonly notices: readonly string[];
}
