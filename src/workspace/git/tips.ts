// The commits that branches and stash entries name. Git forgets a deleted name at once, and keeps its commits for a while.
import { join } from "node:path";
import { listEntries } from "../../system/files.ts";
import { settledStampOf } from "../../system/remembered.ts";
import { commonDirOf } from "./config.ts";
import type { Repository } from "./repository.ts";

export interface Tip {
  readonly commit: string;
  /** Absent for a stash entry. */
  readonly branch?: string;
}

export interface Tips {
  /** They hold while git's files have this stamp. There is none if those had only just changed. */
  readonly stamp?: string;
  readonly all: readonly Tip[];
}

export const STASH = "refs/stash";
export const BRANCHES = "refs/heads/";

const foldersIn = (dir: string): string[] => [
  dir,
  ...(listEntries(dir) ?? []).flatMap((entry) => (entry.isDirectory() ? foldersIn(join(dir, entry.name)) : [])),
];

/** Git moves a branch by a rename, which shows in the time of its folder. */
function stampOfRefs(repository: Repository): string | undefined {
  const dir = commonDirOf(repository.gitDir());
  const files = ["packed-refs", "reftable", `logs/${STASH}`].map((name) => join(dir, name));
  return settledStampOf([...files, ...foldersIn(join(dir, BRANCHES))]);
}

/** It stashes a copy of the work tree for as long as it runs. */
const PASSING_ENTRY = "lint-staged automatic backup";

export const stashEntries = (repository: Repository): string[] =>
  repository
    .lines("log", "--walk-reflogs", "--format=%H %gs", STASH, "--")
    .flatMap((line) => (line.includes(PASSING_ENTRY) ? [] : line.slice(0, line.indexOf(" "))));

/** Asks git only if `earlier` is out of date. `undefined` if git cannot say. */
export function tipsOf(repository: Repository, earlier: Tips | undefined): Tips | undefined {
  const stamp = stampOfRefs(repository);
  if (stamp !== undefined && stamp === earlier?.stamp) return earlier;
  const refs = repository.ask("for-each-ref", "--format=%(objectname) %(refname)", BRANCHES, STASH);
  if (refs === undefined) return undefined;
  const all = [...refs.matchAll(/^(\w+) (.+)$/gm)].flatMap(([, commit = "", ref = ""]): Tip[] =>
    ref === STASH
      ? stashEntries(repository).map((entry) => ({ commit: entry }))
      : [{ commit, branch: ref.slice(BRANCHES.length) }],
  );
  return { stamp, all };
}
