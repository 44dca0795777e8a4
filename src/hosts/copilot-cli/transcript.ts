import { join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { configDirOf } from "../config-dir.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { filesUnder, type PastCall, type Row, type TranscriptReader } from "../transcript.ts";
import { callParts, injected, pastCall, proseOf } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { copilotCli } from "./index.ts";
import { callOf } from "./tools.ts";

function callsIn(row: Row, cwd?: string): PastCall[] {
  if (row.type !== "tool.execution_start") return [];
  const { toolCallId: id, toolName: name, arguments: input } = fieldsOf(row.data);
  return [pastCall(callOf, { id, name, input }, cwd, optionalText(row, "timestamp"))];
}

function partsIn(row: Row, cwd?: string): Part[] | undefined {
  const data = fieldsOf(row.data);
  const at = optionalText(row, "timestamp");
  if (row.type === "tool.execution_complete") {
    const text = textOf(data.result) || textOf(fieldsOf(data.error).message);
    const failed = data.success === false || Boolean(fieldsOf(data.shellExecution).exitCode);
    return [{ kind: "result", call: String(data.toolCallId), text, failed, at }];
  }
  if (row.type === "hook.end")
    return ["additionalContext", "reason"].flatMap((key) => injected(textOf(fieldsOf(data.output)[key])));
  if (row.type !== "user.message" && row.type !== "assistant.message") return callParts(callsIn(row, cwd));
  if (typeof data.content !== "string") return undefined;
  // A subagent's task, or a skill's text, is filed as the person's too.
  const isOthers = row.agentId ?? data.parentToolCallId ?? (data.source === "user" ? undefined : data.source);
  return isOthers
    ? injected(data.content)
    : proseOf(row.type === "user.message" ? "person" : "agent", data.content, at);
}

export const transcripts: TranscriptReader = {
  host: copilotCli,
  find: (place) => filesUnder(join(configDirOf(copilotCli.settings, place), "session-state"), "events.jsonl"),
  recognises: (row) => /^(?:session|user|assistant|tool)\.\w+$/.test(String(row.type)) && "data" in row,
  folderIn(row) {
    const data = fieldsOf(row.data);
    return String(row.type).startsWith("session.") ? optionalText(fieldsOf(data.context ?? data), "cwd") : undefined;
  },
  callsIn,
  partsIn,
};
