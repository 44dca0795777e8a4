// Changes to a host's settings file. All are planned before any is made, so a file that is refused changes nothing.

import fs from "node:fs";
import { dirname, extname, join } from "node:path";
import { eventsInUse } from "../../features/user-hooks/uses.ts";
import { type Installer, type Receipt, SetupError } from "../../hosts/install/installer.ts";
import { readSettings } from "../../hosts/install/settings-file.ts";
import { loadInstallers } from "../../hosts/load.ts";
import { expecting, isOneOf, UNWRITABLE } from "../../system/expected.ts";
import { lstat, realPath, writeAtomically } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { launcherFor } from "./launcher.ts";
import { type Registration, readRecord, updateRecord } from "./record.ts";
import { removeIfEmpty } from "./runtime.ts";

export interface FileChange {
  readonly file: string;
  /** `undefined` stands for no file. */
  readonly before: string | undefined;
  readonly after: string | undefined;
}

export interface Change extends FileChange {
  readonly installer: Installer;
  readonly receipt: Receipt;
}

export const isNeeded = ({ before, after }: FileChange): boolean => before !== after;

export const backupsDir = ({ state }: Place): string => join(state, "backups");

/** A linked file is one file, whichever name it goes by. */
const registrationOf = (place: Place, file: string): Registration | undefined =>
  readRecord(place).registrations.find((known) => realPath(known.file) === realPath(file));

export const isRegistered = (place: Place, installer: Installer): boolean =>
  registrationOf(place, installer.settingsFile(place)) !== undefined;

function requireWritable(file: string): void {
  const target = realPath(file);
  const folder = ancestors(dirname(target)).find((dir) => lstat(dir));
  for (const path of [lstat(target) && target, folder]) {
    try {
      if (path) fs.accessSync(path, fs.constants.W_OK);
    } catch (error) {
      if (!isOneOf(error, UNWRITABLE)) throw error;
      throw new SetupError(`${path === target ? "it" : path} is read-only`);
    }
  }
}

export function planFile(
  place: Place,
  file: string,
  edit: (text: string | undefined) => string | undefined,
): FileChange {
  try {
    const before = readSettings(file)?.text;
    const after = edit(before);
    if (after !== before) requireWritable(file);
    return { file, before, after };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    throw new SetupError(`${homePath(file, place)}: ${error.message}. Nothing was changed; fix that, and try again.`);
  }
}

type Edit = (text: string | undefined, receipt: Receipt) => { text: string | undefined; receipt: Receipt };

export function plan(place: Place, installer: Installer, file: string, edit: Edit): Change {
  let receipt = registrationOf(place, file)?.receipt ?? {};
  const change = planFile(place, file, (text) => {
    const edited = edit(text, receipt);
    receipt = edited.receipt;
    return edited.text;
  });
  return { ...change, installer, receipt };
}

export const planRegistering = (place: Place, installer: Installer): Change =>
  plan(place, installer, installer.settingsFile(place), (text, receipt) =>
    installer.register(text, launcherFor(place, installer.host), receipt, eventsInUse(place)),
  );

/** Brings the hosts that Pawl is registered with up to date with people's own hooks. Returns the files that changed. */
export async function registerEventsInUse(place: Place): Promise<string[]> {
  const installers = (await loadInstallers()).filter((installer) => isRegistered(place, installer));
  const changes = installers.map((installer) => planRegistering(place, installer)).filter(isNeeded);
  for (const change of changes) register(place, change);
  return changes.map(({ file }) => file);
}

/** Covers every file that `init` has written to, whatever the environment says now. */
export function planUnregistering(place: Place, installer: Installer): Change[] {
  const { host } = installer;
  const recorded = readRecord(place).registrations.flatMap((known) => (known.host === host.id ? known.file : []));
  const files = new Map([installer.settingsFile(place), ...recorded].map((file) => [realPath(file), file]));
  return [...files.values()]
    .filter((file) => recorded.includes(file) || mentionsPawl(file))
    .map((file) =>
      plan(place, installer, file, (text, receipt) => ({
        text: text && installer.unregister(text, launcherFor(place, host), receipt),
        receipt,
      })),
    );
}

/** Someone else's broken file is no reason to refuse an uninstall. */
function mentionsPawl(file: string): boolean {
  return expecting("SetupError", () => readSettings(file))?.text.includes(".pawl") ?? false;
}

interface Writing {
  /** What the backup's name begins with. */
  readonly name: string;
  /** For a file that does not exist yet. */
  readonly newMode?: number;
  /** With this, a backup that fails does not stop the change. */
  onNoBackup?(error: unknown): void;
}

/** Backs the file up, then replaces it in one step. A link stays a link, and the mode and owner stay too. */
export function write(place: Place, { file, before, after }: FileChange, { name, newMode, onNoBackup }: Writing): void {
  const { text, encoding } = readSettings(file) ?? {};
  if (text !== before) throw new SetupError(`${homePath(file, place)} has just changed. Try again.`);
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  const backup = join(backupsDir(place), `${name}-${stamp}${extname(file)}`);
  try {
    if (before !== undefined) writeAtomically(backup, Buffer.from(before, encoding));
  } catch (error) {
    if (!onNoBackup) throw error;
    onNoBackup(error);
  }

  const target = realPath(file);
  const old = lstat(target);
  if (after === undefined) fs.rmSync(target);
  else {
    writeAtomically(target, Buffer.from(after, encoding), old ? old.mode & 0o777 : newMode);
    if (old && process.getuid?.() === 0) fs.chownSync(target, old.uid, old.gid);
  }
}

export function register(place: Place, change: Change): void {
  const { installer, file, receipt } = change;
  const earlier = registrationOf(place, file);
  const madeFolder = earlier?.madeFolder || !lstat(dirname(file));
  const madeAbove = earlier?.madeAbove ?? ancestors(dirname(dirname(file))).filter((dir) => !lstat(dir));
  const others = readRecord(place).registrations.filter((known) => known.file !== earlier?.file);
  // The receipt comes first: a crash in between then leaves one too many, which is harmless.
  updateRecord(place, {
    registrations: [...others, { host: installer.host.id, file, receipt, madeFolder, madeAbove }],
  });
  if (isNeeded(change)) write(place, change, { name: installer.host.id });
}

/** This is the way out when Pawl blocks everything, so it works without a state folder that can be written. */
export function unregister(place: Place, change: Change, onNoBackup: (error: unknown) => void): void {
  write(place, change, { name: change.installer.host.id, onNoBackup });
  const { madeFolder, madeAbove = [] } = registrationOf(place, change.file) ?? {};
  if (madeFolder) for (const dir of [dirname(change.file), ...madeAbove]) removeIfEmpty(dir);
}
