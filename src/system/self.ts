// Finding programs, Pawl's own among them. The working folder is never searched, though Windows would look there first.
import fs from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";
import type { Env, Place } from "./place.ts";

/** The kinds of file that Windows starts without asking the registry what opens them. */
const STARTABLE = [".com", ".exe", ".bat", ".cmd"];

export function isExecutable(file: string): boolean {
  const check = (): boolean => {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  };
  return expecting(UNREADABLE, check) ?? false;
}

/** The absolute folders on PATH. Windows allows quotes around one. */
export const pathFolders = ({ PATH = "" }: Env): string[] =>
  (process.platform === "win32" ? PATH.replaceAll('"', "") : PATH).split(delimiter).filter((dir) => isAbsolute(dir));

/** The files that a program's path may stand for. Beside `tool.cmd`, npm leaves a `tool` that Windows cannot start. */
export function filesFor(program: string, { PATHEXT }: Env): string[] {
  if (process.platform !== "win32" || STARTABLE.some((end) => program.toLowerCase().endsWith(end))) return [program];
  const endings = PATHEXT ? PATHEXT.toLowerCase().split(";") : STARTABLE;
  return endings.filter((end) => STARTABLE.includes(end)).map((end) => program + end);
}

/** The program that a shell with this environment would run for `name`. */
export const findOnPath = (name: string, env: Env): string | undefined =>
  pathFolders(env)
    .flatMap((dir) => filesFor(join(dir, name), env))
    .find(isExecutable);

/** The folder of Windows' own programs. */
export const system32 = ({ SystemRoot = "" }: Env): string =>
  join(isAbsolute(SystemRoot) ? SystemRoot : "C:\\Windows", "System32");

/** A PATH that has the operating system's own programs, and nothing else. */
export const barePath = (env: Env): string => (process.platform === "win32" ? system32(env) : "/usr/bin:/bin");

/** The command to name in a message: `pawl` where a shell would find it, else the one that `init` installs. */
export function pawlCommand({ env }: Pick<Place, "env">): string {
  const found = findOnPath("pawl", env);
  // npx and npm scripts put a package's commands on PATH for their own run only.
  return found && !found.includes(`${sep}node_modules${sep}`) ? "pawl" : "~/.pawl/bin/pawl";
}

/** A text whose commands begin with `pawlCommand`. A teammate who has Pawl only as a dependency has no `pawl` on PATH. */
export const withPawlCommand = (text: string, place: Pick<Place, "env">): string =>
  text.replaceAll("`pawl ", `\`${pawlCommand(place)} `);

/** The script that a project's committed settings start, from its folder. */
export const PROJECT_HOOK = ".pawl/hook.bash";

/** Holds a runtime for each build that a project's hook has brought, with its launcher in it. */
export const projectRuntimesDir = ({ state }: Pick<Place, "state">): string => join(state, "project-runtimes");

/** Where `init` records what it did. */
export const recordFile = ({ state }: Place): string => join(state, "install.json");
