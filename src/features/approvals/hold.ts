// A host's permission request. Whatever goes wrong in here leaves it without a decision, so the host's own prompt stands.

import { type Assessment, assess, type EventContext } from "../../assess/assessment.ts";
import { reasonFor } from "../../assess/message.ts";
import { isWithinStakes, stakesOf } from "../../assess/stakes.ts";
import { type Deny, deny } from "../../engine/decisions.ts";
import type { ToolCall } from "../../engine/points.ts";
import { withHeartbeat } from "../../protocol/caller.ts";
import { type ForHost, forHost } from "../../protocol/reply.ts";
import { facts } from "../../records/journal/facts.ts";
import { sessionRecords } from "../../records/journal/reader.ts";
import { runningInboxes } from "../../records/requests/presence.ts";
import type { Request } from "../../records/requests/request.ts";
import { type Answer, RequestStore } from "../../records/requests/store.ts";
import { sleep } from "../../system/process.ts";
import { isRecord } from "../../system/values.ts";
import type { Asking } from "./asking.ts";
import { denialBy } from "./asks.ts";
import { addRemarks, explanationFor, fileRequest, keyOf, safeText } from "./filing.ts";
import { marksOf } from "./marks.ts";

const POLL_MS = 100;
const POLLS_PER_CHECK = 5;
/** Hosts are asked to wait an hour. */
const MAX_HOLD_MS = 55 * 60 * 1000;
/** How late a permission request can be for a call that the person has already let run. */
const OVERTAKEN_MS = 10_000;
const CALLS_BACK = 20;

/** These ask for words or a choice. A bare yes would answer them with nothing. */
const QUESTIONS = ["AskUserQuestion", "ExitPlanMode"];

/** Holding a background subagent's request hides its dialog, so then the card must be in sight. */
function mayHold({ place, session, services }: EventContext): boolean {
  const hasDialog = session.agent === undefined || services?.dialog?.showsWhileHeld(session);
  return runningInboxes(place.state).some(({ visible }) => visible || hasDialog);
}

function questionIn({ input }: ToolCall): string {
  const { questions, plan } = isRecord(input) ? input : {};
  const texts = Array.isArray(questions) ? questions.map((each) => isRecord(each) && each.question) : [plan];
  return texts.filter((text) => typeof text === "string").join("\n");
}

/** A permission request has no id, so it is joined to the latest call that reads the same. */
function callIdOf(call: Assessment): string | undefined {
  const { place, session, workspace, tool } = call;
  const summary = workspace.secrets.mask(call.summary());
  let left = CALLS_BACK;
  for (const record of sessionRecords(place.state, session, "beforeToolCall", 1)) {
    if (record.agent === session.agent && record.tool === tool.name && record.summary === summary) return record.call;
    if (--left === 0) break;
  }
  return undefined;
}

/** A quick yes in the terminal, and the call can be over before this hook has started. */
function hasJustRun(call: string | undefined, { place, session }: EventContext): boolean {
  const [proposed] = sessionRecords(place.state, session, "beforeToolCall", 1);
  for (const { at, call: id } of call ? sessionRecords(place.state, session, "afterToolCall", 1) : []) {
    if (Date.now() - Date.parse(at) > OVERTAKEN_MS) break;
    if (id === call) return !(proposed?.call === call && proposed && proposed.at >= at);
  }
  return false;
}

async function waitForAnswer(
  { id, at, call }: Request,
  { ctx, hook: { signal } }: Asking,
): Promise<Answer | undefined> {
  const store = new RequestStore(ctx.place.state);
  for (let polls = 0; !store.endingOf(id); polls++) {
    const answer = store.answerTo(id);
    if (answer) return answer.decision !== "none" && store.end(id, "taken") ? answer : undefined;
    if (polls % POLLS_PER_CHECK === 0) {
      store.renew(id);
      if (polls === POLLS_PER_CHECK && hasJustRun(call, ctx)) store.end(id, "retired");
      const isOver = signal.aborted || !mayHold(ctx) || Date.now() - Date.parse(at) > MAX_HOLD_MS;
      // An answer may have come in just now, and then it still counts.
      if (isOver && store.answer(id, "none")) break;
    }
    await sleep(POLL_MS);
  }
  // From here on the host's own prompt has it. With no inbox, or no person at that prompt, there is no card to keep.
  if (!ctx.session.attended || runningInboxes(ctx.place.state).length === 0) store.end(id, "retired");
  return undefined;
}

const OUTGROWN =
  "The person approved this call, but it would now destroy more than they were shown. Make it again, and they will be asked anew.";

const APPROVAL = forHost({ approval: { behavior: "allow" } });

export async function onPermissionRequest(assessment: Assessment, asking: Asking): Promise<Deny | ForHost | undefined> {
  const { ctx, event, hook, afterwards } = asking;
  const { place, session, config, tool } = assessment;
  const { explainers = [] } = event.extras();
  const key = keyOf(assessment);
  const marks = marksOf(ctx).filter((mark) => mark.agent === session.agent && mark.key === key);
  const isApproved = marks.some(
    (mark) => mark.kind === "approved" && mark.remove() && Date.parse(mark.until) > Date.now(),
  );
  const hasInbox = runningInboxes(place.state).length > 0;
  if (!isApproved && !hasInbox && explainers.length === 0) return undefined;

  // Another tool's hook may have rewritten the call since the guard saw it, and nobody can approve what the guard denies.
  const findings = assessment.findings();
  if (assessment.verdict() === "deny" && !config.rules.watchOnly)
    return deny(reasonFor(findings, ctx), findings[0]?.rule);
  if (isApproved) {
    hook.record(facts({ answer: "approve" }));
    return APPROVAL;
  }

  const call = callIdOf(assessment);
  if (hasJustRun(call, ctx)) return undefined;
  if (QUESTIONS.includes(tool.name)) {
    if (hasInbox) fileRequest(ctx, { kind: "question", key, call, text: safeText(ctx, questionIn(tool)) });
    return undefined;
  }
  const asked = marks.findLast((mark) => mark.kind === "asked");
  const concerns = asked?.kind === "asked" ? asked.concerns : undefined;
  const details = { key, call, explanation: await explanationFor(assessment, event.payload, concerns) };
  if (!mayHold(ctx)) {
    const request = fileRequest(ctx, { kind: "terminal", ...details });
    return void afterwards((signal) => addRemarks(ctx, request, explainers, signal));
  }

  const shown = stakesOf(assessment);
  const request = fileRequest(ctx, { kind: "held", holder: process.pid, ...details });
  const answered = new AbortController();
  const remarks = addRemarks(ctx, request, explainers, answered.signal);
  afterwards(() => remarks);
  const answer = await withHeartbeat(ctx, () => waitForAnswer(request, asking)).finally(() => answered.abort());
  hook.record(facts({ request: request.id, answer: answer?.decision }));
  if (answer?.decision === "deny") return deny(denialBy(answer.message));
  if (!answer) return undefined;
  const now = assess({ ...ctx, workspace: ctx.workspace.afresh() }, tool, assessment.actions);
  return now.verdict() === "pass" || config.rules.watchOnly || isWithinStakes(stakesOf(now), shown)
    ? APPROVAL
    : deny(OUTGROWN);
}
