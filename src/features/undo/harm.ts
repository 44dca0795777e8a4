import type { Ownership } from "../../assess/ownership.ts";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { repositoryOf } from "../../workspace/recorder/compare.ts";
import { mainFileOf } from "../../workspace/recorder/databases.ts";
import type { Moment } from "../../workspace/recorder/moment.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import {
  ABSENT,
  type Change,
  contentIdOf,
  isNothing,
  isSameVersion,
  sizeOf,
  type Version,
} from "../../workspace/recorder/version.ts";
import { looksGenerated } from "./generated.ts";
import { originsOf } from "./moves.ts";
import type { Observer } from "./observe.ts";
import type { OpenCall } from "./open-calls.ts";
import { isHalved, linesIn, replacesBytes, replacesText } from "./replacing.ts";
import { SavedInGit } from "./saved-in-git.ts";

export class Harm {
  readonly #call: OpenCall;
  readonly #moments: readonly Moment[];
  readonly #changes: readonly Change[];
  readonly #observer: Observer;
  readonly #ownership: () => Ownership;
  readonly #objects: Objects;
  readonly #copied: ReadonlyMap<string, Version>;
  readonly #git: SavedInGit;

  constructor(
    call: OpenCall,
    moments: readonly Moment[],
    changes: readonly Change[],
    observer: Observer,
    ownership: () => Ownership,
  ) {
    this.#call = call;
    this.#moments = moments;
    this.#changes = changes;
    this.#observer = observer;
    this.#ownership = ownership;
    this.#objects = new Objects(observer.place.state);
    this.#git = new SavedInGit(call.at, moments, changes, observer.workspace);
    this.#copied = new Map(call.copies);
  }

  /** The changes with their `harm`, and one more for each staged version that is gone. */
  marked(): Change[] {
    const origins = originsOf(this.#changes, this.#objects);
    const destinations = new Map([...origins].map(([to, from]) => [from, to]));
    const marked = this.#changes.map((change): Change => {
      const { earlier, doubt, ...rest } = change;
      const isReplaced = earlier && this.#destroys({ ...change, before: earlier, after: change.before });
      return {
        ...rest,
        ...(isReplaced && { earlier }),
        doubt: doubt === "older" && origins.has(change) ? undefined : doubt,
        harm:
          this.#harmOfMove(change, destinations.get(change)) ??
          (isReplaced ? this.#harmOf({ ...change, before: earlier }) : undefined),
      };
    });
    return [...marked, ...this.#moments.flatMap((moment) => this.#lostFromIndex(moment))];
  }

  /** A file that has gone elsewhere with changes is judged as if they had been made in place, and can be had as it was. */
  #harmOfMove(change: Change, destination: Change | undefined): Change["harm"] {
    if (!destination) return this.#harmOf(change);
    const { before } = change;
    const { after } = destination;
    if (before.type !== "file" || after.type !== "file" || before.hash === after.hash) return undefined;
    const harm = this.#harmOf(change);
    return harm === "lost" && !this.#destroys({ ...change, after }) ? "removed" : harm;
  }

