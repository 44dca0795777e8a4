// Turns an open call into a snapshot.
import { Ownership } from "../../assess/ownership.ts";
import { ledgerOf, type Written } from "../../records/ledger.ts";
import { appendRecords } from "../../system/store.ts";
import { lazy } from "../../system/values.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import type { Change } from "../../workspace/recorder/version.ts";
import { writtenBy } from "./authorship.ts";
import { droppedDuring } from "./dropped.ts";
import { Harm } from "./harm.ts";
import { noteLoss } from "./latest-loss.ts";
import { changesOf, type Ending, momentsOf, type Observer } from "./observe.ts";
import { type Found, isBackground, isWaiting } from "./open-calls.ts";

/** What an open call has come to by now; `undefined` if nothing has changed. It stores no snapshot. */
export function snapshotOf(found: Found, ending: Ending, observer: Observer): Snapshot | undefined {
  const { call } = found;
  const moments = momentsOf(call, observer.place.state);
  const ownership = lazy(() => new Ownership({ ...observer, session: call.session }));
  const marked = new Harm(call, moments, changesOf(found, moments, ending, observer), observer, ownership).marked();
  // It was most likely refused, and what has gone since then is the person's own doing.
  const isRefused = ending.kind === "unfinished" && isWaiting(found.file);
  const changes = marked.map((change): Change => (isRefused && change.harm ? { ...change, harm: "removed" } : change));
  // Between calls, and after one that never ended, the person may well have deleted a branch themselves.
  const isOwnTime = ending.kind === "ended" && !isBackground(observer.place.state, found);
  const dropped = isOwnTime ? droppedDuring(call, moments, observer) : [];
  if (changes.length === 0 && dropped.length === 0) return undefined;
  // History is in the order in which calls ended. One that never did has its place where it began.
  const at = new Date(ending.kind === "ended" ? Date.now() : call.at).toISOString();
  const { id, project, label, turn } = call;
  return { v: 2, id, at, kind: "call", project, label, turn, changes, ...(dropped.length > 0 && { dropped }) };
}

export interface Closed {
  readonly snapshot: Snapshot;
  readonly written: readonly Written[];
}

/** Puts what an open call changed on record, with who wrote it. The caller removes the open call afterwards. */
export function recordCall(found: Found, ending: Ending, observer: Observer): Closed | undefined {
  const { place } = observer;
  const snapshot = snapshotOf(found, ending, observer);
  if (!snapshot) return undefined;
  if (ending.kind === "ended") noteLoss(found, snapshot, place.state);
  new Snapshots(place.state).save(snapshot);
  const written = writtenBy(found.call, snapshot.changes, observer.workspace);
  if (written.length > 0) appendRecords(ledgerOf({ place, session: found.call.session }), ...written);
  return { snapshot, written };
}
