// What a turn has changed in one work tree.
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { type Edits, editsBehind } from "../../effects/checks/edits.ts";
import type { Gate } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { filesAt } from "../../workspace/git/files.ts";
import { pulledSince } from "../../workspace/git/history.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { loadMoment, type Moment } from "../../workspace/recorder/moment.ts";
import { Tree } from "../../workspace/recorder/tree.ts";
import { projectFolderIn } from "../../workspace/work-trees.ts";
import type { Progress, Start } from "./unchecked-work.ts";

/** A work tree that is not as the turn found it, or that was put back after a gate had failed on it. */
export interface Work {
  readonly start: Tree;
  readonly now: Tree;
  readonly changed: readonly string[];
  /** The project's folder in it. */
  readonly folder: string;
  /** What the turn did to the checks behind a gate. It is worked out once. */
  editsBehind(gate: Gate): Edits;
}

/** The files that a pull has brought in between two moments. They are other people's work. */
function pulledTree(repository: Repository, start: Moment, now: Moment, place: Place): Tree | undefined {
  const from = start.repositories.find(({ root }) => root === start.root)?.head;
  const commit = pulledSince(repository, from, start.at);
  return commit ? new Tree(now, place, { files: filesAt(repository, commit) }) : undefined;
}

/** `undefined` if nothing has changed, or the work tree has been removed. Throws if that cannot be told. */
export function workSince(
  start: Start,
  { failed }: Progress,
  { place, workspace, heartbeat, look: lookAt }: EventContext,
): Work | undefined {
  if (!lstat(start.root)) return undefined;
  if ("problem" in start) throw new Error(start.problem);
  const moment = loadMoment(place.state, start.moment);
  if (!moment) throw new Error("the record of how this turn began is no longer kept");
  heartbeat();
  const [earlier, now] = [new Tree(moment, place), new Tree(lookAt(start.root), place)];
  heartbeat();
  const changed = now.changedSince(earlier);
  if (changed.length === 0 && !failed.some(({ root }) => root === start.root)) return undefined;
  const folder = projectFolderIn(start.root, workspace);
  const repository = workspace.repositoryRootedAt(start.root);
  const pulled = repository && pulledTree(repository, moment, lookAt(start.root), place);
  const own = new Set(pulled ? now.changedSince(pulled) : changed);
  const changes = { start: earlier, now, names: changed.filter((name) => own.has(name)), folder, repository };
  const known = new Map<Gate, Edits>();
  const behind = (gate: Gate): Edits => {
    const edits = known.get(gate) ?? editsBehind(gate, changes);
    known.set(gate, edits);
    return edits;
  };
  return { start: earlier, now, changed, folder, editsBehind: behind };
}

export function coversAny(
  { paths }: Gate,
  { now, changed, folder }: Pick<Work, "now" | "changed" | "folder">,
  { home }: Place,
): boolean {
  const matches = paths && pathMatcher(paths, { project: folder, home });
  return !matches || changed.some((file) => matches(join(now.root, file)));
}
