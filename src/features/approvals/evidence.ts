// A host does not say when its dialog was answered. Later events do.

import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { MALFORMED_CALL } from "../../effects/action.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Payload } from "../../protocol/events.ts";
import { RequestStore } from "../../records/requests/store.ts";
import { expecting } from "../../system/expected.ts";
import { isRecord } from "../../system/values.ts";
import { explanationFor, fileRequest, keyOf, safeText } from "./filing.ts";
import { type Found, marksOf } from "./marks.ts";

/** How long after its mark a request may still be on its way to the disk. */
const FILING_MS = 10_000;

/** Ends the dialogs among some marks. A parked call stays, since it is meant to outlast the run. */
function retire(marks: readonly Found[], { place }: EventContext, { isTurnOver }: { isTurnOver: boolean }): void {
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

const ownMarks = (ctx: EventContext): Found[] => marksOf(ctx).filter(({ agent }) => agent === ctx.session.agent);

/** The call has run, failed or been refused. */
export function onCallOver(tool: ToolCall, ctx: EventContext): void {
  const marks = ownMarks(ctx);
  // A malformed call was never asked about.
  const key = expecting(MALFORMED_CALL, () => keyOf(ctx.assess(tool)));
  const alike = marks.filter((mark) => key !== undefined && mark.key === key);
  // Of identical calls, each has its own id. The id alone counts where the person changed the input in the dialog.
  const same = (alike.length > 0 ? alike : marks).filter(({ call }) => call === tool.id);
  const unnamed = alike.filter(({ call }) => !call || !tool.id);
  const isRequest = ({ kind }: Found): boolean => kind === "request";
  const oldest = same.some(isRequest) ? undefined : unnamed.find(isRequest);
  retire([...same, ...unnamed.filter((mark) => mark === oldest || !isRequest(mark))], ctx, { isTurnOver: false });
}

export function onBatchOver({ tool_calls: calls }: Payload, ctx: EventContext): void {
  for (const { tool_use_id = "", tool_name, tool_input } of Array.isArray(calls) ? calls.filter(isRecord) : [])
    onCallOver({ id: String(tool_use_id), name: String(tool_name), input: tool_input }, ctx);
}

/** The agent has stopped, was interrupted, or was spoken to. Its background subagents may still be waiting. */
export const onTurnOver = (ctx: EventContext): void => retire(ownMarks(ctx), ctx, { isTurnOver: true });

export const onSessionOver = (ctx: EventContext): void => retire(marksOf(ctx), ctx, { isTurnOver: true });

/** Each stop's result takes the place of the one before. */
export function onGateResult(report: string | undefined, ctx: EventContext): void {
  const { place, session } = ctx;
  const store = new RequestStore(place.state);
  for (const { id, kind, host, session: sessionId, agent } of store.all()) {
    if (kind === "gate" && host === session.host && sessionId === session.id && agent === session.agent)
      store.end(id, "retired");
  }
  if (report !== undefined) fileRequest(ctx, { kind: "gate", text: safeText(ctx, report) });
}

export async function onRefusal(call: Assessment, payload: Payload, ctx: EventContext): Promise<void> {
  const { reason } = payload;
  const key = keyOf(call);
  const store = new RequestStore(ctx.place.state);
  for (const earlier of store.all()) {
    if (earlier.kind === "refusal" && earlier.key === key && earlier.session === ctx.session.id)
      store.end(earlier.id, "retired");
  }
  const text = typeof reason === "string" ? safeText(ctx, reason) : undefined;
  fileRequest(ctx, { kind: "refusal", key, text, explanation: await explanationFor(call, payload, []) });
}
