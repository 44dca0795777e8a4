import type { Requests } from "../../features/user-hooks/output.ts";
import { clip } from "../../system/text.ts";
import type { Answer, HostRequest } from "../host.ts";
import { FEEDBACK } from "./prompts.ts";
import { textOf } from "./request.ts";

/** An answer in the few terms that every host's reply is made of. At most one of the first three is there. */
export interface Gist {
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

export const NOBODY = "Nobody can be asked from this hook, so the call is blocked until the person approves it.";

/** A reply with no reason in it reads as no objection. */
const reasonOf = ({ reason }: { readonly reason: string }): string =>
  reason.trim() ? reason : "A hook objects to this.";

export const joined = (...texts: readonly (string | undefined)[]): string | undefined =>
  texts.filter(Boolean).join("\n\n") || undefined;

function beforeTool(
  { session, inHostWords }: HostRequest,
  { event, outcome: { decision, tool } }: Extract<Answer, { point: "beforeToolCall" }>,
  { permission }: Requests,
): Gist {
  if (decision.kind === "deny") return { refusal: reasonOf(decision) };
  if (permission?.decision === "defer") return { refusal: permission.reason || "A hook has put this call off." };
  const isRewritten = tool.input !== event.tool.input;
  // The host would run the old input, which the guard never judged.
  if (isRewritten && !inHostWords) {
    const wanted = clip(JSON.stringify(tool.input), 2000);
    return { refusal: `A hook rewrote this call, and the new one cannot be run in its place. Call it with: ${wanted}` };
  }
  const input = isRewritten ? inHostWords?.(tool.input) : undefined;
  if (decision.kind === "pass") return { input, allow: permission?.decision === "allow" || undefined };
  return session.attended ? { input, question: reasonOf(decision) } : { refusal: `${reasonOf(decision)}\n${NOBODY}` };
}

function verdictOf(request: HostRequest, answer: Answer, requests: Requests, halt: string | undefined): Gist {
  if (answer.point === "afterToolCall") {
    const { content } = answer.outcome.result;
    return content === answer.event.result.content ? {} : { output: textOf(content) || JSON.stringify(content) };
  }
  if (!("decision" in answer.outcome)) return {};
  const { decision } = answer.outcome;
  const refusal = decision.kind === "deny" ? reasonOf(decision) : undefined;
  if (answer.point === "shouldStopAfterTurn") return refusal && !halt ? { refusal: FEEDBACK + refusal } : {};
  if (answer.point === "beforeToolCall" && !halt) return beforeTool(request, answer, requests);
  return { refusal: refusal ?? halt, allow: (!refusal && requests.fields.decision?.behavior === "allow") || undefined };
}

export function gistOf(request: HostRequest, answer: Answer, requests: Requests): Gist {
  const halt = requests.halt && (requests.halt.reason || "A hook ended the turn.");
  const context = joined(...("context" in answer.outcome ? answer.outcome.context : []), ...requests.context);
  return {
    ...verdictOf(request, answer, requests, halt),
    context: context && clip(context, MAX_CONTEXT),
    notice: answer.notices.join("\n") || undefined,
    halt,
  };
}

/** `undefined` if no field has a value, which is how a host is told of no opinion. */
export const unlessEmpty = (reply: object): object | undefined =>
  Object.values(reply).some((value) => value !== undefined) ? reply : undefined;
