// A project's snapshots, and the turns that they fall into.
import { dirname } from "node:path";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import { type Change, isFile } from "../../workspace/recorder/version.ts";
import { snapshotOf } from "./closing.ts";
import type { Observer } from "./observe.ts";
import { openCalls } from "./open-calls.ts";

/** Each one takes a comparison with the disk. */
const MAX_OPEN = 20;

/** The person's prompt, and the calls that followed it in that session. */
export interface Turn {
  readonly id: string;
  readonly at: string;
  readonly project: string;
  readonly label: string;
  /** Newest first. */
  readonly calls: readonly Snapshot[];
}

export const pathsIn = ({ changes, copies = [] }: Snapshot): string[] => [
  ...changes.flatMap(({ path, before, after }) => (isFile(before) || isFile(after) ? path : [])),
  ...copies.flatMap(([path, { type }]) => (type === "folder" ? [] : path)),
];

function belongsTo(snapshot: Snapshot, { project, cwd }: Place): boolean {
  if (snapshot.project === project || snapshot.base?.root === project) return true;
  const reachesHere = (): boolean => pathsIn(snapshot).some((path) => isWithin(path, project));
  if (lstat(`${project}/.git`)) return reachesHere();
  if (isWithin(cwd, snapshot.project)) return true;
  if (!isWithin(snapshot.project, cwd)) return reachesHere();
  // A folder of projects does not answer for them all, but it stands in for one that has been deleted.
  return snapshot.kind === "call" && dirname(snapshot.project) === cwd && !lstat(snapshot.project);
}

/** The restores that have not been taken back themselves. Both lists are newest first. */
export function standingRestores(snapshots: readonly Snapshot[]): Snapshot[] {
  const standing: Snapshot[] = [];
  for (const each of snapshots.filter(({ restored }) => restored))
    if (!standing.some(({ restored }) => restored?.id === each.id)) standing.push(each);
  return standing;
}

export class History {
  readonly store: Snapshots;
  readonly observer: Observer;

  constructor(observer: Observer) {
    this.observer = observer;
    this.store = new Snapshots(observer.place.state);
  }

  /** The calls that have not reported their end, with what they have changed so far. */
  readonly #open = lazy((): Snapshot[] =>
    openCalls(this.observer.place.state)
      .slice(-MAX_OPEN)
      .flatMap((found) => snapshotOf(found, { kind: "unfinished" }, this.observer) ?? []),
  );

  /** Those of all projects, newest first. */
  readonly everywhere = lazy((): Snapshot[] => {
    const closed = [...this.store.all()];
    const open = this.#open().filter(({ id }) => !closed.some((each) => each.id === id));
    return [...closed, ...open].sort((a, b) => b.at.localeCompare(a.at));
  });

  /** This project's, newest first. */
  readonly snapshots = lazy((): Snapshot[] => this.everywhere().filter((each) => belongsTo(each, this.observer.place)));

  readonly restores = lazy((): Snapshot[] => standingRestores(this.snapshots()));

  /** The finished restores that took back some of a call. */
  restoresOf(call: Snapshot): Snapshot[] {
    return this.restores().filter(({ restored, isUnfinished }) => !isUnfinished && restored?.calls.includes(call.id));
  }

  /** Those of a call's changes that no restore has taken back. */
  standingChanges(call: Snapshot): Change[] {
    const restores = this.restoresOf(call);
    const changed = new Set(restores.flatMap(({ changes }) => changes.map(({ path }) => path)));
    return call.changes.filter(({ path }) => !changed.has(path));
  }

  /** A project's turns, the one that began last first. */
  turnsOf(snapshots: readonly Snapshot[]): Turn[] {
    const turns = new Map<string, Turn & { calls: Snapshot[] }>();
    for (const snapshot of snapshots) {
      const { id, turn, kind, at, project, label } = snapshot;
      const key = kind === "checkpoint" ? id : turn;
      if (key === undefined) continue;
      const calls = turns.get(key)?.calls ?? [];
      if (kind === "call") calls.push(snapshot);
      turns.set(key, {
        id: key,
        at,
        project,
        label: kind === "checkpoint" ? label : "A turn whose prompt is not on record",
        calls,
      });
    }
    return [...turns.values()].sort((a, b) => b.at.localeCompare(a.at));
  }
}
