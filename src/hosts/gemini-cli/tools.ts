import { isAbsolute, join, resolve } from "node:path";
import type { ToolCall } from "../../engine/points.ts";
import { listNames, lstat } from "../../system/files.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { mcpName, SHELL, type ToolTable, type Translated, translate, type Where } from "../translate/calls.ts";

/** Gemini CLI stops at 50, but does not count the folders that git ignores. */
const MAX_FOLDERS = 200;

const SKIPPED = /^(?:\.git|node_modules)$/;

/** The nearest file below `cwd` whose path ends in `path`. */
function search(path: string, cwd: string): string | undefined {
  const folders = [cwd];
  for (const folder of folders) {
    if (lstat(join(folder, path))) return join(folder, path);
    for (const name of folders.length < MAX_FOLDERS ? listNames(folder) : [])
      if (!SKIPPED.test(name) && lstat(join(folder, name))?.isDirectory()) folders.push(join(folder, name));
  }
  return undefined;
}

/** `@/src/a.ts` and `@src/a.ts` are `src/a.ts`. A tool that `searches` also takes `a.ts` for it. */
function fileMeant(path: string, cwd: string, searches: boolean): string {
  const exists = (name: string): boolean => lstat(resolve(cwd, name)) !== undefined;
  if (isAbsolute(path) || exists(path)) return path;
  const [first = ""] = path.split(/[\\/]/);
  const plain = first !== "@" && exists(first) ? path : path.replace(/^@[\\/]*(?=.)/, "");
  return (searches && !plain.startsWith("~") && search(plain, cwd)) || plain;
}

const SEARCH = { as: "Grep", keys: { path: "dir_path", glob: "include_pattern" } };

const TOOLS: ToolTable = {
  run_shell_command: { as: SHELL, keys: { run_in_background: "is_background" }, folder: "dir_path" },
  read_file: { as: "Read" },
  write_file: { as: "Write" },
  replace: { as: "Edit", keys: { replace_all: "allow_multiple" } },
  grep_search: { ...SEARCH, implied: { output_mode: "content", "-i": true } },
  glob: { as: "Glob", keys: { path: "dir_path" } },
  invoke_agent: { as: "Agent", keys: { subagent_type: "agent_name" } },
  web_fetch: { as: "WebFetch" },
  google_web_search: { as: "WebSearch" },
  write_todos: { as: "TodoWrite" },
  activate_skill: { as: "Skill", keys: { skill: "name" } },
};

/** `server` is the payload's `mcp_context`. Without it, the underscores in an MCP tool's name can only be guessed at. */
export function callOf(call: ToolCall, where: Where, server?: unknown): Translated {
  const [, guessedServer, guessedTool] = /^mcp_([^_]+)_(.+)/.exec(call.name) ?? [];
  const serverName = optionalText(fieldsOf(server), "server_name") ?? guessedServer;
  const toolName = optionalText(fieldsOf(server), "tool_name") ?? guessedTool;
  if (serverName && toolName) return translate({}, { ...call, name: mcpName(serverName, toolName) }, where);
  // Gemini CLI still takes the old name, and shows hooks whichever the model used.
  const name = call.name === "search_file_content" ? "grep_search" : call.name;
  const given = fieldsOf(call.input);
  const path = Object.hasOwn(TOOLS, name) ? optionalText(given, "file_path") : undefined;
  const searches = name === "replace" && given.old_string !== "";
  const input = path ? { ...given, file_path: fileMeant(path, where.cwd, searches) } : call.input;
  const tools = given.names_only === true ? { ...TOOLS, grep_search: SEARCH } : TOOLS;
  return translate(tools, { ...call, name, input }, where);
}

/** A command that fails is no error to Gemini CLI. It only adds this line. */
export const EXIT_CODE = /^Exit Code: [1-9]\d*\n(?:.*\n){0,3}<\/untrusted_context>\s*$/m;

/** A prompt, apart from the content of the files that it mentions. */
export function splitPrompt(prompt: string): { typed: string; attached: string } {
  const [typed = "", ...files] = prompt.split("\n--- Content from referenced files ---");
  return { typed, attached: files.join("\n") };
}

/** What hooks add to a prompt, which Gemini CLI then treats as part of it. */
export const HOOK_CONTEXT = /<hook_context>.*?<\/hook_context>\s*/gs;
