import { join } from "node:path";
import { isRecord } from "../../system/values.ts";
import { optionalText } from "../fields.ts";
import { filesUnder, type TranscriptReader } from "../transcript.ts";
import { claudeCode } from "./index.ts";
import { partsIn } from "./parts.ts";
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
  callsIn(row) {
    const content = row.type === "assistant" && isRecord(row.message) ? row.message.content : undefined;
    return (Array.isArray(content) ? content : [])
      .filter(isRecord)
      .filter(({ type }) => type === "tool_use")
      .map((block) => ({
        tool: { id: optionalText(block, "id") ?? "", name: optionalText(block, "name") ?? "", input: block.input },
        cwd: optionalText(row, "cwd"),
        at: optionalText(row, "timestamp"),
      }));
  },
};
