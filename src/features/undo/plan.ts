// Works out what taking some changes back would do to the files as they are now. It changes none of them.
import type { Stats } from "node:fs";
import { dirname } from "node:path";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { capture } from "../../workspace/recorder/capture.ts";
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
  stampOf,
  type UnkeptVersion,
  type Version,
} from "../../workspace/recorder/version.ts";
import { withoutChange } from "./merge.ts";
import { DOUBTS } from "./notices.ts";
import { fitFolders, isRealFolder, type Step } from "./steps.ts";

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

/**
 * Whether a file is the very one that had the `original` content. A link that a call made leads to some other file, which
 * must not be written to. Git's index may not know the inode, and then the last thing done to the file must be a write.
 */
const wasWrittenTo = ({ ino, mtimeMs, ctimeMs }: Stats, original: Version = ABSENT): boolean =>
  isSameInode(original, ino) || (original.type === "committed" && mtimeMs === ctimeMs);

/** A file, or the files of one database, with their changes by snapshot, newest first. */
interface Unit {
  readonly paths: readonly string[];
  readonly layers: Map<string, Reversal>[];
}

function unitsOf(layers: readonly (readonly Reversal[])[], isPiecemeal: boolean): Unit[] {
  const units = new Map<string, Map<number, Map<string, Reversal>>>();
  for (const [index, layer] of layers.entries()) {
    for (const change of layer) {
      const main = isPiecemeal || change.before.type === "folder" ? change.path : mainFileOf(change.path);
      const own = units.get(main) ?? new Map<number, Map<string, Reversal>>();
      units.set(main, own.set(index, (own.get(index) ?? new Map()).set(change.path, change)));
    }
  }
  return [...units].map(([main, own]) => {
    const isPart = (path: string): boolean =>
      lstat(path)?.isFile() || [...own.values()].some((layer) => layer.has(path));
    return {
      paths: [main, ...(isPiecemeal ? [] : dataFilesOf(main).slice(1).filter(isPart))],
      layers: [...own.values()],
    };
  });
}

class Planner {
  readonly steps: Step[] = [];
  readonly left: Left[] = [];
  readonly #place: Place;
  readonly #objects: Objects;
  readonly #fetched: ReadonlyMap<Version, Version>;

  constructor(changes: readonly Reversal[], place: Place) {
    this.#place = place;
    this.#objects = new Objects(place.state);
    const committed = changes.flatMap(({ path, before, after }) =>
      [before, after].flatMap((version) => (version?.type === "committed" ? [[path, version] as const] : [])),
    );
    this.#fetched = fetchCommitted(committed, this.#objects, place);
  }

  #present(path: string, known?: Version): Version {
    const stats = isRealFolder(dirname(path)) ? lstat(path) : undefined;
    if (!stats) return ABSENT;
    // What was too large to copy then is not copied now.
    if (known?.type === "unkept" && stats.isFile()) return { ...known, stamp: stampOf(stats) };
    return capture(path, this.#objects, known, stats);
  }

