// Works out what taking some changes back would do to the files as they are now. It changes none of them.
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { capture, directLstat } from "../../workspace/recorder/capture.ts";
import { fetchCommitted } from "../../workspace/recorder/committed.ts";
import { dataFilesOf, mainFileOf, sharedMemoryOf } from "../../workspace/recorder/databases.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import { whyUnkept } from "../../workspace/recorder/unkept.ts";
import {
  ABSENT,
  type Change,
  type FileVersion,
  isNothing,
  isSameInode,
  isSameVersion,
  type UnkeptVersion,
  type Version,
} from "../../workspace/recorder/version.ts";
import { fitFolders, type Step } from "./steps.ts";
import { isSameState, type Layer, type State, takeBack } from "./take-back.ts";
import { DOUBTS } from "./words.ts";

/** A change to take back. With no `after`, whatever is there gives way. */
export type Reversal = Omit<Change, "after"> & { readonly after?: Version };

/** A path that is left as it is. `copy` is the version that would have gone there. */
export interface Left {
  readonly path: string;
  readonly why: "conflict" | "uncertain" | "no-copy" | "replaced";
  readonly reason: string;
  readonly copy?: FileVersion;
}

export interface Plan {
  /** Parents come first. */
  readonly steps: readonly Step[];
  readonly left: readonly Left[];
}

const CONFLICT = { why: "conflict", reason: "it has been changed since" } as const;

const IN_THE_WAY = { why: "conflict", reason: "something else has taken its place, or that of its folder" } as const;

const noCopy = (version: UnkeptVersion) => ({ why: "no-copy", reason: whyUnkept(version) }) as const;

const REPLACED = { why: "replaced", reason: "it was replaced while the call waited" } as const;

/** What a side file of format 1 comes to, when its database was too large for that snapshot. */
const LEFT_OUT: Version = { type: "unkept", why: "size" };

/** A file, or the files of one database, with each snapshot's changes to them, newest first. */
interface Unit {
  readonly main: string;
  readonly sides: readonly string[];
  readonly changes: readonly (readonly Reversal[])[];
}

function unitsOf(snapshots: readonly (readonly Reversal[])[], isPiecemeal: boolean): Unit[] {
  const units = new Map<string, Map<number, Reversal[]>>();
  for (const [index, changes] of snapshots.entries()) {
    for (const change of changes) {
      const main = isPiecemeal ? change.path : mainFileOf(change.path);
      const own = units.get(main) ?? new Map<number, Reversal[]>();
      units.set(main, own.set(index, [...(own.get(index) ?? []), change]));
    }
  }
  return [...units].map(([main, own]) => {
    const changes = [...own.values()];
    const isPart = (side: string): boolean => lstat(side)?.isFile() || changes.flat().some(({ path }) => path === side);
    return { main, sides: isPiecemeal ? [] : dataFilesOf(main).slice(1).filter(isPart), changes };
  });
}

const stateOf = ({ main, sides }: Unit, versionAt: (path: string, index: number) => Version): State => [
  versionAt(main, 0),
  ...sides.map((path, index) => versionAt(path, index + 1)),
];

class Planner {
  readonly steps: Step[] = [];
  readonly left: Left[] = [];
  readonly #place: Place;
  readonly #objects: Objects;
  readonly #fetched: ReadonlyMap<Version, Version>;
  readonly #lstat = directLstat();

  constructor(changes: readonly Reversal[], place: Place) {
    this.#place = place;
    this.#objects = new Objects(place.state);
    this.#fetched = fetchCommitted(changes, place);
  }

