import { RULE_IDS } from "../assess/rules/index.ts";
import type { Installer } from "../hosts/install/installer.ts";
import { projectFindings } from "../runtime/doctor/project.ts";
import { findPackage, isInProject, planProject, writeInProject } from "../runtime/install/project.ts";
import { installProjectRuntime, projectRuntimeDir } from "../runtime/install/project-runtime.ts";
import { isNeeded } from "../runtime/install/settings.ts";
import { loadUserConfig } from "../system/config/load.ts";
import { lstat } from "../system/files.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { visible } from "../system/text.ts";
import { print, requireConsent } from "./command.ts";
import { printInstallFindings } from "./doctor.ts";

/** With none `named`, a new project gets every host, since teammates use different ones. Any other keeps those that it has. */
export async function initProject(
  place: Place,
  named: readonly Installer[],
  all: readonly Installer[],
  options: { yes?: boolean },
): Promise<void> {
  const had = all.filter((installer) => isInProject(place, installer));
  const wanted = [...had, ...named];
  const chosen = wanted.length > 0 ? all.filter((installer) => wanted.includes(installer)) : all;
  const changes = planProject(place, chosen, all).filter(isNeeded);
  const { build } = findPackage(place);

  if (changes.length === 0) print(`Pawl ${build.version} is already registered in this project.\n`);
  else {
    for (const { file, before } of changes) {
      const { name } = chosen.find((installer) => installer.settingsFile(place, "project") === file) ?? {};
      const path = visible(displayPath(file, { ...place, cwd: place.project }));
      print(`${before === undefined ? "Create" : "Edit"} ${path}${name ? `, so that ${name} runs Pawl` : ""}.`);
    }
    print("What these files already hold stays as it is.\n");
    await requireConsent("Go ahead?", options);
    for (const change of changes) writeInProject(place, change);
  }
  if (lstat(projectRuntimeDir(place, build))) installProjectRuntime(place, build); // which repairs it

  printInstallFindings(
    projectFindings({ ...place, cwd: place.project }, chosen, all, loadUserConfig(place, RULE_IDS)),
    place,
  );
  print("\nDone. Commit these files with package.json and its lock file, and restart any agent that is running.");
  print("Teammates are guarded once they have installed the dependencies. `pawl uninstall --project` takes it back.");
}
