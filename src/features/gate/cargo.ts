// The files that a commit, a push or a pull request sends, and those that they are compared with.
import { posix } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import type { Departure } from "../../effects/checks/departures.ts";
import { filesAt, filesInIndex } from "../../workspace/git/files.ts";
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
  const targets =
    moment === "push" ? ["refs/remotes"] : ["HEAD", "main", "master"].map((name) => `refs/remotes/*/${name}`);
  const known = repository.lines(
    "for-each-ref",
    "--sort=-committerdate",
    "--count=200",
    "--format=%(objectname)",
    ...targets,
  );
  return known.length > 0 ? repository.ask("merge-base", tip, ...known) : undefined;
}

/** Notes and settings that lie about untracked are no reason for a run of their own. A forgotten source file is. */
function differsFrom(now: Tree, sent: Tree): boolean {
  const kinds = new Set(sent.names().map((name) => posix.extname(name)));
  const isStray = (name: string): boolean =>
    !sent.has(name) && (/^\.|\/\.|\.(?:md|txt|log)$/.test(name) || !kinds.has(posix.extname(name)));
  return !now.changedSince(sent).every(isStray);
}

export function treesOf(departure: Departure, { place, workspace, look }: EventContext): Trees {
  const { root, cargo } = departure;
  const moment = look(root);
  const now = new Tree(moment, place);
  const repository = workspace.repositoryAt(root);
  if (repository?.root !== root) return { now, sent: now };

  const treeAt = (commit: string): Tree => new Tree(moment, place, { files: filesAt(repository, commit) });
  // A name that is not there yet is a branch that this call makes.
  const tip = (cargo.type === "commit" && repository.commitOf(cargo.revision)) || repository.head();
  const staged = cargo.type === "staged" && { files: filesInIndex(repository), except: new Set(cargo.except) };
  const sent = staged ? new Tree(moment, place, staged) : cargo.type === "commit" && tip ? treeAt(tip) : now;
  const base = baseOf(departure, tip, repository);
  return { now, sent: differsFrom(now, sent) ? sent : now, base: base ? treeAt(base) : undefined };
}
