// The copy of a project's Pawl that its hook runs from. It is made on the first call, and projects with one build share it.
// It never takes the place of the person's own runtime, so no repository decides what guards the others.
import fs from "node:fs";
import { basename, join } from "node:path";
import type { Installer } from "../../hosts/install/installer.ts";
import { expecting } from "../../system/expected.ts";
import { listNames, lstat, removeTree, writeAtomically } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { projectRuntimesDir } from "../../system/self.ts";
import type { Build } from "./build.ts";
import { SCRIPTS, scriptsFor } from "./launcher.ts";
import { PROJECT_HOOK, projectHookText } from "./project-hook.ts";
import { readRecord } from "./record.ts";
import { copyBuild, damagedParts, partOf } from "./runtime.ts";

/** A runtime's folder changes whenever its resident starts or ends, and one that is missed is made again. */
const KEEP_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

export const projectRuntimeDir = (place: Place, { id }: Build): string => join(projectRuntimesDir(place), id);

function relink(link: string, target: string): void {
  const draft = `${link}.${process.pid}.tmp`;
  fs.symlinkSync(target, draft);
  fs.renameSync(draft, link);
}

/** For an agent that is running when its project is switched to a branch with no hook. */
export function writeSpareHook(place: Place, build: Build, installers: readonly Installer[]): void {
  const text = projectHookText(build, installers, { folder: ".", install: "npm install" });
  writeAtomically(join(projectRuntimesDir(place), PROJECT_HOOK), text);
}

/** Installs or repairs. Several hooks may do this at once. */
export function installProjectRuntime(place: Place, build: Build): void {
  const [all, dir] = [projectRuntimesDir(place), projectRuntimeDir(place, build)];
  if (lstat(dir) && damagedParts(dir).length > 0) removeTree(dir);
  if (!lstat(dir)) {
    const copy = copyBuild(all, build);
    expecting(["ENOTEMPTY", "EEXIST"], () => fs.renameSync(copy, dir));
    removeTree(copy);
  }
  const scripts = scriptsFor(place, dir, partOf(build, "launcher.bash").toString());
  writeAtomically(join(dir, SCRIPTS.launcher), scripts[SCRIPTS.launcher] ?? "");
  // Pawl's messages name this command.
  if (!readRecord(place).runtime)
    writeAtomically(join(place.state, SCRIPTS.command), scripts[SCRIPTS.command] ?? "", 0o700);
  relink(join(dir, "node"), process.execPath);
  relink(join(all, "latest"), basename(dir));

  for (const other of listNames(all).map((name) => join(all, name))) {
    const isUnused = Date.now() - (lstat(other)?.mtimeMs ?? Date.now()) > KEEP_UNUSED_MS;
    if (isUnused && other !== dir && basename(other) !== ".pawl") removeTree(other);
  }
}
