import { dirname, join } from "node:path";
import type { Part } from "../../protocol/conversation.ts";
import { listNames } from "../../system/files.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { configDirOf } from "../config-dir.ts";
import { type Fields, fieldsOf, optionalText, recordsIn } from "../fields.ts";
import { filesUnder, type PastCall, type Row, type TranscriptReader } from "../transcript.ts";
import { callParts, injected, pastCall, proseOf } from "../translate/parts.ts";
import { textOf } from "../translate/request.ts";
import { geminiCli } from "./index.ts";
import { callOf, EXIT_CODE, splitPrompt } from "./tools.ts";

/** A message is written again at each change to its calls. A call counts once it has ended. */
const endedCalls = (row: Row): Fields[] =>
  recordsIn(row.toolCalls).filter(({ status }) => /^(?:success|error|cancelled)$/.test(String(status)));

const callsIn = (row: Row, cwd?: string): PastCall[] =>
  endedCalls(row).map((call) => pastCall(callOf, { ...call, input: call.args }, cwd, optionalText(row, "timestamp")));

function resultOf(call: Fields): Part {
  const text = recordsIn(call.result)
    .flatMap(({ functionResponse }) => Object.values(fieldsOf(fieldsOf(functionResponse).response)).map(textOf))
    .join("\n");
  const failed = call.status !== "success" || EXIT_CODE.test(text);
  return { kind: "result", call: String(call.id), text, failed, at: optionalText(call, "timestamp") };
}

function partsIn(row: Row, cwd?: string): Part[] | undefined {
  if (row.type !== "user" && row.type !== "gemini") return [];
  if (typeof row.content !== "string" && !Array.isArray(row.content)) return undefined;
  const [text, at] = [textOf(row.content), optionalText(row, "timestamp")];
  if (row.type === "gemini")
    return row.toolCalls
      ? [...callParts(callsIn(row, cwd)), ...endedCalls(row).map(resultOf)]
      : proseOf("agent", text, at);
  // Text beside a tool's result was put there by the tool.
  if (recordsIn(row.content).some((part) => "functionResponse" in part)) return injected(text);
  const { typed, attached } = splitPrompt(text);
  return [...injected(attached), ...proseOf("person", typed, at)];
}

export const transcripts: TranscriptReader = {
  host: geminiCli,
  find(place) {
    const projects = join(configDirOf(geminiCli.settings, place), "tmp");
    return listNames(projects).flatMap((name) => filesUnder(join(projects, name, "chats"), ".jsonl"));
  },
  recognises: (row) => "projectHash" in row || row.type === "gemini",
  folderIn: (row, file) =>
    "projectHash" in row ? peekText(join(dirname(file), "../.project_root"))?.trim() : undefined,
  callsIn,
  partsIn,
};
