import { join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { fieldsOf, optionalText, recordsIn } from "../fields.ts";
import { filesUnder, type PastCall, type Row, type TranscriptReader } from "../transcript.ts";
import { callParts, injected, pastCall, proseOf } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { callOf, pi } from "./index.ts";
import { configDir } from "./install.ts";

/** `pi @notes.md` puts the file into the prompt like this. */
const ATTACHED = /<file name="[^"\n]*">.*?<\/file>/gs;

const callsIn = (row: Row, cwd?: string): PastCall[] =>
  recordsIn(fieldsOf(row.message).content)
    .filter(({ type }) => type === "toolCall")
    .map((block) => pastCall(callOf, { ...block, input: block.arguments }, cwd, optionalText(row, "timestamp")));

function partsIn(row: Row, cwd?: string): Part[] | undefined {
  if (row.type === "custom_message") return injected(textOf(row.content));
  if (row.type !== "message") return [];
  const { role, content, toolCallId, isError } = fieldsOf(row.message);
  const [text, at] = [textOf(content), optionalText(row, "timestamp")];
  if (role === "toolResult") return [{ kind: "result", call: String(toolCallId), text, failed: isError === true, at }];
  if (role === "assistant") return [...proseOf("agent", text, at), ...callParts(callsIn(row, cwd))];
  if (role !== "user") return role === undefined ? undefined : [];
  return [...(text.match(ATTACHED) ?? []).flatMap(injected), ...proseOf("person", text.replace(ATTACHED, ""), at)];
}

export const transcripts: TranscriptReader = {
  host: pi,
  find: (place) => filesUnder(place.env.PI_CODING_AGENT_SESSION_DIR || join(configDir(place), "sessions"), ".jsonl"),
  recognises: (row) => (row.type === "session" && "cwd" in row) || (row.type === "message" && "parentId" in row),
  folderIn: (row) => (row.type === "session" ? optionalText(row, "cwd") : undefined),
  callsIn,
  partsIn,
};
