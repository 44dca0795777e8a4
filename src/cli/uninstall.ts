import { messageOf } from "../engine/errors.ts";
import { revokeLocks } from "../features/memory/queue.ts";
import { senderLocks } from "../features/notify/outbox.ts";
import { loadInstallers } from "../hosts/load.ts";
import { revokeLock } from "../records/lock.ts";
import { readImports, takeBack } from "../runtime/hook-import/moves.ts";
import { removeRuntime, runtimeFiles } from "../runtime/install/runtime.ts";
import { type Change, isNeeded, planUnregistering, unregister } from "../runtime/install/settings.ts";
import { removeStarter } from "../runtime/install/starter.ts";
import { withdrawConsent } from "../system/models/consent.ts";
import { homePath } from "../system/paths.ts";
import { visible } from "../system/text.ts";
import { currentPlace, print, type Register, requireConsent, UserError } from "./command.ts";

async function remove(options: { yes?: boolean }): Promise<void> {
  const place = currentPlace();
  const show = (path: string): string => visible(homePath(path, place));
  const installers = await loadInstallers();
  const plan = (): Change[] => installers.flatMap((installer) => planUnregistering(place, installer)).filter(isNeeded);
  const lines = plan().map(({ file, after }) =>
    after === undefined
      ? `Delete ${show(file)}, which holds only Pawl's hooks.`
      : `Take Pawl's hooks out of ${show(file)}.`,
  );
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

export const uninstall: Register = (program) => {
  program
    .command("uninstall")
    .description("take back what init added, keeping your data")
    .option("-y, --yes", "agree without being asked")
    .action(remove);
};
