// All of a repository's work trees share one stash, so the entry on top may be another's.
import { sessionRecords } from "../../records/journal/reader.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection } from "../rule.ts";

/** How long after it has made an entry a call may end. */
const CALL_MS = 60_000;

/** Stashing in one work tree and popping in another is how an agent moves its own work. */
function isOwn(madeAt: number, { place, session }: ProposedCall): boolean {
  for (const { at, agent, summary } of sessionRecords(place.state, session, "afterToolCall")) {
    const later = Date.parse(at) - madeAt;
    if (later < 0) return false;
    if (agent === session.agent && later < CALL_MS && /\bstash\b(?! (?:list|show|apply|pop))/.test(summary))
      return true;
  }
  return false;
}

function workTreeOn(branch: string, repository: Repository): string | undefined {
  const entries = repository.ask("worktree", "list", "--porcelain")?.split("\n\n") ?? [];
  const entry = entries.find((each) => each.split("\n").includes(`branch refs/heads/${branch}`));
  return /^worktree (.*)/.exec(entry ?? "")?.[1];
}

export const othersStashesIn = (call: ProposedCall): Objection[] =>
  call.effectsOfKind("pop-stash").flatMap(({ repository: root, entry, source }) => {
    const repository = call.workspace.repositoryAt(root);
    const [line = ""] = repository?.lines("log", "-1", "--walk-reflogs", "--format=%ct %gs", entry, "--") ?? [];
    const [, seconds, branch] = /^(\d+) (?:WIP on|On) ([^:]+):/.exec(line) ?? [];
    const tree = repository && branch && branch !== repository.branch() && workTreeOn(branch, repository);
    if (!tree || isOwn(Number(seconds) * 1000, call)) return [];
    return {
      source,
      consequence: `takes ${entry}, which was made on ${branch} in the work tree ${tree}. All work trees share one stash`,
      instead: "Find your own entry with `git stash list`, and name it. To copy this one and leave it there, run:",
      command: `git stash apply '${entry}'`,
    };
  });
