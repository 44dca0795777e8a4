// What `pawl undo` and `pawl rewind` mean: which changes each takes back.

import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { capture } from "../../workspace/recorder/capture.ts";
import { changesBetween } from "../../workspace/recorder/compare.ts";
import { mainFileOf, withWholeDatabases } from "../../workspace/recorder/databases.ts";
import { loadMoment, type Moment } from "../../workspace/recorder/moment.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { ABSENT, type Change, isNothing, isSameVersion } from "../../workspace/recorder/version.ts";
import type { History, Turn } from "./history.ts";
import { originsOf } from "./moves.ts";
import { lostIn } from "./notices.ts";
import { type Plan, planRestore, type Reversal } from "./plan.ts";

/** A restore that is ready to be shown, and then carried out. */
export interface Restore {
  /** The snapshot or turn that it goes by. */
  readonly id: string;
  readonly at: string;
  readonly project: string;
  /** That snapshot's or turn's label. */
  readonly subject: string;
  /** For the restore's own snapshot. */
  readonly label: string;
  /** The ids of the calls that it takes back. */
  readonly calls: readonly string[];
  /** All that it deals with, changed or not. */
  readonly paths: readonly string[];
  readonly plan: Plan;
  /** The restore that was cut short, if this one finishes that. */
  readonly resumes?: Snapshot;
}

export const isIdle = ({ plan }: Restore): boolean => plan.steps.length === 0 && !plan.left.some(({ copy }) => copy);

function restoreOf(
  verb: string,
  { id, at, project, label }: Omit<Turn, "calls">,
  calls: readonly Snapshot[],
  layers: readonly (readonly Reversal[])[],
  history: History,
): Restore {
  const paths = [...new Set(layers.flat().map(({ path }) => path))];
  return {
    id,
    at,
    project,
    subject: label,
    label: `${verb} ${id}`,
    calls: calls.map((call) => call.id),
    paths,
    plan: planRestore(layers, history.observer.place),
  };
}

/** The chosen changes, with those that they cannot be taken back without. */
function withDependents(chosen: readonly Change[], { changes }: Snapshot, history: History): Change[] {
  const origins = originsOf(changes, new Objects(history.observer.place.state));
  // What was moved onto a file goes back to where it came from.
  const moved = chosen.flatMap((change) => origins.get(change) ?? []).filter(({ after }) => after.type === "absent");
  const paths = new Set([...chosen, ...moved].map(({ path }) => mainFileOf(path)));
  const parents = new Set([...paths].flatMap((path) => ancestors(path).slice(1)));
  // A folder that held nothing has no file to bring it back.
  const filled = new Set(changes.flatMap(({ path, before }) => (before.type === "folder" ? [] : ancestors(path))));
  const isNeeded = ({ path, before, after }: Change): boolean => {
    if (ancestors(mainFileOf(path)).some((each) => paths.has(each))) return true;
    if (parents.has(path)) return before.type === "folder" || after.type !== "folder";
    return (
      before.type === "folder" &&
      after.type === "absent" &&
      !filled.has(path) &&
      ancestors(path).some((each) => parents.has(each))
    );
  };
  return changes.filter(isNeeded).map((change) => ({ ...change, doubt: undefined }));
}

/** How a work tree differs from a checkpoint, in what no call has on record. */
function unseenSince({ moment, base, copies = [], at }: Snapshot, { observer }: History): Reversal[] {
  const entries = new Map(copies.map(([path, version]) => [path, { standing: "untracked", version } as const]));
  const then: Moment | undefined = base
    ? { root: base.root, at: Date.parse(at), repositories: [base], entries, staged: new Map() }
    : loadMoment(observer.place.state, moment);
  const changes = then ? changesBetween(then, observer.look(then.root), observer.workspace) : [];
  const wanted = changes.flatMap(({ path, before, after }): Change[] => {
    const isWanted = before.type === "file" || (before.type !== "absent" && isNothing(after));
    return isWanted || mainFileOf(path) !== path ? [{ path, before, after: ABSENT, harm: "removed" }] : [];
  });
  return withWholeDatabases(wanted, new Objects(observer.place.state));
}

/** The calls of a turn and of all turns that began after it, newest first. */
function callsFrom(turn: Omit<Turn, "calls">, history: History): Snapshot[] {
  const snapshots = history.everywhere().filter((each) => each.project === turn.project);
  const later = new Set(history.turnsOf(snapshots).flatMap(({ at, calls }) => (at >= turn.at ? calls : [])));
  return snapshots.filter((each) => later.has(each));
}

