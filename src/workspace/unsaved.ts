import type fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { listNames, lstat, readRange } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import type { Repository } from "./git/repository.ts";
import type { FileState, StatusEntry } from "./git/status.ts";
import { overlookedEdits } from "./overlooked.ts";
import type { Workspace } from "./workspace.ts";

/** A file or symlink whose present content is in no commit. With no `states`, git knows nothing of it. */
export interface UnsavedFile {
  readonly path: string;
  readonly states: readonly FileState[];
  readonly stats: fs.Stats;
  /** It is tracked, but marked `assume-unchanged` or `skip-worktree`. */
  readonly isOverlooked?: boolean;
}

export interface Unsaved {
  readonly files: readonly UnsavedFile[];
  /** Repositories whose `.git` folder is among what was asked about, in whole or in part. */
  readonly histories: readonly Repository[];
  /** False when there was too much to look through, or git would not answer. */
  readonly complete: boolean;
}

const MAX_ENTRIES = 20_000;

/** Inside `.git`, what holds commits or points to them. The rest (locks, logs, other tools' notes) can go. */
const HISTORY = /^(?:objects|refs|packed-refs|HEAD|modules|reftable)$/;

/** Finds what exists only here, at or below a path. Disposable folders are never entered. */
export function findUnsaved(workspace: Workspace, path: string, only?: readonly FileState[]): Unsaved {
  const search = new Search(workspace, only);
  search.start(path);
  return search;
}

class Search implements Unsaved {
  readonly files: UnsavedFile[] = [];
  readonly histories: Repository[] = [];
  complete = true;
  readonly #workspace: Workspace;
  readonly #only: readonly FileState[] | undefined;
  #entries = 0;

  constructor(workspace: Workspace, only: readonly FileState[] | undefined) {
    this.#workspace = workspace;
    this.#only = only;
  }

  start(path: string): void {
    const stats = lstat(path);
    // The kernel's switches look like files, and store nothing.
    if (!stats || path.startsWith("/proc/")) return;
    const repository = this.#workspace.repositoryAt(stats.isDirectory() ? path : dirname(path));
    // What git discards may be tracked, and then the name of its folder says nothing.
    if (this.#workspace.isDisposable(this.#only && repository ? repository.root : path)) return;
    if (!repository) {
      if (!this.#only) this.#walk(path, []);
    } else if (isWithin(path, join(repository.root, ".git"))) this.#insideGit(repository, path);
    else this.#askGit(repository, path);
  }

  #insideGit(repository: Repository, path: string): void {
    const gitDir = join(repository.root, ".git");
    const [first = ""] = path.slice(gitDir.length + 1).split(/[\\/]/);
    const holdsHistory = path === gitDir ? lstat(path)?.isDirectory() : HISTORY.test(first) && !path.endsWith(".lock");
    const isEmpty = lstat(path)?.isDirectory() && listNames(path).length === 0;
    if (holdsHistory && !isEmpty && !this.#only) this.histories.push(repository);
  }

  #askGit(repository: Repository, path: string): void {
    const status = repository.status(path);
    if (!status) {
      // Git may refuse a repository (another user's, or a broken one). Then nothing in it counts as saved.
      if (this.#only) this.complete = false;
      else this.#walk(path, [], true);
      return;
    }
    const above = repository.entryFor(path);
    if (above) this.#take({ ...above, path });
    else {
      if (lstat(path)?.isDirectory())
        for (const entry of status.values()) if (isWithin(entry.path, path)) this.#take(entry);
      this.#takeOverlooked(repository, path, status);
    }
    if (this.#only) return;
    if (path === repository.root) this.#insideGit(repository, join(path, ".git"));
    for (const submodule of repository.submodules()) {
      if (isWithin(submodule, path) && lstat(join(submodule, ".git"))) this.start(submodule);
    }
  }

  #take({ path, states }: StatusEntry): void {
    if (!this.#only || states.some((state) => this.#only?.includes(state))) this.#walk(path, states);
  }

  /** They get no state, since neither a commit nor a stash would keep them. */
  #takeOverlooked(repository: Repository, below: string, listed: ReadonlyMap<string, StatusEntry>): void {
    if (this.#only?.includes("modified") === false) return;
    for (const { path, isSpared } of overlookedEdits(repository)) {
      const stats = isWithin(path, below) && !listed.has(path) && !(this.#only && isSpared) && lstat(path);
      if (stats && !this.#workspace.isDisposable(path))
        this.files.push({ path, states: [], stats, isOverlooked: true });
    }
  }

  #walk(path: string, states: readonly FileState[], gitFailed = false): void {
    if (++this.#entries > MAX_ENTRIES) this.complete = false;
    const stats = this.complete ? lstat(path) : undefined;
    // A tracked file is the person's whatever its folder is called.
    const isTracked = states.includes("modified") || states.includes("staged");
    if (!stats || (!isTracked && this.#workspace.isDisposable(path))) return;

    if (stats.isFile() || stats.isSymbolicLink()) {
      if (isTracked || states.length === 0 || !isCompiled(path, stats)) this.files.push({ path, states, stats });
    } else if (!stats.isDirectory()) return;
    else if (!gitFailed && basename(path) !== ".git" && lstat(join(path, ".git"))) {
      if (!this.#only) this.start(path); // git's own commands leave a nested repository alone
    } else for (const name of listNames(path)) this.#walk(join(path, name), states, gitFailed);
  }
}

const EXECUTABLE_HEADERS = new Set(["7f454c46", "cffaedfe", "cafebabe"]); // ELF, Mach-O, universal Mach-O

export const isExecutableHeader = (header: Buffer): boolean => EXECUTABLE_HEADERS.has(header.toString("hex", 0, 4));

/** A native program that a repository does not track is build output, whatever it is called. */
function isCompiled(path: string, stats: fs.Stats): boolean {
  if (!stats.isFile() || (stats.mode & 0o100) === 0) return false;
  const header = expecting(UNREADABLE, () => readRange(path, 0, 4));
  return header !== undefined && isExecutableHeader(header);
}
