import { join, resolve } from "node:path";
import { lstat, realPath } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { peekText } from "../../workspace/peek-text.ts";

/** Whom some memories are for: everyone who works in one repository, or the user wherever they work. */
export interface Scope {
  readonly kind: "project" | "user";
  readonly dir: string;
}

export const memoryDir = (state: string): string => join(state, "memory");

export const projectsDir = (state: string): string => join(memoryDir(state), "projects");

export const dirFor = (state: string, root: string): string => join(projectsDir(state), fileNameFor(root));

/** Exists while a `forget` is under way, or was cut short. */
export const planFile = ({ state }: Place): string => join(memoryDir(state), "forgetting.json");

/** The logs in a scope's folder. */
export const LOGS = { memories: "memories.jsonl", heard: "heard.jsonl" } as const;

export const memoriesFile = ({ dir }: Scope): string => join(dir, LOGS.memories);

export const userScope = ({ state }: Place): Scope => ({ kind: "user", dir: join(memoryDir(state), "user") });

/** The folder that all of a repository's work trees lead back to, even if it is a bare one. */
export function repositoryAt(folder: string, home: string): string | undefined {
  // A repository of dotfiles does not make one project of everything in the home folder.
  const root = ancestors(folder).find((dir) => dir !== home && lstat(join(dir, ".git")));
  const link =
    root && /^gitdir: (.+?)(?:[\\/]\.git)?[\\/]worktrees[\\/][^\\/]+$/m.exec(peekText(join(root, ".git")) ?? "");
  return link ? realPath(resolve(root, link[1] ?? "")) : root;
}

/** The project's repository. A session that was started outside of any belongs to the one that `cwd` is in. */
export function projectScope(place: Place, cwd = place.cwd): Scope {
  const { project, home, state } = place;
  const root = repositoryAt(project, home) ?? repositoryAt(realPath(cwd), home) ?? project;
  return { kind: "project", dir: dirFor(state, root) };
}

export const scopesAt = (place: Place): Scope[] => [projectScope(place), userScope(place)];
