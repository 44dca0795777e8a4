// Starting a process on Windows, where a program gets one line and splits it by itself.
import childProcess, { type ChildProcess } from "node:child_process";
import { basename, dirname, join, resolve } from "node:path";
import { readText } from "./files.ts";
import type { Env } from "./place.ts";
import { filesFor, findOnPath, isExecutable, system32 } from "./self.ts";

interface Where {
  readonly cwd: string;
  readonly env: Env;
}

/** The last line of a batch file that npm wrote for a package's command: a script for `_prog`, or a program. */
const NPM_SHIM = /(?:^|& ("%_prog%") +)"%dp0%\\([^"%]+)" +%\*\s*$/m;

/** What one of npm's batch files would start. Going around cmd.exe lets an argument be long, or have several lines. */
function behindShim(file: string, env: Env): [string, ...string[]] | undefined {
  const text = readText(file) ?? "";
  const [, interpreter, name] = NPM_SHIM.exec(text) ?? [];
  if (name === undefined) return undefined;
  const target = join(dirname(file), name);
  if (!interpreter) return /\.exe$/i.test(target) ? [target] : undefined;
  // A shim that sets variables of its own has to run.
  if (!text.includes('SET "_prog=node"') || /^@SET /m.test(text)) return undefined;
  const node = [join(dirname(file), "node.exe")].find(isExecutable) ?? findOnPath("node.exe", env);
  return node === undefined ? undefined : [node, target];
}

/** A doubled quote is one quote to the program, and keeps cmd.exe inside the quotes, where `&`, `|` and `^` are text. */
const quoted = (word: string): string => `"${word.replace(/(\\*)("|$)/g, "$1$1$2$2")}"`;

function startLine(line: string, { cwd, env }: Where): ChildProcess {
  const args = ["/d", "/v:off", "/s", "/c", `"${line}"`];
  const options = { cwd, env, windowsHide: true, windowsVerbatimArguments: true };
  return childProcess.spawn(join(system32(env), "cmd.exe"), args, options);
}

/** No quoting protects a `%`, so the line travels in a variable: cmd.exe does not expand what it has expanded. */
function startBatchFile(file: string, args: readonly string[], { cwd, env }: Where): ChildProcess {
  if (args.some((arg) => /[\r\n]/.test(arg)))
    throw new Error(`${basename(file)} is a batch file, and cannot be given an argument with a line break`);
  return startLine("%PAWL_LINE%", { cwd, env: { ...env, PAWL_LINE: [file, ...args].map(quoted).join(" ") } });
}

/** Starts a line in cmd.exe, or a program with arguments that reach it as they are. Throws if there is no such program. */
export function startOnWindows(command: string | readonly string[], { cwd, env }: Where): ChildProcess {
  if (typeof command === "string") return startLine(command, { cwd, env });
  const [name = "", ...args] = command;
  const file = /[\\/]/.test(name) ? filesFor(resolve(cwd, name), env).find(isExecutable) : findOnPath(name, env);
  if (!file) throw new Error(`${name} was not found`);
  const [program, ...first] = /\.(?:cmd|bat)$/i.test(file) ? (behindShim(file, env) ?? []) : [file];
  if (!program) return startBatchFile(file, args, { cwd, env });
  return childProcess.spawn(program, [...first, ...args], { cwd, env, windowsHide: true });
}
