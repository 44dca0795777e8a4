import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { Command } from "commander";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { type Place, placeAt } from "../system/place.ts";

/** Each file beside this one exports one of these, and `program.ts` lists them. */
export type Register = (program: Command) => void;

/** A mistake that the person can mend. It is printed as it is, with no stack trace. */
export class UserError extends Error {}

/** A folder that has been deleted still has its name in the shell, and that is just when `pawl undo` is wanted. */
function workingFolder(): string {
  const { PWD = "" } = process.env;
  const folder = expecting(UNREADABLE, () => process.cwd()) ?? PWD;
  if (isAbsolute(folder)) return folder;
  throw new UserError("The working folder no longer exists. Change to another one.");
}

export const currentPlace = (): Place => placeAt({ cwd: workingFolder(), env: process.env, home: homedir() });

/** For what concerns only Pawl's own folder, and must work even where the working folder has gone. */
export const homePlace = (): Place => placeAt({ cwd: homedir(), env: {}, home: homedir() });

export const print = (text = ""): void => void process.stdout.write(`${text}\n`);

export const warn = (text: string): void => void process.stderr.write(`pawl: ${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

/** Asks before a change, unless `--yes` has answered. With no terminal there is nobody to ask, which is an error. */
export async function confirm(
  question: string,
  { yes, startsAsYes = true }: { yes?: boolean; startsAsYes?: boolean },
): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY)
    throw new UserError("Nothing was changed: there is no terminal to ask in. Add --yes to agree.");
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: question, initialValue: startsAsYes })) === true;
}

/** As `confirm`, but a no ends the command. */
export async function requireConsent(question: string, options: { yes?: boolean }): Promise<void> {
  if (!(await confirm(question, options))) throw new UserError("Nothing was changed.");
}
