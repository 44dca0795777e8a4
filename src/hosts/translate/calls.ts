// Every host's tool calls are put into Claude Code's words, so that one rule or hook serves them all.
import { resolve } from "node:path";
import type { Action } from "../../effects/action.ts";
import { actionsOfPatch } from "../../effects/patch.ts";
import type { ToolCall } from "../../engine/points.ts";
import { lstat } from "../../system/files.ts";
import type { Env } from "../../system/place.ts";
import { actionsOf as actionsInClaudeCode } from "../claude-code/tools.ts";
import { type Fields, fieldsOf, optionalText, requiredText } from "../fields.ts";

/** How one of a host's tools reads in Claude Code's words. */
export interface ToolMapping {
  readonly as: string;
  /** The host's name for each argument that it calls otherwise. */
  readonly keys?: Readonly<Record<string, string>>;
  /** Arguments that the host's tool implies. */
  readonly implied?: Fields;
  /** The argument that names the folder to run in. */
  readonly folder?: string;
}

export type ToolTable = Readonly<Record<string, ToolMapping>>;

export interface TranslatedCall extends ToolCall {
  /** The host may run this shell command in another folder, and does not say. */
  readonly folderUnknown?: boolean;
}

export interface Translated {
  readonly tool: TranslatedCall;
  /** Where it runs, if the call says. */
  readonly cwd?: string;
  /** A rewritten input in the host's words. Absent where the host cannot run one. */
  readonly inHostWords?: (input: unknown) => unknown;
}

export interface Where {
  readonly cwd: string;
  readonly env: Env;
}

export type CallOf = (call: ToolCall, where: Where) => Translated;

/** What a host's one shell tool runs. */
export const SHELL = process.platform === "win32" ? "PowerShell" : "Bash";

/** The tool that Claude Code has none for. Its input is `{ command }`, which holds the patch. */
export const PATCH = "apply_patch";

export const mcpName = (server: string, tool: string): string => `mcp__${server}__${tool}`;

/** Hosts forgive a model that writes a path as a mention or a URL. */
export function pathMeant(path: string, { cwd, env }: Where): string {
  const absolute = (each: string): string =>
    resolve(cwd, env.HOME ? each.replace(/^~(?=[\\/]|$)/, () => env.HOME ?? "") : each);
  const plain = path.replace(/^@/, "").replace(/%([2-7][\da-f])/gi, (code) => decodeURIComponent(code));
  if (plain.startsWith("file://")) return absolute(plain.replace(/^file:\/\/(?:localhost)?/, ""));
  return absolute(plain !== path && lstat(absolute(plain)) ? plain : path);
}

/** `fields` with each `from` key of the pairs called `to`. A stray `to` goes: the host would not read it. */
function renamed(fields: Fields, pairs: readonly (readonly [from: string, to: string])[]): Fields {
  const others = Object.entries(fields).filter(([key]) => !pairs.some((pair) => pair.includes(key)));
  const moved = pairs.flatMap(([from, to]) => (fields[from] === undefined ? [] : [[to, fields[from]]]));
  return Object.fromEntries([...others, ...moved]);
}

export function translate(tools: ToolTable, call: ToolCall, where: Where): Translated {
  const translation = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
  if (!translation) return { tool: call, inHostWords: (input) => input };
  const { as: name, keys = {}, implied = {}, folder } = translation;
  const given = fieldsOf(call.input);
  const toHost = Object.entries(keys);
  const fromHost = toHost.map(([ours, theirs]) => [theirs, ours] as const);
  const input = { ...renamed(given, fromHost), ...implied };
  if (typeof input.file_path === "string") input.file_path = pathMeant(input.file_path, where);
  const dir = folder && optionalText(given, folder);

  // A hook for Claude Code may leave out arguments that only this host has. The folder is not its to change.
  const inHostWords = (rewritten: unknown): Fields => {
    const wanted = Object.entries(fieldsOf(rewritten)).filter(([key]) => !(key in implied));
    const merged = { ...renamed(given, fromHost), ...Object.fromEntries(wanted) };
    return { ...renamed(merged, toHost), ...(folder && { [folder]: given[folder] }) };
  };
  return { tool: { id: call.id, name, input }, cwd: dir ? pathMeant(dir, where) : undefined, inHostWords };
}

/** For a host that gives a call no id: the same before and after the call, and different for one beside it. */
export function idOf(call: unknown): string {
  const text = JSON.stringify(call) ?? "";
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `call-${(hash >>> 0).toString(36)}`;
}

/** What a translated call asks for. Throws, naming the cause, when a known tool lacks an argument that it needs. */
export function actionsOf(tool: TranslatedCall): readonly Action[] {
  const fields = fieldsOf(tool.input);
  const text = (key: string): string => requiredText(fields, key, `the ${tool.name} call`);
  if (tool.name === PATCH) return actionsOfPatch(text("command"));
  if (tool.name === "Delete") return [{ kind: "delete", path: text("file_path") }];
  if (tool.name === "Grep" && Array.isArray(fields.path)) {
    const paths = fields.path.length > 0 ? fields.path : ["."];
    return paths.flatMap((path) => actionsInClaudeCode({ ...tool, input: { ...fields, path } }));
  }
  const actions = actionsInClaudeCode(tool);
  return tool.folderUnknown ? actions.map((action) => ({ ...action, folderUnknown: true })) : actions;
}
