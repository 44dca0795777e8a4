import type { Effect } from "../effects/effect.ts";
import type { Caller } from "../protocol/caller.ts";
import type { KnownFacts } from "../records/journal/facts.ts";
import { lstat } from "../system/files.ts";
import type { FileState } from "../workspace/git/status.ts";
import type { Snapshot } from "../workspace/snapshots/snapshot.ts";
import { MEGABYTE } from "../workspace/snapshots/store.ts";
import { findUnsaved } from "../workspace/unsaved.ts";
import { type Below, type Found, filesBelow } from "../workspace/walk.ts";
import { destructions, isBeyondWalking, isWhollyKept } from "./losses.ts";

/** Something that a call would destroy: all that is at a path, or only the unsaved files there. */
interface Target {
  readonly source: string;
  readonly path: string;
  readonly isWhole: boolean;
  readonly states?: readonly FileState[];
  /** The call keeps a copy of its own, so a snapshot is only a second one. */
  readonly isSpare?: boolean;
}

/** More files than this take longer to copy than a call should wait. */
const MAX_FILES = 5000;

function targetsOf(effects: readonly Effect[], { place, workspace }: Caller): Target[] {
  const [lost, moved]: [Target[], Target[]] = [[], []];
  for (const { effect, keeps } of destructions(effects)) {
    const { source, path } = effect;
    const states = effect.kind === "delete" ? effect.states : undefined;
    const moves = keeps.filter((keep) => keep.source === source && !workspace.isDisposable(keep.holder));
    const isSpare = isWhollyKept(path, keeps);
    if (isBeyondWalking(effect, place) && !lstat(path)?.isFile()) continue;
    (isWhollyKept(path, moves) ? moved : lost).push({ source, path, isWhole: !states, states, isSpare });
  }
  const dropsData = effects.some(({ kind }) => kind === "destroy");
  for (const effect of effects) {
    const { source } = effect;
    if (effect.kind === "delete-unknown") lost.push({ source, path: effect.path ?? place.project, isWhole: false });
    // An edit keeps the old content, unless it is a database's and the call drops something from it.
    if (dropsData && effect.kind === "write" && effect.how === "edit")
      lost.push({ source, path: effect.path, isWhole: true });
  }
  const existing = lost.filter(({ path, states }) => lstat(path) && (states || !workspace.isDisposable(path)));
  // A move alone loses nothing. But undoing a move onto another file has to put both back.
  return existing.length > 0 ? [...existing, ...moved] : [];
}

/** What will tell, later, whether the call ever ran. */
type Signs = Pick<Snapshot, "discards" | "deletes">;

function signsOf(targets: readonly Target[], effects: readonly Effect[]): Signs {
  if (effects.some(({ kind }) => kind === "write")) return {};
  if (targets.every(({ states }) => states)) return { discards: true };
  // Not every file system keeps the time of creation.
  const births = targets.map(({ path, isWhole }) => [path, (isWhole && lstat(path)?.birthtimeMs) || 0] as const);
  return births.every(([, time]) => time > 0) ? { deletes: Object.fromEntries(births) } : {};
}

/** Set only when something that git does not have would go without a copy. */
type Failure = KnownFacts["noSnapshot"] | undefined;

export interface SnapshotPlan {
  readonly failure?: Failure;
  readonly files: readonly Found[];
  readonly signs: Signs;
  /** What it would mean if the files could not be copied after all. */
  failing(cause: string): Failure;
}

/** Which files a call's snapshot would hold: all that it destroys or, where that is too much, what git does not have. */
export function planSnapshot(caller: Caller, effects: readonly Effect[]): SnapshotPlan {
  const { workspace, config } = caller;
  const targets = targetsOf(effects, caller);
  const unsavedIn = ({ path, states }: Target) => {
    const { files, histories, complete } = findUnsaved(workspace, path, states);
    return { entries: files, complete, isAtRisk: files.length + histories.length > 0 || !complete };
  };
  const gather = (find: (target: Target) => Below): Found[] | string => {
    const found = targets.map(find);
    const tooMany = `it takes in more than ${MAX_FILES} files`;
    if (found.some(({ complete }) => !complete)) return tooMany;
    const files = [...new Map(found.flatMap(({ entries }) => entries).map((file) => [file.path, file])).values()];
    const megabytes = files.reduce((sum, { stats }) => sum + (stats.isFile() ? stats.size : 0), 0) / MEGABYTE;
    if (files.length > MAX_FILES) return tooMany;
    const limit = config.undo.snapshotMegabytes;
    return megabytes > limit ? `it takes in ${megabytes.toFixed(1)} MB, and the limit is ${limit} MB` : files;
  };
  const failing = (cause: string): Failure => {
    const source = targets.find((target) => !target.isSpare && unsavedIn(target).isAtRisk)?.source;
    return source === undefined ? undefined : { source, cause };
  };

  const everything = gather((target) =>
    target.isWhole ? filesBelow(target.path, workspace, MAX_FILES) : unsavedIn(target),
  );
  const holdsHistory = (): boolean =>
    targets.some(({ path, states }) => findUnsaved(workspace, path, states).histories.length > 0);
  const files = typeof everything === "string" && !holdsHistory() ? gather(unsavedIn) : everything;
  const signs = signsOf(targets, effects);
  return typeof files === "string" ? { files: [], signs, failing, failure: failing(files) } : { files, signs, failing };
}
