import { spawn } from "node:child_process";
import { messageOf } from "../../engine/errors.ts";
import { HUNG_UP, isOneOf } from "../../system/expected.ts";
import type { Fields } from "../fields.ts";
import type { Launch } from "../install/installer.ts";
import type { FlatReply } from "../translate/flat-reply.ts";

/** What `init` writes into a plugin's file. */
export interface Installed {
  /** How to start Pawl for each event. */
  readonly launches: Readonly<Record<string, Launch>>;
  /** Pawl's own folder. */
  readonly state: string;
  /** Where to start it, if that matters. */
  readonly cwd?: string;
}

function run(
  { command, args }: Launch,
  input: string,
  options: { cwd?: string; signal?: AbortSignal },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(args ? command : "/bin/sh", args ?? ["-c", command], { ...options, windowsHide: true });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    // A launcher that fails reads nothing, and its exit code tells.
    child.stdin.on("error", (error) => isOneOf(error, HUNG_UP) || reject(error));
    child.stdin.end(input);
    child.on("error", reject).on("close", (code) => {
      if (code === 0) resolve(Buffer.concat(stdout).toString());
      else reject(new Error(Buffer.concat(stderr).toString().trim() || `its hook ended with code ${code}`));
    });
  });
}

/** Sends one event to Pawl. Never rejects: before a tool call, whatever goes wrong is a refusal, and after one it withholds. */
export async function send(
  { launches, cwd }: Installed,
  event: string,
  fields: Fields,
  signal?: AbortSignal,
): Promise<FlatReply> {
  try {
    const launch = launches[event];
    if (!launch) throw new Error(`its plugin is not set up for ${event}; run \`pawl init\``);
    const payload = JSON.stringify({ hook_event_name: event, pid: process.pid, ...fields });
    const reply = await run(launch, payload, { cwd, signal });
    return reply.trim() ? JSON.parse(reply) : {};
  } catch (error) {
    const cause = messageOf(error);
    const said = (lead: string): string => (cause.startsWith("Pawl ") ? cause : `${lead}: ${cause}.`);
    if (event === "PreToolUse") return { refusal: said("Pawl blocked this call, because it could not check it") };
    if (event !== "PostToolUse") return { notice: said("Pawl could not handle this event, so nothing was checked") };
    const output = `The call has run, but Pawl could not check its output and has withheld it: ${cause}.`;
    return { output, notice: output };
  }
}

/** Both hosts run the very object that they showed the plugin, and ignore any other. */
export function replaceFields(target: Fields, fields: unknown): void {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, fields);
}

export interface Block {
  readonly type: string;
  readonly text?: string;
}

/** A tool's result with a reply's text and context in it. Images stay. */
export function amended(content: readonly Block[], { output, context }: FlatReply): Block[] {
  const text = (each: string | undefined): Block[] => (each === undefined ? [] : [{ type: "text", text: each }]);
  const kept = output === undefined ? content : content.filter(({ type }) => type === "image");
  return [...text(output), ...kept, ...text(context)];
}
