import { join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { shellQuote } from "../../system/text.ts";
import { configDirOf } from "../config-dir.ts";
import { type Fields, fieldsIn, fieldsOf, optionalText, recordsIn } from "../fields.ts";
import { filesUnder, type PastCall, type Row, type TranscriptReader } from "../transcript.ts";
import { mcpName, PATCH, pathMeant } from "../translate/calls.ts";
import { callParts, injected, pastCall, proseOf, whereIn } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { codex } from "./index.ts";
import { callOf } from "./tools.ts";

const FAILED = /^(?:Process exited with code|Exit code:) [1-9]/m;

const VERBS: Readonly<Record<string, string>> = { add: "Add", delete: "Delete" };

/** `["bash", "-lc", "ls"]` is the command `ls`. */
function commandOf(command: unknown): unknown {
  if (!Array.isArray(command)) return command;
  return command.length === 3 && /^-l?c$/.test(command[1]) ? command[2] : command.map(String).map(shellQuote).join(" ");
}

/** In code mode the model's own item is a script. The calls that it made are recorded only once they are done. */
function nestedCall(item: Fields): Fields | undefined {
  if (!String(item.id).startsWith("exec-")) return undefined;
  const call = { call_id: item.id };
  if (item.type === "CommandExecution")
    return { ...call, name: "shell", input: { command: item.command, workdir: item.cwd } };
  if (item.type === "McpToolCall")
    return { ...call, name: mcpName(`${item.server}`, `${item.tool}`), input: item.arguments };
  const headers = Object.entries(fieldsOf(item.changes)).map(([path, change]) => {
    const { type, content = "" } = fieldsOf(change);
    return `*** ${VERBS[String(type)] ?? "Update"} File: ${path}\n${type === "add" ? String(content).replace(/^(?=.|\n)/gm, "+") : ""}`;
  });
  return item.type === "FileChange" ? { ...call, name: PATCH, input: headers.join("\n") } : undefined;
}

function callsIn(row: Row, cwd?: string): PastCall[] {
  const payload = fieldsOf(row.payload);
  const isCall = payload.type === "function_call" || (payload.type === "custom_tool_call" && payload.name !== "exec");
  const item = isCall ? payload : payload.type === "item_completed" ? nestedCall(fieldsOf(payload.item)) : undefined;
  if (!item) return [];
  const [id = "", name = "", namespace] = ["call_id", "name", "namespace"].map((key) => optionalText(item, key));
  const input = item.input ?? fieldsIn(optionalText(item, "arguments"));
  const { cmd, command, workdir, input: patch } = fieldsOf(input);
  const at = optionalText(row, "timestamp");
  if (name === PATCH) return [{ tool: { id, name, input: { command: patch ?? input } }, at }];
  const fullName = namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name;
  if (!/^(?:exec_command|shell|shell_command)$/.test(name))
    return [pastCall(callOf, { id, name: fullName, input }, cwd, at)];
  const folder = typeof workdir === "string" ? pathMeant(workdir, whereIn(cwd)) : undefined;
  const call = callOf({ id, name: "Bash", input: { command: cmd ?? commandOf(command) } }, whereIn(folder ?? cwd));
  return [{ tool: call.tool, at, cwd: call.cwd ?? folder }];
}

function partsIn(row: Row, cwd?: string): Part[] | undefined {
  const payload = fieldsOf(row.payload);
  const at = optionalText(row, "timestamp");
  if (row.type === "response_item" && payload.type === "message") {
    if (!Array.isArray(payload.content)) return undefined;
    const texts = recordsIn(payload.content).map(textOf);
    if (payload.role === "assistant") return proseOf("agent", texts.join("\n"), at);
    const sources = recordsIn(fieldsOf(payload.internal_chat_message_metadata_passthrough).content_item_metadata);
    return texts.flatMap((text, index) => {
      const source = fieldsOf(sources[index]?.provenance).type ?? "user";
      const isTyped = payload.role === "user" && source === "user" && !text.startsWith("# AGENTS.md instructions");
      return isTyped ? proseOf("person", text, at) : injected(text);
    });
  }
  if (String(payload.type).endsWith("_call_output")) {
    const text = textOf(payload.output);
    return [{ kind: "result", call: String(payload.call_id), text, failed: FAILED.test(text.slice(0, 300)), at }];
  }
  const calls = callParts(callsIn(row, cwd));
  if (payload.type !== "item_completed" || calls.length === 0) return calls;
  const { id, aggregated_output: output, status } = fieldsOf(payload.item);
  return [...calls, { kind: "result", call: String(id), text: textOf(output), failed: status === "failed", at }];
}

export const transcripts: TranscriptReader = {
  host: codex,
  find: (place) =>
    ["sessions", "archived_sessions"].flatMap((dir) =>
      filesUnder(join(configDirOf(codex.settings, place), dir), ".jsonl"),
    ),
  recognises: (row) =>
    /^(?:session_meta|turn_context|response_item|event_msg)$/.test(String(row.type)) && "payload" in row,
  folderIn: (row) =>
    /^(?:session_meta|turn_context)$/.test(String(row.type)) ? optionalText(fieldsOf(row.payload), "cwd") : undefined,
  callsIn,
  partsIn,
};
