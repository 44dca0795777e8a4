// What a person agrees to lose when they approve a call. The same command can come to take more.
import { join } from "node:path";
import { listNames, lstat } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import { ancestors } from "../system/place.ts";
import { sha256 } from "../workspace/digest.ts";
import type { Repository } from "../workspace/git/repository.ts";
import { findUnsaved } from "../workspace/unsaved.ts";
import { sharedGitDir } from "../workspace/work-trees.ts";
import type { ProposedCall } from "./proposed-call.ts";

/** A file that would go with `folder`, or a commit. */
type Stake = { readonly name: string } & (
  | { readonly path: string; readonly folder: string }
  | { readonly repository: Repository | undefined }
);

function* stakesIn({ losses, effectsOfKind, workspace, place }: ProposedCall): Generator<Stake> {
  for (const { effect, files, histories } of losses()) {
    for (const { path, stats } of files)
      yield { name: `${path} ${stats.size} ${stats.mtimeMs}`, path, folder: effect.path };
    for (const repository of histories)
      for (const name of repository.lines("rev-list", "--no-walk", "--all")) yield { name, repository };
  }
  for (const { path: folder = place.project } of effectsOfKind("delete-unknown"))
    for (const { path } of findUnsaved(workspace, folder).files) yield { name: path, path, folder };
  for (const effect of effectsOfKind("drop-stash", "drop-ref", "overwrite-remote")) {
    const repository = effect.repository === "" ? undefined : workspace.repositoryAt(effect.repository);
    const commitOf = (name: string): Stake => ({ name: repository?.commitOf(name) ?? name, repository });
    if (effect.kind === "drop-ref") yield commitOf(effect.ref);
    else if (effect.kind === "overwrite-remote") yield commitOf(`refs/remotes/${effect.remote}/${effect.branch}`);
    else if (effect.entry !== undefined) yield commitOf(effect.entry);
    else
      for (const name of repository?.lines("reflog", "--format=%H", "refs/stash", "--") ?? [])
        yield { name, repository };
  }
}

/** A short mark for each version of a file, each stash entry and each branch tip that a call would destroy. */
export const stakesOf = (call: ProposedCall): string[] =>
  [...stakesIn(call)].map(({ name }) => sha256(name).slice(0, 12));

/** Whether a call would destroy nothing beyond what was `shown`. */
export function isWithinStakes(stakes: readonly string[], shown: readonly string[]): boolean {
  const known = new Set(shown);
  return stakes.every((stake) => known.has(stake));
}

const withAllBelow = (path: string): string[] => [
  path,
  ...(lstat(path)?.isDirectory() ? listNames(path).flatMap((name) => withAllBelow(join(path, name))) : []),
];

/**
 * Whether all that a call would destroy was already there, as it is now, at a time. Moving a folder in changes only that
 * folder's time, so a file's folders count too. Commits count as changed once any ref of their repository has moved.
 */
export function areStakesOlderThan(call: ProposedCall, time: number): boolean {
  const stakes = [...stakesIn(call)];
  const files = stakes.flatMap((stake) =>
    "path" in stake ? ancestors(stake.path).filter((step) => isWithin(step, stake.folder)) : [],
  );
  const refs = [...new Set(stakes.flatMap((stake) => ("repository" in stake && stake.repository) || []))].flatMap(
    (repository) => ["refs", "packed-refs", "logs", "reftable"].map((name) => join(sharedGitDir(repository), name)),
  );
  return [...files, ...refs.flatMap(withAllBelow)].every((path) => (lstat(path)?.ctimeMs ?? 0) < time);
}