function layersOf(snapshot: Snapshot, paths: readonly string[], history: History): Reversal[][] {
  const isNamed = ({ path }: Pick<Change, "path">): boolean =>
    paths.length === 0 ||
    paths.some((each) => isWithin(path, each) || mainFileOf(path) === mainFileOf(each) || path === `${each}.staged`);
  const { kind, changes, copies } = snapshot;
  if (kind !== "checkpoint" && !copies) {
    const harmed = changes.filter(({ harm }) => harm);
    if (paths.length === 0 && harmed.length === 0) return [[...changes]];
    return [withDependents(paths.length > 0 ? changes.filter(isNamed) : harmed, snapshot, history)];
  }
  const recorded: Reversal[][] = copies
    ? [copies.map(([path, before]) => ({ path, before }))]
    : callsFrom(snapshot, history).map((call) => [...call.changes]);
  const created = new Set(recorded.flat().flatMap(({ path, before }) => (before.type === "absent" ? path : [])));
  // A checkpoint brings files back, and takes none away but a log that does not fit its database.
  const isKept = ({ path, before }: Reversal): boolean =>
    kind !== "checkpoint" || before.type !== "absent" || (mainFileOf(path) !== path && !created.has(mainFileOf(path)));
  const known = new Set(recorded.flat().map(({ path }) => mainFileOf(path)));
  const unseen =
    kind === "checkpoint" ? unseenSince(snapshot, history).filter(({ path }) => !known.has(mainFileOf(path))) : [];
  return [...recorded, unseen].map((layer) => layer.filter(isNamed).filter(isKept));
}

/** Brings back what a call destroyed, or if it destroyed nothing takes all of it back. With `paths`, only those. */
export const undoOf = (snapshot: Snapshot, paths: readonly string[], history: History): Restore =>
  restoreOf("undo", snapshot, [snapshot], layersOf(snapshot, paths, history), history);

/** Takes back a turn and those after it. */
export function rewindOf(turn: Omit<Turn, "calls">, history: History): Restore {
  const calls = callsFrom(turn, history);
  return restoreOf(
    "rewind",
    turn,
    calls,
    calls.map((call) => history.standingChanges(call)),
    history,
  );
}

/** Format 1 does not say whether its call ran, so only what is missing now counts as lost. */
const missingSince = ({ copies = [] }: Snapshot): Change[] =>
  copies.flatMap(([path, before]): Change[] =>
    before.type === "absent" || lstat(path)?.size ? [] : [{ path, before, after: ABSENT, harm: "lost" }],
  );

/** The latest loss that has not been brought back. Only if there is none does a committed or generated file count. */
export function latestLoss(paths: readonly string[], history: History): Restore | undefined {
  const isNamed = (path: string): boolean => paths.length === 0 || paths.some((each) => isWithin(path, each));
  for (const grade of ["lost", "removed"]) {
    for (const call of history.snapshots().filter(({ kind }) => kind === "call")) {
      const settled = new Set(history.restoresOf(call).flatMap(({ restored }) => restored?.paths ?? []));
      const harmed = [...call.changes, ...missingSince(call)].filter(
        ({ path, harm }) => harm && isNamed(path) && !settled.has(path),
      );
      if (!harmed.some(({ harm, before }) => harm === grade && before.type !== "unkept")) continue;
      const restore = restoreOf(
        "undo",
        call,
        [call],
        [call.copies ? harmed : withDependents(harmed, call, history)],
        history,
      );
      if (!isIdle(restore) || restore.plan.left.length > 0) return restore;
    }
  }
  return undefined;
}

/** The rest of a restore that was cut short, if there is one. With an `id`, only if it went by that; with none, only if nothing was lost since. */
export function unfinishedRestore(id: string | undefined, history: History): Restore | undefined {
  const begun = history.restores().find(({ isUnfinished }) => isUnfinished);
  if (!begun?.restored?.id.startsWith(id ?? "")) return undefined;
  if (
    id === undefined &&
    history
      .snapshots()
      .some((each) => each.at > begun.at && lostIn(each).length > 0 && history.restoresOf(each).length === 0)
  )
    return undefined;
  const { place } = history.observer;
  const objects = new Objects(place.state);
  const forward = begun.changes.map(({ path, before, after }): Reversal => {
    // A file that has other names is written in place, and may have been cut short itself.
    const now = (lstat(path)?.nlink ?? 0) > 1 && after.type === "file" ? capture(path, objects) : ABSENT;
    const isPartial =
      now.type === "file" &&
      after.type === "file" &&
      now.size < after.size &&
      objects.bytesOf(after).indexOf(objects.bytesOf(now)) === 0;
    const original = after.type === "file" && before.type === "file" ? { ...after, stamp: before.stamp } : after;
    return {
      path,
      before: original,
      after: isPartial ? now : before,
      ...(before.type !== after.type && !isSameVersion(after, ABSENT) && { harm: "removed" }),
    };
  });
  const { at, project, label, restored } = begun;
  const plan = planRestore([forward], place, { isPiecemeal: true });
  return {
    id: restored.id,
    at,
    project,
    subject: `${label}, which was cut short`,
    label,
    calls: restored.calls,
    paths: restored.paths,
    plan,
    resumes: begun,
  };
}
