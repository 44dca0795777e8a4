import { Args, type Syntax } from "../../options/args.ts";

export const GIT_SYNTAX: Syntax = {
  valued: "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix",
  optionsFirst: true,
};

/** The ways in which people would spell a program's arguments in a pattern: `git -C app push` is a `git push`. */
export const spellingsOf = (program: string, args: readonly string[]): (readonly string[])[] =>
  program === "git" ? [args, new Args(args, GIT_SYNTAX).operands] : [args];
