// The one place where what the interceptors returned becomes what a host is told.
import type { Ask, Decision, Deny, Stop } from "../engine/decisions.ts";
import type { Point, ToolCall } from "../engine/points.ts";
import type { Dispatched } from "../engine/types.ts";
import type { HostRequest } from "../hosts/host.ts";
import type { Extras, Reply } from "../protocol/reply.ts";
import { clip } from "../system/text.ts";

const NOBODY = "Nobody can be asked from this hook, so the call is blocked until the person approves it.";

const APPROVED = { decision: "allow", reason: "The person approved this call in Pawl." } as const;

/** A reply with no reason in it reads as no objection. */
const reasonOf = ({ reason }: Ask | Deny): string => (reason.trim() ? reason : "A hook objects to this.");

function beforeTool(
  { session, inHostWords }: HostRequest,
  given: ToolCall,
  { outcome: { decision, tool }, trace }: Dispatched<"beforeToolCall">,
  { permission, summary }: Extras,
): Partial<Reply> {
  if (decision.kind === "deny") return { refusal: reasonOf(decision) };
  const isRewritten = tool.input !== given.input;
  // The host would run the old input, which the guard never judged.
  if (isRewritten && !inHostWords) {
    const wanted = clip(JSON.stringify(tool.input), 2000);
    return { refusal: `A hook rewrote this call, and the new one cannot be run in its place. Call it with: ${wanted}` };
  }
  const input = isRewritten ? inHostWords?.(tool.input) : undefined;
  // Only the answer to an ask can reply with a pass.
  if (decision.kind === "pass")
    return { input, summary, permission: trace.at(-1)?.replied === "pass" ? APPROVED : permission };
  if (!session.attended) return { refusal: `${reasonOf(decision)}\n${NOBODY}` };
  return { input, question: reasonOf(decision), permission: permission?.decision === "defer" ? permission : undefined };
}

function verdictOn(request: HostRequest, done: Dispatched<Point>, extras: Extras): Partial<Reply> {
  const { point, event } = request.occurrence;
  if (point === "beforeToolCall") return beforeTool(request, event.tool, done as Dispatched<typeof point>, extras);
  if (point === "afterToolCall") {
    const { result, withheld } = (done as Dispatched<typeof point>).outcome;
    return result.content === event.result.content ? {} : { output: { content: result.content, withheld } };
  }
  const { decision } = done.outcome as { readonly decision?: Decision };
  return decision?.kind === "deny" ? { refusal: reasonOf(decision) } : { permission: extras.permission };
}

/** Nobody's `allow` beats an ask or a deny. */
export function settle(request: HostRequest, done: Dispatched<Point>, extras: Extras): Reply {
  const { context = [], stop } = done.outcome as { readonly context?: readonly string[]; readonly stop?: Stop };
  const verdict = verdictOn(request, done, extras);
  const denial = extras.proposal?.behavior === "deny" ? extras.proposal : undefined;
  const decision = verdict.refusal ? denial : extras.approval;
  return {
    ...verdict,
    context: [...context, ...(extras.context ?? [])],
    notices: done.notices,
    halt: extras.halt ?? (stop && { reason: stop.reason }),
    terminalSequence: extras.terminalSequence,
    fields: { ...extras.fields, ...(decision && { decision }) },
  };
}
