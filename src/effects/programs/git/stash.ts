import type { FileState } from "../../../workspace/git/status.ts";
import { overlookedEdits } from "../../../workspace/overlooked.ts";
import type { Selection } from "../../effect.ts";
import { isKnown, unmarked } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { type Git, TRACKED } from "./context.ts";
import { printList } from "./listings.ts";

function push(git: Git, args: Args, pathspecs: readonly string[]): void {
  const { repository, session, call } = git;
  const states: FileState[] = args.has("-S --staged") ? ["staged"] : [...TRACKED];
  if (args.has("-u --include-untracked -a --all")) states.push("untracked");
  if (args.has("-a --all")) states.push("ignored");
  const entries = [...(repository?.status()?.values() ?? [])];

  // Git makes no entry before the first commit, during a conflict, or when it is given a path that it does not track.
  const namesStranger = git
    .select(pathspecs.filter((spec) => call.disk.kind(spec)))
    .some((path) => repository?.entryFor(path)?.states.every((state) => !states.includes(state)));
  if (!repository?.commitOf("HEAD") || namesStranger || entries.some((entry) => entry.states.includes("conflicted")))
    return;
  // Nor with nothing to save, and a later `drop` then takes an older entry.
  const hasWritten = call.analysis.unknownProgramRan || call.analysis.effects.some(({ kind }) => kind === "write");
  if (hasWritten || entries.some((entry) => entry.states.some((state) => states.includes(state)))) {
    const isSure =
      args.hasOnly("-u -a -k -q -m --no-keep-index") && (args.has("-u -a") || !git.namesUntracked(pathspecs));
    call.copying(isSure, () => git.keep(pathspecs, states, `stash ${++session.stashes}`));
    // It ends with a hard reset, which also takes the edits that git was told to overlook and so has not stashed.
    for (const { path, isSpared } of pathspecs.length === 0 && !args.has("-S") ? overlookedEdits(repository) : [])
      if (!isSpared) call.emit({ kind: "delete", path, states: ["modified"], sweeping: true });
  }
}

export function stash(git: Git): void {
  const args = git.parse();
  const { session, call } = git;
  const [verb = "push", ...rest] = args.beforeDashes === 0 ? ["push", ...args.operands] : args.operands;
  const takeOwn = (): Selection[] => call.analysis.copies.release(git.store(`stash ${session.stashes--}`));
  /** The work is back in the tree. The entry kept it safe until now, and can go without loss. */
  const restoreOwn = (): void => {
    const { copies } = call.analysis;
    const mark = copies.mark();
    copies.duplicate(git.store(`stash ${session.stashes}`), git.store("applied stash"));
    copies.expire(mark);
    takeOwn();
  };
  const dropOwn = (): void => {
    for (const held of takeOwn()) call.emit({ kind: "delete", ...held, sweeping: true });
  };

  if (verb === "push" || verb === "save") push(git, args, verb === "push" ? rest : []);
  else if (verb === "list" && git.words.length === 1 && session.stashes === 0)
    printList(git, args, () => git.repository?.lines("reflog", "--format=%gd: %gs", "refs/stash", "--").map(unmarked));
  else if (verb === "store" && !rest.every(isKnown))
    push(git, args, []); // what `git stash create` has just printed
  else if ((verb === "pop" || verb === "branch") && session.stashes > 0) restoreOwn();
  else if ((verb === "pop" || verb === "branch") && git.repository)
    git.emit({ kind: "pop-stash", entry: `stash@{${/\d+/.exec(rest[verb === "pop" ? 0 : 1] ?? "")?.[0] ?? 0}}` });
  else if (verb === "apply" && session.stashes > 0) {
    restoreOwn();
    session.stashes++;
  } else if (verb === "clear") {
    while (session.stashes > 0) dropOwn();
    git.emit({ kind: "drop-stash" });
  } else if (verb === "drop") {
    const position = Number(/^(?:stash@\{)?(\d+)\}?$/.exec(rest[0] ?? "0")?.[1]) - session.stashes;
    if (position < 0) dropOwn();
    else git.emit({ kind: "drop-stash", ...(position >= 0 && { entry: `stash@{${position}}` }) });
  }
}
