// The SDK has no seam for all of a run's tools, so each agent that a run can reach is fitted with one, in place:
// a copy would not be the `lastAgent` that callers compare with, nor the agent of a state that they restore.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Engine } from "../../engine/engine.ts";
import type { LoopSession } from "../../engine/session.ts";
import { parseJson } from "../../system/json.ts";
import { isRecord } from "../../system/values.ts";
import { asText, runHooked, watchesTools } from "../adapter.ts";

interface Details {
  readonly toolCall?: { readonly callId: string };
  readonly signal?: AbortSignal;
}

export interface Tool {
  readonly type: string;
  readonly name: string;
  readonly outputSchema?: unknown;
  readonly environment?: { readonly type?: string };
  invoke(context: unknown, input: string, details?: Details): Promise<unknown>;
}

interface ToolOutput {
  readonly tool: Tool;
  readonly output?: unknown;
}

type Verdict = { readonly isFinalOutput: boolean; readonly finalOutput?: string };
type Decide = (context: unknown, results: readonly ToolOutput[]) => Verdict | Promise<Verdict>;

export interface Agent {
  readonly name: string;
  readonly tools: readonly Tool[];
  readonly handoffs: readonly (Agent | { readonly agent: Agent })[];
  toolUseBehavior: string | { readonly stopAtToolNames: readonly string[] } | Decide;
  getAllTools(...args: unknown[]): Promise<Tool[]>;
}

/** The session of the hooked run that is under way. Outside one, a fitted agent is as it was. */
export const current = new AsyncLocalStorage<LoopSession>();

const fitted = new WeakMap<object, Set<PropertyKey>>();

/** Makes a property read as `hooked` says inside a hooked run. */
function fit<T extends object, K extends keyof T>(owner: T, key: K, hooked: (own: T[K], session: LoopSession) => T[K]) {
  const keys = fitted.get(owner) ?? new Set();
  if (keys.has(key)) return;
  fitted.set(owner, keys.add(key));
  let own = owner[key];
  Object.defineProperty(owner, key, {
    enumerable: Object.hasOwn(owner, key),
    configurable: true,
    get() {
      const session = current.getStore();
      return session ? hooked(own, session) : own;
    },
    set(value: T[K]) {
      own = value;
    },
  });
}

function parse(input: string): unknown {
  // The tool will refuse what is not JSON, in its own words.
  const parsed = parseJson(input);
  return parsed === undefined ? input : parsed;
}

export function fitTool(tool: Tool): void {
  if (tool.type !== "function") return;
  fit(tool, "invoke", (invoke, session) => {
    if (!watchesTools(session.engine)) return invoke;
    return async (context, json, details) => {
      const call = { id: details?.toolCall?.callId ?? "", name: tool.name, input: parse(json) };
      // An agent that serves as a tool has a run of its own, whose turns are not this session's.
      const run = (input: unknown) => current.run(undefined as never, () => invoke(context, asText(input), details));
      const { content, isError, thrown } = await runHooked(session, call, run, details?.signal);
      details?.signal?.throwIfAborted();
      if (thrown) throw thrown.error;
      return isError && !/^(?:Blocked|Pawl blocked|Error)\b/.test(asText(content))
        ? `Error: ${asText(content)}`
        : content;
    };
  });
  // A tool with an output schema has its result checked again after `invoke`, which would turn a refusal into a crash.
  const validator = Object.getOwnPropertySymbols(tool).find(({ description }) =>
    /OutputValidator/.test(`${description}`),
  );
  if (validator) fit(tool as unknown as Record<symbol, unknown>, validator, () => undefined);
}

/** What the agent's own `toolUseBehavior` makes of a turn's results. */
function ownVerdict(own: Agent["toolUseBehavior"], ...[context, results]: Parameters<Decide>): ReturnType<Decide> {
  if (typeof own === "function") return own(context, results);
  const ends = ({ tool }: ToolOutput): boolean =>
    typeof own === "object" ? own.stopAtToolNames.includes(tool.name) : own === "stop_on_first_tool";
  const final = results.find(ends);
  return final ? { isFinalOutput: true, finalOutput: asText(final.output) } : { isFinalOutput: false };
}

/** These run on this machine, and the SDK gives hooks no way to their calls. */
const isOutOfReach = ({ type, environment }: Tool): boolean =>
  type === "computer" || type === "apply_patch" || (type === "shell" && (environment?.type ?? "local") === "local");

/** Fits an agent and all that it can hand off to. Throws if one has a tool that would get past the hooks. */
export function fitAgents(first: Agent, engine: Engine): void {
  const agents = new Set([first]);
  for (const agent of agents) {
    if (!isRecord(agent) || !Array.isArray(agent.tools)) throw new TypeError("run takes an Agent of @openai/agents.");
    const stray = watchesTools(engine) && agent.tools.find(isOutOfReach);
    if (stray) {
      throw new TypeError(
        `Hooks cannot see the ${stray.type} tool of the agent "${agent.name}". Make it a function tool.`,
      );
    }
    for (const next of agent.handoffs) agents.add("agent" in next ? next.agent : next);
    agent.tools.forEach(fitTool);
    fit(agent, "getAllTools", (getAllTools) => async (...args) => {
      const tools = await getAllTools.apply(agent, args);
      tools.forEach(fitTool); // those of MCP servers are known only now
      return tools;
    });
    fit(agent, "toolUseBehavior", (own, session) => {
      if (!session.engine.uses("afterToolCall") && !session.engine.uses("shouldStopAfterTurn")) return own;
      return async (context, results) => {
        const verdict = await ownVerdict(own, context, results);
        if (verdict.isFinalOutput || (await session.endTurn({ calledTools: true }))) return verdict;
        session.signal?.throwIfAborted();
        return { isFinalOutput: true, finalOutput: session.stopped };
      };
    });
  }
}
