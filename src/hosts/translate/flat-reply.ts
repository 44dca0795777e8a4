import type { Reply } from "../../protocol/reply.ts";
import { clip } from "../../system/text.ts";
import type { HostRequest } from "../host.ts";
import { FEEDBACK } from "./prompts.ts";
import { textOf } from "./request.ts";

/** A `Reply` in plain texts, for the hosts that have fewer terms than the hook format. At most one of the first three is there. */
export interface FlatReply {
  /** Why the call, prompt or stop is refused. */
  readonly refusal?: string;
  /** What to ask the person before the call runs. Only where one can be asked. */
  readonly question?: string;
  /** The person, or their own hook, has approved the call. */
  readonly allow?: boolean;
  /** The call's new input, in the host's words. */
  readonly input?: unknown;
  /** The text to put in place of the tool's. */
  readonly output?: string;
  /** For the model. */
  readonly context?: string;
  /** For the person. */
  readonly notice?: string;
  /** Why the turn must end. */
  readonly halt?: string;
}

/** The lowest limit that a host sets. */
const MAX_CONTEXT = 10_000;

export const joined = (...texts: readonly (string | undefined)[]): string | undefined =>
  texts.filter(Boolean).join("\n\n") || undefined;

function verdictIn({ occurrence: { point } }: HostRequest, reply: Reply, halt: string | undefined): FlatReply {
  const { refusal, question, permission, input, output, fields } = reply;
  if (point === "afterToolCall")
    return output ? { output: textOf(output.content) || JSON.stringify(output.content) } : {};
  if (point === "onSessionStart" || point === "onSessionEnd") return {};
  if (point === "shouldStopAfterTurn") return refusal && !halt ? { refusal: FEEDBACK + refusal } : {};
  if (refusal ?? halt) return { refusal: refusal ?? halt };
  if (point !== "beforeToolCall") return { allow: fields?.decision?.behavior === "allow" || undefined };
  if (permission?.decision === "defer") return { refusal: permission.reason || "A hook has put this call off." };
  return { input, question, allow: permission?.decision === "allow" || undefined };
}

export function flatten(request: HostRequest, reply: Reply): FlatReply {
  const halt = reply.halt && (reply.halt.reason || "A hook ended the turn.");
  const context = joined(...reply.context);
  return {
    ...verdictIn(request, reply, halt),
    context: context && clip(context, MAX_CONTEXT),
    notice: reply.notices.join("\n") || undefined,
    halt,
  };
}

/** `undefined` if no field has a value, which is how a host is told of no opinion. */
export const unlessEmpty = (reply: object): object | undefined =>
  Object.values(reply).some((value) => value !== undefined) ? reply : undefined;
