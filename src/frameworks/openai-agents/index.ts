import type { Engine } from "../../engine/engine.ts";
import { LoopSession } from "../../engine/session.ts";
import { isRecord } from "../../system/values.ts";
import { Amendments, overriding, setUp, textIn } from "../adapter.ts";
import type { AdapterOptions, AnyHooks } from "../options.ts";
import { type Agent, current, fitAgents, fitTool, type Tool } from "./agents.ts";
import { joined, type Streamed } from "./stream.ts";

interface Item {
  readonly role?: string;
  readonly content?: unknown;
}

interface ModelData {
  readonly input: Item[];
}

type Filter = (args: { modelData: ModelData }) => ModelData | Promise<ModelData>;

/** As much of the options of `run` as is used here. */
interface Settings {
  readonly stream?: boolean;
  readonly signal?: AbortSignal;
  readonly session?: unknown;
  readonly conversationId?: string;
  readonly previousResponseId?: string;
  readonly callModelInputFilter?: Filter;
}

interface Result extends Streamed {
  readonly history: readonly Item[];
  readonly lastAgent?: Agent;
  readonly lastResponseId?: string;
  readonly finalOutput?: unknown;
  readonly interruptions?: readonly unknown[];
}

/** A run that was interrupted for an approval. */
interface State {
  readonly _currentAgent?: Agent;
  readonly _lastProcessedResponse?: { readonly functions: readonly { readonly tool: Tool }[] };
}

type Input = string | readonly Item[] | State;
type Run = (agent: Agent, input: Input, settings?: Settings) => Promise<Result>;

const said = (content: string): Item => ({ role: "user", content });

function filterFor(session: LoopSession<Item>, own: Filter | undefined): Filter {
  const added = new Amendments<Item>((item) => JSON.stringify(item));
  return async (args) => {
    const modelData = (await own?.(args)) ?? args.modelData;
    const { messages, context } = await session.startTurn({ model: undefined, messages: added.apply(modelData.input) });
    const history = [...messages, ...context.map(said)];
    if (history.length > modelData.input.length) added.keep(modelData.input, history);
    return { ...modelData, input: await session.convertToLlm(history) };
  };
}

/** The SDK cannot be told to go on, so a refused stop is another run from where the last one ended. */
function continuation(last: Result, message: Item, settings: Settings): [Input, Settings] {
  if (settings.previousResponseId) return [[message], { ...settings, previousResponseId: last.lastResponseId }];
  const isKeptElsewhere = settings.session !== undefined || settings.conversationId !== undefined;
  return [isKeptElsewhere ? [message] : [...last.history, message], settings];
}

function hookRun(run: Run, engine: Engine, { sessionId }: AdapterOptions, runnerFilter?: Filter): Run {
  return async (agent, input, given = {}) => {
    fitAgents(agent, engine);
    const state: State = isRecord(input) ? input : {};
    if (state._currentAgent) fitAgents(state._currentAgent, engine);
    for (const { tool } of state._lastProcessedResponse?.functions ?? []) fitTool(tool);

    const reader = new AbortController();
    const signal = AbortSignal.any([reader.signal, ...(given.signal ? [given.signal] : [])]);
    const session = new LoopSession<Item>(engine, { id: sessionId, signal });
    const callModelInputFilter = filterFor(session, given.callModelInputFilter ?? runnerFilter);
    const settings = { ...given, signal, callModelInputFilter };

    const first = async (): Promise<Result> => {
      const last: Item | undefined = typeof input === "string" ? said(input) : Array.isArray(input) ? input.at(-1) : {};
      if (last?.role === "user") await session.prompt(textIn(last.content));
      return current.run(session, run, agent, input, settings);
    };
    const again = async (last: Result): Promise<Result | undefined> => {
      if (last.interruptions?.length || session.stopped !== undefined) return undefined;
      const text = textIn(last.history.findLast(({ role }) => role === "assistant")?.content);
      if (!(await session.endTurn({ calledTools: false, text }))) return undefined;
      const message = said(session.takePending());
      return current.run(session, run, last.lastAgent ?? agent, ...continuation(last, message, settings));
    };

    if (given.stream) {
      const leg = await first().catch((error: unknown) => session.around(() => Promise.reject(error)));
      return joined(leg, again, session, () => reader.abort());
    }
    return session.around(async () => {
      let result = await first();
      for (let next = await again(result); next; next = await again(next)) result = next;
      return result;
    });
  };
}

/**
 * Gives the SDK's `run`, or a `Runner`, the hooks. What it returns is used as the original is.
 *
 *     const { finalOutput } = await withHooks(hooks, run)(agent, "Tidy up.");
 */
export function withHooks<T extends ((agent: never, input: never) => unknown) | { run: unknown }>(
  hooks: AnyHooks,
  target: T,
  options: AdapterOptions = {},
): T {
  const engine = setUp(hooks, options, "The OpenAI Agents SDK", ["prepareNextTurn"]);
  if (typeof target === "function") return hookRun(target as unknown as Run, engine, options) as unknown as T;
  const runner = target as unknown as { run?: Run; config?: Settings } | undefined;
  if (typeof runner?.run !== "function") throw new TypeError("withHooks takes run, or a Runner, of @openai/agents.");
  const run = hookRun(runner.run.bind(runner), engine, options, runner.config?.callModelInputFilter);
  return overriding(target, { run });
}
