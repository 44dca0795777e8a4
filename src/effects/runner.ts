import { basename } from "node:path";
import { hasTrait } from "./effect.ts";
import type { Frame, Runner, Status } from "./frame.ts";
import { Invocation } from "./invocation.ts";
import { DOWNLOADED, holdsDownload, isKnown, shown, UNKNOWN } from "./marks.ts";
import { followConventions } from "./programs/conventions.ts";
import { programNamed } from "./programs/index.ts";
import { noteOutward } from "./programs/outward.ts";
import { runPawlByPath } from "./programs/pawl.ts";
import { behaviourOf, type Description, descriptionOf, type Program } from "./programs/program.ts";
import { runScriptFile } from "./programs/shell/shells.ts";
import { noteTraits, USUAL_TRAITS } from "./programs/traits.ts";
import { evaluate, runBash } from "./shell/interpret.ts";
import { runBatchFile, runCmd } from "./windows/cmd/interpret.ts";
import { runPowerShell } from "./windows/powershell/interpret.ts";

/** Enough for a verb and the options before it. `xargs` may have thousands, and start as many programs. */
const MAX_STARTER_ARGS = 12;

/** The coding agents, which their hosts describe, by name. */
type HostPrograms = ReadonlyMap<string, Program>;

/** `/usr/bin/python3.12` is `python`, `RM.EXE` is `rm`, and zsh's `=rm` is too. */
function findProgram(command: string, hostPrograms: HostPrograms): { name: string; program: Description | undefined } {
  const name = basename(command.replaceAll("\\", "/")).replace(/^=|\.(?:exe|cmd|bat|com)$/gi, "");
  const unversioned = name.replace(/(?<=[a-z])[-.]?[\d.]+$/, "");
  for (const candidate of [name, name.toLowerCase(), unversioned, name.replace(/\..*/, "")]) {
    const program = programNamed(candidate) ?? hostPrograms.get(candidate);
    if (program) return { name: candidate === name.toLowerCase() ? candidate : name, program: descriptionOf(program) };
  }
  return { name, program: undefined };
}

const isDescribed = (name: string): boolean => {
  const program = programNamed(name);
  return program !== undefined && behaviourOf(descriptionOf(program)) !== undefined;
};

/** Follows a command as a script or as a program. Returns whether it was a program whose entry told all. */
function follow(call: Invocation, command: string, program: Description | undefined): boolean {
  const behaviour = program && behaviourOf(program);
  if (!behaviour && /\.(?:bat|cmd)$/i.test(command) && runBatchFile(call, command)) return false;
  // A script of the project's may share a known program's name, as `./clean.sh` and `bin/rails` do.
  const isLocal =
    isKnown(command) && command.includes("/") && !/^\/(?:usr|s?bin|opt|nix|snap)\/|node_modules\//.test(command);
  if (isLocal && runScriptFile(call, command, { shellOnly: behaviour !== undefined })) return false;
  const isNamesake = isLocal && /\.(?:sh|bash|py|[cm]?[jt]s|rb)$/.test(command) && !programNamed(call.name);
  if (program?.traits && !isNamesake) noteTraits(call, program.traits, program);
  if (behaviour && !isNamesake) behaviour(call);
  else if (!call.traits.includes("reads")) call.unknown();
  if (call.isUnknown) runPawlByPath(call, command);
  if (call.isUnknown) followConventions(call, isDescribed);
  return !call.isUnknown;
}

function runProgram([command = "", ...args]: readonly string[], frame: Frame, hostPrograms: HostPrograms): Status {
  const { name, program } = findProgram(command, hostPrograms);
  const call = new Invocation(name, args, frame);
  const { traits, activities, branches, messages, packages, codeFiles, analysis } = call;
  const { starters: startedBy, source } = analysis;
  const words = isKnown(args.join("")) ? args : args.map((arg) => shown(arg));
  const started = { program: shown(name), args: words, folder: shown(frame.scope.cwd), startedBy };
  const run = { kind: "run", ...started, traits, activities, branches, messages, packages, codeFiles, source } as const;
  const input = frame.stdin?.text ?? "";
  call.emit(run);
  analysis.runCode(command);
  if (command.includes("/")) call.runFile(command);
  analysis.starters = [...startedBy, { program: run.program, args: words.slice(0, MAX_STARTER_ARGS) }];
  if (!analysis.nested(() => follow(call, command, program))) noteTraits(call, USUAL_TRAITS);
  analysis.starters = startedBy;
  analysis.source = source;
  if (!hasTrait(run, "reads")) noteOutward(call, run);
  if (!call.hasOutput) call.print(holdsDownload(input) ? DOWNLOADED : UNKNOWN);
  return call.status;
}

const SHELLS = { bash: runBash, powershell: runPowerShell, cmd: runCmd };

export const runnerWith = (hostPrograms: HostPrograms): Runner => ({
  program: (argv, frame) => runProgram(argv, frame, hostPrograms),
  knows: (word) => findProgram(word, hostPrograms).program !== undefined,
  evaluate,
  script: (source, dialect, frame) => SHELLS[dialect](source, frame),
});