  leave(path: string, cause: Pick<Left, "why" | "reason">, wanted?: Version): void {
    const copy = wanted && this.#stored(wanted, ABSENT);
    this.left.push({ path, ...cause, ...(copy?.type === "file" && this.#objects.isIntact(copy) && { copy }) });
  }

  /** Goes back one snapshot at a time, and stops at the first change that cannot be taken back. */
  add(unit: Unit): void {
    const [newest, oldest] = [unit.changes.flat(), unit.changes.flat().reverse()];
    const originalOf = (path: string): Version | undefined => oldest.find((change) => change.path === path)?.before;
    const giveUp = (cause: Pick<Left, "why" | "reason">): void => {
      for (const path of [unit.main, ...unit.sides].filter(originalOf)) this.leave(path, cause, originalOf(path));
    };
    const present = stateOf(unit, (path) =>
      capture(path, this.#objects, newest.find((each) => each.path === path)?.after, this.#lstat),
    );

    let state = present;
    let isMerged = false;
    let lastAfter: State | undefined;
    for (const changes of unit.changes) {
      const layer = this.#layerOf(unit, changes, state);
      // Calls that ran side by side may each have the same change on record.
      if (lastAfter && layer.after && !isNothing(lastAfter[0]) && isSameState(layer.after, lastAfter)) continue;
      const outcome = takeBack(state, layer, this.#place);
      if (outcome.kind === "conflict" || outcome.kind === "no-copy") {
        giveUp(outcome.kind === "conflict" ? CONFLICT : noCopy(outcome.version));
        break;
      }
      if (outcome.kind === "uncertain" && (outcome.doubt !== "unfinished" || unit.changes.length === 1))
        this.leave(unit.main, { why: "uncertain", reason: DOUBTS[outcome.doubt].en });
      if (!("state" in outcome)) continue;
      [state, lastAfter] = [outcome.state, layer.after];
      isMerged ||= outcome.kind === "merged";
      for (const { path, earlier } of changes) if (earlier) this.leave(path, REPLACED, earlier);
    }

    if (isSameState(state, present)) return;
    if (state.some((version) => version.type === "file" && !this.#objects.isIntact(version)))
      return giveUp(noCopy({ type: "unkept", why: "damaged" }));
    for (const [index, path] of [unit.main, ...unit.sides].entries())
      this.#addStep(path, present[index] ?? ABSENT, state[index] ?? ABSENT, isMerged, originalOf(path));
    // Left beside other data, it would describe a log that is no longer there.
    const shared = sharedMemoryOf(unit.main);
    if (mainFileOf(shared) === unit.main && lstat(shared)?.isFile())
      this.#addStep(shared, capture(shared, this.#objects), ABSENT, false);
  }

  /** A file of a database that a snapshot does not name was absent then. */
  #layerOf(unit: Unit, changes: readonly Reversal[], now: State): Layer {
    const isOneSided = changes.every(({ after }) => !after);
    const side = (name: "before" | "after"): State =>
      stateOf(unit, (path, index) => {
        const version =
          changes.find((change) => change.path === path)?.[name] ?? (isOneSided && index === 0 ? LEFT_OUT : ABSENT);
        return this.#stored(version, now[index] ?? ABSENT);
      });
    const doubt = changes.find((change) => change.doubt)?.doubt;
    return {
      before: side("before"),
      after: isOneSided ? undefined : side("after"),
      isHarmed: changes.some(({ harm }) => harm),
      doubt,
    };
  }

  /** Git knows only whether a file may be run, so the rest of its mode stays as it is. */
  #stored(version: Version, now: Version): Version {
    const fetched = this.#fetched.get(version);
    const keepsMode = fetched?.type === "file" && now.type === "file" && (fetched.mode & 0o100) === (now.mode & 0o100);
    return keepsMode ? { ...fetched, mode: now.mode } : (fetched ?? version);
  }

  #addStep(path: string, from: Version, to: Version, isMerged: boolean, original: Version = ABSENT): void {
    if (isSameVersion(from, to)) return;
    const action =
      to.type === "absent" ? "remove" : from.type === "absent" ? "restore" : isMerged ? "merge" : "overwrite";
    const stats = from.type === "file" && to.type === "file" ? lstat(path) : undefined;
    // A link that the call itself made leads to some other file, which must not be written to.
    const links = stats && stats.nlink > 1 ? (isSameInode(original, stats.ino) ? "shared" : "cut") : undefined;
    this.steps.push({ path, action, from, to, ...(links && { links }) });
  }
}

/**
 * Takes the changes of each snapshot, newest first. What was written since is merged in, or else the file is left.
 * With `isPiecemeal`, the files of a database are not held to one time, as when a restore of them was cut short.
 */
export function planRestore(
  snapshots: readonly (readonly Reversal[])[],
  place: Place,
  { isPiecemeal = false } = {},
): Plan {
  const planner = new Planner(snapshots.flat(), place);
  for (const unit of unitsOf(snapshots, isPiecemeal)) planner.add(unit);
  const { steps, blocked } = fitFolders(planner.steps);
  for (const { path, to } of blocked) planner.leave(path, IN_THE_WAY, to);
  const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);
  return { steps: steps.sort(byPath), left: planner.left.sort(byPath) };
}
