// An ask is answered by the chain's last link, so an abort releases it, and subscribers and the trace hear of it.
import type { Ask, Decision } from "./decisions.ts";
import type { EventOf, OutcomeOf, ToolCall } from "./points.ts";
import type { Registered } from "./registry.ts";
import type { InterceptorContext, InterceptorOptions, TraceEntry } from "./types.ts";

export interface AnswerContext extends InterceptorContext {
  /** What the interceptors did and recorded. */
  readonly trace: readonly TraceEntry[];
}

/** Whoever runs the dispatch may give one of these. No interceptor can lift an ask. */
export interface AskAnswerer extends Required<Pick<InterceptorOptions, "name" | "timeoutMs" | "failClosed">> {
  /** Runs once every interceptor has, if they add up to an ask. Its decision takes the place of that ask. */
  answer(tool: ToolCall, ask: Ask, context: AnswerContext): Promise<Decision>;
}

const decisionIn = (outcome: unknown): Decision | undefined => (outcome as OutcomeOf<"beforeToolCall">).decision;

export const asLastLink = ({ answer, ...options }: AskAnswerer): Registered<unknown> => ({
  ...options,
  decides: true,
  matches: (_event, outcome) => decisionIn(outcome)?.kind === "ask",
  hook: ({ tool }: EventOf<"beforeToolCall">, context: AnswerContext) =>
    answer(tool, decisionIn(context.outcome) as Ask, context),
});