  /** Git knows only whether a file may be run, so the rest of its mode stays as it is. */
  #stored(version: Version, now: Version): Version {
    const fetched = this.#fetched.get(version);
    const keepsMode = fetched?.type === "file" && now.type === "file" && (fetched.mode & 0o100) === (now.mode & 0o100);
    return keepsMode ? { ...fetched, mode: now.mode } : (fetched ?? version);
  }

  leave(path: string, cause: Pick<Left, "why" | "reason">, wanted?: Version): void {
    const copy = wanted && this.#stored(wanted, ABSENT);
    this.left.push({ path, ...cause, ...(copy?.type === "file" && this.#objects.isIntact(copy) && { copy }) });
  }

  /** Takes a unit's changes back one snapshot at a time, on paper. */
  add({ paths, layers }: Unit): void {
    const present = paths.map((path) => this.#present(path, layers[0]?.get(path)?.after));
    const isAlike = (a: readonly Version[], b: readonly Version[]): boolean =>
      a.every(
        (each, index) =>
          isSameVersion(each, b[index] ?? ABSENT) || (index > 0 && isNothing(each) && isNothing(b[index] ?? ABSENT)),
      );
    const oldest = (path: string): Version | undefined =>
      layers.findLast((layer) => layer.has(path))?.get(path)?.before;
    const giveUp = (cause: Pick<Left, "why" | "reason">): void => {
      for (const path of paths.filter(oldest)) this.leave(path, cause, oldest(path));
    };

    let [now, isMerged, lastAfter]: [readonly Version[], boolean, readonly Version[] | undefined] = [
      present,
      false,
      undefined,
    ];
    for (const layer of layers) {
      const changes = [...layer.values()];
      const side = (name: "before" | "after"): Version[] =>
        paths.map((path, index) => this.#stored(layer.get(path)?.[name] ?? ABSENT, now[index] ?? ABSENT));
      const [before, after] = [side("before"), side("after")];
      // Calls that ran side by side may each have the same change on record.
      if (isAlike(now, before) || (lastAfter && isAlike(after, lastAfter))) continue;
      const isHarmed = changes.some(({ harm }) => harm);
      const doubt = changes.find((change) => change.doubt)?.doubt;
      if (doubt && !isHarmed) {
        if (doubt !== "unfinished" || layers.length === 1)
          this.leave(changes[0]?.path ?? "", { why: "uncertain", reason: DOUBTS[doubt] });
        continue;
      }
      const unkept = [...before, ...now].find((version) => version.type === "unkept");
      if (unkept) return giveUp(noCopy(unkept));
      const isForced = changes.every((change) => !change.after);
      if (isForced && !layer.has(paths[0] ?? "")) return giveUp(noCopy({ type: "unkept", why: "size" }));
      const [mainNow = ABSENT, mainAfter = ABSENT, mainBefore = ABSENT] = [now[0], after[0], before[0]];
      const isFree = isHarmed && isNothing(mainNow) && layer.has(paths[0] ?? "");
      if (isForced || isFree || isAlike(now, after)) now = before;
      else if (mainNow.type === "folder" && [mainBefore, mainAfter].some(({ type }) => type === "folder")) continue;
      else {
        const merged = paths.length === 1 ? withoutChange(mainNow, mainAfter, mainBefore, this.#place) : undefined;
        if (!merged) return giveUp(CONFLICT);
        [now, isMerged] = [[merged], true];
      }
      lastAfter = after;
      for (const { path, earlier } of changes)
        if (earlier) this.leave(path, { why: "replaced", reason: "it was replaced while the call waited" }, earlier);
    }

    if (isAlike(now, present)) return;
    if (now.some((version) => version.type === "file" && !this.#objects.isIntact(version)))
      return giveUp(noCopy({ type: "unkept", why: "damaged" }));
    for (const [index, path] of paths.entries())
      this.#step(path, present[index] ?? ABSENT, now[index] ?? ABSENT, isMerged, oldest(path));
    // Left beside other data, it would describe a log that is no longer there.
    const shared = sharedMemoryOf(paths[0] ?? "");
    if (lstat(shared)?.isFile()) this.#step(shared, this.#present(shared), ABSENT, false);
  }

  #step(path: string, from: Version, to: Version, isMerged: boolean, original?: Version): void {
    if (isSameVersion(from, to)) return;
    const action =
      to.type === "absent" ? "remove" : from.type === "absent" ? "restore" : isMerged ? "merge" : "overwrite";
    const stats = from.type === "file" && to.type === "file" ? lstat(path) : undefined;
    const inPlace = stats !== undefined && stats.nlink > 1 && wasWrittenTo(stats, original);
    this.steps.push({ path, action, from, to, ...(inPlace && { inPlace }) });
  }
}

/**
 * `layers` are the changes of each snapshot, newest first. What was written since is merged in, or else the file is left.
 * With `isPiecemeal`, the files of a database are not held to one time, as when a restore of them was cut short.
 */
export function planRestore(
  layers: readonly (readonly Reversal[])[],
  place: Place,
  { isPiecemeal = false } = {},
): Plan {
  const planner = new Planner(layers.flat(), place);
  for (const unit of unitsOf(layers, isPiecemeal)) planner.add(unit);
  const { steps, blocked } = fitFolders(planner.steps);
  for (const { path, to } of blocked) planner.leave(path, IN_THE_WAY, to);
  const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);
  return { steps: steps.sort(byPath), left: planner.left.sort(byPath) };
}
