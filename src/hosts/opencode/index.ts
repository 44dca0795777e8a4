import type { ToolCall } from "../../engine/points.ts";
import { fieldsOf } from "../fields.ts";
import { pluginHost } from "../plugin/host.ts";
import { mcpName, PATCH, SHELL, type ToolTable, type Translated, translate, type Where } from "../translate/calls.ts";
import { servicesOf } from "../translate/services.ts";
import { settings } from "./settings.ts";

const keys = { file_path: "filePath" };

const TOOLS: ToolTable = {
  bash: { as: SHELL, folder: "workdir" },
  read: { as: "Read", keys },
  write: { as: "Write", keys },
  edit: { as: "Edit", keys: { ...keys, old_string: "oldString", new_string: "newString", replace_all: "replaceAll" } },
  apply_patch: { as: PATCH, keys: { command: "patchText" } },
  grep: { as: "Grep", keys: { glob: "include" }, implied: { output_mode: "content" } },
  glob: { as: "Glob" },
  task: { as: "Agent" },
  skill: { as: "Skill", keys: { skill: "name" } },
  todowrite: { as: "TodoWrite" },
  question: { as: "AskUserQuestion" },
  webfetch: { as: "WebFetch" },
  websearch: { as: "WebSearch" },
  read_mcp_resource: { as: "ReadMcpResourceTool" },
};

/** An MCP tool is `<server>_<tool>`, and nothing else marks it as one. */
export function callOf(call: ToolCall, where: Where): Translated {
  const [, server, tool] = (!Object.hasOwn(TOOLS, call.name) && /^([^_]+)_([^_].*)/.exec(call.name)) || [];
  return translate(TOOLS, server && tool ? { ...call, name: mcpName(server, tool) } : call, where);
}

export const opencode = pluginHost(
  "opencode",
  settings,
  callOf,
  servicesOf({
    program: "opencode",
    args: ["run", "--pure", "--format=json", "--title=Pawl"],
    env: { OPENCODE_PERMISSION: '{"*":"deny"}', OPENCODE_DB: ":memory:" },
    answerIn(rows) {
      const partOf = (kind: string) => fieldsOf(rows.findLast(({ type }) => type === kind)?.part);
      return { ...fieldsOf(partOf("step_finish").tokens), text: partOf("text").text };
    },
  }),
);
