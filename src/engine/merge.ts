import { copy } from "./copy.ts";
import { type Decision, type Deny, deny, PASS } from "./decisions.ts";
import type { Addition, EventOf, OutcomeOf, Point, ReplyOf } from "./points.ts";

/** Where a chain of interceptors stands: what the next one would see, and the outcome so far. */
export interface Chain<P extends Point> {
  readonly event: EventOf<P>;
  readonly outcome: OutcomeOf<P>;
  readonly ended?: boolean;
}

/** How the replies at one point add up. The contracts are on `Points`. */
export interface Merger<P extends Point> {
  start(event: EventOf<P>): OutcomeOf<P>;
  /** The event that the first interceptor gets, where it must not be the caller's own. */
  isolate?(event: EventOf<P>): EventOf<P>;
  /** What a matcher's names are held against. */
  subject?(event: EventOf<P>): string;
  /** The reply has passed `checkReply`. */
  add(chain: Chain<P>, reply: ReplyOf<P>): Chain<P>;
  /** What a failure does when it must not be skipped. Absent where failures are always skipped. */
  close?(chain: Chain<P>, cause: string): Chain<P>;
  /** Whether every interceptor here fails closed unless it opts out. */
  readonly failsClosed?: boolean;
}

const toolName = ({ tool }: EventOf<"beforeToolCall">): string => tool.name;
const watchOnly = { start: () => ({}), add: <C>(chain: C): C => chain };

interface Deciding {
  readonly outcome: { readonly decision: Decision };
}

function refuse<C extends Deciding>(chain: C, decision: Deny): C {
  return { ...chain, outcome: { ...chain.outcome, decision }, ended: true };
}

function addContext<C extends { readonly outcome: { readonly context: readonly string[] } }>(
  chain: C,
  { context }: Partial<Addition>,
): C {
  if (context === undefined) return chain;
  return { ...chain, outcome: { ...chain.outcome, context: [...chain.outcome.context, context] } };
}

const refuseFor = <C extends Deciding>(chain: C, cause: string): C =>
  refuse(chain, deny(`Blocked, because ${cause}.`, "hook.failed"));

const refuseOrAdd = {
  close: refuseFor,
  start: () => ({ decision: PASS, context: [] }),
  add: <C extends Pick<Chain<"beforePrompt">, "outcome">>(chain: C, reply: Deny | Addition): C =>
    "kind" in reply ? refuse(chain, reply) : addContext(chain, reply),
};

export const MERGERS: { readonly [P in Point]: Merger<P> } = {
  beforeToolCall: {
    failsClosed: true,
    subject: toolName,
    start: ({ tool }) => ({ decision: PASS, tool }),
    add(chain, reply) {
      const { outcome } = chain;
      if (reply.kind === "rewrite") {
        // A copy, so that the hook cannot change what later ones have judged.
        const tool = { ...outcome.tool, input: copy(reply.input) };
        return { event: { tool }, outcome: { ...outcome, tool } };
      }
      if (reply.kind === "deny") return refuse(chain, reply);
      // The person approves the call as a whole, so they hear every reason to hesitate.
      const held = outcome.decision;
      const decision = held.kind === "ask" ? { ...held, reason: `${held.reason}\n${reply.reason}` } : reply;
      return { ...chain, outcome: { ...outcome, decision } };
    },
    close: refuseFor,
  },
  afterToolCall: {
    start: ({ result }) => ({ result, context: [] }),
    subject: toolName,
    add(chain, reply) {
      if ("kind" in reply) return { ...chain, outcome: { ...chain.outcome, stop: chain.outcome.stop ?? reply } };
      if (!("content" in reply || "isError" in reply)) return addContext(chain, reply);
      const before = chain.outcome.result;
      const result = {
        content: "content" in reply ? reply.content : before.content,
        isError: reply.isError ?? before.isError,
      };
      return addContext({ event: { ...chain.event, result }, outcome: { ...chain.outcome, result } }, reply);
    },
    close({ event, outcome }, cause) {
      const withheld = `The output was withheld, because ${cause}.`;
      const result = { content: withheld, isError: true };
      return { event: { ...event, result }, outcome: { ...outcome, result, withheld } };
    },
  },
  shouldStopAfterTurn: {
    start: () => ({ decision: PASS }),
    add: (chain, reply) =>
      reply.kind === "stop"
        ? { ...chain, outcome: { decision: PASS, stop: reply }, ended: true }
        : refuse(chain, reply),
  },
  prepareNextTurn: {
    start: ({ model, messages }) => ({ model, messages, context: [] }),
    add(chain, reply) {
      const { model = chain.event.model, messages = chain.event.messages } = reply;
      const next = { event: { ...chain.event, model, messages }, outcome: { ...chain.outcome, model, messages } };
      return addContext(next, reply);
    },
  },
  convertToLlm: {
    start: ({ messages }) => ({ messages }),
    isolate: (event) => copy(event),
    add: ({ event }, { messages = event.messages }) => ({ event: { messages }, outcome: { messages } }),
    close({ event }, cause) {
      const withheld = `Nothing was sent to the model, because ${cause}.`;
      return { event, outcome: { messages: [], withheld }, ended: true };
    },
  },
  onSessionStart: { start: () => ({ context: [] }), add: addContext, subject: ({ source }) => source },
  onTurnStart: watchOnly,
  onSessionEnd: { ...watchOnly, subject: ({ reason }) => reason },
  beforePrompt: refuseOrAdd,
  beforeCompact: { ...refuseOrAdd, subject: ({ trigger }) => trigger },
  beforeConfigChange: { start: () => ({ decision: PASS }), add: refuse, close: refuseFor },
  onHostEvent: { ...refuseOrAdd, subject: ({ name }) => name },
};
