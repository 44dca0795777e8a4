import { afterTool } from "../engine/run-tool.ts";
import { LoopSession } from "../engine/session.ts";
import { inShapeOf } from "../system/result-shape.ts";
import { admit, overriding, setUp } from "./adapter.ts";
import type { AdapterOptions, AnyHooks } from "./options.ts";

/** The fields of the events that are used here. */
interface Input {
  readonly hook_event_name: string;
  readonly agent_id?: string;
  readonly prompt: string;
  readonly source?: string;
  readonly tool_use_id: string;
  readonly tool_name: string;
  readonly tool_input: unknown;
  readonly tool_response?: unknown;
  readonly error?: string;
  readonly last_assistant_message?: string;
  readonly background_tasks?: readonly { readonly status?: string }[];
}

type Handler = (input: Input, signal: AbortSignal) => Promise<object>;

interface Params {
  readonly options?: {
    readonly hooks?: Readonly<Record<string, readonly unknown[]>>;
    readonly abortController?: AbortController;
  };
}

interface Message {
  readonly type: string;
  readonly subtype?: string;
  readonly is_error?: boolean;
  readonly result?: string;
}

interface Query extends AsyncGenerator<Message, void> {
  close(): void;
}

/** The engine has deadlines of its own, and a person may take long to confirm. */
const TIMEOUT_SECONDS = 24 * 60 * 60;

const specific = ({ hook_event_name: hookEventName }: Input, fields: object): object => ({
  hookSpecificOutput: { hookEventName, ...fields },
});

function handlersFor(session: LoopSession): Record<string, Handler> {
  const callOf = (input: Input) => ({ id: input.tool_use_id, name: input.tool_name, input: input.tool_input });
  const halt = (): object => (session.stopped === undefined ? {} : { continue: false, stopReason: session.stopped });
  const nextTurn = async (input: Input): Promise<object> => {
    await session.countTurn();
    const additionalContext = session.takePending();
    return additionalContext ? specific(input, { additionalContext }) : {};
  };

  const afterCall: Handler = async (input, signal) => {
    const failed = input.hook_event_name === "PostToolUseFailure";
    const given = { content: failed ? input.error : input.tool_response, isError: failed };
    const { result, context, stop } = await afterTool(session.engine, callOf(input), given, { signal, session });
    session.stopped ??= stop?.reason;
    const isChanged = result.content !== given.content;
    if (failed && isChanged) {
      session.engine.notify([
        `pawl: the output of a failed ${input.tool_name} call cannot be replaced, and went as it was.`,
      ]);
    }
    const notes = [...(result.isError && !failed ? ["This call failed."] : []), ...context];
    return specific(input, {
      ...(isChanged && !failed && { updatedToolOutput: inShapeOf(input.tool_name, given.content, result.content) }),
      ...(notes.length > 0 && { additionalContext: notes.join("\n\n") }),
    });
  };

  return {
    async UserPromptSubmit(input) {
      try {
        await session.prompt(input.prompt, /^(?:user|sdk)$/.test(input.source ?? "user"));
      } catch (error) {
        return { decision: "block", reason: (error as Error).message };
      }
      return nextTurn(input);
    },
    // A pass says nothing, because `allow` would skip the SDK's own permission check.
    async PreToolUse(input, signal) {
      const { tool, refusal } = await admit(session, callOf(input), signal);
      if (refusal !== undefined)
        return specific(input, { permissionDecision: "deny", permissionDecisionReason: refusal });
      return tool.input === input.tool_input ? {} : specific(input, { updatedInput: tool.input });
    },
    PostToolUse: afterCall,
    PostToolUseFailure: afterCall,
    async PostToolBatch(input) {
      if (input.agent_id) return halt();
      return (await session.endTurn({ calledTools: true })) ? nextTurn(input) : halt();
    },
    async Stop({ last_assistant_message: text, background_tasks: tasks = [] }) {
      const backgroundTasks = tasks.filter(({ status }) => status === "running").length;
      if (!(await session.endTurn({ calledTools: false, text, backgroundTasks }))) return {};
      await session.countTurn();
      return { decision: "block", reason: session.takePending() };
    },
  };
}

/** One callback an event, since the SDK would start several at once. */
function registered(session: LoopSession, own: Readonly<Record<string, readonly unknown[]>> = {}): object {
  const groups = Object.entries(handlersFor(session)).map(([event, handler]) => {
    const callback = (input: Input, _id: unknown, { signal }: { signal: AbortSignal }) =>
      handler(input, session.signal ? AbortSignal.any([signal, session.signal]) : signal);
    const group = {
      hooks: [callback],
      timeout: TIMEOUT_SECONDS,
      ...(event === "PreToolUse" && { onFailure: "block" }),
    };
    return [event, [...(own[event] ?? []), group]];
  });
  return { ...own, ...Object.fromEntries(groups) };
}

/** The SDK's own session events never reach callbacks, so the session lasts as long as its messages are read. */
async function* reading(session: LoopSession, messages: Query): AsyncGenerator<Message, void> {
  let failure: { readonly error: unknown } | undefined;
  try {
    for await (const message of messages) {
      const { type, is_error: failed, result, subtype } = message;
      if (type === "result") failure = failed ? { error: new Error(result ?? subtype) } : undefined;
      yield message;
    }
  } catch (error) {
    failure = { error };
    throw error;
  } finally {
    await session.end(failure);
  }
}

/**
 * Gives the SDK's `query` the hooks. What it returns is used as the original is.
 *
 *     for await (const message of withHooks(hooks, query)({ prompt, options })) console.log(message);
 */
export function withHooks<T extends (params: never) => unknown>(
  hooks: AnyHooks,
  query: T,
  options: AdapterOptions = {},
): T {
  const engine = setUp(hooks, options, "The Claude Agent SDK", ["prepareNextTurn", "convertToLlm"]);
  if (typeof query !== "function") throw new TypeError("withHooks takes the function query of the Claude Agent SDK.");

  const hooked = (params: Params): Query => {
    const session = new LoopSession(engine, { id: options.sessionId, signal: params.options?.abortController?.signal });
    session.replacesFailures = false;
    const settings = { ...params.options, hooks: registered(session, params.options?.hooks) };
    const running = (query as unknown as (params: object) => Query)({ ...params, options: settings });
    const messages = reading(session, running);
    const hookedQuery: Query = overriding(running, {
      next: () => messages.next(),
      return: () => messages.return().finally(() => running.return().then(() => session.end())),
      throw: (error: unknown) => messages.throw(error),
      [Symbol.asyncIterator]: () => hookedQuery,
      close() {
        running.close();
        void session.end();
      },
    });
    return hookedQuery;
  };
  return hooked as unknown as T;
}
