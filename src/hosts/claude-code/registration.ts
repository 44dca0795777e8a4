import { BEFORE_TOOL_EVENTS, type EventUse, SESSION_END_SECONDS } from "../../protocol/events.ts";
import type { Groups } from "../install/hook-table.ts";
import type { Launcher } from "../install/installer.ts";
import { FAIL_CLOSED_EVENTS } from "./decode.ts";
import { REFUSED_BY_EXIT_CODE } from "./encode.ts";

export const EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  ...BEFORE_TOOL_EVENTS,
  "PermissionRequest",
  "PermissionDenied",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "Interrupt",
  "Stop",
  "SubagentStop",
  "ConfigChange",
  "PreCompact",
  "SessionEnd",
];

/** In seconds. The launcher cuts off a hang by itself, so behind it the host's limit only has to outlast any wait. */
function timeoutOf(event: string, hasLauncher: boolean): number {
  if (event === "SessionEnd") return SESSION_END_SECONDS; // the person is waiting to leave
  return hasLauncher || event.endsWith("Stop") || event === "PermissionRequest" ? 3600 : 60;
}

/**
 * Only FileChanged has a matcher, which is how the host learns what to watch. Elsewhere, a tool that Pawl does not know
 * today may be named in someone's rules.
 */
export function wantedGroups(launcher: Launcher, uses: readonly EventUse[] = []): Groups {
  const groupOf = (event: string): object => {
    const failClosed = FAIL_CLOSED_EVENTS.includes(event);
    const launch = launcher.launch(event, { failClosed, mayRefuse: REFUSED_BY_EXIT_CODE.includes(event) });
    const matcher = uses.find((use) => use.event === event)?.files?.join("|");
    const timeout = timeoutOf(event, !launch.args);
    return {
      ...(matcher && { matcher }),
      hooks: [{ type: "command", ...launch, timeout, ...(failClosed && { onFailure: "block" }) }],
    };
  };
  const events = [...EVENTS, ...uses.map(({ event }) => event)];
  return Object.fromEntries(events.map((event) => [event, groupOf(event)]));
}
