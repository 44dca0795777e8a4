import type { ToolCall } from "../engine/points.ts";
import { LoopSession } from "../engine/session.ts";
import { isRecord } from "../system/values.ts";
import { admit, asText, review, setUp, textIn } from "./adapter.ts";
import type { AdapterOptions, AnyHooks } from "./options.ts";

interface Message {
  readonly role: string;
  readonly content?: unknown;
  readonly stopReason?: string;
  readonly errorMessage?: string;
}

interface Context {
  readonly messages: Message[];
  readonly tools?: readonly { readonly name: string }[];
}

interface Result {
  readonly content?: readonly { readonly type: string }[];
  readonly isError?: boolean;
  readonly terminate?: boolean;
}

interface CallEvent {
  readonly toolCall: { readonly id: string; readonly name: string };
  readonly args: Record<string, unknown>;
  readonly context: Context;
}

type Seam<Event, Reply> = ((event: Event, signal?: AbortSignal) => Promise<Reply> | Reply) | undefined;

/** As much of pi's `Agent` as is used here. */
interface Agent {
  beforeToolCall: Seam<CallEvent, { block?: boolean; reason?: string } | undefined>;
  afterToolCall: Seam<CallEvent & { result: Result; isError: boolean }, Result | undefined>;
  finishTurn: Seam<{ message: Message; toolResults: readonly unknown[] }, { action: string } | undefined>;
  prepareRequest: Seam<{ context: Context; model: unknown }, { context?: Context; model?: unknown } | undefined>;
  transformContext: Seam<Message[], Message[]>;
  followUp(message: Message): void;
  subscribe(listener: (event: AgentEvent, signal: AbortSignal) => unknown): unknown;
}

type AgentEvent =
  | { readonly type: "agent_start" | "turn_start" }
  | { readonly type: "message_start"; readonly message: Message }
  | { readonly type: "tool_execution_end"; readonly result: Result }
  | { readonly type: "agent_end"; readonly messages: readonly Message[] };

const callOf = ({ toolCall: { id, name }, args }: CallEvent): ToolCall => ({ id, name, input: args });

const isBlocks = (content: unknown): content is Result["content"] =>
  Array.isArray(content) && content.every((block) => isRecord(block) && /^(?:text|image)$/.test(String(block.type)));

function hookTools(agent: Agent, current: () => LoopSession<Message>): void {
  const { beforeToolCall, afterToolCall } = agent;

  agent.beforeToolCall = async (event, signal) => {
    const own = await beforeToolCall?.(event, signal);
    if (own?.block) return own;
    const { tool, refusal } = await admit(current(), callOf(event));
    if (refusal !== undefined) return { block: true, reason: refusal };
    if (tool.input === event.args) return own;
    // pi takes a rewrite only as a change to this object, and does not check it again.
    const { validateToolArguments } = await import("@earendil-works/pi-ai"); // which `require` cannot load
    const declared = event.context.tools?.find(({ name }) => name === tool.name) ?? {};
    const checked = validateToolArguments(declared, { ...event.toolCall, arguments: tool.input });
    for (const key of Object.keys(event.args)) delete event.args[key];
    Object.assign(event.args, checked);
    return own;
  };

  agent.afterToolCall = async (event, signal) => {
    const own = await afterToolCall?.(event, signal);
    const blocks = own?.content ?? event.result.content ?? [];
    const given = blocks.every(({ type }) => type === "text") ? textIn(blocks) : blocks;
    const result = { content: given, isError: own?.isError ?? event.isError };
    const { content, isError } = await review(current(), callOf(event), result);
    if (content === given) return { ...own, isError };
    return { ...own, isError, content: isBlocks(content) ? content : [{ type: "text", text: asText(content) }] };
  };
}

function hookTurns(agent: Agent, open: (signal: AbortSignal) => LoopSession<Message>): () => LoopSession<Message> {
  const { finishTurn, prepareRequest, transformContext } = agent;
  const ours = new WeakSet<Message>();
  const say = (text: string): Message => {
    const message = { role: "user", content: [{ type: "text", text }], timestamp: Date.now() };
    ours.add(message);
    return message;
  };
  let session: LoopSession<Message>;
  /** pi stops by itself after a turn in which every tool asked it to. */
  let toolsGoOn = false;

  agent.subscribe(async (event, signal) => {
    if (event.type === "agent_start") session = open(signal);
    else if (event.type === "turn_start") toolsGoOn = false;
    else if (event.type === "tool_execution_end") toolsGoOn ||= event.result.terminate !== true;
    else if (event.type === "message_start" && event.message.role === "user" && !ours.has(event.message)) {
      await session.prompt(textIn(event.message.content));
    } else if (event.type === "agent_end") {
      const last = event.messages.at(-1);
      await session.end(last?.stopReason === "error" ? { error: new Error(last.errorMessage) } : undefined);
    }
  });

  agent.prepareRequest = async (request, signal) => {
    const own = await prepareRequest?.(request, signal);
    const before = own?.context ?? request.context;
    const turn = await session.startTurn({ model: own?.model ?? request.model, messages: before.messages });
    const messages = [...turn.messages, ...turn.context.map(say)];
    return { ...own, model: turn.model, context: { ...before, messages } };
  };

  agent.transformContext = async (messages, signal) =>
    session.convertToLlm((await transformContext?.(messages, signal)) ?? messages);

  agent.finishTurn = async (turn, signal) => {
    const own = await finishTurn?.(turn, signal);
    if (own?.action === "end" || /^(?:error|aborted)$/.test(turn.message.stopReason ?? "")) return own;
    const goesOn = await session.endTurn({ calledTools: toolsGoOn, text: textIn(turn.message.content) });
    if (session.stopped !== undefined) return { action: "end" };
    if (goesOn && !toolsGoOn) agent.followUp(say(session.takePending()));
    return own;
  };
  return () => session;
}

/**
 * Runs the hooks in a pi `Agent`, after the callbacks that it already has, and returns that agent.
 *
 *     const agent = withHooks(hooks, new Agent({ initialState, streamFn }));
 */
export function withHooks<A extends { prompt: unknown; subscribe: unknown }>(
  hooks: AnyHooks,
  agent: A,
  options: AdapterOptions = {},
): A {
  const engine = setUp(hooks, options, "pi");
  if (!isRecord(agent) || !("finishTurn" in agent && "prepareRequest" in agent)) {
    throw new TypeError("withHooks takes an Agent of @earendil-works/pi-agent-core 1.10 or later.");
  }
  const pi = agent as unknown as Agent;
  const current = hookTurns(pi, (signal) => new LoopSession(engine, { id: options.sessionId, signal }));
  hookTools(pi, current);
  return agent;
}
