import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { copy } from "../engine/copy.ts";
import { isThenable } from "../engine/deadline.ts";
import type { Engine } from "../engine/engine.ts";
import { messageOf } from "../engine/errors.ts";
import { LoopSession } from "../engine/session.ts";
import { isRecord } from "../system/values.ts";
import { Amendments, admit, asText, overriding, review, setUp, textIn } from "./adapter.ts";
import type { AdapterOptions, AnyHooks } from "./options.ts";

/** LangGraph leaves a key with two underscores out of checkpoints and traces. */
const KEY = "__pawl_run";

interface Config {
  readonly signal?: AbortSignal;
  readonly configurable?: { readonly [KEY]?: () => Run; readonly thread_id?: unknown };
}

interface Request {
  readonly runtime: Config;
  readonly state: { readonly messages: readonly BaseMessage[] };
}

type ModelRequest = Request & { readonly model: unknown; readonly messages: readonly BaseMessage[] };
type ToolRequest = Request & { readonly toolCall: { id?: string; name: string; args: unknown } };
type Handler<R> = (request: R) => Promise<unknown>;
type Invoke = (input: unknown, config?: Config, ...rest: unknown[]) => unknown;

interface Agent {
  invoke: Invoke;
  stream: Invoke;
  streamEvents: Invoke;
  withConfig(config: unknown): Agent;
}

const twin = (message: BaseMessage): BaseMessage =>
  Object.assign(Object.create(Object.getPrototypeOf(message)), copy({ ...message }));

const isBlocks = (content: unknown): boolean =>
  Array.isArray(content) && content.every((block) => isRecord(block) && typeof block.type === "string");

/** A tool may answer with a `Command`, which carries its message in an update. */
function messagesOf(output: unknown): unknown[] {
  const messages = isRecord(output) && isRecord(output.update) ? output.update.messages : undefined;
  return Array.isArray(messages) ? messages : [];
}

/**
 * One invocation, which is one session. Turns are counted around the model, because a jump skips `beforeModel`, and
 * because each further node would use up the agent's `recursionLimit`.
 */
class Run {
  readonly session: LoopSession<BaseMessage>;
  readonly #amendments = new Amendments<BaseMessage>((message) => message.id ?? message);
  #model: unknown;
  #isFirstTurn = true;
  #calledTools = false;

  constructor(session: LoopSession<BaseMessage>) {
    this.session = session;
  }

