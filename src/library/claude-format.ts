// People's hooks are written for Claude Code's events and tools. This stands in for that host around a loop.

import { deny, stop } from "../engine/decisions.ts";
import type { EventOf, Point, ToolCall } from "../engine/points.ts";
import type { Interceptor, Plugin } from "../engine/types.ts";
import { wrapHooks } from "../engine/wrap.ts";
import { type Background, notesFrom } from "../features/user-hooks/run.ts";
import type { Sources } from "../features/user-hooks/typescript/sources.ts";
import { userHooks } from "../features/user-hooks/user-hooks.ts";
import type { Payload } from "../protocol/events.ts";
import { OWN_HOOK_RULE } from "../protocol/hook-output.ts";
import { matches } from "../protocol/matcher.ts";
import type { HostHooks, HostInterceptor } from "../protocol/reply.ts";
import { collectExtras } from "../runtime/extras.ts";
import type { HooksLayer } from "../system/config/hook-types.ts";
import { isRecord } from "../system/values.ts";
import type { LoopEvent } from "./mount.ts";

/** The events that a loop has. */
export const LOOP_EVENTS: Readonly<Record<string, Point>> = {
  SessionStart: "onSessionStart",
  UserPromptSubmit: "beforePrompt",
  PreToolUse: "beforeToolCall",
  PostToolUse: "afterToolCall",
  PostToolUseFailure: "afterToolCall",
  Stop: "shouldStopAfterTurn",
  SessionEnd: "onSessionEnd",
};

function fieldsOf({ event, toolbox }: LoopEvent): Payload {
  if ("tool" in event) {
    const { id, name, input } = toolbox.asClaude(event.tool);
    const after = "result" in event && (event.result.isError ? "PostToolUseFailure" : "PostToolUse");
    return { hook_event_name: after || "PreToolUse", tool_use_id: id, tool_name: name, tool_input: input };
  }
  if ("byPerson" in event) return { hook_event_name: "UserPromptSubmit", prompt: event.text };
  if ("backgroundTasks" in event) {
    return { hook_event_name: "Stop", stop_hook_active: Boolean(event.refusals), last_assistant_message: event.text };
  }
  if ("source" in event) return { hook_event_name: "SessionStart", source: event.source };
  return { hook_event_name: "SessionEnd", reason: "reason" in event ? event.reason : "other" };
}

/** A matcher may also name a tool as the loop does. */
function widened(layers: readonly HooksLayer[], { event }: LoopEvent, payload: Payload): readonly HooksLayer[] {
  if (!("tool" in event) || event.tool.name === payload.tool_name) return layers;
  const name = payload.hook_event_name;
  const own = { ...payload, tool_name: event.tool.name };
  return layers.map(({ origin, block }) => {
    const groups = (block[name] ?? []).map((group) => (matches(group.matcher, own) ? { hooks: group.hooks } : group));
    return { origin, block: { ...block, [name]: groups } };
  });
}

/** The engine as a `hooks` block sees it: calls arrive in Claude Code's form, and rewrites go back in the tool's own. */
function translating(hooks: HostHooks, { toolbox }: LoopEvent, reword: (reason: string) => string): HostHooks {
  const theirs = <E extends EventOf<Point>>(event: E): E =>
    "tool" in event ? { ...event, tool: toolbox.asClaude(event.tool) } : event;
  const ours = (event: EventOf<Point>, reply: unknown): unknown => {
    if (Array.isArray(reply)) return reply.map((each) => ours(event, each));
    if (!isRecord(reply)) return reply;
    if (reply.kind === "deny") return { ...reply, reason: reword(String(reply.reason)) };
    if (reply.kind !== "rewrite" || !("tool" in event)) return reply;
    return { ...reply, input: toolbox.fromClaude(event.tool.name, reply.input) };
  };
  const translated = <P extends Point>(hook: HostInterceptor<P>) =>
    (async (event, context) => ours(event, await hook(theirs(event), context))) as HostInterceptor<P>;
  return wrapHooks<Pick<HostHooks, "intercept" | "subscribe">>(hooks, {
    intercept: (point, hook, options) => hooks.intercept(point, translated(hook), options),
    subscribe: (point, hook, options) =>
      hooks.subscribe(point, (event, context) => hook(theirs(event), context), options),
  });
}

/** The `hooks` blocks in the context's config, then the TypeScript files in `sources`, which see the loop's own tools. */
export async function peoplesHooks(
  loopEvent: LoopEvent,
  sources: readonly Sources[],
  reword = (reason: string): string => reason,
): Promise<Plugin> {
  const { point, event, ctx, loop } = loopEvent;
  const { place, session, config } = ctx;
  const common = { session_id: session.id, transcript_path: session.transcript, cwd: place.cwd };
  const payload = { ...common, ...fieldsOf(loopEvent) };
  // A loop has no dialog, so of the extras only these two mean anything.
  const { extras, collect } = collectExtras(({ halt, context = [] }) => {
    loop?.pending.push(...context);
    if (loop && halt) loop.stopped ??= stop(halt.reason).reason;
  });
  const hookEvent = { point, payload, extras };
  const background: Background = async (run, ownCtx) => {
    const notes = await notesFrom(run, ownCtx);
    loop?.pending.push(...notes);
  };

  const inOwnForm = (tool: ToolCall) => {
    const name = "tool" in event ? event.tool.name : tool.name;
    return { ...tool, name, input: loopEvent.toolbox.fromClaude(name, tool.input) };
  };
  const forBlocks = {
    ...ctx,
    config: { ...config, hooks: widened(config.hooks, loopEvent, payload) },
    assess: (tool: ToolCall) => ctx.assess(inOwnForm(tool)),
  };
  const blocks = await userHooks(forBlocks, hookEvent, [], background);
  const files = await userHooks({ ...ctx, config: { ...config, hooks: [] } }, hookEvent, sources);

  return collect((hooks) => {
    blocks(translating(hooks, loopEvent, reword));
    const halting: Interceptor<Point> = () => {
      const ending = stop(extras().halt?.reason);
      if (point === "beforeToolCall" || point === "beforePrompt") return deny(ending.reason, OWN_HOOK_RULE);
      return point === "afterToolCall" || point === "shouldStopAfterTurn" ? ending : undefined;
    };
    hooks.intercept(point, halting, { name: '"continue": false', matcher: () => extras().halt !== undefined });
    files(hooks);
  });
}
