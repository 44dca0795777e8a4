// The looks before and after a call, and at the start and the end of a turn.

import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { outlastsCall, type Reach } from "../../effects/reach.ts";
import { messageOf } from "../../engine/errors.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts, type KnownFacts } from "../../records/journal/facts.ts";
import { ledgerOf, type PersonSpoke, PUT_AWAY } from "../../records/ledger.ts";
import { errorInWords } from "../../system/causes.ts";
import { lstat } from "../../system/files.ts";
import { forPerson } from "../../system/language.ts";
import { appendRecords } from "../../system/store.ts";
import { oneLine } from "../../system/text.ts";
import { sha256 } from "../../workspace/digest.ts";
import { type Moment, pin } from "../../workspace/recorder/moment.ts";
import { newSnapshotId, Snapshots } from "../../workspace/recorder/snapshots.ts";
import { startTurn, turnStartOf } from "../../workspace/recorder/turn.ts";
import type { Version } from "../../workspace/recorder/version.ts";
import { currentWorkTree } from "../../workspace/work-trees.ts";
import { type Closed, recordCall } from "./closing.ts";
import { failureOver, foresee, NOTHING_FORESEEN, uncopied } from "./foresee.ts";
import { lossOnRecord } from "./latest-loss.ts";
import { droppedName, droppedNotice, lossNotice, lostIn, unkeptNotice } from "./notices.ts";
import type { Ending, Observer } from "./observe.ts";
import {
  BACKGROUND,
  callAt,
  callFile,
  type Found,
  isBackground,
  type OpenCall,
  removeCall,
  saveCall,
} from "./open-calls.ts";
import { callNotRecorded } from "./words.ts";

type Hook = Pick<InterceptorContext, "notify" | "record">;

const labelOf = (text: string, { workspace }: EventContext): string =>
  oneLine(workspace.secrets.mask(text.slice(0, 4000)), 200);

const callLabel = (call: Assessment, ctx: EventContext): string => labelOf(`${call.tool.name}: ${call.summary()}`, ctx);

const versionsIn = ({ entries }: Moment): [string, Version][] =>
  [...entries].map(([path, { version }]) => [path, version]);

function nameUnkept(versions: Iterable<readonly [string, Version]>, ctx: EventContext, { notify }: Hook): void {
  const notice = unkeptNotice(versions, ctx);
  if (notice) notify(notice);
}

/** Tells the person of any loss, and returns what the model should hear. */
function report(closed: readonly (Closed | undefined)[], ctx: EventContext, { notify, record }: Hook): string[] {
  const notices = closed
    .flatMap((each) => each?.snapshot ?? [])
    .flatMap((snapshot) => {
      const [lost, { id, dropped = [] }] = [lostIn(snapshot).map(({ path }) => path), snapshot];
      if (lost.length > 0) record(facts({ lost, lostIn: id }));
      const names = dropped.flatMap((each) => (each.isUnchecked ? [] : droppedName(each)));
      if (names.length > 0) record(facts({ dropped: names }));
      return [lossNotice(snapshot, ctx) ?? [], droppedNotice(snapshot, ctx) ?? []].flat();
    });
  for (const notice of notices) notify(notice.forPerson);
  return notices.map(({ forModel }) => forModel);
}

function close(found: Found, ending: Ending, observer: Observer): Closed | undefined {
  const closed = recordCall(found, ending, observer);
  removeCall(found.file);
  return closed;
}

/** Looks before a call. Returns why something that it is foreseen to destroy could not be copied, if that is so. */
export function openCall(
  file: string,
  call: Assessment,
  reach: Reach,
  ctx: EventContext,
  hook: Hook,
): KnownFacts["noSnapshot"] | undefined {
  const { place, session, look, heartbeat } = ctx;
  const plan = call.snapshotPlan();
  try {
    const at = Date.now();
    // A host may give the same id to a call that it makes again.
    const stale = callAt(file);
    if (stale) report([close(stale, { kind: "unfinished" }, ctx)], ctx, hook);
    const isLookNeeded = reach.isOpenEnded || lstat(callFile(place.state, session, BACKGROUND));
    const moments = isLookNeeded ? reach.roots.map(look) : [];
    heartbeat();
    const foreseen = foresee(call, moments);
    const { host, id, agent, pid } = session;
    const snapshot = newSnapshotId();
    saveCall(file, {
      v: 1,
      id: snapshot,
      at,
      project: place.project,
      turn: turnStartOf(place.state, session)?.id ?? sha256(`${host} ${id}`).slice(0, 8),
      label: callLabel(call, ctx),
      session: { host, id, agent, pid },
      roots: reach.roots,
      moments: moments.map((moment) => moment.id),
      outlasts: outlastsCall(call.effects()),
      ...foreseen,
    });
    if (plan.files.length > 0) hook.record(facts({ snapshot }));
    const missed = uncopied(foreseen, moments);
    nameUnkept([...moments.flatMap(versionsIn), ...missed], ctx, hook);
    return plan.failure() ?? failureOver(missed, call);
  } catch (error) {
    const failure = plan.failing(messageOf(error));
    if (!failure) hook.notify(forPerson(callNotRecorded(errorInWords(error)), ctx));
    return failure;
  }
}

