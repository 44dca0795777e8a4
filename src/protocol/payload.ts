import type { ToolCall } from "../engine/points.ts";
import { isToolEvent } from "./events.ts";

/** An event in the hook format, which is Claude Code's, whichever host it came from. */
export type Payload = Readonly<Record<string, unknown>> & { readonly hook_event_name: string };

/** The call that a payload is about, if it is about one. */
export function toolIn({ hook_event_name, tool_use_id = "", tool_name, tool_input }: Payload): ToolCall | undefined {
  return isToolEvent(hook_event_name)
    ? { id: String(tool_use_id), name: String(tool_name), input: tool_input }
    : undefined;
}
