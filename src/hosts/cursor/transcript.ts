// The format is as others have reported it. It has no times, no working folder and no results.
import { join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { listNames } from "../../system/files.ts";
import { configDirOf } from "../config-dir.ts";
import { fieldsOf, recordsIn } from "../fields.ts";
import { filesUnder, type PastCall, type Row, type TranscriptReader } from "../transcript.ts";
import { callParts, pastCall, proseOf } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { cursor } from "./index.ts";
import { callOf } from "./tools.ts";

const callsIn = (row: Row, cwd?: string): PastCall[] =>
  recordsIn(fieldsOf(row.message).content)
    .filter(({ type }) => type === "tool_use")
    .map((block) => pastCall(callOf, { id: "", ...block }, cwd));

function partsIn(row: Row, cwd?: string): Part[] | undefined {
  if (row.role !== "user" && row.role !== "assistant") return [];
  const { content } = fieldsOf(row.message);
  if (!Array.isArray(content)) return undefined;
  const text = textOf(recordsIn(content).filter(({ type }) => type === "text"));
  if (row.role === "assistant") return [...proseOf("agent", text), ...callParts(callsIn(row, cwd))];
  return proseOf("person", /<user_query>(.*)<\/user_query>/s.exec(text)?.[1] ?? text);
}

export const transcripts: TranscriptReader = {
  host: cursor,
  find(place) {
    const projects = join(configDirOf(cursor.settings, place), "projects");
    return listNames(projects).flatMap((name) => filesUnder(join(projects, name, "agent-transcripts"), ".jsonl"));
  },
  recognises: (row) => row.type === undefined && typeof row.role === "string" && "content" in fieldsOf(row.message),
  callsIn,
  partsIn,
};
