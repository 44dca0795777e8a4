// Tells the person's words and the agent's from everything else that Claude Code files under their names.

import type { ToolCall } from "../../engine/points.ts";
import type { Part } from "../../protocol/conversation.ts";
import { isRecord } from "../../system/values.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import type { Row } from "../transcript.ts";

const NOT_TYPED =
  /^\s*(?:<(?:command-\w+|local-command-\w+|bash-\w+|task-notification|teammate-message|user-prompt-submit-hook|ide_\w+)[\s>]|\[Request interrupted|(?:Subagent)?Stop hook feedback:)/;
const REFUSAL =
  /^The user doesn't want to proceed with this tool use\.[^\n]* the user said:\n(?!The user wants to clarify)(.+?)(?:\n\nNote: The user's next message.*)?$/s;
const REMINDER = /<system-reminder>.*?(?:<\/system-reminder>|$)/gs;

/** Attachments that bring in text from a hook, a file or a server. The rest describe the session itself. */
const BRINGS_TEXT = /^(?:async_)?hook_|file|memory|resource|selected_lines/;

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return isRecord(value) && value.type !== "image" ? Object.values(value).flatMap(textsIn) : [];
}

function blocksOf(content: unknown): Row[] | undefined {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : undefined;
}

const proseIn = (content: unknown): string =>
  (blocksOf(content) ?? []).flatMap((block) => (block.type === "text" && optionalText(block, "text")) || []).join("\n");

const isHuman = ({ origin }: Row): boolean => !isRecord(origin) || origin.kind === "human";

function prose(row: Row, text: string, speaker: "person" | "agent"): Part[] {
  const isOthers = row.isMeta || row.isCompactSummary || row.isSidechain || row.isApiErrorMessage || !isHuman(row);
  // A summary is the agent's retelling of the session, so it is no outside text either.
  if (isOthers || NOT_TYPED.test(text)) return row.isCompactSummary ? [] : [{ kind: "injected", text }];
  const reminders = (text.match(REMINDER) ?? []).map((each): Part => ({ kind: "injected", text: each }));
  const own = text.replace(REMINDER, "").trim();
  const [at, cwd] = [optionalText(row, "timestamp"), optionalText(row, "cwd")];
  return own ? [...reminders, { kind: "said", speaker, text: own, at, cwd }] : reminders;
}

function todosIn({ name, input }: Row): Part[] {
  const todo = (id: unknown, fields: Row, text?: string): Part => {
    const status = optionalText(fields, "status");
    return { kind: "todo", id: String(id), text, open: status ? !/^(?:completed|deleted)$/.test(status) : undefined };
  };
  if (!isRecord(input)) return [];
  if (name === "TaskUpdate") return [todo(input.taskId, input, optionalText(input, "subject"))];
  if (name !== "TodoWrite" || !Array.isArray(input.todos)) return [];
  const items = input.todos.filter(isRecord).map((item, index) => todo(index, item, optionalText(item, "content")));
  return [{ kind: "todos-cleared" }, ...items];
}

export const toolIn = (block: Row): ToolCall => ({
  id: optionalText(block, "id") ?? "",
  name: optionalText(block, "name") ?? "",
  input: block.input,
});

function partsOfBlock(block: Row, row: Row): Part[] {
  if (block.type === "text")
    return prose(row, optionalText(block, "text") ?? "", row.type === "user" ? "person" : "agent");
  if (block.type === "tool_use")
    return row.isSidechain
      ? []
      : [{ kind: "call", tool: toolIn(block), cwd: optionalText(row, "cwd") }, ...todosIn(block)];
  if (!String(block.type).endsWith("tool_result")) return [];
  const text = proseIn(block.content) || textsIn(block.content).join("\n");
  const [call = "", at] = [optionalText(block, "tool_use_id"), optionalText(row, "timestamp")];
  const result: Part = { kind: "result", call, text, failed: block.is_error === true, at };
  const refusal = result.failed && !row.isSidechain && REFUSAL.exec(text.replace(REMINDER, "").trim())?.[1];
  if (refusal) return [{ ...result, text: "", refusal }];
  // A task gets its id only once it has been made.
  const task = fieldsOf(row.toolUseResult).task;
  if (!isRecord(task) || task.status !== undefined) return [result];
  return [result, { kind: "todo", id: String(task.id), text: optionalText(task, "subject"), open: true }];
}

function partsOfAttachment(attachment: Row, row: Row): Part[] {
  // What the person types while the agent works is filed here, and in no row of its own.
  if (attachment.type === "queued_command") {
    const isTyped = attachment.commandMode === "prompt" && !attachment.isMeta && isHuman(attachment);
    return prose({ ...row, isMeta: !isTyped }, proseIn(attachment.prompt), "person");
  }
  return BRINGS_TEXT.test(String(attachment.type)) ? [{ kind: "injected", text: textsIn(attachment).join("\n") }] : [];
}

export function partsIn(row: Row): Part[] | undefined {
  if (row.type === "attachment") return isRecord(row.attachment) ? partsOfAttachment(row.attachment, row) : [];
  if (row.type !== "user" && row.type !== "assistant") {
    const looksLikeProse = "role" in fieldsOf(row.message) || row.role === "user";
    return looksLikeProse && !String(row.type).startsWith("api-request") ? undefined : [];
  }
  const blocks = blocksOf(fieldsOf(row.message).content);
  if (!blocks || blocks.some(({ type, text }) => type !== "text" && typeof text === "string")) return undefined;
  // Text beside a tool's result was put there by the tool or the host.
  const carriesResult = row.type === "user" && blocks.some(({ type }) => type === "tool_result");
  return blocks.flatMap((block) => partsOfBlock(block, carriesResult ? { ...row, isMeta: true } : row));
}
