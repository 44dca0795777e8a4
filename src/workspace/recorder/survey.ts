// Finds the paths that belong in a moment. It asks git where it can, and reads no file.
import { dirname, join, sep } from "node:path";
import { listEntries, lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { isAlwaysDisposableName, mayBeDisposableName } from "../disposable.ts";
import type { Repository } from "../git/repository.ts";
import { tipsOf } from "../git/tips.ts";
import type { Workspace } from "../workspace.ts";
import { indexNotes } from "./index-notes.ts";
import type { RepositoryState, Standing } from "./moment.ts";
import type { UnkeptVersion } from "./version.ts";

/** For each folder that git does not look into. The folders in it that would go past this are left out. */
export const MAX_WALKED = 25_000;

export class Survey {
  readonly repositories: RepositoryState[] = [];
  readonly paths = new Map<string, Standing>();
  /** Folders that were not looked through. */
  readonly skipped: { path: string; standing: Standing; why: UnkeptVersion["why"] }[] = [];
  /** The files that are staged and have been changed again, by repository. */
  readonly restaged = new Map<Repository, string[]>();
  readonly #workspace: Workspace;
  readonly #earlier: readonly RepositoryState[];
  readonly #deadline: number;

  constructor(root: string, workspace: Workspace, earlier: readonly RepositoryState[], deadline: number) {
    this.#workspace = workspace;
    this.#earlier = earlier;
    this.#deadline = deadline;
    if (isWithin(workspace.place.home, root)) this.skipped.push({ path: root, standing: "untracked", why: "home" });
    else if (lstat(join(root, ".git"))) this.#askGit(root, "untracked");
    else this.#walk(root, "untracked");
  }

  #askGit(root: string, outer: Standing): void {
    if (Date.now() > this.#deadline) return void this.skipped.push({ path: root, standing: outer, why: "time" });
    const repository = this.#workspace.repositoryAt(root);
    const status = repository?.status();
    // Git may refuse a repository (another user's, or a broken one). Then nothing in it counts as saved.
    if (!repository || !status) return this.#walk(root, outer);

    const isIgnored = outer === "ignored";
    const earlier = this.#earlier.find((each) => each.root === root);
    const index = indexNotes(repository, earlier?.index);
    const tips = isIgnored ? undefined : tipsOf(repository, earlier?.tips);
    this.repositories.push({ root, head: repository.head(), isIgnored, index, tips });
    for (const path of index?.converted ?? []) this.paths.set(path, "converted");
    for (const path of index?.overlooked ?? []) this.paths.set(path, isIgnored ? outer : "tracked");

    const restaged: string[] = [];
    for (const { path, states, isFolder } of status.values()) {
      const steps = path.slice(root.length).split(sep);
      if (states.includes("ignored")) {
        const isDoubtful = isFolder || steps.some(mayBeDisposableName);
        if (!isDoubtful || !this.#workspace.isDisposable(path)) this.#take(path, isFolder, "ignored", root);
      } else if (states.includes("untracked")) {
        if (!steps.some(isAlwaysDisposableName)) this.#take(path, isFolder, outer, root);
      } else this.paths.set(path, isIgnored ? outer : "tracked");
      if (states.length > 1) restaged.push(path);
    }
    if (restaged.length > 0) this.restaged.set(repository, restaged);
    for (const path of repository.submodules()) if (lstat(join(path, ".git"))) this.#askGit(path, outer);
  }

  #take(path: string, isFolder: boolean, standing: Standing, root: string): void {
    if (!isFolder) this.paths.set(path, standing);
    else if (!this.#isRepository(path, standing)) this.#walk(path, standing);
    // Git has no record of a folder, and so none of its mode.
    for (let dir = dirname(path); dir !== root && !this.paths.has(dir); dir = dirname(dir))
      this.paths.set(dir, standing);
  }

  /** Takes in a repository that lies at a path. A linked work tree has a `.git` file, and is another agent's. */
  #isRepository(path: string, standing: Standing): boolean {
    const git = lstat(join(path, ".git"));
    if (git?.isDirectory()) this.#askGit(path, standing);
    return git !== undefined;
  }

  #walk(top: string, standing: Standing): void {
    const { state, project } = this.#workspace.place;
    const folders = [top];
    let count = 0;
    for (const folder of folders) {
      const entries = count < MAX_WALKED && Date.now() <= this.#deadline ? listEntries(folder) : undefined;
      if (!entries || count + entries.length > MAX_WALKED) {
        this.skipped.push({ path: folder, standing, why: entries || count >= MAX_WALKED ? "count" : "time" });
        continue;
      }
      count += entries.length;
      this.paths.set(folder, standing);
      const isDoubtful = folder
        .slice(isWithin(folder, project) ? project.length : 0)
        .split(sep)
        .some(mayBeDisposableName);
      for (const entry of entries) {
        const path = folder + sep + entry.name;
        const needsAsking = isDoubtful || entry.isDirectory() || mayBeDisposableName(entry.name);
        if (entry.name === ".git" || path === state || (needsAsking && this.#workspace.isDisposable(path))) continue;
        if (!entry.isDirectory()) this.paths.set(path, standing);
        else if (!this.#isRepository(path, standing)) folders.push(path);
      }
    }
  }
}
