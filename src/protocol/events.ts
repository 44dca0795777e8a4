// The events of Claude Code's hook format, as of 2.1.358. The table in docs/reference/hook-events.md is made from this one.

import type { ToolCall } from "../engine/points.ts";
import type { OutputField } from "./hook-output.ts";

export interface EventSpec {
  /** An example of the event's own input, which also gives the type of each field. */
  readonly input: Readonly<Record<string, unknown>>;
  /** The field of the input that a matcher is held against. Without one, matchers are ignored. */
  readonly matchOn?: string;
  /** Every value of that field, where they are known. */
  readonly values?: readonly string[];
  /** What a block does. Without it, a block does nothing. */
  readonly block?: string;
  /** The fields of `hookSpecificOutput` that count. */
  readonly output?: readonly OutputField[];
  /** What plain text on stdout is taken for. Without it, nothing. */
  readonly plain?: "additionalContext" | "summaryRequest" | "worktreePath";
  /** The default timeout in seconds, where it is shorter than the handler type's. */
  readonly timeout?: number;
}

const CALL = { tool_name: "Bash", tool_input: { command: "echo hello" } };
const TOOL = { ...CALL, tool_use_id: "toolu_sample" };
const AGENT = { agent_id: "a1", agent_type: "general-purpose" };
const STOP = { stop_hook_active: false, last_assistant_message: "Done.", background_tasks: [], session_crons: [] };
const TASK = { task_id: "1", task_subject: "Fix the login", task_description: "It rejects valid passwords." };
const MODELS = { from_model: "opus", to_model: "sonnet", source: "command" };
const TRIGGERS = ["manual", "auto"];
const CONTEXT = ["additionalContext"] as const;

export const EVENT_GROUPS = {
  "Input and prompts": {
    UserPromptSubmit: {
      input: { prompt: "Fix the login." },
      block: "Drops the prompt",
      output: ["additionalContext", "sessionTitle"],
      plain: "additionalContext",
      timeout: 30,
    },
    UserPromptExpansion: {
      input: { command_name: "review", command_args: "", prompt: "/review" },
      matchOn: "command_name",
      block: "Keeps the command from expanding",
      output: CONTEXT,
      plain: "additionalContext",
    },
    Elicitation: {
      input: { mcp_server_name: "demo", message: "Enter a value" },
      matchOn: "mcp_server_name",
      block: "Declines",
      output: ["action", "content"],
    },
    ElicitationResult: {
      input: { mcp_server_name: "demo", action: "accept" },
      matchOn: "mcp_server_name",
      block: "Declines",
      output: ["action", "content"],
    },
    Notification: {
      input: { notification_type: "permission_prompt", message: "Claude needs your permission" },
      matchOn: "notification_type",
    },
    MessageDisplay: { input: { delta: "Done.", index: 0, final: true }, output: ["displayContent"], timeout: 10 },
    Interrupt: { input: { source: "user", reason: "stop", via: "terminal" } },
  },
  "Tool use": {
    PreToolUse: {
      input: TOOL,
      matchOn: "tool_name",
      block: "Denies the call",
      output: ["permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"],
    },
    PreSkillShellCommand: {
      input: { ...TOOL, command_name: "review", invoked_by: "user" },
      matchOn: "tool_name",
      block: "Denies the command",
      output: ["permissionDecision", "permissionDecisionReason"],
    },
    PermissionRequest: { input: CALL, matchOn: "tool_name", output: ["decision"] },
    PermissionDenied: { input: { ...TOOL, reason: "Denied in auto mode" }, matchOn: "tool_name", output: ["retry"] },
    PostToolUse: {
      input: { ...TOOL, tool_response: { stdout: "hello", stderr: "" }, duration_ms: 5 },
      matchOn: "tool_name",
      block: "Tells the model",
      output: ["updatedToolOutput", "updatedMCPToolOutput", "additionalContext", "classifierContext"],
    },
    PostToolUseFailure: {
      input: { ...TOOL, error: "Exit code 1", is_interrupt: false },
      matchOn: "tool_name",
      block: "Tells the model",
      output: CONTEXT,
    },
    PostToolBatch: { input: { tool_calls: [TOOL] }, block: "Ends the turn", output: CONTEXT },
  },
  "Subagents and tasks": {
    Stop: { input: STOP, block: "Keeps the agent working", output: CONTEXT },
    StopFailure: { input: { error: "rate_limit" }, matchOn: "error" },
    SubagentStart: { input: AGENT, matchOn: "agent_type", output: CONTEXT },
    SubagentStop: {
      input: { ...STOP, ...AGENT, agent_transcript_path: "" },
      matchOn: "agent_type",
      block: "Keeps the subagent working",
      output: CONTEXT,
    },
    TaskCreated: { input: TASK, block: "Refuses the task" },
    TaskCompleted: { input: TASK, block: "Keeps the task open" },
    TeammateIdle: { input: { teammate_name: "reviewer" }, block: "Keeps the teammate working" },
  },
  "Context and state": {
    SessionStart: {
      input: { source: "startup" },
      matchOn: "source",
      values: ["startup", "resume", "clear", "compact", "fork"],
      output: ["additionalContext", "sessionTitle", "initialUserMessage", "watchPaths", "reloadSkills"],
      plain: "additionalContext",
    },
    SessionEnd: { input: { reason: "other" }, matchOn: "reason", timeout: 1.5 },
    Setup: { input: { trigger: "init" }, matchOn: "trigger", values: ["init", "maintenance"], output: CONTEXT },
    PreCompact: {
      input: { trigger: "manual", custom_instructions: "" },
      matchOn: "trigger",
      values: TRIGGERS,
      block: "Skips the compaction",
      plain: "summaryRequest",
    },
    PostCompact: { input: { trigger: "manual", compact_summary: "A summary." }, matchOn: "trigger", values: TRIGGERS },
    InstructionsLoaded: { input: { file_path: "CLAUDE.md", load_reason: "session_start" }, matchOn: "load_reason" },
    ConfigChange: {
      input: { source: "local_settings", file_path: ".claude/settings.local.json" },
      matchOn: "source",
      block: "Keeps the change out",
    },
    PreModelSwitch: {
      input: MODELS,
      matchOn: "to_model",
      block: "Refuses the switch",
      output: ["permissionDecision", "permissionDecisionReason"],
    },
    PostModelSwitch: { input: MODELS, matchOn: "to_model", output: CONTEXT },
    CwdChanged: { input: { old_cwd: ".", new_cwd: "src" }, output: ["watchPaths"] },
    FileChanged: { input: { file_path: ".envrc", event: "change" }, matchOn: "file_path", output: ["watchPaths"] },
    DirectoryAdded: { input: { directory: "../docs", source: "slash_command" }, matchOn: "source" },
    WorktreeCreate: { input: { name: "feature" }, block: "Fails it", output: ["worktreePath"], plain: "worktreePath" },
    WorktreeRemove: { input: { worktree_path: "../feature" } },
  },
} as const satisfies Record<string, Record<string, EventSpec>>;

