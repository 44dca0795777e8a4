import type { ToolCall } from "../../engine/points.ts";
import type { Env } from "../../system/place.ts";
import { callIn, type Fields, fieldsIn, fieldsOf, mayPrecedeTool, optionalText, requiredText } from "../fields.ts";
import type { Host, HostRequest } from "../host.ts";
import { actionsOf, SHELL } from "../translate/calls.ts";
import { type FlatReply, flatten, joined, unlessEmpty } from "../translate/flat-reply.ts";
import { mentionsOf } from "../translate/prompts.ts";
import { requestOf, textOf } from "../translate/request.ts";
import { servicesOf } from "../translate/services.ts";
import { settings } from "./settings.ts";
import { callOf } from "./tools.ts";

export const EVENTS: Readonly<Record<string, string>> = {
  sessionStart: "SessionStart",
  beforeSubmitPrompt: "UserPromptSubmit",
  preToolUse: "PreToolUse",
  beforeShellExecution: "PreToolUse",
  beforeMCPExecution: "PreToolUse",
  beforeReadFile: "PreToolUse",
  beforeTabFileRead: "PreToolUse",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  stop: "Stop",
  subagentStop: "SubagentStop",
  preCompact: "PreCompact",
  sessionEnd: "SessionEnd",
  subagentStart: "SubagentStart",
};

/** On Windows a root looks like `/C:/Users`. */
const folderOf = (path: unknown): string | undefined =>
  typeof path === "string" && path !== "" ? path.replace(/^\/(?=[A-Za-z]:)/, "") : undefined;

function givenCall(name: string, payload: Fields): ToolCall {
  const id = optionalText(payload, "tool_use_id") ?? "";
  if (name === "beforeShellExecution") return { id, name: "Shell", input: { command: payload.command } };
  if (/Read/.test(name)) return { id, name: "Read", input: { file_path: payload.file_path } };
  const call = callIn(payload);
  return name === "beforeMCPExecution" ? { ...call, name: `MCP:${call.name}` } : call;
}

/** The event at which Pawl's own hook takes a request. Shell and MCP calls have events of their own. */
export function registeredEventOf({ name, payload: { tool_name: tool } }: HostRequest): string {
  if (name !== "preToolUse") return name;
  return tool === SHELL ? "beforeShellExecution" : String(tool).startsWith("mcp__") ? "beforeMCPExecution" : name;
}

/** The project's rules are listed as attachments too, at every prompt. */
const filesIn = (attachments: unknown): unknown[] =>
  [attachments].flat().flatMap((each) => (fieldsOf(each).type === "rule" ? [] : fieldsOf(each).file_path));

function decode(payload: Fields, env: Env): HostRequest {
  const text = (key: string): string | undefined => optionalText(payload, key);
  const named = requiredText(payload, "hook_event_name");
  const name = Object.keys(EVENTS).find((key) => EVENTS[key] === named) ?? named;
  const projectDir = folderOf([payload.workspace_roots].flat()[0]) ?? (env.CURSOR_PROJECT_DIR || undefined);
  const cwd = folderOf(payload.cwd) ?? projectDir;
  const session = {
    host: "cursor",
    id: text("conversation_id") ?? text("session_id") ?? "unknown",
    agent: name === "subagentStop" ? (text("subagent_id") ?? "subagent") : undefined,
    transcript: text("transcript_path"),
    // Cursor accepts an ask, and is reported to run the call anyway if it is allow-listed, sandboxed or auto-reviewed.
    attended: false,
    dropsStartNotices: true,
    replacesOutput: name === "postToolUse" && text("tool_name")?.startsWith("MCP:") === true,
  };
  const fields = {
    ...(name === "sessionStart" && { source: "startup" }),
    ...(name === "beforeSubmitPrompt" && { prompt: payload.prompt }),
    ...(/stop$/i.test(name) && { stop_hook_active: Number(payload.loop_count) > 0 }),
    ...{ reason: payload.reason, trigger: payload.trigger, agent_type: payload.subagent_type },
  };
  // A follow-up would start an agent again that the person has just stopped.
  const isCutShort = /stop$/i.test(name) && payload.status !== undefined && payload.status !== "completed";
  const cutShort = payload.status === "error" ? "StopFailure" : "Interrupt";
  const event = { name, as: isCutShort ? cutShort : (EVENTS[name] ?? name), session, cwd, projectDir, fields };
  if (!/ToolUse/.test(event.as)) return requestOf({ ...event, attached: mentionsOf(filesIn(payload.attachments)) });

  const call = callOf(givenCall(name, payload), { cwd: cwd ?? ".", env }, text("mcp_server_name"));
  if (event.as === "PreToolUse") {
    const tool = { ...call.tool, folderUnknown: !call.cwd && !folderOf(payload.cwd) };
    const inHostWords = name === "preToolUse" ? call.inHostWords : undefined;
    return requestOf({ ...event, call: { ...call, tool, inHostWords } });
  }
  const result = fieldsIn(text("tool_output") ?? "");
  const output = text("error_message") ?? (textOf(result) || (text("tool_output") ?? ""));
  const failed = name === "postToolUseFailure" || Number(result.exitCode ?? 0) !== 0;
  return requestOf({ ...event, call, output: { text: output, failed } });
}

/** A field that the event does not have makes a reply invalid, which blocks. */
function replyTo({ name, session, payload }: HostRequest, flat: FlatReply): object | undefined {
  const { refusal, allow, input, output, context, notice } = flat;
  const permission = refusal ? "deny" : allow && "allow";
  if (/Read|^subagentStart$/.test(name)) return { permission, user_message: refusal };
  if (EVENTS[name] === "PreToolUse")
    return { permission, user_message: joined(refusal, notice), agent_message: refusal, updated_input: input };
  // Of several hooks the last reply wins, so `continue: true` would undo another's refusal.
  if (name === "beforeSubmitPrompt")
    return unlessEmpty({ continue: refusal ? false : undefined, user_message: joined(refusal, notice) });
  if (name === "sessionStart") return { additional_context: context };
  if (name === "postToolUse") {
    const content = output !== undefined && session.replacesOutput ? [{ type: "text", text: output }] : undefined;
    return { additional_context: context, updated_mcp_tool_output: content && { content } };
  }
  return payload.hook_event_name.endsWith("Stop") ? { followup_message: refusal } : {};
}

export const cursor: Host = {
  id: "cursor",
  settings,
  services: servicesOf(),
  decode,
  // Under `failClosed` an empty reply blocks, so before a call there always is one.
  encode: (request, reply) => replyTo(request, flatten(request, reply)),
  encodeNotice: (message) => ({ user_message: message }),
  encodeBlock: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  outputEvent: "postToolUse",
  encodeWithheld: (text) => ({ updated_mcp_tool_output: { content: [{ type: "text", text }] } }),
  actionsOf,
  mustFailClosed: mayPrecedeTool(/^preToolUse$|^before(?!SubmitPrompt)/i),
};
