// The files that a commit, a push or a pull request sends, and those that they are compared with.
import type { EventContext } from "../../assess/assessment.ts";
import type { Departure } from "../../effects/checks/departures.ts";
import { filesAt, filesInIndex } from "../../workspace/git/files.ts";
import { lastPublished } from "../../workspace/git/history.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import { Tree } from "../../workspace/recorder/tree.ts";

export interface Trees {
  readonly now: Tree;
  /** This is `now` itself, unless they differ in something that a check could notice. */
  readonly sent: Tree;
  /** What is there already: the last commit, or the last that a remote has. Absent if there is none. */
  readonly base?: Tree;
}

function baseOf({ moment }: Departure, tip: string | undefined, repository: Repository): string | undefined {
  if (moment === "commit" || tip === undefined) return tip;
  // A pull request brings in all that its target lacks, however much of that was pushed before.
  const targets = ["HEAD", "main", "master"].map((name) => `refs/remotes/*/${name}`);
  return lastPublished(repository, tip, moment === "push" ? undefined : targets);
}

/** `notes.md`, `run.log`, and a tool's settings such as `.pawl/config.json`. */
const STRAY = /\.(?:md|log)$|(?:^|\/)\.[\w-]+\/[^/]+\.(?:json|toml)$/;

/** Notes and settings that lie about untracked are no reason for a run of their own. Any other file may have been forgotten. */
const differsFrom = (now: Tree, sent: Tree): boolean =>
  now.changedSince(sent).some((name) => sent.has(name) || !STRAY.test(name));

export function treesOf(departure: Departure, { place, workspace, look }: EventContext): Trees {
  const { root, sends } = departure;
  const moment = look(root);
  const now = new Tree(moment, place);
  const repository = workspace.repositoryRootedAt(root);
  if (!repository) return { now, sent: now };

  const treeAt = (commit: string): Tree => new Tree(moment, place, { files: filesAt(repository, commit) });
  // A name that is not there yet is a branch that this call makes.
  const tip = (sends.type === "commit" && repository.commitOf(sends.revision)) || repository.head();
  const staged = sends.type === "staged" && { files: filesInIndex(repository), except: new Set(sends.except) };
  const sent = staged ? new Tree(moment, place, staged) : sends.type === "commit" && tip ? treeAt(tip) : now;
  const base = baseOf(departure, tip, repository);
  return { now, sent: differsFrom(now, sent) ? sent : now, base: base ? treeAt(base) : undefined };
}
