import { join, relative } from "node:path";
import { isWithin } from "../system/paths.ts";
import { ancestors } from "../system/place.ts";
import type { Repository } from "./git/repository.ts";
import type { Workspace } from "./workspace.ts";

/** The git folder that all work trees of a repository share. */
export const sharedGitDir = (repository: Repository): string =>
  repository.gitDir().replace(/[\\/]worktrees[\\/][^\\/]+$/, "");

/** The root of the project's own work tree, or outside git the project itself. */
function projectRoot(workspace: Workspace): string {
  const { project, home } = workspace.place;
  const root = workspace.repositoryAt(project)?.root;
  // A home folder that is kept in git for its dotfiles does not make a repository of every project in it.
  return root === undefined || root === home ? project : root;
}

/** The root of the project's work tree that holds a path, be it the main one or a linked one. */
export function workTreeAt(path: string, workspace: Workspace): string | undefined {
  const root = projectRoot(workspace);
  const own = workspace.repositoryRootedAt(root);
  if (!own) return isWithin(path, root) ? root : undefined;
  return ancestors(path).find((dir) => {
    const repository = workspace.repositoryRootedAt(dir);
    return repository && sharedGitDir(repository) === sharedGitDir(own);
  });
}

/** The work tree that the agent is in; the project's own if it has wandered off. */
export const currentWorkTree = (workspace: Workspace): string =>
  workTreeAt(workspace.place.cwd, workspace) ?? projectRoot(workspace);

/** Where the project is in a work tree. That is its root, unless the project is one folder of a larger repository. */
export const projectFolderIn = (root: string, workspace: Workspace): string =>
  join(root, relative(projectRoot(workspace), workspace.place.project));
