import { ALWAYS_OPEN_EVENTS, BEFORE_TOOL_EVENTS, SESSION_END_SECONDS, specOf } from "../../protocol/events.ts";
import { PROJECT_VARIABLE } from "../../protocol/variables.ts";
import type { HandlerConfig, HooksLayer } from "../../system/config/hook-types.ts";
import { oneLine } from "../../system/text.ts";
import { canonical } from "../../system/values.ts";

/** One handler, with where it was written. */
export interface Entry {
  readonly event: string;
  /** Counts the event's handlers from 1, in the order in which they run. */
  readonly position: number;
  readonly matcher?: string;
  readonly handler: HandlerConfig;
  readonly origin: string;
}

const TIMEOUTS: Readonly<Record<HandlerConfig["type"], number>> = {
  command: 600,
  http: 600,
  mcp_tool: 600,
  prompt: 30,
  agent: 60,
};

export function entriesFor(layers: readonly HooksLayer[], event: string): Entry[] {
  return layers
    .flatMap(({ origin, block }) =>
      (Object.hasOwn(block, event) ? (block[event] ?? []) : []).flatMap(({ matcher, hooks }) =>
        hooks.map((handler) => ({ event, matcher, handler, origin })),
      ),
    )
    .map((entry, index) => ({ ...entry, position: index + 1 }));
}

export function allEntries(layers: readonly HooksLayer[]): Entry[] {
  const events = new Set(layers.flatMap(({ block }) => Object.keys(block)));
  return [...events].flatMap((event) => entriesFor(layers, event));
}

/** What a handler runs. Of a URL it gives only the host, because a webhook's path is its password. */
export function targetOf(handler: HandlerConfig): string {
  switch (handler.type) {
    case "command":
      return [handler.command, ...(handler.args ?? [])].join(" ");
    case "http":
      return URL.canParse(handler.url) ? new URL(handler.url).origin : "http";
    case "mcp_tool":
      return `${handler.server}/${handler.tool}`;
    default:
      return `${handler.type}: ${handler.prompt}`;
  }
}

const PROJECT_PREFIX = new RegExp(`("?)\\$\\{?${PROJECT_VARIABLE}\\}?\\1/`, "g");

/** What a handler is called in traces and messages. The project's folder would leave no room for a script's name. */
export const nameOf = ({ event, position, handler }: Entry, mask: (text: string) => string): string =>
  `${event}#${position} ${oneLine(mask(targetOf(handler)).replace(PROJECT_PREFIX, ""), 60)}`;

/** In seconds. */
export const timeoutOf = ({ event, handler }: Entry): number =>
  handler.timeout ?? Math.min(TIMEOUTS[handler.type], specOf(event).timeout ?? Infinity);

export const outlastsSession = ({ event, handler }: Pick<Entry, "event" | "handler">): boolean =>
  event === "SessionEnd" && (handler.timeout ?? 0) > SESSION_END_SECONDS && !isAsync({ handler });

export const isAsync = ({ handler }: Pick<Entry, "handler">): boolean =>
  handler.type === "command" && Boolean(handler.async || handler.asyncRewake);

/** The hook format never calls these. */
export const isNeverCalled = ({ event, handler }: Entry): boolean =>
  handler.type === "http" && (event === "SessionStart" || event === "Setup");

export function failureBlocks(entry: Entry): boolean {
  const { event, handler } = entry;
  if (isAsync(entry) || ALWAYS_OPEN_EVENTS.includes(event)) return false;
  if (event === "WorktreeCreate") return true;
  const canBlock = specOf(event).block !== undefined || event === "PermissionRequest";
  return handler.onFailure ? handler.onFailure === "block" && canBlock : BEFORE_TOOL_EVENTS.includes(event);
}

/** The same for two handlers that do the same thing under the same `if`. */
export function workOf({ timeout, onFailure, statusMessage, once, ...work }: HandlerConfig): string {
  return canonical(work);
}

/** Of the handlers with the same work, the first stays, and fails closed if any would. */
export function withoutRepeats(entries: readonly Entry[]): Entry[] {
  const kept = new Map<string, Entry>();
  for (const entry of entries) {
    const key = workOf(entry.handler);
    const first = kept.get(key) ?? entry;
    const isStricter = failureBlocks(entry) && !failureBlocks(first);
    kept.set(key, isStricter ? { ...first, handler: { ...first.handler, onFailure: "block" } } : first);
  }
  return [...kept.values()];
}
