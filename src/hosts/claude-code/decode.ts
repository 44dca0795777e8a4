import { BEFORE_TOOL_EVENTS, SAVED_OUTPUT } from "../../protocol/events.ts";
import type { Env } from "../../system/place.ts";
import { valueAt } from "../../system/values.ts";
import { callIn, type Fields, mayPrecedeTool, optionalText, requiredText, sessionIn } from "../fields.ts";
import type { HostRequest, Occurrence } from "../host.ts";
import { asksThePerson } from "./asking.ts";
import { outputFileIn } from "./exit-trap.ts";

/** WorktreeCreate is among them because whatever it prints is taken for a path. */
export const FAIL_CLOSED_EVENTS: readonly string[] = [...BEFORE_TOOL_EVENTS, "WorktreeCreate", SAVED_OUTPUT];

/** Claude Code sends its own notifications through the prompt event, and marks them in no other way. */
const MACHINE_PROMPT = /^\s*<(?:task-notification|teammate-message|system-reminder|local-command-\w+)[\s>]/;

export function decode(given: Fields, env: Env): HostRequest {
  const name = requiredText(given, "hook_event_name");
  const payload = name === SAVED_OUTPUT ? { ...given, output_file: outputFileIn(env) } : given;
  const pid = Number(env.CLAUDE_PID);
  return {
    name,
    cwd: optionalText(payload, "cwd"),
    projectDir: env.CLAUDE_PROJECT_DIR || undefined,
    session: {
      ...sessionIn("claude-code", payload),
      attended: asksThePerson(payload, env),
      callMs: typeof payload.duration_ms === "number" ? payload.duration_ms : undefined,
      callGoesOn: valueAt(payload, "tool_response", "backgroundTaskId") !== undefined,
      pid: pid > 0 ? pid : undefined,
    },
    payload: { ...payload, hook_event_name: name },
    occurrence: occurrenceOf(name, payload) ?? { point: "onHostEvent", event: { name, payload } },
    ...(name === SAVED_OUTPUT && { views: [] }),
    backgroundCommands: running(payload),
    inHostWords: name === "PreToolUse" ? (input) => input : undefined,
  };
}

export function occurrenceOf(name: string, payload: Fields): Occurrence | undefined {
  const text = (key: string): string => optionalText(payload, key) ?? "";
  if (BEFORE_TOOL_EVENTS.includes(name)) return { point: "beforeToolCall", event: { tool: callIn(payload) } };

  switch (name) {
    case "PostToolUse":
    case "PostToolUseFailure": {
      const isError = name === "PostToolUseFailure";
      const result = { content: isError ? payload.error : payload.tool_response, isError };
      return { point: "afterToolCall", event: { tool: callIn(payload), result } };
    }
    case "UserPromptSubmit":
      return { point: "beforePrompt", event: { text: text("prompt"), byPerson: !MACHINE_PROMPT.test(text("prompt")) } };
    case "Stop":
    case "SubagentStop": {
      const isCompaction = name === "SubagentStop" && payload.agent_type === "";
      return isCompaction
        ? undefined
        : { point: "shouldStopAfterTurn", event: { backgroundTasks: running(payload).length } };
    }
    case "ConfigChange":
      return { point: "beforeConfigChange", event: { file: text("file_path") } };
    case "PreCompact":
      return { point: "beforeCompact", event: { trigger: text("trigger") } };
    case "SessionStart":
      return { point: "onSessionStart", event: { source: text("source") } };
    case "SessionEnd":
      return { point: "onSessionEnd", event: { reason: text("reason") } };
    default:
      return undefined;
  }
}

function running({ background_tasks: tasks }: Fields): string[] {
  if (!Array.isArray(tasks)) return [];
  return tasks.flatMap((task) => (task?.status === "running" ? String(task.command ?? "") : []));
}

export const mustFailClosed = mayPrecedeTool(new RegExp(`^(?:${FAIL_CLOSED_EVENTS.join("|")})$`));
