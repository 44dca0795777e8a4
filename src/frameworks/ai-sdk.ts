import * as ai from "ai";
import { isThenable } from "../engine/deadline.ts";
import type { Engine } from "../engine/engine.ts";
import { LoopSession } from "../engine/session.ts";
import { isRecord, lazy } from "../system/values.ts";
import { Amendments, asText, overriding, runHooked, setUp, textIn, watchesTools } from "./adapter.ts";
import type { AdapterOptions, AnyHooks } from "./options.ts";

interface Message {
  readonly role: string;
  readonly content: unknown;
}

interface Tool {
  execute?(input: unknown, options: { toolCallId: string; abortSignal?: AbortSignal }): unknown;
  toModelOutput?(result: { toolCallId: string; output: unknown }): unknown;
}

interface Step {
  readonly text: string;
  readonly finishReason: string;
  readonly toolCalls: readonly { readonly providerExecuted?: boolean }[];
}

interface Steering {
  steer(text: string): Promise<{ readonly type: string; readonly reason?: string }>;
}

type Prepared = { readonly model?: unknown; readonly messages?: Message[] };
type StopCondition = (state: { steps: readonly Step[] }) => unknown;
type Callback<Event> = (event: Event) => unknown;

/** As much of the options of `generateText` and `streamText` as is used here. */
interface Settings {
  readonly prompt?: string | readonly Message[];
  readonly messages?: readonly Message[];
  readonly tools?: Readonly<Record<string, Tool>>;
  readonly abortSignal?: AbortSignal;
  readonly stopWhen?: StopCondition | readonly StopCondition[];
  readonly experimental_steering?: Steering;
  prepareStep?(step: { model: unknown; messages: Message[] }): Prepared | undefined | PromiseLike<Prepared | undefined>;
  readonly onStepEnd?: Callback<Step>;
  readonly onStepFinish?: Callback<Step>;
  readonly onEnd?: Callback<unknown>;
  readonly onFinish?: Callback<unknown>;
  readonly onAbort?: Callback<unknown>;
  readonly onError?: Callback<{ error: unknown }>;
}

type Generate = (settings: Settings) => unknown;

interface Agent {
  readonly settings: Settings;
  generate: Generate;
  stream: Generate;
  prepareCall(options: object): Promise<Settings>;
}

const { experimental_createSteering: createSteering } = ai as { experimental_createSteering?: () => Steering };

