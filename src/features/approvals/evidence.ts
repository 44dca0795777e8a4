// A host does not say when its dialog was answered. Later events do.

import { MALFORMED_CALL } from "../../effects/action.ts";
import type { ToolCall } from "../../engine/points.ts";
import { expecting } from "../../system/expected.ts";
import { isRecord } from "../../system/values.ts";
import { explain } from "../explain/explain.ts";
import type { Scene } from "../scene.ts";
import type { Payload } from "../user-hooks/handlers/handler.ts";
import { fileRequest, keyOf, safeText } from "./filing.ts";
import { type Found, marksOf } from "./marks.ts";
import { RequestStore } from "./store.ts";

/** How long after its mark a request may still be on its way to the disk. */
const FILING_MS = 10_000;

/** Ends the dialogs among some marks. A parked call stays, since it is meant to outlast the run. */
function retire(marks: readonly Found[], { place }: Scene, { isTurnOver }: { isTurnOver: boolean }): void {
  const store = new RequestStore(place.state);
  for (const mark of marks) {
    if (mark.kind === "request" && mark.ageMs < FILING_MS && !store.knows(mark.id)) continue;
    const request = mark.kind === "request" ? store.get(mark.id) : undefined;
    const isParked = request?.kind === "parked";
    if (isParked && !isTurnOver) continue;
    if (isParked) store.orphan(request.id);
    else if (request) store.end(request.id, "retired");
    mark.remove();
  }
}

const ownMarks = (scene: Scene): Found[] => marksOf(scene).filter(({ agent }) => agent === scene.session.agent);

/** The call has run, failed or been refused. */
export function onCallOver(tool: ToolCall, scene: Scene): void {
  const marks = ownMarks(scene);
  // A malformed call was never asked about.
  const key = expecting(MALFORMED_CALL, () => keyOf(tool, scene));
  const alike = marks.filter((mark) => key !== undefined && mark.key === key);
  // Of identical calls, each has its own id. The id alone counts where the person changed the input in the dialog.
  const same = (alike.length > 0 ? alike : marks).filter(({ call }) => call === tool.id);
  const unnamed = alike.filter(({ call }) => !call || !tool.id);
  const isRequest = ({ kind }: Found): boolean => kind === "request";
  const oldest = same.some(isRequest) ? undefined : unnamed.find(isRequest);
  retire([...same, ...unnamed.filter((mark) => mark === oldest || !isRequest(mark))], scene, { isTurnOver: false });
}

export function onBatchOver({ tool_calls: calls }: Payload, scene: Scene): void {
  for (const { tool_use_id = "", tool_name, tool_input } of Array.isArray(calls) ? calls.filter(isRecord) : [])
    onCallOver({ id: String(tool_use_id), name: String(tool_name), input: tool_input }, scene);
}

/** The agent has stopped, was interrupted, or was spoken to. Its background subagents may still be waiting. */
export const onTurnOver = (scene: Scene): void => retire(ownMarks(scene), scene, { isTurnOver: true });

export const onSessionOver = (scene: Scene): void => retire(marksOf(scene), scene, { isTurnOver: true });

/** Each stop's result takes the place of the one before. */
export function onGateResult(report: string | undefined, scene: Scene): void {
  const { place, session } = scene;
  const store = new RequestStore(place.state);
  for (const { id, kind, host, session: sessionId, agent } of store.all()) {
    if (kind === "gate" && host === session.host && sessionId === session.id && agent === session.agent)
      store.end(id, "retired");
  }
  if (report !== undefined) fileRequest(scene, { kind: "gate", text: safeText(scene, report) });
}

export function onRefusal(tool: ToolCall, { reason, agent_type }: Payload, scene: Scene): void {
  const key = keyOf(tool, scene);
  const store = new RequestStore(scene.place.state);
  for (const earlier of store.all()) {
    if (earlier.kind === "refusal" && earlier.key === key && earlier.session === scene.session.id)
      store.end(earlier.id, "retired");
  }
  const text = typeof reason === "string" ? safeText(scene, reason) : undefined;
  fileRequest(scene, { kind: "refusal", key, text, explanation: explain(tool, scene, [], agent_type) });
}
