import type { CommandHandler } from "../../../system/config/hook-types.ts";
import { lstat } from "../../../system/files.ts";
import { describeEnding, handlerCommand, runShell } from "../../../system/process.ts";
import { jsonOf } from "../../../system/values.ts";
import { type Handler, MAX_REPLY_LENGTH } from "./handler.ts";

/** Runs a program with the payload on its standard input. */
export const commandHandler: Handler<CommandHandler> = async ({ config, payload, ctx: { place }, signal }) => {
  let [stdout, stderr] = ["", ""];
  const ending = await runShell({
    command: handlerCommand(config),
    cwd: [place.cwd, place.project].find(lstat) ?? place.home, // the agent may have deleted the folder it is in
    env: place.env,
    input: `${jsonOf(payload)}\n`,
    timeoutMs: Infinity,
    signal,
    onOutput(text) {
      stdout += text;
      if (stdout.length > MAX_REPLY_LENGTH) throw new Error("it printed more than 16 MB");
    },
    onStderr(text) {
      if (stderr.length < MAX_REPLY_LENGTH) stderr += text;
    },
  });
  if (ending.kind !== "exited") throw new Error(`it ${describeEnding(ending, Infinity)}`);
  return { kind: "exit", code: ending.code, stdout, stderr };
};
