// Reads what a handler came back with, the same way for every type.
import * as v from "valibot";
import { specOf } from "../../protocol/events.ts";
import { type HookOutput, outputSchema, type SpecificOutput } from "../../protocol/hook-output.ts";
import type { HandlerConfig } from "../../system/config/hook-types.ts";
import { expecting } from "../../system/expected.ts";
import { parseJson } from "../../system/json.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import type { HandlerResult } from "./handlers/handler.ts";

export interface HandlerReply extends Omit<HookOutput, "decision" | "reason" | "hookSpecificOutput"> {
  /** Why the handler blocks, if it does and the event can be blocked. */
  readonly block?: string;
  /** Only the fields that count at this event. */
  readonly specific: SpecificOutput;
}

class GarbledReply extends Error {
  override readonly name = "GarbledReply";
}

const NO_REASON = "A hook blocked this, and gave no reason.";

/** A command that begins its output with this only watches. */
const ASYNC_LINE = /^\s*\{\s*"async"\s*:\s*true[^\n]*/;

const DECISION_KEY = /"(?:hookSpecificOutput|permissionDecision|decision)"\s*:/;

const blocking = (event: string, reason: string | null | undefined): Pick<HandlerReply, "block"> =>
  specOf(event).block ? { block: reason?.trim() || NO_REASON } : {};

function parseOutput(stdout: string, event: string): HookOutput {
  const json = parseJson(stdout);
  if (json === undefined) {
    throw new GarbledReply(
      stdout.startsWith("{") ? "its reply is cut off or is not JSON" : "it printed text before its JSON",
    );
  }
  if (isRecord(json) && "permissionDecision" in json) {
    throw new GarbledReply("permissionDecision belongs inside hookSpecificOutput");
  }
  const { success, output, issues } = v.safeParse(outputSchema(), json);
  if (!success) {
    const [{ expected, received }] = issues;
    const cause =
      received === "undefined" ? "is missing" : `must be ${expected ?? "an object"}, not ${oneLine(received, 40)}`;
    throw new GarbledReply(`in its reply, ${v.getDotPath(issues[0]) ?? "the whole"} ${cause}`);
  }
  const named = output.hookSpecificOutput?.hookEventName ?? event;
  if (named !== event) throw new GarbledReply(`its reply is for ${oneLine(named, 40)}, and this is ${event}`);
  return output;
}

function fromOutput({ decision, reason, hookSpecificOutput, ...common }: HookOutput, event: string): HandlerReply {
  const fields = specOf(event).output ?? [];
  const given = fields.map((field) => [field, hookSpecificOutput?.[field]]);
  const specific: SpecificOutput = Object.fromEntries(
    given.filter(([, value]) => value !== undefined && value !== null),
  );
  if (decision === "approve" && fields.includes("permissionDecision")) specific.permissionDecision ??= "allow";
  return {
    ...common,
    specific,
    ...(decision === "block" && blocking(event, reason)),
    ...(specific.permissionDecision === "deny" && blocking(event, specific.permissionDecisionReason)),
    ...(specific.decision?.behavior === "deny" && { block: specific.decision.message || NO_REASON }),
  };
}

function readStdout(stdout: string, event: string): HandlerReply {
  const { plain } = specOf(event);
  const isWhole = stdout.startsWith("{") && stdout.endsWith("}");
  // Where text means nothing, text around a decision is a decision that would be lost.
  if (isWhole || (!plain && (stdout.startsWith("{") || DECISION_KEY.test(stdout)))) {
    return fromOutput(parseOutput(stdout, event), event);
  }
  if (!plain || stdout === "") return { specific: {} };
  return {
    specific: plain === "worktreePath" ? { worktreePath: stdout.split("\n").at(-1) } : { additionalContext: stdout },
  };
}

function readExit({ code, stdout, stderr }: Extract<HandlerResult, { kind: "exit" }>, event: string): HandlerReply {
  if (code === 0) return readStdout(stdout.trim(), event);
  // Beside a garbled reply, the exit code is the better thing to report.
  const printed = expecting("GarbledReply", () => readStdout(stdout.trim(), event));
  if (printed?.block) return printed;
  const said = stderr.trim();
  if (code !== 2) throw new Error(`it exited with code ${code}${said && `: ${oneLine(said, 300)}`}`);
  return { specific: {}, ...(specOf(event).block ? blocking(event, said) : { systemMessage: said }) };
}

/** What a background command leaves for the model. Its decisions count for nothing. */
export function notesOf(result: HandlerResult, event: string, wakes = false): string[] {
  if (result.kind !== "exit") return [];
  if (result.code === 2) return wakes ? [result.stderr.trim() || result.stdout.trim()] : [];
  const { specific, systemMessage } = readExit({ ...result, stdout: result.stdout.replace(ASYNC_LINE, "") }, event);
  return [specific.additionalContext, systemMessage].flatMap((text) => text || []);
}

/** Throws, naming the cause, on a failure or a garbled reply. */
export function readReply(result: HandlerResult, event: string, handler: HandlerConfig): HandlerReply {
  if (result.kind === "exit") {
    if (!ASYNC_LINE.test(result.stdout)) return readExit(result, event);
    return { specific: { additionalContext: notesOf(result, event).join("\n") } };
  }
  if (result.ok) return { specific: {} };
  const endsTurn = handler.type === "prompt" && !handler.continueOnBlock && /^(?:Pre|Post)ToolUse$/.test(event);
  return {
    specific: {},
    ...blocking(event, result.reason),
    ...(endsTurn && { continue: false, stopReason: result.reason }),
  };
}