  #harmOf(change: Change): Change["harm"] {
    const { path, before, after } = change;
    if (before.type === "folder" || before.type === "absent" || isSameVersion(before, after) || !this.#destroys(change))
      return undefined;
    if (isNothing(before) && after.type !== "absent") return undefined;
    if (this.#call.keeps.some((keep) => isWithin(path, keep.path) && lstat(keep.holder))) return undefined;
    const isCommitted = this.#wasCommitted(change);
    // A checkout takes committed files away, and nobody has lost them.
    if (isCommitted) return isNothing(after) && !this.#git.hasMovedHead(path) ? "removed" : undefined;
    if (before.type === "file" && this.#git.isInNewCommit(before, path)) return undefined;
    return this.#isWork(change) ? "lost" : isNothing(after) ? "removed" : undefined;
  }

  #destroys({ path, before, after, doubt }: Change): boolean {
    // SQLite removes a side file once its content is in the main one.
    const main = mainFileOf(path);
    if (main !== path && this.#changes.some((each) => each.path === main && this.#isWrittenTo(each))) return false;
    if (this.#call.isEditTool && this.#call.edited.includes(path)) return false;
    if (isNothing(after) || after.type === "link" || after.type === "folder") return true;
    if (before.type === "link" || before.type === "committed" || contentIdOf(before) === contentIdOf(after))
      return false;
    // A call that may never have run has only done what the person would not do by typing.
    if (doubt === "unfinished" && after.type !== "committed" && !this.#git.isAsCommitted(after, path)) return false;

    const isEdit = this.#call.edited.includes(path);
    const [text, later] = [before, after].map((version) => this.#objects.textOf(version));
    if (text === undefined || later === undefined)
      return isEdit ? isHalved(sizeOf(before), sizeOf(after)) : replacesBytes({ path, before, after }, this.#objects);
    if (isEdit) return isHalved(linesIn(text), linesIn(later));
    // The person's few lines would not weigh much among the many that the agent wrote before them.
    const agents = this.#ownership().lastWritten(path);
    const agentsText =
      agents && agents !== contentIdOf(before)
        ? this.#objects.textOf({ type: "file", mode: 0, size: 0, hash: agents })
        : undefined;
    const baselines = [this.#git.committedText(path), ...(agentsText === undefined ? [] : [agentsText])];
    return baselines.some((baseline) => replacesText(path, text, later, baseline));
  }

  #isWrittenTo({ before, after }: Change): boolean {
    return !isNothing(after) && before !== after;
  }

  #isWork(change: Change): boolean {
    const { path, before } = change;
    const { workspace, place } = this.#observer;
    const digest = contentIdOf(before);
    if (before.type === "link" || isNothing(before) || workspace.isDisposable(path)) return false;
    // What the guard would have asked about is work, whatever it looks like.
    const mayBeOutput = !this.#git.wasTracked(path) && !this.#copied.has(path);
    if (mayBeOutput && looksGenerated(change, place.project, this.#objects)) return false;
    if (digest === undefined || this.#ownership().of(path, digest) === "person") return true;
    // The agent may throw its own work away, as long as it does that knowingly.
    return !this.#copied.has(path) && !this.#ownership().isGenerated(path, digest);
  }

  #lostFromIndex(before: Moment): Change[] {
    if (before.staged.size === 0) return [];
    const after = this.#observer.look(before.root);
    return [...before.staged].flatMap(([path, version]): Change[] => {
      const isStillStaged = this.#observer.workspace.repositoryAt(path)?.entryFor(path)?.states.includes("staged");
      const isKept = isStillStaged || this.#git.isInNewCommit(version, path);
      const isSuperseded = this.#git.hasMovedHead(path) && !this.#changes.some((change) => change.path === path);
      const isOnDisk = contentIdOf(after.entries.get(path)?.version ?? ABSENT) === version.hash;
      if (isKept || isSuperseded || isOnDisk || this.#ownership().of(path, version.hash) !== "person") return [];
      return [{ path: `${path}.staged`, before: version, after: ABSENT, harm: "lost", isStaged: true }];
    });
  }

  #wasCommitted({ path, before }: Change): boolean {
    if (before.type === "committed") return true;
    const moment = this.#moments.find((each) => repositoryOf(each, path));
    const isTracked = this.#git.wasTracked(path);
    const entry = moment?.entries.get(path);
    const isClean =
      moment !== undefined && (!entry || entry.standing === "converted") && !this.#wasSighted(path, before);
    return isTracked && (isClean || this.#git.isAsCommitted(before, path));
  }

  /** Whether a version is not the one that the call was proposed on, but was saved while it waited. */
  #wasSighted(path: string, version: Version): boolean {
    const proposedOn = this.#copied.get(path);
    return !proposedOn || !isSameVersion(proposedOn, version);
  }
}
