// From a loop's own tools to the actions that features read, and to the form that Claude Code's hooks expect.
import type { Action } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import { actionsOf as claudeActionsOf } from "../hosts/claude-code/tools.ts";
import { requiredText } from "../hosts/fields.ts";
import { shellQuote } from "../system/text.ts";
import { isRecord } from "../system/values.ts";
import type { ToolRole, Tools } from "./options.ts";

type Fields = Record<string, unknown>;

/** Each role's keys, with what Claude Code calls that tool and those fields. */
const ROLES = {
  shell: { tool: "Bash", fields: { shell: "command" }, optional: ["cwd", "dialect"] },
  read: { tool: "Read", fields: { read: "file_path" }, optional: [] },
  write: { tool: "Write", fields: { write: "file_path", content: "content" }, optional: [] },
  edit: { tool: "Edit", fields: { edit: "file_path", before: "old_string", after: "new_string" }, optional: [] },
} as const;

const formOf = (role: object) => Object.entries(ROLES).find(([key]) => key in role)?.[1];

function checkRole(name: string, role: unknown): void {
  const form = isRecord(role) ? formOf(role) : undefined;
  const fail = (cause: string): never => {
    throw new TypeError(`The role of the tool "${name}" ${cause}.`);
  };
  if (!isRecord(role) || !form) return fail('must have shell, read, write or edit, as in { shell: "command" }');
  const needed = Object.keys(form.fields);
  const unknown = Object.keys(role).find((key) => ![...needed, ...form.optional].includes(key));
  if (unknown) fail(`cannot have "${unknown}" beside "${needed[0]}"`);
  const missing = [...needed, ...Object.keys(role)].find((key) => typeof role[key] !== "string" || role[key] === "");
  if (missing) fail(`needs "${missing}" to name a field of the tool's input`);
  if (!/^(?:bash|powershell|cmd)$/.test(String(role.dialect ?? "bash")))
    fail("has a dialect other than bash, powershell and cmd");
}

function shellAction(
  role: Extract<ToolRole, { shell: string }>,
  input: Fields,
  text: (field: string) => string,
): Action {
  const { dialect = "bash" } = role;
  const quote = {
    bash: shellQuote,
    powershell: (word: string) => `'${word.replaceAll("'", "''")}'`,
    cmd: (word: string) => `"${word}"`,
  }[dialect];
  const words = input[role.shell];
  const isList = dialect === "bash" && Array.isArray(words) && words.every((word) => typeof word === "string");
  const command = isList ? words.map(quote).join(" ") : text(role.shell);
  const folder = role.cwd && input[role.cwd] ? text(role.cwd).replace(/^-/, "./-") : undefined;
  return { kind: "shell", dialect, command: folder === undefined ? command : `cd ${quote(folder)}\n${command}` };
}

export class Toolbox {
  readonly #roles: ReadonlyMap<string, ToolRole> | undefined;

  constructor(tools: Tools) {
    if (tools === "claude-code") return;
    if (!isRecord(tools)) {
      throw new TypeError('Say what the tools do, as in { tools: { bash: { shell: "command" } } }, or "claude-code".');
    }
    for (const [name, role] of Object.entries(tools)) checkRole(name, role);
    this.#roles = new Map(Object.entries(tools));
  }

  /** Throws when a call lacks a field that its role names, which denies it. */
  readonly actionsOf = (tool: ToolCall): readonly Action[] => {
    if (!this.#roles) return claudeActionsOf(tool);
    const role = this.#roles.get(tool.name);
    if (!role) return [{ kind: "opaque", name: tool.name, input: tool.input }];
    const input = isRecord(tool.input) ? tool.input : {};
    const text = (field: string): string => requiredText(input, field, `the ${tool.name} call`);
    if ("shell" in role) return [shellAction(role, input, text)];
    if ("read" in role) return [{ kind: "read", path: text(role.read) }];
    if ("write" in role) return [{ kind: "write", path: text(role.write), content: text(role.content) }];
    return [
      { kind: "edit", path: text(role.edit), replacements: [{ before: text(role.before), after: text(role.after) }] },
    ];
  };

  /** Pairs of a field's own name and Claude Code's. */
  #renames(name: string): [string, string][] {
    const role = this.#roles?.get(name);
    const fields = (role && formOf(role)?.fields) ?? {};
    return Object.entries<string>(fields).map(([key, theirs]) => [String((role as Fields)[key]), theirs]);
  }

  /** The call as Claude Code would have made it. */
  asClaude(tool: ToolCall): ToolCall {
    const role = this.#roles?.get(tool.name);
    if (!role) return tool;
    const name = "dialect" in role && role.dialect === "powershell" ? "PowerShell" : (formOf(role)?.tool ?? tool.name);
    return { ...tool, name, input: renamed(tool.input, this.#renames(tool.name)) };
  }

  /** An input in Claude Code's form, as the tool of this name takes it. */
  fromClaude(name: string, input: unknown): unknown {
    return renamed(
      input,
      this.#renames(name).map(([own, theirs]) => [theirs, own]),
    );
  }
}

function renamed(input: unknown, pairs: readonly [string, string][]): unknown {
  if (!isRecord(input)) return input;
  const names = new Map(pairs);
  const entries = Object.entries(input);
  const moved = entries.flatMap(([key, value]) => (names.has(key) ? [[names.get(key), value]] : []));
  return Object.fromEntries([...entries.filter(([key]) => !names.has(key)), ...moved]);
}