/** From now on, what changes between the agent's calls may be the doing of what it has left running. */
function followBackground({ label, ...call }: OpenCall, ctx: EventContext): void {
  const moments = call.roots.map((root) => ctx.look(root).id);
  const turn = turnStartOf(ctx.place.state, ctx.session)?.id ?? call.turn;
  const next = { ...call, ...NOTHING_FORESEEN, id: newSnapshotId(), at: Date.now(), label, turn, moments };
  saveCall(callFile(ctx.place.state, call.session, BACKGROUND), next);
}

/** Looks after a call, if it was looked at before, and returns what the model should hear. */
export function endCall(file: string, call: Assessment, ctx: EventContext, hook: Hook): string[] {
  const { place, session } = ctx;
  const found = callAt(file);
  const earlier = lossOnRecord(file, session, place.state);
  if (earlier && (found ? found.call.id === earlier.id : callLabel(call, ctx) === earlier.label)) {
    removeCall(file);
    hook.record(facts({ snapshot: earlier.id }));
    return report([{ snapshot: earlier, written: [] }], ctx, hook);
  }
  if (!found) return [];
  const background = callAt(callFile(place.state, session, BACKGROUND));
  const closed = close(found, { kind: "ended", ms: session.callMs }, ctx);
  // This leaves out what the call's own snapshot has just put on record.
  const meanwhile = background && recordCall(background, { kind: "ended" }, ctx);
  const running =
    found.call.outlasts || (session.callGoesOn && outlastsCall(call.effects(), true)) ? found.call : background?.call;
  if (running) followBackground(running, ctx);
  if (closed) {
    const written = closed.written.flatMap(({ path, generated, digest }) =>
      generated || digest === PUT_AWAY ? [] : path,
    );
    hook.record(facts({ snapshot: closed.snapshot.id, ...(written.length > 0 && { written }) }));
  }
  return report([meanwhile, closed], ctx, hook);
}

/** Closes calls whose end will never be reported, and returns what the model should hear. */
export function closeUnfinished(
  calls: readonly Found[],
  { isCutShort = false, isStillRunning = false },
  ctx: EventContext,
  hook: Hook,
): string[] {
  const closed = calls.map((found) => {
    if (!isBackground(ctx.place.state, found))
      return close(found, { kind: isCutShort ? "cut-short" : "unfinished" }, ctx);
    const meanwhile = close(found, { kind: "ended" }, ctx);
    if (isStillRunning) followBackground(found.call, ctx);
    return meanwhile;
  });
  return report(closed, ctx, hook);
}

/** The person has spoken: a turn begins, and whatever the agent has written so far is handed over. */
export function beginTurn(prompt: string, ctx: EventContext, hook: Hook): void {
  const { place, session, workspace } = ctx;
  const id = newSnapshotId();
  appendRecords<PersonSpoke>(ledgerOf(ctx), { v: 1, type: "turn" });
  const moment = ctx.look(currentWorkTree(workspace));
  pin(place.state, moment.id);
  const at = new Date().toISOString();
  const label = labelOf(prompt, ctx);
  new Snapshots(place.state).save({
    v: 2,
    id,
    at,
    kind: "checkpoint",
    project: place.project,
    label,
    moment: moment.id,
    changes: [],
  });
  startTurn(place.state, session, { id, moment: moment.id });
  hook.record(facts({ snapshot: id }));
  nameUnkept(versionsIn(moment), ctx, hook);
}
