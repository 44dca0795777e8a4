import { join } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import type { FileState } from "../../../workspace/git/status.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { type Git, TRACKED, type Verbs } from "./context.ts";

/** A conflicted file holds work too, once somebody has resolved it. */
const IN_WORK_TREE: readonly FileState[] = ["modified", "conflicted"];
const ALL_CHANGES: readonly FileState[] = [...TRACKED, "conflicted"];

/** Another commit may track a file where the work tree has an untracked one, which is then overwritten. */
function overwriteUntracked(git: Git, pathspecs: readonly string[], source: string | undefined): void {
  const { repository } = git;
  const commit = source === undefined || source === "HEAD" ? undefined : repository?.commitOf(source);
  if (!repository || !commit) return;
  const roots = git.select(pathspecs);
  const added = repository
    .lines("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", commit)
    .map((file) => join(git.root, file));
  for (const path of added.filter((each) => roots.some((root) => isWithin(each, root)) && git.call.disk.kind(each))) {
    git.call.emit({ kind: "delete", path, states: ["untracked", "ignored"] });
  }
}

function recursesIntoSubmodules({ words, settings, repository }: Git): boolean {
  const flag = words.findLast((word) => /^--(?:no-)?recurse-submodules/.test(word));
  const isSet = (): boolean =>
    settings.includes("submodule.recurse=true") || repository?.config().get("submodule.recurse") === "true";
  return flag ? !/^--no-|=no$/.test(flag) : (repository?.submodules().length ?? 0) > 0 && isSet();
}

/** Resets the index and every tracked file. What this call had only staged is tracked by now, and goes too. */
function discardAll(git: Git, source?: string): void {
  const { copies } = git.call.analysis;
  for (const staged of copies.release(git.store("index"))) {
    for (const holder of copies.holdersWithin(git.root, staged.path)) copies.release(holder);
    git.call.emit({ kind: "delete", ...staged, sweeping: true });
  }
  git.discard([], ALL_CHANGES);
  overwriteUntracked(git, [], source);
  for (const path of recursesIntoSubmodules(git) ? (git.repository?.submodules() ?? []) : [])
    git.call.emit({ kind: "delete", path, states: ALL_CHANGES, sweeping: true });
  const { undoneTo } = git.session;
  if (undoneTo !== undefined && git.branch) git.dropRef(`refs/heads/${git.branch}`, undoneTo);
}

/** Brings paths back from the index, or from a commit, which with `toIndex` also replaces what is staged. */
function restore(git: Git, pathspecs: readonly string[], source: string | undefined, toIndex: boolean): void {
  const { disk, analysis } = git.call;
  if (toIndex) analysis.copies.release(git.store("index"));
  git.discard(pathspecs, toIndex ? ALL_CHANGES : IN_WORK_TREE);
  overwriteUntracked(git, pathspecs, source);
  if (source === undefined || source === "HEAD") return;
  for (const path of git.select(pathspecs))
    if (disk.kind(path) === "file") analysis.emit({ kind: "write", path, how: "edit" });
}

function switchBranch(git: Git, args: Args, options: { readonly create: string; readonly reset: string }): void {
  const [created, reset, target] = [args.value(options.create), args.value(options.reset), args.operands[0]];
  if (args.has("-f --force --discard-changes")) discardAll(git, target);
  if (reset !== undefined) git.dropRef(`refs/heads/${reset}`, target ?? git.branch ?? "HEAD");
  else if (created !== undefined) git.save(target);
  const name = created ?? reset ?? target;
  if (name !== undefined) git.session.branch = isKnown(name) && name !== "-" ? name : null;
}

/** Whether the first operand of `checkout` is a path. Git takes it for a commit if it can. */
const isPath = ({ call, repository }: Git, word: string): boolean =>
  isKnown(word) && (/^[.:]|\*/.test(word) || (call.disk.kind(word) !== undefined && !repository?.commitOf(word)));

function checkout(git: Git): void {
  const args = git.parse();
  const [first] = args.operands;
  const startsWithPath = first !== undefined && !args.has("-b -B --orphan") && isPath(git, first);
  const split = args.beforeDashes ?? (startsWithPath ? 0 : 1);
  const pathspecs = args.has("--pathspec-from-file") ? [UNKNOWN] : args.operands.slice(split);
  const source = split > 0 ? first : undefined;
  if (pathspecs.length > 0 || args.has("-p --patch")) restore(git, pathspecs, source, source !== undefined);
  else switchBranch(git, args, { create: "-b --orphan", reset: "-B" });
}

function reset(git: Git): void {
  const args = git.parse();
  const [target] = args.beforeDashes === 0 ? [] : args.operands;
  const moves = target !== undefined && target !== "HEAD" && !isPath(git, target) && args.operands.length === 1;
  if (args.has("--hard")) discardAll(git, target);
  else if (!args.has("--soft")) git.call.analysis.copies.release(git.store("index"));
  if (!args.has("--soft"))
    git.session.restaged.push(...git.select(args.operands.slice(moves || target === "HEAD" ? 1 : 0)));
  if (args.has("--merge")) git.discard([], ["staged", "conflicted"]);
  git.session.hasMoved = true;
  if (!moves || !git.branch) return;
  // A soft or mixed reset leaves the commits' changes in the work tree, until something discards them there.
  if (args.has("--hard --keep --merge")) git.dropRef(`refs/heads/${git.branch}`, target);
  else git.session.undoneTo = target;
}

/** `--abort` and `--skip` throw away the conflicts that have been resolved so far. */
export function backOut(git: Git): void {
  if (git.parse().has("--abort --skip")) git.discard([], ["conflicted"]);
}

/** The verbs that put committed content back into the work tree. */
export const checkoutVerbs: Verbs = {
  checkout,
  reset,
  switch: (git) => {
    const options = { create: "-c --create --orphan", reset: "-C --force-create" };
    switchBranch(git, git.parse(), options);
  },
  restore: (git) => {
    const args = git.parse();
    const isStaged = args.has("-S --staged");
    const pathspecs = args.has("--pathspec-from-file") ? [UNKNOWN] : args.operands;
    if (isStaged) git.session.restaged.push(...git.select(pathspecs));
    if (isStaged && !args.has("-W --worktree")) git.call.analysis.copies.release(git.store("index"));
    else if (pathspecs.length > 0 || args.has("-p --patch"))
      restore(git, pathspecs, args.value("-s --source"), isStaged);
  },
  "read-tree": (git) => {
    const args = git.parse();
    if (args.has("-u") && args.has("--reset")) discardAll(git, args.operands[0]);
  },
  "checkout-index": (git) => {
    const args = git.parse();
    if (args.has("-f --force") && !args.has("--prefix")) git.discard(args.operands, ["modified"]);
  },
};
