// What a git command changes where it loses nothing, which effects leave unsaid.

import type { Operation, Touch } from "../../protocol/explanation.ts";
import { wordSet } from "../../system/values.ts";

const LOOKS = wordSet(`
  blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index diff-tree for-each-ref
  grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-branch
  show-ref status var verify-commit verify-tag version whatchanged
`);
/** These list something unless they are given more than options. */
const LISTS = wordSet("branch tag remote reflog submodule notes");
const LISTING_OPTION = /^(?:-l|--list|--(?:no-)?(?:contains|merged)|--points-at|--sort|--format)(?:=|$)/;
/** These have verbs of their own, of which some only look. */
const FAMILIES = wordSet("config notes reflog remote stash submodule worktree");
const LOOKING_VERBS = wordSet("get get-url list show status");
/** For these, `-n` is a dry run. */
const TRIES = wordSet("add clean mv prune push rm");
const VALUED = wordSet("-C -c --git-dir --work-tree -o --push-option");

interface Command {
  readonly verb: string;
  readonly operands: readonly string[];
  /** All that follows the verb. */
  readonly words: readonly string[];
  readonly isElsewhere: boolean;
}

function parse(args: readonly string[]): Command {
  const isOperand = (arg: string, at: number): boolean => !arg.startsWith("-") && !VALUED.has(args[at - 1] ?? "");
  const start = args.findIndex(isOperand);
  const [verb = "", ...operands] = args.filter(isOperand);
  const isElsewhere = args.slice(0, start).some((arg) => /^(?:-C|--git-dir|--work-tree)/.test(arg));
  return { verb, operands, words: args.slice(start + 1), isElsewhere };
}

/** The analysis follows `git -C folder …` by starting git once more, without the folder. */
export const isRestarted = (args: readonly string[]): boolean =>
  args.slice(0, -parse(args).words.length - 1).some((arg) => /^(?:-C|--work-tree)/.test(arg));

const has = ({ words }: Command, option: RegExp): boolean => words.some((word) => option.test(word));

function onlyLooks(command: Command): boolean {
  const { verb, operands } = command;
  if (verb === "" || LOOKS.has(verb) || has(command, TRIES.has(verb) ? /^(?:--dry-run$|-[a-z]*n)/ : /^--dry-run$/))
    return true;
  if (FAMILIES.has(verb) && LOOKING_VERBS.has(operands[0] ?? "")) return true;
  if (verb === "config")
    return has(command, /^--get/) || (operands.length < 2 && !has(command, /^(?:--unset|--remove|--edit|-e$|edit$)/));
  if (!LISTS.has(verb) || has(command, /^--(?:un)?set-upstream/)) return false;
  return operands.length === 0 || has(command, LISTING_OPTION);
}

function pushes(command: Command, branch: string | undefined): Touch[] {
  const [remote = "origin", ...refspecs] = command.operands;
  // A lease that loses none of another's commits has no effect, and may still rewrite the branch.
  const kind = has(command, /^--force-with-lease/) ? "force-push" : "push";
  if (refspecs.length === 0)
    return [{ kind, remote, branch: has(command, /^--(?:all|branches|tags)$/) ? undefined : branch }];
  const names = refspecs.map((refspec) => refspec.replace(/^.*[:+]/, ""));
  return names.map((name) => ({ kind, remote, branch: name === "HEAD" || name === "@" ? branch : name }));
}

/** `isDescribed` says that the command's effects have told what it does. */
export function gitTouches(args: readonly string[], current: string | undefined, isDescribed: boolean): Touch[] {
  const command = parse(args);
  const { verb, words } = command;
  const branch = command.isElsewhere ? undefined : current;
  if (onlyLooks(command)) return [];
  if (verb === "commit") return [{ kind: words.includes("--amend") ? "amend" : "commit", branch }];
  if (isDescribed) return [];
  if (verb === "push") return pushes(command, branch);
  const created = createdBy(command);
  return [created ? { kind: "branch", name: created } : (operationOf(command) ?? { kind: "git", verb })];
}

/** With any other option, an operand may be that option's value, or the verb may do something else, as with `--abort`. */
const PLAIN_OPTION =
  /^(?:--|-[Aafqru]|--(?:all|cached|staged|global|local|soft|mixed|rebase|ff-only|no-ff|no-edit|quiet|include-untracked))$/;

/** A reset's only operand may be a commit or a path, which its words alone do not tell. */
const onlyUnstages = ({ operands, words }: Command): boolean =>
  !words.includes("--soft") && ((operands[0] ?? "HEAD") === "HEAD" || operands.length > 1 || words[0] === "--");

function operationOf(command: Command): Touch | undefined {
  const { verb, operands, words } = command;
  const as = (operation: Operation, target = operands.join(" ")): Touch => ({ kind: "operation", operation, target });
  if (verb === "stash") {
    const action = words[0]?.startsWith("-") === false ? words[0] : "push";
    if (action === "push" || action === "save") return as("stash", "");
    return action === "pop" || action === "apply" ? as("unstash", operands[1] ?? "") : undefined;
  }
  if (words.some((word) => word.startsWith("-") && !PLAIN_OPTION.test(word))) return undefined;
  if (words.length === 1 && (verb === "tag" || verb === "branch")) return as(`create-${verb}`);
  if (verb === "add") return as("stage");
  if (verb === "restore" && words.includes("--staged")) return as("unstage");
  if (verb === "reset" && onlyUnstages(command)) return as("unstage", operands.join(" ").replace(/^HEAD(?: |$)/, ""));
  if (verb === "reset" && (words.includes("--soft") || /[~^]|@\{/.test(operands[0] ?? ""))) return as("move-branch");
  if (verb === "checkout" && words.length === 1 && operands.length === 1) return as("check-out");
  if (verb === "rm" && words.includes("--cached")) return as("untrack");
  if (verb === "config") return as("configure-git", operands.find((operand) => operand.includes(".")) ?? "");
  if (verb === "pull" || verb === "merge" || verb === "cherry-pick" || verb === "revert") return as(verb);
  return (verb === "switch" || verb === "rebase") && operands.length === 1 ? as(verb) : undefined;
}

function createdBy({ verb, words }: Command): string | undefined {
  const creates = verb === "checkout" ? /^-b$/ : /^(?:-c|--create)$/;
  return /^(?:checkout|switch)$/.test(verb) ? words.find((_word, at) => creates.test(words[at - 1] ?? "")) : undefined;
}

/** The branch that is checked out after a command; `undefined` where its words do not tell. */
export function branchAfter(args: readonly string[], current: string | undefined): string | undefined {
  const command = parse(args);
  const { verb, operands, words } = command;
  if (command.isElsewhere || words.includes("--")) return current;
  if (verb === "switch" && words.length === 1) return operands[0];
  const mayLeave = /^(?:checkout|switch)$/.test(verb) || (verb === "branch" && has(command, /^(?:-[mM]|--move)$/));
  return mayLeave || (verb === "rebase" && operands.length > 1) ? createdBy(command) : current;
}
