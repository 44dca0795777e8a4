// What all kinds of request share on their way into the store.
import { messageOf } from "../../engine/errors.ts";
import type { ToolCall } from "../../engine/points.ts";
import { recordFailure } from "../../system/failures.ts";
import { clip, visible } from "../../system/text.ts";
import { canonical } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";
import { splitClaim } from "../explain/claim.ts";
import { askerIn } from "../explain/explain.ts";
import { taskIn } from "../explain/task.ts";
import { askWhy, mayAskWhy } from "../explain/why.ts";
import type { Scene } from "../scene.ts";
import type { Explainer } from "../user-hooks/output.ts";
import { addMark } from "./marks.ts";
import type { Kind, Remark, Request } from "./request.ts";
import { newRequestId, RequestStore } from "./store.ts";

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
export function keyOf(tool: ToolCall, scene: Scene): string {
  const { session, place } = scene;
  return sha256(canonical([session.host, place.project, place.cwd, tool.name, splitClaim(tool, scene).input ?? null]));
}

export const safeText = ({ workspace }: Scene, text: string): string =>
  visible(clip(workspace.secrets.mask(text.trim()), MAX_TEXT));

export type Details = Pick<Request, "kind" | "key" | "call" | "effects" | "explanation" | "text" | "holder">;

export function fileRequest(scene: Scene, details: Details): Request {
  const { place, session } = scene;
  const { kind, key, call, explanation } = details;
  const store = new RequestStore(place.state);
  store.all(); // with no inbox running, nothing else clears away the old ones
  const who = { host: session.host, session: session.id, agent: session.agent, pid: session.pid };
  const context = { asker: explanation?.asker ?? askerIn(scene), task: explanation ? explanation.task : taskIn(scene) };
  const id = newRequestId();
  // The mark comes first, so that no card can be seen that a later event would not retire.
  if (kind !== "refusal" && kind !== "gate") addMark(scene, { kind: "request", id, key, call });
  return store.file({ ...details, ...who, project: place.project, ...context }, LIFE_MS[kind], id);
}

/** Adds what models have to say: the person's own `prompt` hooks if there are any, or else Pawl's "why". Never rejects. */
export async function addRemarks(
  scene: Scene,
  { id, explanation }: Request,
  explainers: readonly Explainer[],
  signal: AbortSignal,
): Promise<void> {
  const { state } = scene.place;
  const add = async (by: Remark["by"], explainer: Explainer): Promise<void> => {
    try {
      const text = safeText(scene, (await explainer(signal)) ?? "");
      if (text) new RequestStore(state).addRemark(id, { v: 1, by, text });
    } catch (error) {
      if (!signal.aborted) recordFailure(state, "explain", messageOf(error));
    }
  };
  await Promise.all(explainers.map((explainer) => add("hook", explainer)));
  if (explainers.length === 0 && explanation && mayAskWhy(scene))
    await add("why", () => askWhy(explanation, scene, signal));
}
