// Reads the copy that the plugin keeps: a header, then each message as OpenCode's API gives it.
import { join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { listNames, lstat } from "../../system/files.ts";
import { type Fields, fieldsOf, optionalText, recordsIn } from "../fields.ts";
import type { PastCall, Row, TranscriptReader } from "../transcript.ts";
import { callParts, injected, pastCall, proseOf } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { callOf, opencode } from "./index.ts";
import { TRANSCRIPT } from "./plugin.ts";

function timeOf({ info }: Row): string | undefined {
  const date = new Date(Number(fieldsOf(fieldsOf(info).time).created));
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

const callIn = ({ callID, tool, state }: Fields, row: Row, cwd?: string): PastCall =>
  pastCall(callOf, { id: callID, name: tool, input: fieldsOf(state).input }, cwd, timeOf(row));

function partsOf(part: Fields, row: Row, cwd?: string): Part[] {
  const { role, summary } = fieldsOf(row.info);
  const at = timeOf(row);
  if (part.type === "text" && summary !== true) {
    const text = textOf(part.text);
    return part.synthetic ? injected(text) : proseOf(role === "user" ? "person" : "agent", text, at);
  }
  if (part.type !== "tool") return [];
  const { output, error, metadata } = fieldsOf(part.state);
  const failed = error !== undefined || Boolean(fieldsOf(metadata).exit);
  const result: Part = { kind: "result", call: String(part.callID), text: textOf(output ?? error), failed, at };
  return [...callParts([callIn(part, row, cwd)]), result];
}

export const transcripts: TranscriptReader = {
  host: opencode,
  find: ({ state }) =>
    listNames(join(state, "sessions"))
      .map((name) => join(state, "sessions", name, TRANSCRIPT))
      .filter((file) => lstat(file)),
  recognises: (row) => row.type === "opencode" && row.v === 1,
  folderIn: (row) => optionalText(row, "cwd"),
  callsIn: (row, cwd) => recordsIn(row.parts).flatMap((part) => (part.type === "tool" ? callIn(part, row, cwd) : [])),
  partsIn: (row, cwd) =>
    row.info && !Array.isArray(row.parts) ? undefined : recordsIn(row.parts).flatMap((part) => partsOf(part, row, cwd)),
};
