import { Command } from "commander";
import { thisBuild } from "../runtime/install/build.ts";
import { errorCode } from "../system/files.ts";
import { visible } from "../system/text.ts";
import { allow } from "./allow.ts";
import { changes } from "./changes.ts";
import { check } from "./check.ts";
import type { Register } from "./command.ts";
import { demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { describeError, wordUsageErrors } from "./errors.ts";
import { exportCommand } from "./export.ts";
import { gate } from "./gate.ts";
import { handoff } from "./handoff.ts";
import { hook } from "./hook.ts";
import { hooks } from "./hooks.ts";
import { inbox } from "./inbox.ts";
import { init } from "./init.ts";
import { log } from "./log.ts";
import { memory } from "./memory.ts";
import { pause, resume } from "./pause.ts";
import { peek } from "./peek.ts";
import { approve, deny, pending } from "./pending.ts";
import { projectHook } from "./project-hook.ts";
import { replay } from "./replay.ts";
import { report } from "./report.ts";
import { rewind } from "./rewind.ts";
import { rules } from "./rules.ts";
import { trust } from "./trust.ts";
import { undo } from "./undo.ts";
import { uninstall } from "./uninstall.ts";

// biome-ignore format: one command a line, in the order of `pawl --help`
const COMMANDS: readonly Register[] = [
  init,
  doctor,
  demo,
  check,
  report,
  inbox,
  pending,
  approve,
  deny,
  allow,
  rules,
  hooks,
  trust,
  undo,
  changes,
  rewind,
  gate,
  handoff,
  memory,
  replay,
  pause,
  resume,
  peek,
  log,
  exportCommand,
  uninstall,
  hook,
  projectHook,
];

export function createProgram(version: string): Command {
  const program = new Command("pawl")
    .description("Keeps AI coding agents from destroying work, leaking secrets or calling a red build done.")
    .version(version)
    .showHelpAfterError("Add --help to see the usage.");
  for (const register of COMMANDS) register(program);
  wordUsageErrors(program);
  return program;
}

export async function run(argv: readonly string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") throw error;
      process.exit(); // the reader has had enough, as in `pawl log | head`
    });
  }
  try {
    await createProgram(thisBuild().version).parseAsync(argv);
  } catch (error) {
    process.stderr.write(`pawl: ${visible(describeError(error))}\n`);
    process.exitCode = 1;
  }
}
