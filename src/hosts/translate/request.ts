import { resolve } from "node:path";
import type { Action } from "../../effects/action.ts";
import type { Payload } from "../../protocol/events.ts";
import type { AgentSession } from "../../system/session.ts";
import { shellQuote } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { occurrenceOf } from "../claude-code/decode.ts";
import { type Fields, fieldsIn, fieldsOf } from "../fields.ts";
import type { HostRequest, Occurrence } from "../host.ts";
import { actionsOf, PATCH, type Translated, type TranslatedCall } from "./calls.ts";
import { FEEDBACK, withAttached } from "./prompts.ts";

/** A host's event, taken apart. */
export interface HostEvent {
  /** As the host calls it. */
  readonly name: string;
  /** As Claude Code would. */
  readonly as: string;
  readonly session: AgentSession;
  readonly cwd?: string;
  readonly projectDir?: string;
  /** The event's own fields, under Claude Code's names. */
  readonly fields?: Fields;
  readonly call?: Translated;
  readonly output?: { readonly text: string; readonly failed: boolean };
  /** A prompt that no person wrote. */
  readonly byMachine?: boolean;
  /** What goes to the model with a prompt. It is checked, but people's own hooks get only what was typed. */
  readonly attached?: string;
}

/** A tool's text in the shape that Claude Code gives that tool's result. `textOf` is the way back. */
function responseOf({ name, input }: TranslatedCall, text: string): unknown {
  const filePath = fieldsOf(input).file_path;
  if (name === "Bash" || name === "PowerShell") return { stdout: text, stderr: "", interrupted: false };
  if (name === "Read") return { type: "text", file: { filePath, content: text } };
  return name.startsWith("mcp__") ? [{ type: "text", text }] : { filePath, content: text };
}

/** The text in a tool's result, a host's or a hook's. */
export function textOf(result: unknown): string {
  if (typeof result === "string") return result;
  const joined = (parts: readonly unknown[]): string => parts.map(textOf).filter(Boolean).join("\n");
  if (Array.isArray(result)) return joined(result);
  if (!isRecord(result)) return "";
  const text = joined(["stdout", "stderr", "output", "text", "file", "resource", "content"].map((key) => result[key]));
  // A host may give the model an MCP tool's structured result, which the text need not repeat.
  const structured = result.structuredContent ? JSON.stringify(result.structuredContent) : "";
  return structured && structured !== JSON.stringify(fieldsIn(text)) ? joined([text, structured]) : text;
}

/** The calls that Claude Code would make to the same end. It deletes and moves with the shell. */
function inClaudeCode(action: Action, cwd: string): [name: string, input: Fields][] {
  const file_path = "path" in action ? resolve(cwd, action.path) : "";
  if (action.kind === "write") return [["Write", { file_path, content: action.content }]];
  if (action.kind === "delete") return [["Bash", { command: `rm ${shellQuote(file_path)}` }]];
  if (action.kind === "move")
    return [["Bash", { command: `mv ${shellQuote(file_path)} ${shellQuote(resolve(cwd, action.to))}` }]];
  if (action.kind !== "edit") return [];
  // One edit a file, or a formatter would run once for each hunk.
  const side = (key: "before" | "after"): string => action.replacements.map((each) => each[key]).join("\n");
  return [["Edit", { file_path, old_string: side("before"), new_string: side("after") }]];
}

function withCall(payload: Payload, tool: TranslatedCall, output: HostEvent["output"]): Payload {
  const result = output && (output.failed ? { error: output.text } : { tool_response: responseOf(tool, output.text) });
  return { ...payload, tool_name: tool.name, tool_input: tool.input, tool_use_id: tool.id, ...result };
}

export function requestOf({ name, as, session, fields, call, output, ...event }: HostEvent): HostRequest {
  const cwd = call?.cwd ?? event.cwd;
  const common = {
    ...fields,
    session_id: session.id,
    transcript_path: session.transcript ?? "",
    cwd,
    ...(session.agent && { agent_id: session.agent }),
    hook_event_name: output?.failed ? "PostToolUseFailure" : as,
  };
  const payload = call ? withCall(common, call.tool, output) : common;
  const known = occurrenceOf(payload.hook_event_name, payload);
  const occurrence: Occurrence = known ?? { point: "onHostEvent", event: { name: as, payload } };
  const request = { name, session, cwd, projectDir: event.projectDir ?? event.cwd, payload, occurrence };

  if (occurrence.point === "beforePrompt") {
    const text = withAttached(occurrence.event.text, event.attached);
    const byPerson = !event.byMachine && !session.agent && !text.startsWith(FEEDBACK.trim());
    // Claude Code has no prompt event for these, so people's hooks expect none.
    const prompt = { text, byPerson, ...(event.attached && { typed: occurrence.event.text }) };
    return { ...request, occurrence: { ...occurrence, event: prompt }, views: byPerson ? undefined : [] };
  }
  if (!call) return request;
  const { tool, inHostWords } = call;
  const isSplit = tool.name === PATCH || tool.name === "Delete" || tool.name === "MultiEdit";
  const views = isSplit
    ? actionsOf(tool)
        .flatMap((action) => inClaudeCode(action, cwd ?? "."))
        .map(([name, input]) => withCall(common, { id: tool.id, name, input }, output))
    : undefined;
  const marked = occurrence.point === "beforeToolCall" ? { ...occurrence, event: { tool } } : occurrence;
  return { ...request, occurrence: marked, views, inHostWords };
}

/** For an event that the host also sends in another way, and that is handled there. No hook hears of this one. */
export function asRepeat(request: HostRequest): HostRequest {
  const payload = { hook_event_name: "Repeat" };
  return { ...request, payload, views: [], occurrence: { point: "onHostEvent", event: { name: "Repeat", payload } } };
}
