import type { EventOf, ToolCall } from "../../engine/points.ts";
import { SAVED_OUTPUT, specOf } from "../../protocol/events.ts";
import type { Reply } from "../../protocol/reply.ts";
import { withSummary } from "../../protocol/summary.ts";
import { inShapeOf, overwritten } from "../../system/result-shape.ts";
import { clip } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { type HostRequest, TextReply } from "../host.ts";

/** Past this, the model gets a preview and a file path in place of the text. */
const MAX_CONTEXT = 10_000;

/** These events have no JSON for a refusal. */
export const REFUSED_BY_EXIT_CODE: readonly string[] = [
  "TaskCreated",
  "TaskCompleted",
  "TeammateIdle",
  "WorktreeCreate",
  SAVED_OUTPUT,
];

const NO_WORKTREE =
  "Pawl is registered for WorktreeCreate, and no handler gave a path. If Pawl is not paused, run `pawl doctor`.";

interface Parts {
  readonly top?: object;
  readonly specific?: object;
}

export function encode(request: HostRequest, reply: Reply): object | undefined {
  const text = textReply(request, reply);
  if (text) return text;
  const { halt, terminalSequence, notices, fields, context } = reply;
  const parts = partsOf(request, reply);
  const specific = { ...fields, ...addition(request, context), ...parts.specific };
  const encoded = {
    ...parts.top,
    ...(halt && { continue: false, stopReason: halt.reason }),
    ...(terminalSequence && { terminalSequence }),
    ...(notices.length > 0 && { systemMessage: notices.join("\n") }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: request.name, ...specific } }),
  };
  return Object.keys(encoded).length > 0 ? encoded : undefined;
}

function textReply({ name }: HostRequest, { refusal, context, fields }: Reply): TextReply | undefined {
  if (refusal) return REFUSED_BY_EXIT_CODE.includes(name) ? new TextReply(2, refusal) : undefined;
  if (name === "WorktreeCreate")
    return new TextReply(fields?.worktreePath ? 0 : 2, fields?.worktreePath || NO_WORKTREE);
  return name === "PreCompact" && context.length > 0 ? new TextReply(0, context.join("\n\n")) : undefined;
}

function partsOf({ name, occurrence: { point, event } }: HostRequest, reply: Reply): Parts {
  if (point === "afterToolCall") return { specific: newOutput(event, reply) };
  if (reply.refusal) return refusalOf(name, reply.refusal, reply);
  if (point === "beforeToolCall") return { specific: verdict(event.tool, reply) };
  return { specific: reply.permission && permission(reply.permission.decision, reply.permission.reason) };
}

const permission = (decision: string, reason?: string): object => ({
  permissionDecision: decision,
  permissionDecisionReason: reason,
});

/** Says nothing for a plain pass, since `allow` skips Claude Code's own prompt. Only the person, their hook or `autoApprove` may do that. */
function verdict(tool: ToolCall, { question, permission: wish, input, summary }: Reply): object {
  const rewrite = input === undefined ? undefined : { updatedInput: input };
  if (question) return { ...permission("ask", question), ...rewrite };
  const isKept = wish && !(rewrite && wish.decision === "defer");
  return {
    ...(isKept && permission(wish.decision, wish.reason)),
    ...rewrite,
    ...described(input ?? tool.input, summary),
  };
}

/** The dialog shows a command's description under it. A new one forces no prompt, and keeps the "always allow" options. */
const described = (input: unknown, summary: string | undefined): object =>
  summary && isRecord(input)
    ? { updatedInput: { ...input, description: withSummary(summary, input.description) } }
    : {};

function refusalOf(name: string, reason: string, { fields }: Reply): Parts {
  const { output = [], block } = specOf(name);
  if (output.includes("permissionDecision")) return { specific: permission("deny", reason) };
  if (output.includes("action")) return { specific: { action: "decline", content: undefined } };
  if (output.includes("decision"))
    return { specific: { decision: { behavior: "deny", message: reason, interrupt: fields?.decision?.interrupt } } };
  return block ? { top: { decision: "block", reason } } : {};
}

function newOutput({ tool, result }: EventOf<"afterToolCall">, { output }: Reply): object {
  // The output of a failed call cannot be replaced.
  if (!output || result.isError) return {};
  const { content, withheld } = output;
  return {
    updatedToolOutput:
      withheld === undefined ? inShapeOf(tool.name, result.content, content) : overwritten(result.content, withheld),
  };
}

/** Claude Code shows the original if a replacement lacks a field of the tool's result. It does not mind further ones. */
const inEveryShape = (text: string): object => ({
  ...{ stdout: text, stderr: "", interrupted: false },
  ...{ type: "text", file: { filePath: "", content: text, numLines: 1, startLine: 1, totalLines: 1 } },
  ...{ mode: "content", content: text, numFiles: 0, filenames: [], numLines: 1 },
  ...{ result: text, url: "", bytes: 0, code: 0, codeText: "", durationMs: 0 },
});

export function encodeWithheld(message: string, { tool_response: result }: Record<string, unknown>): object {
  const updatedToolOutput = result === undefined ? inEveryShape(message) : overwritten(result, message);
  return { systemMessage: message, hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } };
}

/** Cuts the longest texts, so that one wordy hook does not crowd out those after it. */
function joinedWithin(texts: readonly string[], limit: number): string {
  const gap = "\n\n";
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let room = limit - gap.length * (texts.length - 1);
  let share = limit;
  for (const [index, length] of lengths.entries()) {
    share = Math.max(1, Math.floor(room / (lengths.length - index)));
    if (length > share) break;
    room -= length;
  }
  return clip(texts.map((text) => clip(text, share)).join(gap), limit);
}

/** A field that the event does not have would make the whole reply invalid. */
const addition = ({ name }: HostRequest, context: readonly string[]): object =>
  context.length > 0 && specOf(name).output?.includes("additionalContext")
    ? { additionalContext: joinedWithin(context, MAX_CONTEXT) }
    : {};
