// The build rewrites the hook so that most of its modules run late (scripts/defer.mjs). This holds it to the source.
import { expect } from "vitest";
import { hook, toolCall } from "./product.ts";

/** The tool call by which Claude Code would ask for an action. */
function asToolCall(action) {
  const { kind, command, dialect, path: file_path, content, replacements } = action;
  if (kind === "shell" && dialect === "cmd")
    return ["Bash", { command: `cmd /c '${command.replaceAll("'", "'\\''")}'` }];
  if (kind === "shell") return [dialect === "bash" ? "Bash" : "PowerShell", { command }];
  if (kind === "opaque") return [action.name, action.input];
  if (kind === "read") return ["Read", { file_path }];
  if (kind === "write") return ["Write", { file_path, content }];
  if (kind === "search") return ["Grep", { ...action, output_mode: "content" }];
  if (kind !== "edit") return undefined;
  const edits = replacements.map(({ before, after, all }) => ({
    old_string: before,
    new_string: after,
    replace_all: all,
  }));
  return ["MultiEdit", { file_path, edits }];
}

export function expectSameVerdict(fixture, action, verdict, rule) {
  const call = asToolCall(action);
  if (!call || action.folderUnknown) return; // only other hosts ask for these
  const reply = hook(fixture, toolCall(fixture, ...call));
  expect({ verdict: reply.verdict, rule: /\[([\w.-]+)\]/.exec(reply.reason ?? "")?.[1] }).toEqual({ verdict, rule });
}
