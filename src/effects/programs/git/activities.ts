// A git command's traits, and what it changes where it loses nothing.

import { wordSet } from "../../../system/values.ts";
import type { Activity, Operation } from "../../effect.ts";
import { shown } from "../../marks.ts";
import type { Git } from "./context.ts";

const LOOKS = wordSet(`
  annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index diff-tree for-each-ref
  grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-branch
  show-ref status var verify-commit verify-tag version whatchanged
`);
/** These list something unless they are given more than options. */
const LISTS = wordSet("branch tag remote reflog submodule notes");
const LISTING_OPTION = /^(?:-l|--list|--(?:no-)?(?:contains|merged)|--points-at|--sort|--format)(?:=|$)/;
/** These have verbs of their own, of which some only look. */
const FAMILIES = wordSet("config notes reflog remote stash submodule worktree");
const LOOKING_VERBS = wordSet("get get-url list show status");
/** These change refs or settings, and no file of the work tree. A commit is none: its hooks may rewrite them. */
const SPARES_FILES = wordSet("branch tag remote config fetch reflog");

interface GitCommand {
  readonly verb: string;
  readonly operands: readonly string[];
  /** All that follows the verb. */
  readonly words: readonly string[];
  readonly isDryRun: boolean;
}

const has = ({ words }: GitCommand, option: RegExp): boolean => words.some((word) => option.test(word));

function onlyLooks(command: GitCommand): boolean {
  const { verb, operands } = command;
  if (verb === "" || LOOKS.has(verb) || command.isDryRun) return true;
  if (FAMILIES.has(verb) && LOOKING_VERBS.has(operands[0] ?? "")) return true;
  if (verb === "config")
    return has(command, /^--get/) || (operands.length < 2 && !has(command, /^(?:--unset|--remove|--edit|-e$|edit$)/));
  if (!LISTS.has(verb) || has(command, /^--(?:un)?set-upstream/)) return false;
  return operands.length === 0 || has(command, LISTING_OPTION);
}

function pushes(command: GitCommand, branch: string | undefined): Activity[] {
  const [remote = "origin", ...refspecs] = command.operands;
  // A lease that loses none of another's commits has no effect, and may still rewrite the branch.
  const kind = has(command, /^--force-with-lease/) ? "force-push" : "push";
  if (refspecs.length === 0)
    return [{ kind, remote, branch: has(command, /^--(?:all|branches|tags)$/) ? undefined : branch }];
  const names = refspecs.map((refspec) => refspec.replace(/^.*[:+]/, ""));
  return names.map((name) => ({ kind, remote, branch: name === "HEAD" || name === "@" ? branch : name }));
}

/** With any other option, an operand may be that option's value, or the verb may do something else, as with `--abort`. */
const PLAIN_OPTION =
  /^(?:--|-[Aafqru]|--(?:all|cached|staged|global|local|soft|mixed|rebase|ff-only|no-ff|no-edit|quiet|include-untracked))$/;

/** A reset's only operand may be a commit or a path, which its words alone do not tell. */
const onlyUnstages = ({ operands, words }: GitCommand): boolean =>
  !words.includes("--soft") && ((operands[0] ?? "HEAD") === "HEAD" || operands.length > 1 || words[0] === "--");

function operationOf(command: GitCommand): Activity | undefined {
  const { verb, operands, words } = command;
  const as = (operation: Operation, target = operands.join(" ")): Activity => ({
    kind: "operation",
    operation,
    target,
  });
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

function createdBy({ verb, words }: GitCommand): string | undefined {
  const creates = verb === "checkout" ? /^-b$/ : /^(?:-c|--create)$/;
  return /^(?:checkout|switch)$/.test(verb) ? words.find((_word, at) => creates.test(words[at - 1] ?? "")) : undefined;
}

/** Whether the branch that a command leaves checked out is past telling: `checkout` takes a tag or a commit too. */
function losesBranch(command: GitCommand): boolean {
  const { verb, operands, words } = command;
  if (verb === "checkout") return !words.includes("--") && createdBy(command) === undefined;
  return verb === "branch" ? has(command, /^(?:-[mM]|--move)$/) : verb === "rebase" && operands.length > 1;
}

/** The branches that a command is about. `current` is the one that it leaves checked out. */
function branchesOf(command: GitCommand, current: string | undefined): (string | undefined)[] {
  const { verb, operands } = command;
  if (verb === "push" && has(command, /^--(?:all|branches|mirror)$/)) return ["*"];
  if (verb === "push") return pushes(command, current).map((push) => ("branch" in push ? push.branch : undefined));
  if (verb === "branch") return has(command, /^(?:-[dD]|--delete)$/) ? [...operands] : operands.slice(0, 1);
  return [createdBy(command) ?? (verb === "checkout" ? operands[0] : current)];
}

/** Call it once the verb has been followed. `isTold` says that its effects have told what it does. */
export function noteActivities(git: Git, { isTold, isElsewhere }: { isTold: boolean; isElsewhere: boolean }): void {
  const { call, verb, words, session } = git;
  const args = git.parse();
  const command = { verb, words, operands: args.operands, isDryRun: args.has("--dry-run") };
  if (onlyLooks(command)) return void call.traits.push("reads");
  if (SPARES_FILES.has(verb)) call.traits.push("sparesFiles");
  if (verb === "commit" || verb === "push") call.traits.push(verb === "push" ? "pushes" : "commits");
  const created = createdBy(command);
  session.isBranchUnsure = verb === "switch" || created ? false : session.isBranchUnsure || losesBranch(command);
  const branch = isElsewhere || session.isBranchUnsure ? undefined : git.branch;
  // A rule on a branch goes by the best guess: `git checkout main && git commit` is a commit on main.
  const named = branchesOf(command, isElsewhere ? undefined : git.branch);
  call.branches.push(...named.flatMap((name) => (name ? shown(name).replace(/^refs\/heads\//, "") : [])));

  if (verb === "commit") call.does({ kind: words.includes("--amend") ? "amend" : "commit", branch });
  else if (isTold) return;
  else if (verb === "push") for (const push of pushes(command, branch)) call.does(push);
  else call.does(created ? { kind: "branch", name: created } : (operationOf(command) ?? { kind: "git", verb }));
}