export const EVENTS: ReadonlyMap<string, EventSpec> = new Map(
  Object.values(EVENT_GROUPS).flatMap((group) => Object.entries<EventSpec>(group)),
);

/** An event that a later version adds can be watched, and nothing more. */
export const specOf = (event: string): EventSpec => EVENTS.get(event) ?? { input: {} };

/** Whether the event is about one tool call, which is what `if` needs. */
export const isToolEvent = (event: string): boolean => specOf(event).matchOn === "tool_name";

/** The events that come before something runs. Only these fail closed. */
export const BEFORE_TOOL_EVENTS: readonly string[] = ["PreToolUse", "PreSkillShellCommand"];

/** A block keeps the agent working here, so a broken handler that blocked would do so for ever. */
export const ALWAYS_OPEN_EVENTS: readonly string[] = ["Stop", "SubagentStop", "TaskCompleted", "TeammateIdle"];

/** An event, by its name in the hook format, that a host must send for someone's hook to run. */
export interface EventUse {
  readonly event: string;
  /** For FileChanged: the names to watch. */
  readonly files?: readonly string[];
}

/** What a host is asked to wait for Pawl at the end of a session. */
export const SESSION_END_SECONDS = 10;

/** An event in the hook format, which is Claude Code's, whichever host it came from. */
export type Payload = Readonly<Record<string, unknown>> & { readonly hook_event_name: string };

/** The call that a payload is about, if it is about one. */
export function toolIn({ hook_event_name, tool_use_id = "", tool_name, tool_input }: Payload): ToolCall | undefined {
  return isToolEvent(hook_event_name)
    ? { id: String(tool_use_id), name: String(tool_name), input: tool_input }
    : undefined;
}

/** Pawl's own event, which no host sends: a command has ended, and the host has yet to read its output from `output_file`. */
export const SAVED_OUTPUT = "SavedOutput";
