import fs from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";
import type { Env, Place } from "./place.ts";

export function isExecutable(file: string): boolean {
  const check = (): boolean => {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  };
  return expecting(UNREADABLE, check) ?? false;
}

/** The program that a shell with this environment would run for `name`. */
export function findOnPath(name: string, env: Env): string | undefined {
  const dirs = (env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  return dirs.map((dir) => join(dir, name)).find(isExecutable);
}

/** The command to name in a message: `pawl` where a shell would find it, else the one that `init` installs. */
export function pawlCommand({ env }: Pick<Place, "env">): string {
  const found = findOnPath("pawl", env);
  // npx and npm scripts put a package's commands on PATH for their own run only.
  return found && !found.includes(`${sep}node_modules${sep}`) ? "pawl" : "~/.pawl/bin/pawl";
}
