import type { ToolCall } from "../../engine/points.ts";
import { fieldsOf } from "../fields.ts";
import { pluginHost } from "../plugin/host.ts";
import { type ToolTable, type Translated, translate, type Where } from "../translate/calls.ts";
import { textOf } from "../translate/request.ts";
import { servicesOf } from "../translate/services.ts";
import { settings } from "./settings.ts";

const keys = { file_path: "path" };

const TOOLS: ToolTable = {
  bash: { as: "Bash" },
  powershell: { as: "PowerShell" },
  read: { as: "Read", keys },
  write: { as: "Write", keys },
  edit: { as: "Edit", keys: { ...keys, old_string: "oldText", new_string: "newText" } },
  grep: { as: "Grep", keys: { "-i": "ignoreCase" }, implied: { output_mode: "content" } },
  find: { as: "Glob" },
  ls: { as: "LS" },
  read_mcp_resource: { as: "ReadMcpResourceTool" },
};

export function callOf(call: ToolCall, where: Where): Translated {
  if (!Object.hasOwn(TOOLS, call.name)) return translate(TOOLS, call, where);
  const { edits, ...input } = fieldsOf(call.input);
  // pi drops an @ before a path, and takes any kind of space in it for a plain one.
  if (typeof input.path === "string")
    input.path = input.path.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
  if (call.name !== "edit" || !Array.isArray(edits)) return translate(TOOLS, { ...call, input }, where);

  const each = edits.map((edit) =>
    translate(TOOLS, { ...call, input: { ...fieldsOf(edit), path: input.path } }, where),
  );
  const [first] = each;
  if (first && each.length === 1) {
    const inHostWords = (rewritten: unknown): unknown => {
      const { path, oldText, newText } = fieldsOf(first.inHostWords?.(rewritten));
      return { path, edits: [{ oldText, newText }] };
    };
    return { ...first, inHostWords };
  }
  const file_path = fieldsOf(first?.tool.input).file_path ?? input.path;
  return { tool: { ...call, name: "MultiEdit", input: { file_path, edits: each.map(({ tool }) => tool.input) } } };
}

export const pi = pluginHost(
  "pi",
  settings,
  callOf,
  servicesOf({
    program: "pi",
    args: ["--print", "--mode", "json", "--no-session", "--no-tools", "--no-extensions", "--no-skills", "-nc"],
    answerIn(rows) {
      const { content, usage } = fieldsOf(rows.findLast(({ type }) => type === "turn_end")?.message);
      return { ...fieldsOf(usage), text: textOf(content) };
    },
  }),
);
