import { join } from "node:path";
import { isRecord } from "../../system/values.ts";
import { fieldsOf, optionalText, recordsIn } from "../fields.ts";
import { filesUnder, type TranscriptReader } from "../transcript.ts";
import { claudeCode } from "./index.ts";
import { partsIn, toolIn } from "./parts.ts";
import { configDir } from "./settings.ts";

export const transcripts: TranscriptReader = {
  host: claudeCode,
  find: (place) => filesUnder(join(configDir(place), "projects"), ".jsonl"),
  recognises: (row) =>
    typeof row.type === "string" &&
    (typeof row.sessionId === "string" ||
      /^(?:summary|file-history-snapshot)$/.test(row.type) ||
      (/^(?:user|assistant)$/.test(row.type) && isRecord(row.message))),
  partsIn,
  callsIn: (row) =>
    recordsIn(row.type === "assistant" && fieldsOf(row.message).content)
      .filter(({ type }) => type === "tool_use")
      .map((block) => ({ tool: toolIn(block), cwd: optionalText(row, "cwd"), at: optionalText(row, "timestamp") })),
};
