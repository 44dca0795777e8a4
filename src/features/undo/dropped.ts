// Branches and stash entries that went during a call, and took work with them. Undo never writes to git, so it names the command.
import fs from "node:fs";
import { join, relative } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { shellQuote } from "../../system/text.ts";
import { blobId, filesAt, pathsBetween } from "../../workspace/git/files.ts";
import { isAlreadyInHead } from "../../workspace/git/history.ts";
import { Repository } from "../../workspace/git/repository.ts";
import { BRANCHES, STASH, stashEntries, type Tip, unreachable } from "../../workspace/git/tips.ts";
import { isBefore } from "../../workspace/recorder/compare.ts";
import type { Moment } from "../../workspace/recorder/moment.ts";
import { MAX_TEXT_BYTES } from "../../workspace/recorder/objects.ts";
import type { Dropped, Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { Observer } from "./observe.ts";
import type { OpenCall } from "./open-calls.ts";

/** Each takes a few questions to git, while the call's reply waits. Any beyond these are told without being judged. */
const MAX_JUDGED = 50;

function blobOnDisk(path: string, like: string): string | undefined {
  const stats = lstat(path);
  const read = (): Buffer => (stats?.isFile() ? fs.readFileSync(path) : fs.readlinkSync(path, "buffer"));
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  const bytes = stats.size <= MAX_TEXT_BYTES && expecting(UNREADABLE, read);
  return bytes ? blobId(bytes.length, [bytes], like) : "not read";
}

/** Whether some work tree has each file of a stash entry as that has it, or has had it changed `since` then, as by a merge. */
function isApplied(entry: string, repository: Repository, since: number): boolean {
  const [base, untrackedPart] = [`${entry}^1`, repository.commitOf(`${entry}^3`)];
  const untracked = filesAt(repository, untrackedPart);
  const changed = pathsBetween(repository, base, entry);
  const [old, stashed] = [filesAt(repository, base, changed), filesAt(repository, entry, changed)];
  const isIn = (tree: string, path: string): boolean => {
    const there = join(tree, relative(repository.root, path));
    const blob = blobOnDisk(there, entry);
    if (blob === (untracked.get(path) ?? stashed.get(path))?.blob) return true;
    return blob !== old.get(path)?.blob && !isBefore(lstat(there)?.ctimeMs ?? 0, { at: since });
  };
  const others = repository
    .lines("worktree", "list", "--porcelain")
    .flatMap((line) => line.split(/^worktree /)[1] ?? []);
  return [repository.root, ...others].some((tree) =>
    [...changed, ...untracked.keys()].every((path) => isIn(tree, path)),
  );
}

/** Those whose work has no name, and is neither in HEAD nor in a work tree. A merge counts if it was made `since` then. */
function adrift<T extends Tip>(tips: readonly T[], repository: Repository, since: number): T[] {
  const isElsewhere = ({ commit, branch }: Tip): boolean => {
    if (!repository.commitOf(commit)) return false;
    if (branch !== undefined) return isAlreadyInHead(repository, commit);
    return stashEntries(repository).includes(commit) || isApplied(commit, repository, since);
  };
  return unreachable(tips, repository).filter((tip, index) => index >= MAX_JUDGED || !isElsewhere(tip));
}

/** What the call's effects named is left out, since the guard has judged that. */
export function droppedDuring(call: OpenCall, moments: readonly Moment[], { look, place }: Observer): Dropped[] {
  const dropped = moments.flatMap((before) =>
    before.repositories.flatMap(({ root, tips }): Dropped[] => {
      const now = look(before.root).repositories.find((each) => each.root === root)?.tips;
      if (!tips || !now) return [];
      const names = new Set(now.all.map(({ branch, commit }) => branch ?? commit));
      const gone = tips.all
        .filter(({ branch, commit }) => !names.has(branch ?? commit))
        .filter(({ branch }) => !call.drops?.includes(branch === undefined ? STASH : BRANCHES + branch));
      return adrift(gone, new Repository(root, place), before.at).map((tip) => ({ ...tip, root }));
    }),
  );
  // Work trees share their branches and their stash.
  return [...new Map(dropped.map((each) => [`${each.branch} ${each.commit}`, each])).values()];
}

/** Those that a call dropped, and nobody has brought back. */
export const stillDropped = ({ dropped = [] }: Snapshot, place: Place): Dropped[] =>
  dropped.flatMap((each) =>
    lstat(join(each.root, ".git")) ? adrift([each], new Repository(each.root, place), Infinity) : [],
  );

/** The command that gives it its name back; `undefined` once git has pruned the commit. */
export function revivalOf({ root, commit, branch }: Dropped, place: Place): string | undefined {
  if (!new Repository(root, place).commitOf(commit)) return undefined;
  const words = branch === undefined ? ["stash", "store", "-m", "recovered"] : ["branch", branch];
  return ["git", "-C", root, ...words, commit.slice(0, 12)].map(shellQuote).join(" ");
}
