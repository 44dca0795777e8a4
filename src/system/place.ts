import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";
import { lstat, readText, realPath, realPathWith } from "./files.ts";
import { Spellings } from "./spelling.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/**
 * An environment as this platform reads it. Windows ignores the case of names, which a copy of `process.env` forgets:
 * there, `PATH` finds `Path`, and of two spellings the later one stays.
 */
export function nativeEnv(env: Env): Env {
  if (process.platform !== "win32") return env;
  const byName = new Map(Object.entries(env).map((entry) => [entry[0].toUpperCase(), entry]));
  return new Proxy(Object.fromEntries(byName.values()), {
    get: (plain, name) => byName.get(String(name).toUpperCase())?.[1] ?? Reflect.get(plain, name),
  });
}

/**
 * Where a call happens. Nothing below `runtime/` and `cli/` reads `process.cwd()` or `process.env`: it takes them from
 * here, so one process can serve many agents. Paths are absolute, with symlinks resolved.
 */
export interface Place {
  readonly cwd: string;
  readonly env: Env;
  readonly home: string;
  /** The folder that the person opened: the nearest one with a `.pawl` or `.git`, or the starting folder itself. */
  readonly project: string;
  /** Pawl's own folder, `~/.pawl`. */
  readonly state: string;
}

export function placeAt(where: { cwd: string; env: Env; home: string; projectDir?: string }): Place {
  const spellings = new Spellings();
  const real = (path: string): string => realPathWith(spellings, resolve(path));
  const [home, cwd] = [real(where.home), real(where.cwd)];
  const start = where.projectDir && where.projectDir !== where.cwd ? real(where.projectDir) : cwd;
  const isProject = (dir: string): boolean =>
    dir !== home && (existsSync(join(dir, ".git")) || existsSync(join(dir, ".pawl")));
  const project = ancestors(start).find(isProject) ?? start;
  return { cwd, env: nativeEnv(where.env), home, project, state: real(join(home, ".pawl")) };
}

/** `path` itself, then each folder above it. */
export function ancestors(path: string): string[] {
  const chain = [path];
  for (let dir = path; dir !== dirname(dir); dir = dirname(dir)) chain.push(dirname(dir));
  return chain;
}

/** The main work tree behind a linked one, so that all of a repository's work trees count as one project. */
export function mainWorkTree(root: string): string {
  if (lstat(join(root, ".git"))?.isDirectory()) return root;
  const pointer = expecting(UNREADABLE, () => readText(join(root, ".git"))) ?? "";
  const linked = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/m.exec(pointer);
  return linked?.[1] ? realPath(resolve(root, linked[1])) : root;
}
