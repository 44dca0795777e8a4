import type { EventContext } from "../../assess/assessment.ts";
import { withDeadline } from "../../engine/deadline.ts";
import type { Payload } from "../../protocol/events.ts";
import type { HandlerConfig } from "../../system/config/hook-types.ts";
import { type Entry, timeoutOf } from "./entries.ts";
import { commandHandler } from "./handlers/command.ts";
import type { Handler, HandlerCall, HandlerResult } from "./handlers/handler.ts";
import { redactSaid } from "./redact.ts";
import { notesOf } from "./reply.ts";
import { withTrustedScripts } from "./scripts.ts";

type Table = { readonly [C in HandlerConfig as C["type"]]: () => Promise<Handler<C>> };

/** The types that need a large module are loaded when one first runs. */
const HANDLERS: Table = {
  command: async () => commandHandler,
  http: async () => (await import("./handlers/http.ts")).httpHandler,
  mcp_tool: async () => (await import("./handlers/mcp-tool.ts")).mcpToolHandler,
  prompt: async () => (await import("./handlers/prompt.ts")).promptHandler,
  agent: async () => (await import("./handlers/agent.ts")).agentHandler,
};

async function runHandler(call: HandlerCall): Promise<HandlerResult> {
  const handler = (await HANDLERS[call.config.type]()) as Handler<HandlerConfig>;
  return handler(call);
}

/** One run of one handler. It is plain data, so that it can be handed to another process. */
export interface HandlerRun {
  readonly entry: Entry;
  readonly payload: Payload;
}

/** Sees to an `async` handler. It may resolve before the handler has ended. */
export type Background = (run: HandlerRun, ctx: EventContext) => Promise<unknown>;

/** Runs the handler as it was trusted, within its timeout. */
export const runEntry = (
  { entry, payload }: HandlerRun,
  ctx: EventContext,
  outer?: AbortSignal,
): Promise<HandlerResult> =>
  withTrustedScripts(entry, ctx, (config, ownCtx) =>
    withDeadline(
      (signal) => runHandler({ config, payload, ctx: ownCtx, signal: signal() }),
      timeoutOf(entry) * 1000,
      outer,
    ),
  );

/** Runs an `async` handler to its end, and returns what it has for the model. */
export async function notesFrom(run: HandlerRun, ctx: EventContext): Promise<string[]> {
  const { event, handler } = run.entry;
  const notes = notesOf(await runEntry(run, ctx), event, handler.type === "command" && handler.asyncRewake);
  return notes.map((note) => redactSaid(note, ctx));
}
