import type { ToolCall } from "../../engine/points.ts";
import { fieldsIn, fieldsOf } from "../fields.ts";
import { mcpName, PATCH, type ToolTable, type Translated, translate, type Where } from "../translate/calls.ts";

const READ = { as: "Read", keys: { file_path: "path" } };
const WRITE = { as: "Write", keys: { file_path: "path", content: "file_text" } };
const EDIT = { as: "Edit", keys: { file_path: "path", old_string: "old_str", new_string: "new_str" } };
const GREP = { as: "Grep", keys: { path: "paths" } };
const GLOB = { as: "Glob", keys: { path: "paths" } };
const AGENT = { as: "Agent", keys: { subagent_type: "agent_type" } };

/** The second dialect has Claude Code's names for the tools, and still Copilot's own for their arguments. */
// biome-ignore format: a line for each tool
const TOOLS: ToolTable = {
  bash: { as: "Bash" }, powershell: { as: "PowerShell" },
  view: READ, Read: READ,
  create: WRITE, Write: WRITE,
  edit: EDIT, Edit: EDIT,
  grep: GREP, rg: GREP, Grep: GREP,
  glob: GLOB, Glob: GLOB,
  task: AGENT, Agent: AGENT,
  web_fetch: { as: "WebFetch" }, web_search: { as: "WebSearch" }, skill: { as: "Skill" },
};

/** An MCP tool is `<server>-<tool>`, and either may have hyphens of its own. No built-in tool has one. */
const MCP_TOOL = /^(.+)-([^-]*_.*)$|^([^-]+)-(.+)$/;

export function callOf({ id, name, input: given }: ToolCall, where: Where): Translated {
  // A patch is bare text. Older versions send all other arguments as JSON text.
  const input = typeof given === "string" && given.trimStart().startsWith("{") ? fieldsIn(given) : given;
  if (name === PATCH || (name === "Edit" && typeof input === "string")) {
    const command = typeof input === "string" ? input : (fieldsOf(input).input ?? fieldsOf(input).patch);
    return { tool: { id, name: PATCH, input: { command } } };
  }
  // An edit that only deletes may leave out the new text.
  if (TOOLS[name] === EDIT) return translate(TOOLS, { id, name, input: { new_str: "", ...fieldsOf(input) } }, where);
  const [server, tool] = (MCP_TOOL.exec(name) ?? []).slice(1).filter(Boolean);
  return translate(TOOLS, { id, name: server && tool ? mcpName(server, tool) : name, input }, where);
}

/** A command that fails is a success to Copilot CLI. It only says so at the end. */
export const EXIT_CODE = /completed with exit code [1-9]\d*>\s*$/;
