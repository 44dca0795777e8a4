// What all kinds of request share on their way into the store.

import type { Assessment } from "../../assess/assessment.ts";
import type { EventContext } from "../../assess/context.ts";
import { askerIn, withAsker } from "../../assess/explain/asker.ts";
import { splitClaim } from "../../assess/explain/claim.ts";
import { withConcerns } from "../../assess/explain/concerns.ts";
import { taskIn } from "../../assess/explain/task.ts";
import { messageOf } from "../../engine/errors.ts";
import type { Concern, Explanation } from "../../protocol/explanation.ts";
import type { Explainer } from "../../protocol/extras.ts";
import type { Payload } from "../../protocol/payload.ts";
import type { Kind, Remark, Request } from "../../records/requests/request.ts";
import { newRequestId, RequestStore } from "../../records/requests/store.ts";
import { recordFailure } from "../../system/failures.ts";
import { clip, visible } from "../../system/text.ts";
import { canonical } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";
import { addMark } from "./marks.ts";
import { askWhy, mayAskWhy } from "./why.ts";

const HOUR_MS = 60 * 60 * 1000;
const MAX_TEXT = 2000;

/** A held request turns into one in the terminal after an hour, and lives on as that. */
const LIFE_MS: Readonly<Record<Kind, number>> = {
  held: 12 * HOUR_MS,
  terminal: 12 * HOUR_MS,
  question: 12 * HOUR_MS,
  parked: 24 * HOUR_MS,
  gate: 24 * HOUR_MS,
  refusal: 24 * HOUR_MS,
};

/** The same for calls that are identical in all but the reason that the agent gives. */
export function keyOf(call: Assessment): string {
  const { session, place, tool } = call;
  return sha256(canonical([session.host, place.project, place.cwd, tool.name, splitClaim(call).input ?? null]));
}

/** A call's explanation for a card or a dialog. Unless `concerns` are given, they are the rules' findings. */
export async function explanationFor(
  call: Assessment,
  { agent_type }: Payload,
  concerns?: readonly Concern[],
): Promise<Explanation> {
  const explanation = await call.explanation();
  return withAsker(concerns ? withConcerns(explanation, concerns) : explanation, call, agent_type);
}

export const safeText = ({ workspace }: EventContext, text: string): string =>
  visible(clip(workspace.secrets.mask(text.trim()), MAX_TEXT));

export type Details = Pick<Request, "kind" | "key" | "call" | "effects" | "explanation" | "text" | "holder">;

export function fileRequest(ctx: EventContext, details: Details): Request {
  const { place, session } = ctx;
  const { kind, key, call, explanation } = details;
  const store = new RequestStore(place.state);
  store.all(); // with no inbox running, nothing else clears away the old ones
  const who = { host: session.host, session: session.id, agent: session.agent, pid: session.pid };
  const context = { asker: explanation?.asker ?? askerIn(ctx), task: explanation ? explanation.task : taskIn(ctx) };
  const id = newRequestId();
  // The mark comes first, so that no card can be seen that a later event would not retire.
  if (kind !== "refusal" && kind !== "gate") addMark(ctx, { kind: "request", id, key, call });
  return store.file({ ...details, ...who, project: place.project, ...context }, LIFE_MS[kind], id);
}

/** Adds what models have to say: the person's own `prompt` hooks if there are any, or else Pawl's "why". Never rejects. */
export async function addRemarks(
  ctx: EventContext,
  { id, explanation }: Request,
  explainers: readonly Explainer[],
  signal: AbortSignal,
): Promise<void> {
  const { state } = ctx.place;
  const add = async (by: Remark["by"], explainer: Explainer): Promise<void> => {
    try {
      const text = safeText(ctx, (await explainer(signal)) ?? "");
      if (text) new RequestStore(state).addRemark(id, { v: 1, by, text });
    } catch (error) {
      if (!signal.aborted) recordFailure(state, "explain", messageOf(error));
    }
  };
  await Promise.all(explainers.map((explainer) => add("hook", explainer)));
  if (explainers.length === 0 && explanation && mayAskWhy(ctx))
    await add("why", () => askWhy(explanation, ctx, signal));
}
