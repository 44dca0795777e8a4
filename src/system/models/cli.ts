import { join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { writeAtomically } from "../files.ts";
import type { Env } from "../place.ts";
import { describeEnding, runShell } from "../process.ts";
import { oneLine } from "../text.ts";
import { type CliRoute, type Completion, estimateTokens, type Question } from "./model.ts";

const MAX_OUTPUT = 1024 * 1024;

/** Asks through a host's own program. `cwd` must be no project's, or the program would load that project's settings. */
export async function askCli(
  { cli, path, model }: CliRoute,
  question: Question,
  { cwd, env, signal }: { readonly cwd: string; readonly env: Env; readonly signal: AbortSignal },
): Promise<Completion> {
  const output = { stdout: "", stderr: "" };
  const collect = (stream: keyof typeof output) => (text: string) => {
    output[stream] += text;
    if (output[stream].length > MAX_OUTPUT) throw new Error(`\`${cli.program}\` printed more than 1 MB`);
  };
  for (const [name, text] of Object.entries(cli.files ?? {})) writeAtomically(join(cwd, name), text);
  const ending = await runShell({
    command: [path, ...cli.args(question, model)],
    cwd,
    env: cli.env(question, env),
    input: cli.input?.(question) ?? question.prompt,
    timeoutMs: Infinity,
    signal,
    onOutput: collect("stdout"),
    onStderr: collect("stderr"),
    endLeftovers: true,
  });
  signal.throwIfAborted();
  try {
    const { text, usage } = cli.parse(output.stdout);
    if (usage.input > 0) return { text, usage };
    // This program prints bare text, so only its exit code tells an answer from a complaint.
    if (cli.input && (ending.kind !== "exited" || ending.code !== 0)) throw new Error(text);
    return { text, usage: { input: estimateTokens(question), output: Math.ceil(Buffer.byteLength(text) / 3) } };
  } catch (error) {
    const cause = output.stdout.trim() ? messageOf(error) : output.stderr.trim() || "it printed nothing";
    throw new Error(`\`${cli.program}\` ${describeEnding(ending, Infinity)}: ${oneLine(cause, 300)}`);
  }
}
