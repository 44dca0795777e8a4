import type { Action } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Assessment } from "./assessment.ts";

/** What every feature is given. It remembers what it saw of the disk, so it serves one event. */
export interface EventContext extends Caller {
  /** The same assessment for the same call, however many features ask. `actions` are for a call that no host has made. */
  assess(tool: ToolCall, actions?: readonly Action[]): Assessment;
}
