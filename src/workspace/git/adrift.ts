// Whether the work of a deleted branch or stash entry is anywhere else. A squash, a rebase and a later edit all change its
// commits and its files, so this goes by the lines that it added.
import { join } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat, readRange } from "../../system/files.ts";
import { blobSizes, nameIn, pathsBetween, readBlobs } from "./files.ts";
import type { Repository } from "./repository.ts";
import { STASH, stashEntries, type Tip } from "./tips.ts";

/** Of one change. */
const MAX_FILES = 50;
const MAX_BYTES = 1024 * 1024;

/** Work is looked for in HEAD, and in this many of the branches that were last committed to. */
const MAX_KEEPERS = 10;

/** Those that no branch, tag, remote or HEAD leads to, and those that git has pruned. */
export function unreachable<T extends Tip>(tips: readonly T[], repository: Repository): T[] {
  if (tips.length === 0) return [];
  const commits = tips.map(({ commit }) => commit);
  const args = ["rev-list", "--ignore-missing", "--stdin", "--not", `--exclude=${STASH}`, "--all"];
  const orphans = repository.bytes(args, { input: `${commits.join("\n")}\n` });
  const sizes = blobSizes(repository, commits);
  return tips.filter(({ commit }, index) => Number.isNaN(sizes[index]) || (orphans?.includes(commit) ?? true));
}

const linesIn = (bytes: Buffer | undefined): string[] =>
  (bytes?.toString("latin1").split("\n") ?? []).flatMap((line) => line.trim() || []);

/** The lines of some files in some commits. A large file is one line, which is its id. */
function linesAt(repository: Repository, commits: readonly string[], names: readonly string[]): Set<string> {
  const input = commits.flatMap((commit) => names.map((name) => `${commit}:${name}\n`)).join("");
  const listing = repository.bytes(["cat-file", "--batch-check"], { input })?.toString() ?? "";
  const sizes = new Map(
    [...listing.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, blob = "", size]) => [blob, Number(size)]),
  );
  const small = readBlobs(
    repository,
    [...sizes].flatMap(([blob, size]) => (size <= MAX_BYTES ? blob : [])),
  );
  return new Set([...sizes.keys()].flatMap((blob) => (small.has(blob) ? linesIn(small.get(blob)) : blob)));
}

function linesOnDisk(repository: Repository, names: readonly string[]): string[] {
  const trees = repository
    .lines("worktree", "list", "--porcelain")
    .flatMap((line) => line.split(/^worktree /)[1] ?? []);
  return [...new Set([repository.root, ...trees])]
    .flatMap((tree) => names.map((name) => join(tree, name)))
    .flatMap((path) => {
      const stats = lstat(path);
      return stats?.isFile() && stats.size <= MAX_BYTES
        ? linesIn(expecting(UNREADABLE, () => readRange(path, 0, stats.size)))
        : [];
    });
}

/** Whether most of the lines that a commit has and `base` had not are in none of the `keepers`, and in no work tree. */
function isMissing(
  base: string | undefined,
  commit: string,
  keepers: readonly string[],
  repository: Repository,
): boolean {
  const paths = pathsBetween(repository, base, commit).slice(0, MAX_FILES);
  const names = paths.map((path) => nameIn(repository.root, path));
  const old = linesAt(repository, base ? [base] : [], names);
  const added = [...linesAt(repository, [commit], names)].filter((line) => !old.has(line));
  const kept = new Set([...linesAt(repository, keepers, names), ...linesOnDisk(repository, names)]);
  return added.filter((line) => !kept.has(line)).length > added.length / 2;
}

/** For a tip that is `unreachable`. A branch's last commit counts by itself too: it may have come after a merge. */
export function isAdrift({ commit, branch }: Tip, repository: Repository): boolean {
  if (!repository.commitOf(commit)) return true;
  const latest = ["--sort=-committerdate", `--count=${MAX_KEEPERS}`, "--format=%(objectname)"];
  const keepers = [
    repository.head() ?? [],
    repository.lines("for-each-ref", ...latest, "refs/heads", "refs/remotes"),
  ].flat();
  const [parent, untracked] = [1, 3].map((nth) => repository.commitOf(`${commit}^${nth}`));
  const lacks = (base: string | undefined, to = commit): boolean => isMissing(base, to, keepers, repository);
  if (branch === undefined)
    return (
      !stashEntries(repository).includes(commit) && (lacks(parent) || (!!untracked && lacks(undefined, untracked)))
    );
  const base = repository.ask("merge-base", commit, ...keepers);
  return lacks(base) || (parent !== base && lacks(parent));
}
