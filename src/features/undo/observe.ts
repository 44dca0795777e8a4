// What an open call has changed, and how sure it is that this was the call's doing.

import { MAX_FILES } from "../../assess/snapshot-plan.ts";
import type { Caller } from "../../protocol/caller.ts";
import type { Config } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { isAlive } from "../../system/process-tree.ts";
import { remembered } from "../../system/remembered.ts";
import { readRecords } from "../../system/store.ts";
import { capture, captureAll } from "../../workspace/recorder/capture.ts";
import { changesBetween } from "../../workspace/recorder/compare.ts";
import { mainFileOf, sharedMemoryOf, withWholeDatabases } from "../../workspace/recorder/databases.ts";
import { look } from "../../workspace/recorder/look.ts";
import { loadMoment, type Moment } from "../../workspace/recorder/moment.ts";
import { MEGABYTE, Objects } from "../../workspace/recorder/objects.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import {
  ABSENT,
  type Change,
  changeTimeOf,
  type Doubt,
  isSameVersion,
  type Version,
} from "../../workspace/recorder/version.ts";
import { filesBelow } from "../../workspace/walk.ts";
import { Workspace } from "../../workspace/workspace.ts";
import {
  agentPart,
  BACKGROUND,
  callFile,
  type Found,
  isWaiting,
  LIVE_MS,
  type OpenCall,
  openCalls,
  waitingFile,
} from "./open-calls.ts";

/** What can look at the disk, on behalf of an agent or of the person. */
export interface Observer extends Pick<Caller, "place" | "workspace" | "config"> {
  look(root: string): Moment;
}

/** Looks at the disk anew, and at each work tree once. */
export function observerAt(place: Place, config: Config): Observer {
  const workspace = new Workspace(place, config.rules);
  return { place, config, workspace, look: remembered(Infinity, (root) => look(root, workspace, config.undo)) };
}

/** A version that was on disk while a call waited for the person. */
export interface Sighting {
  readonly v: 1;
  readonly path: string;
  readonly version: Version;
}

/** The time for copying the files that a call names. */
export const COPY_MS = 4000;

/** How long after a call's end its hook may start. */
const LATENCY_MS = 1000;

export const momentsOf = ({ moments }: OpenCall, state: string): Moment[] =>
  moments.flatMap((id) => loadMoment(state, id) ?? []);

/** Every difference between how things were when a call was proposed and how they are now, whoever made it. */
export function differences(call: OpenCall, moments: readonly Moment[], observer: Observer): Change[] {
  const { place, workspace, config } = observer;
  const seen = moments.flatMap((before) => changesBetween(before, observer.look(before.root), workspace));
  const changes = new Map(seen.map((change) => [change.path, change]));
  const copies = new Map(call.copies);
  const isWatched = (path: string): boolean => moments.some(({ root }) => isWithin(path, root));
  const below = call.named.flatMap((path) => {
    const { entries, complete } = filesBelow(path, workspace, MAX_FILES);
    // Of a folder that was too large to copy, it is not known what is new.
    return complete && copies.has(path) && !isWatched(path) ? entries.map((entry) => entry.path) : [];
  });
  const now = captureAll([...copies.keys(), ...below], new Objects(place.state), {
    bytes: config.undo.snapshotMegabytes * MEGABYTE,
    deadline: Date.now() + COPY_MS,
    known: (path) => changes.get(path)?.after ?? copies.get(path),
  });
  for (const [path, after] of now) {
    const before = copies.get(path) ?? ABSENT;
    if (isSameVersion(before, after)) changes.delete(path);
    // A copy is exact, where git's version is only near enough.
    else if (before.type !== "unkept" || !changes.has(path)) changes.set(path, { path, before, after });
  }
  return [...changes.values()].filter(({ path }) => path !== sharedMemoryOf(mainFileOf(path)));
}