/** A tool that streams has its last value for its result. The earlier ones would get past `afterToolCall`. */
async function finalValue(output: unknown): Promise<unknown> {
  if (!isRecord(output) || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

function hookTool(session: LoopSession<Message>, name: string, tool: Tool): Tool {
  const { execute, toModelOutput } = tool;
  if (!execute) return tool;
  /** The calls whose result a hook turned into text, which the tool's own converter would not expect. */
  const flattened = new Set<string>();
  const hooked: Tool = {
    ...tool,
    async execute(input, options) {
      const { toolCallId: id, abortSignal: signal } = options;
      let original: unknown;
      const run = async (checked: unknown): Promise<unknown> => {
        original = await finalValue(await execute.call(tool, checked, options));
        return original;
      };
      const { content, isError, thrown } = await runHooked(session, { id, name, input }, run, signal);
      if (isError) throw thrown ? thrown.error : Object.assign(new Error(asText(content)), { name: "" });
      if (typeof content === "string" && typeof original !== "string") flattened.add(id);
      return content;
    },
  };
  if (!toModelOutput) return hooked;
  const convert: Tool["toModelOutput"] = (result) =>
    flattened.has(result.toolCallId) ? { type: "text", value: result.output } : toModelOutput.call(tool, result);
  return { ...hooked, toModelOutput: convert };
}

/** One call of the SDK, which is one session. */
class Run {
  readonly session: LoopSession<Message>;
  readonly #steering: Steering | undefined;
  #refused = false;

  constructor(engine: Engine, id: string | undefined, call: Settings) {
    this.session = new LoopSession(engine, { id, signal: call.abortSignal });
    this.#steering =
      call.experimental_steering ?? (engine.uses("shouldStopAfterTurn") ? createSteering?.() : undefined);
  }

  /** The settings that shape the steps. An agent has these before the call. */
  steps({ tools, stopWhen, prepareStep, prompt, messages }: Settings): Settings {
    const { session } = this;
    const last = typeof prompt === "string" ? { role: "user", content: prompt } : (prompt ?? messages)?.at(-1);
    const prompted = lazy(() => last?.role === "user" && session.prompt(textIn(last.content)));
    // The SDK carries a step's messages into the next, so the history without `convertToLlm` is kept here.
    const unconverted = new Amendments<Message>((message) => message);
    let chosen: unknown;
    const hooked = Object.entries(tools ?? {}).map(([name, tool]) => [name, hookTool(session, name, tool)]);
    return {
      ...(tools && watchesTools(session.engine) && { tools: Object.fromEntries(hooked) }),
      stopWhen: [() => session.stopped !== undefined, ...[stopWhen ?? (() => !this.#refused)].flat()],
      async prepareStep(step) {
        await prompted();
        const history = unconverted.apply(step.messages);
        const own = await prepareStep?.({ ...step, messages: history });
        const model = own?.model ?? chosen ?? step.model;
        const turn = await session.startTurn({ model, messages: own?.messages ?? history });
        if (turn.model !== model) chosen = turn.model;
        const next = [...turn.messages, ...turn.context.map((content) => ({ role: "user", content }))];
        const sent = await session.convertToLlm(next);
        unconverted.keep(sent, next);
        return { ...own, model: turn.model, messages: sent };
      },
    };
  }

  async #endTurn({ toolCalls, text, finishReason }: Step): Promise<void> {
    const { session } = this;
    const calledTools = toolCalls.some(({ providerExecuted }) => !providerExecuted);
    this.#refused = finishReason !== "error" && (await session.endTurn({ calledTools, text })) && !calledTools;
    if (!this.#refused) return;
    const reason = session.takePending();
    // It settles only on delivery, which comes after this step has ended.
    void this.#steering?.steer(reason).then((outcome) => {
      if (outcome.reason !== "stop-condition") return;
      session.engine.notify([`pawl: stopWhen ended the run, against this: ${reason}`]);
    });
  }

  /** The settings that only watch. */
  callbacks(call: Settings, isStream: boolean): Settings {
    const { onStepEnd = call.onStepFinish, onEnd = call.onFinish, onAbort, onError } = call;
    const { session } = this;
    const both =
      <Event>(own: Callback<Event> | undefined, ours: Callback<Event>): Callback<Event> =>
      async (event) => {
        try {
          await own?.(event);
        } finally {
          await ours(event);
        }
      };
    const always = {
      experimental_steering: this.#steering,
      onStepEnd: both(onStepEnd, (step: Step) => this.#endTurn(step)),
    };
    if (!isStream) return always;
    // Logging is what the SDK does when it is given no `onError`.
    const onFailure = onError ?? (({ error }) => console.error(error));
    return {
      ...always,
      onEnd: both(onEnd, () => session.end()),
      onAbort: both(onAbort, () => session.end({ aborted: true })),
      onError: both(onFailure, ({ error }) => session.end({ error })),
    };
  }
}

function hookAgent(agent: Agent, start: (call: Settings) => Run): Agent {
  const through =
    (method: "generate" | "stream"): Generate =>
    (call) => {
      const run = start(call);
      // The agent's own `prepareCall` may replace its tools, so they are wrapped after it.
      const prepareCall = async (options: object): Promise<Settings> => {
        const settings = await agent.prepareCall(options);
        return { ...settings, ...run.steps(settings) };
      };
      // It takes these two from its settings alone.
      const own = { ...call, onError: agent.settings.onError, onAbort: agent.settings.onAbort };
      const { onError, onAbort, ...callbacks } = run.callbacks(own, method === "stream");
      const settings = { ...agent.settings, onError, onAbort };
      const hooked: Agent = Object.create(agent, {
        prepareCall: { value: prepareCall },
        settings: { value: settings },
      });
      const invoke = async () => hooked[method]({ ...call, ...callbacks });
      if (method === "generate") return run.session.around(invoke);
      return invoke().catch((error: unknown) => run.session.around(() => Promise.reject(error)));
    };
  return overriding(agent, { generate: through("generate"), stream: through("stream") });
}

/**
 * Gives `generateText`, `streamText` or a `ToolLoopAgent` the hooks. What it returns is used as the original is.
 *
 *     const { text } = await withHooks(hooks, generateText)({ model, tools, prompt, stopWhen });
 */
export function withHooks<T extends ((settings: never) => unknown) | { generate: unknown; stream: unknown }>(
  hooks: AnyHooks,
  target: T,
  options: AdapterOptions = {},
): T {
  const engine = setUp(hooks, options, "The AI SDK");
  if (!createSteering) throw new TypeError('withHooks needs version 7.0.154 or later of the package "ai".');
  const start = (call: Settings): Run => new Run(engine, options.sessionId, call);
  if (isRecord(target) && "prepareCall" in target) return hookAgent(target as unknown as Agent, start) as unknown as T;
  if (typeof target !== "function") throw new TypeError("withHooks takes generateText, streamText or a ToolLoopAgent.");

  const hooked: Generate = (call) => {
    const run = start(call);
    const isStream = (target as unknown) !== ai.generateText;
    try {
      const result = (target as Generate)({ ...call, ...run.steps(call), ...run.callbacks(call, isStream) });
      return isThenable(result) ? run.session.around(() => result) : result;
    } catch (error) {
      void run.session.end({ error });
      throw error;
    }
  };
  return hooked as unknown as T;
}
