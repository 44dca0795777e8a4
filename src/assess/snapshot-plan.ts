// What a call is foreseen to change, and so is copied before it runs, be it in the project or not.
import type { Effect } from "../effects/effect.ts";
import type { Caller } from "../protocol/caller.ts";
import type { KnownFacts } from "../records/journal/facts.ts";
import { lstat } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import type { FileState } from "../workspace/git/status.ts";
import { MEGABYTE } from "../workspace/recorder/objects.ts";
import { findUnsaved } from "../workspace/unsaved.ts";
import { type Found, filesBelow } from "../workspace/walk.ts";
import { destructions, isBeyondWalking, isWhollyKept } from "./losses.ts";

/** A path that a call would change: all that is there, or only the files that git sees in one of the `states` or could not bring back. */
interface Target {
  readonly source: string;
  readonly path: string;
  readonly states?: readonly FileState[] | "unsaved";
  /** Its content would go, and the call keeps no copy of its own. */
  readonly isDestroyed: boolean;
}

/** More files than this take longer to copy than a call should wait. */
export const MAX_FILES = 5000;

function targetsOf(effects: readonly Effect[], { place, workspace }: Caller): Target[] {
  const targets: Target[] = [];
  for (const { effect, keeps } of destructions(effects)) {
    const { source, path } = effect;
    const states = effect.kind === "delete" ? effect.states : undefined;
    if (!isBeyondWalking(effect, place) || lstat(path)?.isFile())
      targets.push({ source, path, states, isDestroyed: !isWhollyKept(path, keeps) });
  }
  const dropsData = effects.some(({ kind }) => kind === "destroy");
  for (const effect of effects) {
    const { source } = effect;
    if (effect.kind === "delete-unknown")
      targets.push({ source, path: effect.path ?? place.project, states: "unsaved", isDestroyed: true });
    // An edit keeps the old content, unless it is a database's and the call drops something from it.
    else if (effect.kind === "write" && effect.how !== "replace")
      targets.push({ source, path: effect.path, isDestroyed: dropsData && effect.how === "edit" });
    else if (effect.kind === "make-folder") targets.push({ source, path: effect.path, isDestroyed: false });
  }
  return targets.filter(({ path, states }) => (states && states !== "unsaved") || !workspace.isDisposable(path));
}

/** Set only when something that git does not have would go without a copy. */
type Failure = KnownFacts["noSnapshot"] | undefined;

export interface SnapshotPlan {
  /** The paths that the call names. Some may not be there yet. */
  readonly named: readonly string[];
  /** What there is to copy. */
  readonly files: readonly Found[];
  /** As far as it can be told without trying. */
  failure(): Failure;
  /** What it means if the copy fails: of these files, or with none given of all. */
  failing(cause: string, paths?: readonly string[]): Failure;
}

/** A folder of too many files gives only those that git does not have. */
export function planSnapshot(caller: Caller, effects: readonly Effect[]): SnapshotPlan {
  const { workspace, config } = caller;
  const unsavedIn = ({ path, states }: Target) =>
    findUnsaved(workspace, path, states === "unsaved" ? undefined : states);
  const targets = targetsOf(effects, caller).map((target) => {
    const whole = target.states ? undefined : filesBelow(target.path, workspace, MAX_FILES);
    if (whole?.complete) return { ...target, files: whole.entries, isComplete: true };
    const { files, histories, complete } = unsavedIn(target);
    const isComplete = complete && files.length <= MAX_FILES && (histories.length === 0 || !whole);
    return { ...target, files: files.slice(0, MAX_FILES), isComplete };
  });
  const files = [...new Map(targets.flatMap((each) => each.files).map((file) => [file.path, file])).values()];

  const failing = (cause: string, paths?: readonly string[]): Failure => {
    const isAtRisk = (target: Target): boolean => {
      const unsaved = unsavedIn(target);
      const isHit = (file: { path: string }): boolean => !paths || paths.some((path) => isWithin(file.path, path));
      return unsaved.files.some(isHit) || unsaved.histories.length > 0 || !unsaved.complete;
    };
    const source = targets.find((target) => target.isDestroyed && isAtRisk(target))?.source;
    return source === undefined ? undefined : { source, cause };
  };
  const failure = (): Failure => {
    const tooMany = targets.flatMap(({ isComplete, path }) => (isComplete ? [] : path));
    if (tooMany.length > 0) return failing(`it takes in more than ${MAX_FILES} files`, tooMany);
    const megabytesIn = (some: readonly Found[]): number =>
      some.reduce((sum, { stats }) => sum + (stats.isFile() ? stats.size : 0), 0) / MEGABYTE;
    const limit = config.undo.snapshotMegabytes;
    if (megabytesIn(files) <= limit) return undefined;
    const atRisk = megabytesIn(targets.flatMap((target) => (target.isDestroyed ? unsavedIn(target).files : [])));
    return atRisk > limit ? failing(`it takes in ${atRisk.toFixed(1)} MB, and the limit is ${limit} MB`) : undefined;
  };
  return { named: targets.flatMap(({ path, states }) => (states ? [] : path)), files, failure, failing };
}
