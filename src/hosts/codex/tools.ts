import { resolve } from "node:path";
import type { ToolCall } from "../../engine/points.ts";
import { lstat, realPath } from "../../system/files.ts";
import { fieldsIn, fieldsOf, optionalText } from "../fields.ts";
import { PATCH, SHELL, type ToolTable, type Translated, translate, type Where } from "../translate/calls.ts";
import { headOf, lastLineWith, tailOf } from "../translate/tail.ts";

const TOOLS: ToolTable = {
  Bash: { as: SHELL },
  view_image: { as: "Read", keys: { file_path: "path" } },
  spawn_agent: { as: "Agent", keys: { prompt: "message" } },
  collaborationspawn_agent: { as: "Agent", keys: { prompt: "message" } },
  read_mcp_resource: { as: "ReadMcpResourceTool" },
};

const CHANGE_OF_FOLDER = /^\s*cd +(?:([\p{L}\p{N}_./][\p{L}\p{N}_./@+-]*)|'([^'\n]+)'|"([^"$`\\\n]+)") *&&/u;
const HEREDOC = /^\s*apply_?patch *<< *(['"]?)(\w+)\1 *\n/;

/** The patch in a command that is nothing else, but for a `cd` before it. Codex applies that without a shell. */
function patchIn(command: string | undefined): { patch: string; dir?: string } | undefined {
  const [cd = "", ...dirs] = CHANGE_OF_FOLDER.exec(command ?? "") ?? [];
  const rest = command?.slice(cd.length).trimEnd() ?? "";
  const [opening, quote, delimiter] = HEREDOC.exec(rest) ?? [];
  const lines = opening ? rest.split("\n") : [];
  if (!opening || lines.indexOf(delimiter ?? "") !== lines.length - 1) return undefined;
  const patch = rest.slice(opening.length, rest.lastIndexOf("\n") + 1);
  // If a shell did get it, that would run these.
  return quote || !/`|\$\(/.test(patch) ? { patch, dir: dirs.find(Boolean) } : undefined;
}

/** A call is the last thing that Codex writes before it asks the hook. */
const TAIL_BYTES = 64 * 1024;

/** For a call that is itself longer than that. */
const LONG_TAIL_BYTES = 2 * 1024 * 1024;

export function callOf(call: ToolCall, where: Where): Translated {
  const command = call.name === "Bash" ? optionalText(fieldsOf(call.input), "command") : undefined;
  const { patch, dir } = patchIn(command) ?? {};
  if (!patch) return translate(TOOLS, call, where);
  return { tool: { ...call, name: PATCH, input: { command: patch } }, cwd: dir && resolve(where.cwd, dir) };
}

/** Whether the shell call that holds a patch was judged as that patch, in a folder that was known. */
export function wasJudgedAsPatch(id: string, transcript: string | undefined): boolean {
  const { args, script = "" } = sourceOf(id, transcript);
  if (args !== undefined) return patchIn(optionalText(fieldsIn(args), "cmd")) !== undefined;
  return /apply_?patch *<< *\\?['"]/.test(script) && workdirOf(id, transcript) !== undefined;
}

/** What the model wrote for a call that is under way: its own arguments or, in code mode, the script that made it. */
function sourceOf(id: string, transcript: string | undefined): { args?: string; script?: string } {
  const isNested = id.startsWith("exec-");
  const mark = isNested ? '"type":"custom_tool_call' : `"call_id":${JSON.stringify(id)}`;
  const within = (bytes: number): unknown => fieldsIn(lastLineWith(tailOf(transcript, bytes), mark)).payload;
  const item = fieldsOf(within(TAIL_BYTES) ?? within(LONG_TAIL_BYTES));
  return isNested ? { script: optionalText(item, "input") } : { args: optionalText(item, "arguments") };
}

/** The session's folder, if a call is to run in another. Codex starts a hook there, which its transcript bears out. */
export function sessionFolderBeside({ cwd, env }: Where, transcript: string | undefined): string | undefined {
  const folder = env.PWD && env.PWD !== cwd ? realPath(env.PWD) : undefined;
  if (!folder || folder === realPath(cwd)) return undefined;
  const records = headOf(transcript, 4096) + tailOf(transcript, TAIL_BYTES);
  return [folder, env.PWD].some((name) => records.includes(`"cwd":${JSON.stringify(name)}`)) ? folder : undefined;
}

/** The folder that a shell call will run in, for a payload that may name the session's. `undefined` if nothing tells. */
export function folderOf(id: string, transcript: string | undefined, cwd: string): string | undefined {
  const dir = workdirOf(id, transcript);
  return dir !== undefined && lstat(resolve(cwd, dir)) ? resolve(cwd, dir) : undefined;
}

function workdirOf(id: string, transcript: string | undefined): string | undefined {
  const { args, script } = sourceOf(id, transcript);
  if (args !== undefined) return optionalText(fieldsIn(args), "workdir") ?? ".";
  if (script === undefined) return undefined;
  const count = (word: string): number => script.split(word).length - 1;
  if (count("workdir") === 0) return ".";
  const named = [...script.matchAll(/workdir["']?\s*:\s*(["'])([^"'\\\n]*)\1\s*[,}]/g)].map(([, , dir = ""]) => dir);
  const isOneFolder = named.length === count("workdir") && named.length === count("exec_command");
  return isOneFolder && new Set(named).size === 1 ? named[0] : undefined;
}
