// What `init` takes from the person's environment, because that of a later call may be a repository's doing.
import { delimiter, isAbsolute, join, sep } from "node:path";
import { lstat, realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors, mainWorkTree, type Place } from "../../system/place.ts";
import { isExecutable, pathFolders } from "../../system/self.ts";
import type { PinnedGit } from "../../workspace/git/program.ts";
import { isUsable } from "../../workspace/git/run.ts";

/** The project and the work trees around it. One that holds the home folder, as for dotfiles, is the person's own. */
function projectFolders({ cwd, project, home }: Place): string[] {
  const workTrees = ancestors(cwd).filter((dir) => lstat(join(dir, ".git")));
  return [project, ...workTrees, ...workTrees.map(mainWorkTree)].filter((dir) => !isWithin(home, dir));
}

/** A test for paths that no project supplies. Even `init` may run under a project's direnv or npm script. */
function personsOwn(place: Place): (path: string) => boolean {
  const folders = projectFolders(place);
  const isSupplied = (path: string): boolean =>
    path.split(sep).includes("node_modules") || folders.some((dir) => isWithin(path, dir));
  // A link in a project counts as the project's, wherever it leads today.
  return (path) => isAbsolute(path) && !ancestors(path).some((step) => isSupplied(step) || isSupplied(realPath(step)));
}

const ownFolders = (place: Place): string[] => pathFolders(place.env).filter(personsOwn(place));

function ownPrograms(place: Place, name: string): string[] {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const programs = ownFolders(place).map((dir) => join(dir, file));
  return programs.filter(isExecutable).filter(personsOwn(place));
}

/** This Node, then the others on the person's PATH. */
export const nodesToPin = (place: Place): string[] => [...new Set([process.execPath, ...ownPrograms(place, "node")])];

/** The first git on the person's PATH that works as Pawl runs it. */
export function gitToPin(place: Place): PinnedGit {
  const configHome = [place.env.XDG_CONFIG_HOME ?? ""].find(personsOwn(place));
  const settings = { path: ownFolders(place).join(delimiter), configHome };
  const program = ownPrograms(place, "git").find((each) => isUsable({ ...settings, program: each }, place));
  return { program, ...settings };
}
