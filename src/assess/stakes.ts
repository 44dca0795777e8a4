// What a person agrees to lose when they approve a call. The same command can come to take more.
import { sha256 } from "../workspace/digest.ts";
import { findUnsaved } from "../workspace/unsaved.ts";
import type { ProposedCall } from "./proposed-call.ts";

function* stakesIn({ losses, effectsOfKind, workspace, place }: ProposedCall): Generator<string> {
  for (const { files, histories } of losses()) {
    for (const { path, stats } of files) yield `${path} ${stats.size} ${stats.mtimeMs}`;
    for (const repository of histories) yield* repository.lines("rev-list", "--no-walk", "--all");
  }
  for (const { path } of effectsOfKind("delete-unknown"))
    yield* findUnsaved(workspace, path ?? place.project).files.map((file) => file.path);
  for (const effect of effectsOfKind("drop-stash", "drop-ref", "overwrite-remote")) {
    const repository = effect.repository === "" ? undefined : workspace.repositoryAt(effect.repository);
    const commitOf = (name: string): string => repository?.commitOf(name) ?? name;
    if (effect.kind === "drop-ref") yield commitOf(effect.ref);
    else if (effect.kind === "overwrite-remote") yield commitOf(`refs/remotes/${effect.remote}/${effect.branch}`);
    else if (effect.entry !== undefined) yield commitOf(effect.entry);
    else yield* repository?.lines("reflog", "--format=%H", "refs/stash", "--") ?? [];
  }
}

/** A short mark for each version of a file, each stash entry and each branch tip that a call would destroy. */
export const stakesOf = (call: ProposedCall): string[] =>
  [...stakesIn(call)].map((stake) => sha256(stake).slice(0, 12));

/** Whether a call would destroy nothing beyond what was `shown`. */
export function isWithinStakes(stakes: readonly string[], shown: readonly string[] = []): boolean {
  const known = new Set(shown);
  return stakes.every((stake) => known.has(stake));
}
