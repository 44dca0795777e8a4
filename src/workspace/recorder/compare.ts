// What changed in a work tree between two moments.
import { join } from "node:path";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { filesAt, filesInIndex, pathsBetween } from "../git/files.ts";
import { Repository } from "../git/repository.ts";
import type { Workspace } from "../workspace.ts";
import { capture, directLstat } from "./capture.ts";
import type { Moment, RepositoryState } from "./moment.ts";
import { Objects } from "./objects.ts";
import {
  ABSENT,
  type Change,
  type CommittedVersion,
  changeTimeOf,
  gitModeOf,
  inodeOf,
  isSameInode,
  isSameVersion,
  stampOf,
  type Version,
} from "./version.ts";

/** The innermost repository of a moment that holds a path. */
export const repositoryOf = ({ repositories }: Moment, path: string): RepositoryState | undefined =>
  repositories.filter(({ root }) => isWithin(path, root)).sort((a, b) => b.root.length - a.root.length)[0];

/** What the commits of a moment have at some paths. */
function committedAt(moment: Moment, paths: readonly string[], { place }: Workspace): Map<string, CommittedVersion> {
  const versions = new Map<string, CommittedVersion>();
  for (const state of moment.repositories.filter(({ root }) => lstat(join(root, ".git")))) {
    const repository = new Repository(state.root, place);
    const own = paths.filter((path) => path !== state.root && repositoryOf(moment, path) === state);
    if (own.length === 0 || !state.head || !repository.commitOf(state.head)) continue;
    const files = filesAt(repository, state.head, own);
    const index = filesInIndex(
      repository,
      own.filter((path) => files.has(path)),
    );
    for (const path of own) {
      const [file, seen] = [files.get(path), index.get(path)];
      const onDisk = seen?.blob === file?.blob && seen?.inode ? { size: seen.size, inode: seen.inode } : {};
      if (file) versions.set(path, { type: "committed", repository: state.root, ...file, ...onDisk });
    }
  }
  return versions;
}

/** The paths that may differ: those whose entries do, and those that a move of HEAD has touched. */
function candidates(before: Moment, after: Moment, { place }: Workspace): Set<string> {
  const paths = new Set([...after.entries.keys()].filter((path) => !before.entries.has(path)));
  for (const [path, { version }] of before.entries) {
    const later = after.entries.get(path)?.version;
    if (!later || !isSameVersion(version, later)) paths.add(path);
  }
  for (const { root, head } of after.repositories) {
    const earlier = before.repositories.find((each) => each.root === root);
    const repository = new Repository(root, place);
    const isComparable = earlier
      ? !earlier.head || earlier.head === head || repository.commitOf(earlier.head)
      : root === after.root;
    for (const path of isComparable ? pathsBetween(repository, earlier?.head, head) : []) paths.add(path);
  }
  return paths;
}

/** Whether a file's time is surely before a look. A file system's clock lags by a tick, and some tick every two seconds. */
export const isBefore = (time: number, { at }: Pick<Moment, "at">): boolean =>
  time < at - (time % 1000 === 0 ? 2500 : 20);

/** A repository whose history has gone takes its committed files with it, and there is no copy of those. */
const lostHistories = ({ repositories }: Moment): Change[] =>
  repositories.flatMap(({ root, head }): Change[] => {
    const path = join(root, ".git");
    return head && !lstat(path) ? [{ path, before: { type: "unkept", why: "history" }, after: ABSENT }] : [];
  });

/** `after` must be how the tree is now. */
export function changesBetween(before: Moment, after: Moment, workspace: Workspace): Change[] {
  const objects = new Objects(workspace.place.state);
  const lstatOf = directLstat();
  const paths = [...candidates(before, after, workspace)];
  const unrecorded = paths.filter((path) => !before.entries.has(path));
  const wasCommitted = committedAt(before, unrecorded, workspace);
  const isCommitted = committedAt(
    after,
    unrecorded.filter((path) => !after.entries.has(path)),
    workspace,
  );
  const skippedFolderOver = (path: string): Version | undefined =>
    ancestors(path)
      .map((dir) => before.entries.get(dir)?.version)
      .find((each) => each?.type === "unkept" && !each.stamp);

  function changeAt(path: string): Change | undefined {
    const was = before.entries.get(path)?.version ?? wasCommitted.get(path);
    const stats = lstatOf(path);
    if (was?.type === "unkept" && stats && (was.stamp ? was.stamp === stampOf(stats) : stats.isDirectory()))
      return undefined;
    const now =
      after.entries.get(path)?.version ?? (stats && isCommitted.get(path)) ?? capture(path, objects, was, lstatOf);
    if (was?.type === "committed") return isStillCommitted(was, now) ? undefined : { path, before: was, after: now };
    if (was) return isSameVersion(was, now) ? undefined : { path, before: was, after: now };
    if (!stats) return undefined;
    if (!isBefore(stats.birthtimeMs || stats.ctimeMs, before)) return { path, before: ABSENT, after: now };
    // It is old and was not on record: it was moved here, or has only now come into view.
    const isMoved = ancestors(path).some(
      (each) => each !== after.root && isWithin(each, after.root) && isRenamed(each),
    );
    return isMoved && !skippedFolderOver(path) ? { path, before: ABSENT, after: now, doubt: "older" } : undefined;
  }

  /** Moving a folder changes its own time, and not that of the files in it. A folder that was on record has not moved. */
  const isRenamed = (path: string): boolean =>
    !before.entries.has(path) && !isBefore(lstat(path)?.ctimeMs ?? 0, before);

  /** A reset, or a new rule for line ends, gives a file an entry without touching it. */
  function isStillCommitted(was: CommittedVersion, now: Version): boolean {
    if (now.type !== "file") return isSameVersion(was, now);
    if (isBefore(changeTimeOf(now) ?? Infinity, before) && (!was.inode || isSameInode(was, inodeOf(now)))) return true;
    return was.mode === gitModeOf(now) && objects.blobIdOf(now, was.blob) === was.blob;
  }

  const changes = paths.flatMap((path) => changeAt(path) ?? []);
  // An old folder also gets an entry when a new file is put into it.
  const isOldFolder = ({ doubt, after: now }: Change): boolean => doubt === "older" && now.type === "folder";
  const moved = new Set(changes.flatMap((each) => (each.doubt && !isOldFolder(each) ? ancestors(each.path) : [])));
  return [
    ...changes.flatMap((each) =>
      !isOldFolder(each) ? each : moved.has(each.path) ? { ...each, doubt: undefined } : [],
    ),
    ...lostHistories(before),
  ];
}
