import { messageOf } from "../engine/errors.ts";
import { revokeLocks } from "../features/memory/queue.ts";
import { senderLocks } from "../features/notify/outbox.ts";
import type { Installer } from "../hosts/install/installer.ts";
import { loadInstallers } from "../hosts/load.ts";
import { revokeLock } from "../records/lock.ts";
import { readImports, takeBack } from "../runtime/hook-import/moves.ts";
import { isInProject, planLeavingProject, writeInProject } from "../runtime/install/project.ts";
import { removeRuntime, runtimeFiles } from "../runtime/install/runtime.ts";
import { type Change, type FileChange, isNeeded, planUnregistering, unregister } from "../runtime/install/settings.ts";
import { removeStarter } from "../runtime/install/starter.ts";
import { withdrawConsent } from "../system/models/consent.ts";
import { homePath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { visible } from "../system/text.ts";
import { currentPlace, print, type Register, requireConsent, UserError } from "./command.ts";

interface Options {
  readonly project?: boolean;
  readonly yes?: boolean;
}

const describe = ({ file, after }: FileChange, place: Place): string =>
  after === undefined
    ? `Delete ${visible(homePath(file, place))}, which holds only Pawl's hooks.`
    : `Take Pawl's hooks out of ${visible(homePath(file, place))}.`;

async function removeFromProject(place: Place, installers: readonly Installer[], options: Options): Promise<void> {
  const changes = planLeavingProject(place, installers).filter(isNeeded);
  if (changes.length === 0) return print("Pawl is not registered in this project, so there is nothing to remove.");
  print(`${changes.map((change) => describe(change, place)).join("\n")}\n`);
  await requireConsent("Go ahead?", options);
  for (const change of changes) writeInProject(place, change);
  print(
    "Done. Commit the change, and restart any agent that is running. The project's config and dependency are still there.",
  );
}

async function removeOwn(place: Place, installers: readonly Installer[], options: Options): Promise<void> {
  const show = (path: string): string => visible(homePath(path, place));
  const plan = (): Change[] => installers.flatMap((installer) => planUnregistering(place, installer)).filter(isNeeded);
  const lines = plan().map((change) => describe(change, place));
  for (const { settings } of readImports(place)) lines.push(`Move the imported hooks back to ${show(settings.file)}.`);
  if (runtimeFiles(place).length > 0) lines.push(`Delete the runtime and its scripts from ${show(place.state)}.`);
  if (lines.length === 0) return print("Pawl is not installed, so there is nothing to remove.");

  print(`${lines.join("\n")}\n`);
  await requireConsent("Go ahead?", options);
  takeBack(place, () => true);
  // The runtime goes last: a registered hook without one blocks every call.
  for (const change of plan()) {
    unregister(place, change, (error) => print(`${show(change.file)} has no new backup: ${messageOf(error)}`));
  }
  try {
    revokeLocks(place.state);
    senderLocks(place.state).forEach(revokeLock);
    removeRuntime(place);
    removeStarter(place);
    withdrawConsent(place.state);
  } catch (error) {
    throw new UserError(`The hooks are out, but some of Pawl's own files are left: ${messageOf(error)}`);
  }
  print(`Done. Restart any agent that is running. Your data is still in ${show(place.state)}.`);
}

async function remove(options: Options): Promise<void> {
  const [place, installers] = [currentPlace(), await loadInstallers()];
  if (options.project) return removeFromProject(place, installers, options);
  await removeOwn(place, installers, options);
  if (installers.some((installer) => isInProject(place, installer)))
    print(
      "This project's own settings still start Pawl. `pawl uninstall --project` takes it out of them, for everybody.",
    );
}

export const uninstall: Register = (program) => {
  program
    .command("uninstall")
    .description("take back what init added, keeping your data")
    .option("--project", "take Pawl out of this project's committed settings instead")
    .option("-y, --yes", "agree without being asked")
    .action(remove);
};
