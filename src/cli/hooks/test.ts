import fs from "node:fs";
import { messageOf } from "../../engine/errors.ts";
import { EVENTS, isToolEvent } from "../../protocol/events.ts";
import { type TrialStep, tryHooks } from "../../runtime/hook-trial.ts";
import { parsePayload } from "../../runtime/payload.ts";
import { writeAll } from "../../runtime/stdio.ts";
import { decodeText, lstat, readText } from "../../system/files.ts";
import { nearest, oneLine, visible } from "../../system/text.ts";
import { UserError } from "../command.ts";
import { paint } from "../style.ts";
import { lintedContext } from "./list.ts";

interface Options {
  readonly payload?: string;
  readonly command?: string;
  readonly json?: boolean;
}

function readPayload(file: string): Record<string, unknown> {
  const refusal = (cause: string): UserError => new UserError(`${cause}. --payload takes a file, or - for stdin.`);
  if (lstat(file)?.isDirectory()) throw refusal(`${oneLine(file)} is a folder`);
  const text = file === "-" ? decodeText(fs.readFileSync(0)) : readText(file);
  if (text === undefined) throw refusal(`There is no file ${oneLine(file)}`);
  try {
    return parsePayload(text);
  } catch (error) {
    throw new UserError(`${messageOf(error).replace("its input", "The payload")}.`);
  }
}

function describe({ hook, skipped, ms, did, error }: TrialStep): string {
  if (skipped) return paint("dim", `       -  ${hook}: skipped, because ${skipped}`);
  const failure = error ? [paint("red", `failed (${oneLine(error, 400)})`)] : [];
  return `${`${ms} ms`.padStart(8)}  ${oneLine(hook)}: ${[...failure, ...did].join(", ") || "no opinion"}`;
}

export async function testHooks(event: string, options: Options): Promise<void> {
  const spec = EVENTS.get(event);
  if (!spec)
    throw new UserError(`There is no event "${oneLine(event)}"; did you mean "${nearest(event, [...EVENTS.keys()])}"?`);
  if (options.command && !isToolEvent(event))
    throw new UserError(`--command needs a tool event, and ${event} is none.`);
  const { place } = lintedContext();
  const result = await tryHooks(place, {
    session_id: "pawl-hooks-test",
    transcript_path: "",
    cwd: place.cwd,
    permission_mode: "default",
    ...spec.input,
    ...(options.payload && readPayload(options.payload)),
    ...(options.command && { tool_name: "Bash", tool_input: { command: options.command } }),
    hook_event_name: event,
  });

  const { code, text } = result.reply;
  const reply = `Reply${code === 0 ? "" : ` (exit code ${code})`}: ${visible(text) || "none"}`;
  const lines = result.steps.length > 0 ? result.steps.map(describe) : [`No hook runs on ${event} here.`];
  // Once a TypeScript hook is loaded, `process.stdout` leads to stderr.
  writeAll(1, `${options.json ? JSON.stringify(result, null, 2) : [...lines, "", reply].join("\n")}\n`);
  // A TypeScript hook may have left a timer or a connection open.
  process.stderr.write("", () => process.exit());
}
