import { Args, type Syntax } from "../../options/args.ts";
import { manualOf } from "../../options/manual.ts";

export const GIT_SYNTAX: Syntax = { optionsFirst: true };

/** The ways in which people would spell a program's arguments in a pattern: `git -C app push` is a `git push`. */
export const spellingsOf = (program: string, args: readonly string[]): (readonly string[])[] =>
  program === "git"
    ? [args, new Args(args, GIT_SYNTAX, { manual: manualOf("git"), takesValue: () => false }).operands]
    : [args];