  async callModel(request: ModelRequest, handler: Handler<ModelRequest>): Promise<unknown> {
    const { session } = this;
    const last = request.state.messages.at(-1);
    if (this.#isFirstTurn && last?.type === "human") await session.prompt(textIn(last.content));
    const text = request.state.messages.findLast(({ type }) => type === "ai")?.text;
    const goesOn = !this.#calledTools || (await session.endTurn({ calledTools: true, text }));
    this.#isFirstTurn = this.#calledTools = false;
    if (!goesOn && session.stopped !== undefined) return new AIMessage(session.stopped);

    const model = this.#model ?? request.model;
    const turn = await session.startTurn({ model, messages: this.#amendments.apply(request.messages) });
    if (turn.model !== model) this.#model = turn.model;
    const history = [...turn.messages, ...turn.context.map((each) => new HumanMessage(each))];
    this.#amendments.keep(request.messages, history);
    // The engine copies only plain data for its hooks.
    const messages = await session.convertToLlm(session.engine.uses("convertToLlm") ? history.map(twin) : history);
    return handler({ ...request, model: turn.model, messages });
  }

  /** `mayThrow` is whether other middleware is there to catch a tool's error. With none, LangChain would end the run. */
  async callTool(request: ToolRequest, handler: Handler<ToolRequest>, mayThrow: boolean): Promise<unknown> {
    const { id = "", name, args } = request.toolCall;
    const { signal } = request.runtime;
    const answer = (content: unknown, isError: boolean, artifact?: unknown): ToolMessage => {
      const fields = { tool_call_id: id, name, artifact, status: isError ? "error" : "success" };
      return new ToolMessage({ ...fields, content: isBlocks(content) ? content : asText(content) });
    };
    this.#calledTools = true;
    const { tool, refusal } = await admit(this.session, { id, name, input: args }, signal);
    signal?.throwIfAborted();
    if (refusal !== undefined) return answer(refusal, true);

    let output: unknown;
    try {
      output = await handler({ ...request, toolCall: { ...request.toolCall, args: tool.input } });
    } catch (error) {
      if (signal?.aborted || (isRecord(error) && error.is_bubble_up)) throw error;
      const text = messageOf(error);
      const { content, isError } = await review(this.session, tool, { content: text, isError: true }, signal);
      if (content !== text || !isError) return answer(content, isError);
      if (mayThrow) throw error;
      return answer(`${error}\n Please fix your mistakes.`, true);
    }

    const carried = messagesOf(output);
    const message = [output, ...carried].filter(ToolMessage.isInstance).find((each) => each.tool_call_id === id);
    const before = { content: message?.content ?? "", isError: message?.status === "error" };
    const { content, isError } = await review(this.session, tool, before, signal);
    if (!message || (content === before.content && isError === before.isError)) return output;
    const changed = answer(content, isError, message.artifact);
    if (message === output) return changed;
    carried[carried.indexOf(message)] = changed;
    return output;
  }

  async finish({ messages }: Request["state"]): Promise<object | undefined> {
    const { session } = this;
    this.#isFirstTurn = this.#calledTools = false;
    if (!(await session.endTurn({ calledTools: false, text: messages.at(-1)?.text }))) return undefined;
    return { messages: [new HumanMessage(session.takePending())], jumpTo: "model" };
  }
}

function runOf({ configurable }: Config): Run {
  const run = configurable?.[KEY]?.();
  if (run) return run;
  throw new Error("This agent has hooks, which run only through its own invoke, stream and streamEvents.");
}

function middleware(mayThrow: boolean): object {
  const hook = (state: Request["state"], runtime: Config) => runOf(runtime).finish(state);
  return {
    name: "pawl",
    wrapModelCall: (request: ModelRequest, handler: Handler<ModelRequest>) =>
      runOf(request.runtime).callModel(request, handler),
    wrapToolCall: (request: ToolRequest, handler: Handler<ToolRequest>) =>
      runOf(request.runtime).callTool(request, handler, mayThrow),
    afterAgent: { canJumpTo: ["model"], hook },
  };
}

/** Passes a stream on, and ends the session when it is over, fails or is left. */
async function* until<T>(session: LoopSession, stream: AsyncIterable<T>): AsyncGenerator<T, void> {
  try {
    yield* stream;
  } catch (error) {
    await session.end({ error });
    throw error;
  } finally {
    await session.end();
  }
}

/** Ends the session with a stream, which is read by iterating or, in the newer protocol, has an `output`. */
function following(session: LoopSession, stream: unknown): unknown {
  if (isRecord(stream) && isThenable(stream.output)) {
    stream.output.then(
      () => session.end(),
      (error: unknown) => session.end({ error }),
    );
    return stream;
  }
  const type = (stream as object).constructor as unknown as { fromAsyncGenerator(source: unknown): unknown };
  return type.fromAsyncGenerator(until(session, stream as AsyncIterable<unknown>));
}

function hookAgent(agent: Agent, engine: Engine, options: AdapterOptions): Agent {
  const through =
    (method: "invoke" | "stream" | "streamEvents"): Invoke =>
    (input, config = {}, ...rest) => {
      const thread = config.configurable?.thread_id;
      const id = options.sessionId ?? (thread === undefined ? undefined : String(thread));
      const run = new Run(new LoopSession(engine, { id, signal: config.signal }));
      const { session } = run;
      const configurable = { ...config.configurable, [KEY]: () => run };
      const call = () => agent[method](input, { ...config, configurable }, ...rest);
      if (method === "invoke") return session.around(call);
      const stream = call();
      if (!isThenable(stream)) return following(session, stream);
      const fail = (error: unknown) => session.around(() => Promise.reject(error));
      return stream.then((ready) => following(session, ready), fail);
    };
  return overriding(agent, {
    invoke: through("invoke"),
    stream: through("stream"),
    streamEvents: through("streamEvents"),
    withConfig: (config: unknown) => hookAgent(agent.withConfig(config), engine, options),
  });
}

/**
 * Gives `createAgent` the hooks, as the innermost middleware of each agent that it makes.
 *
 *     const agent = withHooks(hooks, createAgent)({ model, tools });
 */
export function withHooks<T extends (params: never) => unknown>(
  hooks: AnyHooks,
  createAgent: T,
  options: AdapterOptions = {},
): T {
  const engine = setUp(hooks, options, "LangChain");
  if (typeof createAgent !== "function")
    throw new TypeError('withHooks takes the function createAgent of "langchain".');
  const create = createAgent as unknown as (params: object) => Agent;
  const hooked = (params: { middleware?: readonly { wrapToolCall?: unknown }[] }): Agent => {
    const { middleware: others = [] } = params;
    const mayThrow = others.some(({ wrapToolCall }) => wrapToolCall);
    return hookAgent(create({ ...params, middleware: [...others, middleware(mayThrow)] }), engine, options);
  };
  return hooked as unknown as T;
}
