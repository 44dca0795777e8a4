import { posix } from "node:path";
import { lstat } from "../system/files.ts";
import { looksDisposable } from "../workspace/disposable.ts";
import type { Change } from "./effect.ts";
import { shown } from "./marks.ts";

/** A path on a Windows drive. */
export interface DrivePath {
  readonly letter: string;
  /** From the drive's root, with forward slashes and none at either end. */
  readonly rest: string;
  /** Whether this machine has that drive, so that the disk can be asked what is there. */
  readonly isVisible: boolean;
}

const ON_DRIVE = /^([a-z]:|\/(?:mnt|cygdrive)\/[a-z]|\/[c-h])([\\/].*)?$/is;
const EVERYTHING = /(?:^|\/)\*(?:\.\*)?$/;
const VITAL = /^(?:|windows(?:\/system32)?|users|documents and settings)$/;
const PROGRAMS = /^(?:program files(?: \(x86\))?|programdata)$/;
const SYSTEM = /^(?:windows|program files(?: \(x86\))?|boot|efi)\/|^bootmgr$/;
const CACHES =
  /^(?:windows\/(?:softwaredistribution\/download|prefetch|logs)|users\/[^/]+\/appdata\/local\/\w+-cache)\b/;

/** Reads `C:\x` as Windows spells it, or as WSL, Cygwin and Git Bash do. */
export function drivePath(path: string): DrivePath | undefined {
  const [, root, rest = ""] = ON_DRIVE.exec(path) ?? [];
  if (root === undefined) return undefined;
  const isWindows = process.platform === "win32";
  return {
    letter: root.replace(":", "").slice(-1).toUpperCase(),
    rest: posix.normalize(`/${rest.replaceAll("\\", "/")}`).replace(/^\/|\/$/g, ""),
    isVisible: root.endsWith(":") === isWindows && lstat(`${root}/`) !== undefined,
  };
}

const SPELT_DRIVE = /^(?:[\\/]{2}[?.])?(?:[\\/](?:mnt|cygdrive)(?=[\\/]))?(?:[\\/]([a-z]):?|([a-z]):)(?:[\\/]|$)/i;

/** The drive of a folder on Windows, such as `C:`. */
export const driveOf = (folder: string): string => /^[a-z]:/i.exec(folder)?.[0] ?? "C:";

/** On Windows, an absolute path from its drive, however Git Bash, WSL or Windows itself has spelt that. */
export function fromDrive(path: string, cwd: string, home: string): string {
  const [spelt, mounted, letter = mounted] = SPELT_DRIVE.exec(path) ?? [];
  if (spelt && letter) return `${letter.toUpperCase()}:/${path.slice(spelt.length)}`;
  if (/^[\\/]tmp(?:[\\/]|$)/.test(path)) return `${home}/AppData/Local/Temp${path.slice("/tmp".length)}`;
  return /^[\\/](?![\\/]|dev[\\/]|proc[\\/])/.test(path) ? driveOf(cwd) + path : path;
}

/** What deleting a path on a drive loses, going by its name. `undefined` leaves the answer to the disk. */
export function lossOnDrive({ letter, rest, isVisible }: DrivePath, recursive: boolean): Change[] | undefined {
  const folder = rest.toLowerCase().replace(EVERYTHING, "");
  const name = shown(`${letter}:\\${rest.replaceAll("/", "\\")}`);
  const takesMany = recursive || /[*?]/.test(rest);
  if (takesMany && VITAL.test(folder)) return [{ kind: "destroy", thing: "disk", name }];
  if (takesMany && PROGRAMS.test(folder)) return [{ kind: "destroy", thing: "system-package", name }];
  if (isVisible) return undefined;
  if (looksDisposable(folder) || CACHES.test(folder)) return [];
  if (SYSTEM.test(folder)) return [{ kind: "destroy", thing: "system-package", name }];
  return takesMany ? [{ kind: "delete-unknown", recursive: true }] : [];
}
