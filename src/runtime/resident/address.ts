// How the launcher finds the resident: one line, `pid port callerToken residentToken`, in a file that only the user can read.
// It lies in the runtime's folder, so a launcher only ever meets a resident of its own build.
import fs from "node:fs";
import { join } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { replaceFile } from "../../system/files.ts";

export interface Address {
  readonly pid: number;
  readonly port: number;
  /** What a caller says first. */
  readonly callerToken: string;
  /** What the resident says back. Nothing is sent to a listener that does not know it. */
  readonly residentToken: string;
}

export const addressFile = (runtime: string): string => join(runtime, "resident");

/** Exists while a resident is starting, so that calls which come at once start only one. */
export const startingFile = (runtime: string): string => join(runtime, "resident.starting");

const textOf = (file: string): string => expecting(UNREADABLE, () => fs.readFileSync(file, "utf8")) ?? "";

/** The process id of a resident that was started and has no address yet. */
export function readStarter(runtime: string): number | undefined {
  const pid = Number(textOf(startingFile(runtime)));
  return pid > 0 ? pid : undefined;
}

export function readAddress(runtime: string): Address | undefined {
  const [, pid, port, callerToken, residentToken] =
    /^(\d+) (\d+) (\w+) (\w+)$/m.exec(textOf(addressFile(runtime))) ?? [];
  return callerToken && residentToken
    ? { pid: Number(pid), port: Number(port), callerToken, residentToken }
    : undefined;
}

/** Throws if the runtime has gone, and makes no folder: that would undo an uninstall. */
export function writeAddress(runtime: string, { pid, port, callerToken, residentToken }: Address): void {
  replaceFile(addressFile(runtime), `${pid} ${port} ${callerToken} ${residentToken}\n`);
}
