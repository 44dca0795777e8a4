export { type Ask, ask, type Decision, type Deny, deny, type Rewrite, rewrite, type Stop, stop } from "./decisions.ts";
export type { Act, CallEffect, FileAction, HookFile } from "./effects.ts";
export { createHooks } from "./hooks.ts";
export type { EventOf, OutcomeOf, Point, ToolCall, ToolResult } from "./points.ts";
export type {
  Confirm,
  Dispatched,
  Hooks,
  HooksOptions,
  Interceptor,
  Plugin,
  Session,
  Subscriber,
  TraceEntry,
} from "./types.ts";