/** Starts each change from what was last seen while the call waited, since the person may have saved that. */
function fromSightings(changes: readonly Change[], file: string, startedBy: number, objects: Objects): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const sightings = readRecords<Sighting>(waitingFile(file), 1).filter(
    ({ version }) => (changeTimeOf(version) ?? 0) <= startedBy,
  );
  const done = new Set<string>();
  for (const { path, version } of sightings.reverse()) {
    if (done.has(path)) continue;
    const { before: earlier = ABSENT, after = capture(path, objects, version) } = byPath.get(path) ?? {};
    if (isSameVersion(version, after)) continue;
    done.add(path);
    byPath.set(path, { path, before: version, after, ...(earlier.type === "file" && { earlier }) });
  }
  return [...byPath.values()];
}

/** Who else may have been writing while a call ran. */
function company({ file, call }: Found, state: string): Doubt | undefined {
  const background = callFile(state, call.session, BACKGROUND);
  if (file === background || lstat(background)) return "background";
  const others = openCalls(state, (name) => !name.startsWith(agentPart(call.session)))
    .map((other) => other.call)
    .filter(({ at, session: { pid } }) => Date.now() - at < LIVE_MS && (pid === undefined || isAlive(pid)))
    .filter(({ roots }) => roots.some((root) => call.roots.includes(root)));
  if (others.length === 0) return undefined;
  return others.every(({ session }) => session.id === call.session.id) ? "subagent" : "other-agent";
}

/** Takes out what other calls and restores have put on record since this one began. */
function lessRecorded(changes: readonly Change[], call: OpenCall, state: string, hasEnded: boolean): Change[] {
  const recorded = new Map<string, { first: Change; last: Change }>();
  for (const snapshot of new Snapshots(state).all(call.at + 1)) {
    for (const change of snapshot.changes)
      recorded.set(change.path, { first: change, last: recorded.get(change.path)?.last ?? change });
  }
  return changes.flatMap((change) => {
    const { first, last } = recorded.get(change.path) ?? {};
    if (!first || !last || (hasEnded && call.named.includes(change.path))) return change;
    const rest = hasEnded ? { ...change, before: last.after } : { ...change, after: first.before };
    if (!hasEnded && isSameVersion(change.before, last.after)) return [];
    if (!isSameVersion(rest.before, rest.after)) return rest;
    // Whichever call ended first has it on record, and the agent that really did it must hear of it too.
    const isSettled =
      !hasEnded || ((!last.doubt || last.doubt === "background") && isSameVersion(first.before, change.before));
    return isSettled ? [] : { ...change, doubt: last.doubt ?? "other-agent" };
  });
}

/** How a call came to be closed. */
export type Ending =
  /** `ms` is how long it ran, if the host says. */
  | { readonly kind: "ended"; readonly ms?: number }
  /** It never reported: it was refused or killed. That is known either the moment that it happens, or only later. */
  | { readonly kind: "cut-short" | "unfinished" };

/** The changes that go on a call's record, each with any doubt about its author. */
export function changesOf(found: Found, moments: readonly Moment[], ending: Ending, observer: Observer): Change[] {
  const { file, call } = found;
  const { state } = observer.place;
  const objects = new Objects(state);
  const hasEnded = ending.kind === "ended";
  const hasWaited = isWaiting(file);
  const startedBy = hasEnded && ending.ms !== undefined ? Date.now() - ending.ms : Infinity;
  const all = differences(call, moments, observer);
  const seen = hasWaited && hasEnded ? fromSightings(all, file, startedBy, objects) : all;
  if (seen.length === 0) return [];

  const named = new Set(call.named);
  const shared = hasEnded ? company(found, state) : "unfinished";
  const doubtAbout = ({ path, after, doubt }: Change): Doubt | undefined => {
    if (!hasEnded) return "unfinished";
    const isBelowNamed = ancestors(path).some((each) => named.has(each));
    if (named.has(path) || (isBelowNamed && after.type === "absent")) return undefined;
    const mayBeEarlier = startedBy === Infinity || (changeTimeOf(after) ?? Infinity) < startedBy - LATENCY_MS;
    return shared ?? (hasWaited && mayBeEarlier ? "dialog" : isBelowNamed ? undefined : doubt);
  };
  const changes = lessRecorded(seen, call, state, hasEnded).map((change) => ({ ...change, doubt: doubtAbout(change) }));
  return withWholeDatabases(changes, objects);
}
