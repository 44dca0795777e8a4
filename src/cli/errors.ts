import { getSystemErrorMap } from "node:util";
import type { Command } from "commander";
import { messageOf } from "../engine/errors.ts";
import { SetupError } from "../hosts/install/installer.ts";
import { CannotEdit } from "../system/config/edit.ts";
import { homePath, isWithin } from "../system/paths.ts";
import { clip, visible } from "../system/text.ts";
import { homePlace, UserError } from "./command.ts";

const MAX_USAGE_ERROR = 500;

/** What `writeAtomically` adds to a name, and the person has never seen. */
const DRAFT_SUFFIX = /\.\d+-[\da-z]+\.tmp$/;

function describeRefusal({ message, code, errno = 0, path, syscall }: NodeJS.ErrnoException): string {
  const cause = getSystemErrorMap().get(errno)?.[1];
  if (!cause || !path || syscall?.startsWith("spawn")) return message;
  const place = homePlace();
  const refusal = `Cannot use ${homePath(path.replace(DRAFT_SUFFIX, ""), place)}: ${cause} (${code}).`;
  return isWithin(path, place.state)
    ? `${refusal} Pawl keeps its state in ${homePath(place.state, place)}, which must be a folder that you can write to.`
    : refusal;
}

/** A stack trace helps only with a bug: not with a mistake of the person's, nor with a refusal by the system. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return messageOf(error);
  if ("syscall" in error) return describeRefusal(error as NodeJS.ErrnoException);
  const isMendable = [UserError, SetupError, CannotEdit].some((kind) => error instanceof kind);
  return isMendable ? error.message : (error.stack ?? error.message);
}

/** Keeps an echoed argument short and printable, and says how to pass text that looks like an option. */
export function wordUsageErrors(command: Command): void {
  const takesText = command.registeredArguments.some(({ variadic }) => variadic);
  command.configureOutput({
    outputError(text, write) {
      write(`${visible(clip(text.trimEnd(), MAX_USAGE_ERROR))}\n`);
      if (takesText && text.startsWith("error: unknown option"))
        write("If it is not meant as one, put -- before the text.\n");
    },
  });
  command.commands.forEach(wordUsageErrors);
}
