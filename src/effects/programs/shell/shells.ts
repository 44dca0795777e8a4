import { basename } from "node:path";
import { withLf } from "../../../system/text.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { peersOf } from "../../shell/redirect.ts";
import { byName } from "../../tables.ts";
import { openShell } from "../network/remote-code.ts";
import type { Programs } from "../program.ts";
import { namesCheck } from "../traits.ts";
import { takeShellOptions } from "./builtins.ts";

/** Keeps a script that starts itself from being followed for ever. */
const runningScripts = (): Set<string> => new Set();

/** Follows a script once, however it reaches itself again. It is at `path`, if anywhere, and `name` says which part of that. */
export function once({ analysis, disk }: Invocation, path: string | undefined, name: string, follow: () => void): void {
  const running = analysis.memo(runningScripts);
  const real = path && disk.locate(path);
  const key = `${real} ${name}`;
  if (running.has(key)) return;
  const outer = analysis.scripts;
  running.add(key);
  if (real) analysis.scripts = [...outer, real];
  follow();
  analysis.scripts = outer;
  running.delete(key);
}

/** Runs a file that is named as a command, by its `#!` line. Returns false if it is no script that can be read. */
export function runScriptFile(call: Invocation, path: string, { shellOnly = false } = {}): boolean {
  const text = call.disk.kind(path) === "file" ? call.disk.peek(path) : UNKNOWN;
  const [first = "sh", ...options] = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const interpreter =
    basename(first) === "env" ? options.filter((word) => word !== "-S") : [basename(first), ...options];
  const isShell = byName(shells).has(interpreter[0] ?? "");
  if (text.startsWith(UNKNOWN) || text.includes("\0") || (shellOnly && !(isShell && /\.(?:ba|z)?sh$/.test(path))))
    return false;
  call.exec([...interpreter, path, ...call.args]);
  return true;
}

function shell(call: Invocation): void {
  if (call.args.includes("--version") || call.args.includes("--help")) return;
  const options = new Set<string>();
  const { letters, rest } = takeShellOptions(call.args, options);
  if (options.has("noexec")) return;
  if (call.name === "zsh") options.delete("noglob"); // its `-f` skips the start-up files
  const launch = { options: [...options], isZsh: call.name === "zsh" };
  const [first, ...others] = rest;

  if (letters.includes("c")) call.script(first ?? "", { ...launch, args: others.length > 0 ? others : undefined });
  else if (first === undefined || first === "-" || letters.includes("s")) {
    // With no script of its own, it takes its commands from whatever the call has connected to.
    if (!call.frame.stdin?.text.trim() || !isKnown(call.frame.stdin.text))
      for (const peer of peersOf(call.analysis)) openShell(call, peer);
    call.script(call.stdin() ?? "", { ...launch, args: [call.name, ...(first === "-" ? others : rest)] });
  } else {
    call.runFile(first);
    // A script saved with CRLF is still meant to do what its lines say.
    const source = withLf(call.read(first));
    once(call, first, others.join(" "), () => call.script(source, { ...launch, args: rest }));
  }
}

/** Given no script, a shell runs what is piped to it, which may be a download. */
const hasKnownScript = ({ args, frame }: Invocation): boolean =>
  args.some((arg) => !/^-s?$/.test(arg)) || isKnown(frame.stdin?.text ?? "");

export const shells: Programs = {
  // e.g. d=dist; sh -c 'rm -rf $d/*' → files.home
  "sh bash zsh dash ksh ash mksh fish": {
    run: shell,
    traits: { wraps: hasKnownScript, check: ({ args: [script = ""] }) => namesCheck(script) },
  },
};
