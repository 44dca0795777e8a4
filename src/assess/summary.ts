import type { Action } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import { count } from "../system/text.ts";
import { isRecord } from "../system/values.ts";
import { placeholder } from "../workspace/secrets/spans.ts";
import { isSecretVariable } from "../workspace/secrets/variables.ts";

const HEREDOC = /(?<!<)<<-?[ \t]?\\?(["']?)([A-Za-z_][\w.-]{0,60})\1/;

/** Arguments that usually carry a file's content or a message's body. */
const CONTENT_KEY = /content|text|body|source|patch|diff|data|edits|^old|^new/i;
const MAX_ARGUMENTS = 12;
const MAX_ARGUMENT_LENGTH = 200;

/** What a call asks for, without the content of any file. The result is not yet masked. */
export const summarise = (tool: ToolCall, actions: readonly Action[]): string =>
  actions.map(describe).join("; ") || describeArguments(tool.input);

function describe(action: Action): string {
  switch (action.kind) {
    case "shell":
      return withoutHeredocs(action.command);
    case "search":
      return `${action.pattern} in ${action.path}`;
    case "opaque":
      return describeArguments(action.input);
    case "discard-worktree":
      return "discard the work tree";
    default:
      return action.path;
  }
}

/** A heredoc is how a shell writes a file. Mistaking something else for one only shortens the summary. */
function withoutHeredocs(command: string): string {
  const kept: string[] = [];
  let delimiter: string | undefined;
  for (const line of command.split("\n")) {
    if (delimiter === undefined) {
      delimiter = HEREDOC.exec(line)?.[2];
      kept.push(delimiter === undefined ? line : `${line} …`);
    } else if (line.trim() === delimiter) delimiter = undefined;
  }
  return kept.join("\n");
}

function describeArguments(input: unknown): string {
  if (!isRecord(input)) return "";
  return Object.entries(input)
    .slice(0, MAX_ARGUMENTS)
    .map(([key, value]) => `${key}=${describeValue(key, value)}`)
    .join(" ");
}

function describeValue(key: string, value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "[…]" : "{…}";
  const text = String(value);
  if (isSecretVariable(key) && isSecretVariable(key, text)) return placeholder();
  const isContent = CONTENT_KEY.test(key) || text.length > MAX_ARGUMENT_LENGTH || text.includes("\n");
  return isContent && typeof value === "string" ? `(${count(text.length, "character")})` : text;
}
