import { basename } from "node:path";
import type { Frame, Runner, Status } from "./frame.ts";
import { Invocation, type Program } from "./invocation.ts";
import { isKnown, shown, UNKNOWN } from "./marks.ts";
import { followConventions } from "./programs/conventions.ts";
import { programNamed } from "./programs/index.ts";
import { runPawlByPath } from "./programs/pawl.ts";
import { runScriptFile } from "./programs/shell/shells.ts";
import { evaluate, runBash } from "./shell/interpret.ts";
import { runBatchFile, runCmd } from "./windows/cmd/interpret.ts";
import { runPowerShell } from "./windows/powershell/interpret.ts";

/** `/usr/bin/python3.12` is `python`, `RM.EXE` is `rm`, and zsh's `=rm` is too. */
function findProgram(command: string): { name: string; program: Program | undefined } {
  const name = basename(command.replaceAll("\\", "/")).replace(/^=|\.(?:exe|cmd|bat|com)$/gi, "");
  for (const candidate of [
    name,
    name.toLowerCase(),
    name.replace(/(?<=[a-z])[-.]?[\d.]+$/, ""),
    name.replace(/\..*/, ""),
  ]) {
    const program = programNamed(candidate);
    if (program) return { name: candidate === name.toLowerCase() ? candidate : name, program };
  }
  return { name, program: undefined };
}

function runProgram([command = "", ...args]: readonly string[], frame: Frame): Status {
  const { name, program } = findProgram(command);
  const call = new Invocation(name, args, frame);
  call.emit({ kind: "run", program: shown(name), args: isKnown(args.join("")) ? args : args.map((arg) => shown(arg)) });

  frame.analysis.nested(() => {
    if (!program && /\.(?:bat|cmd)$/i.test(command) && runBatchFile(call, command)) return;
    // A script of the project's may share a known program's name, as `./clean.sh` and `bin/rails` do.
    const isLocal =
      isKnown(command) && command.includes("/") && !/^\/(?:usr|s?bin|opt|nix|snap)\/|node_modules\//.test(command);
    if (isLocal && runScriptFile(call, command, { shellOnly: program !== undefined })) return;
    if (program && !(isLocal && /\.(?:sh|bash|py|[cm]?[jt]s|rb)$/.test(command) && !programNamed(name))) program(call);
    else call.unknown();
    if (call.isUnknown) runPawlByPath(call, command);
    if (call.isUnknown) followConventions(call, (other) => programNamed(other) !== undefined);
  });
  if (!call.hasOutput) call.print(UNKNOWN);
  return call.status;
}

const SHELLS = { bash: runBash, powershell: runPowerShell, cmd: runCmd };

export const runner: Runner = {
  program: runProgram,
  evaluate,
  script: (source, dialect, frame) => SHELLS[dialect](source, frame),
};
