// The commits, pushes and pull requests in a call: the moments at which a gate can hold work back.
import { join } from "node:path";
import type { Act } from "../../engine/effects.ts";
import type { GateMoment } from "../../system/config/schema.ts";
import { realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import { currentWorkTree, workTreeAt } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Activity, type Command, type Effect, type EffectOf, hasTrait } from "../effect.ts";
import { shown, UNKNOWN } from "../marks.ts";
import { does, toolDoes } from "../programs/acts.ts";
import { fixesFiles } from "./fitness.ts";

/** What goes out: the work tree as it is, the index with some files staged anew, or a commit. */
export type Outgoing =
  | { readonly type: "work-tree" }
  | { readonly type: "staged"; readonly except: readonly string[] }
  | { readonly type: "commit"; readonly revision: string };

export interface Departure {
  readonly moment: GateMoment;
  /** The project's work tree that it leaves from. */
  readonly root: string;
  readonly sends: Outgoing;
  /** An earlier command of the same call, which changes the files that a gate would check. */
  readonly changedBy?: string;
}

type Run = EffectOf<"run">;

const ACTS: readonly (readonly [GateMoment, Act])[] = [
  ["commit", "commit"],
  ["push", "push"],
  ["pull-request", "open-pull-request"],
];

const WORK_TREE: Outgoing = { type: "work-tree" };
const HEAD: Outgoing = { type: "commit", revision: "HEAD" };

const CHANGING_OPERATION = /^(?:(?:un)?stash|switch|check-out|move-branch|merge|rebase|pull|cherry-pick|revert)$/;

/** `source .venv/bin/activate`, `conda activate shop`, `nvm use` and `eval "$(fnm env)"` do. */
const setsEnvironment = ({ program, args }: Command): boolean =>
  /^(?:nvm|fnm|eval)$/.test(program) || /(?:^|\/)(?:activate|nvm\.sh|\.?env)$/.test(args[0] ?? "");

function changesFiles(activity: Activity, { args }: Run): boolean {
  if (activity.kind === "operation") return CHANGING_OPERATION.test(activity.operation);
  // A new branch is where the old one was, unless it is given a start.
  return (
    activity.kind === "git" ||
    (activity.kind === "branch" && args.at(-1) !== activity.name && !args.at(-1)?.startsWith("-"))
  );
}

/** The first of some effects that may change a file of a work tree. `spared` are the programs that only lead up to what follows. */
function firstChange(
  effects: readonly Effect[],
  root: string,
  spared: readonly string[],
  workspace: Workspace,
): Effect | undefined {
  const checks = effects.flatMap((effect) =>
    effect.kind === "run" && hasTrait(effect, "check") ? effect.program : [],
  );
  const repository = workspace.repositoryAt(root);
  return effects.find((effect) => {
    if (effect.kind === "write" || effect.kind === "delete" || effect.kind === "delete-unknown") {
      const { path = root } = effect;
      return isWithin(path, root) && !isWithin(path, join(root, ".git")) && !repository?.ignores(path);
    }
    if (effect.kind !== "run" || hasTrait(effect, "reads", "wraps", "sparesFiles")) return false;
    // Code that cannot be read is known by the command that it is given to.
    const command = (effect.program === shown(UNKNOWN) && effect.startedBy.at(-1)) || effect;
    if (setsEnvironment(command) || effect.args.includes("--soft")) return false;
    if (effect.activities.some((activity) => changesFiles(activity, effect))) return true;
    if (hasTrait(effect, "check") || effect.startedBy.some(({ program }) => checks.includes(program)))
      return fixesFiles(effect);
    return !hasTrait(effect, "described", "opensPullRequest") && !spared.includes(effect.program);
  });
}

/** An option such as `--tags` stands for each of its commits that no remote has. */
function commitsNamed(revision: string, repository: Repository | undefined): Outgoing[] {
  if (!revision.startsWith("--")) return [{ type: "commit", revision }];
  const unpushed = new Set(repository?.lines("rev-list", revision, "--not", "--remotes"));
  const tips = repository?.lines("rev-list", "--no-walk", revision) ?? [];
  return tips.filter((tip) => unpushed.has(tip)).map((tip) => ({ type: "commit", revision: tip }));
}

/** What a run sends, and from which repository, by the effects that follow it. */
function sentBy(
  moment: GateMoment,
  following: readonly Effect[],
  workspace: Workspace,
): { all: Outgoing[]; repository?: string } {
  const next = following.findIndex(({ kind }) => kind === "run");
  const own = following.slice(0, next < 0 ? undefined : next);
  for (const { content } of own.filter((effect) => effect.kind === "share")) {
    if (content.type === "staged") return { repository: content.repository, all: [content] };
    if (content.type !== "commits") continue;
    const { repository, revisions } = content;
    return { repository, all: revisions.flatMap((name) => commitsNamed(name, workspace.repositoryAt(repository))) };
  }
  const onlyDeletes = own.some((effect) => effect.kind === "overwrite-remote" && effect.how === "delete");
  const repository = own.find((effect) => effect.kind === "keep")?.path;
  return { repository, all: onlyDeletes ? [] : [moment === "commit" ? WORK_TREE : HEAD] };
}

/** In the order in which they happen. What leaves from another repository is none of the project's. */
export function departuresIn(tool: string, effects: readonly Effect[], workspace: Workspace): Departure[] {
  const departures: Departure[] = ACTS.filter(([, act]) => toolDoes(tool, act)).map(([moment]) => ({
    moment,
    root: currentWorkTree(workspace),
    sends: moment === "pull-request" ? HEAD : WORK_TREE,
  }));
  for (const [index, run] of effects.entries()) {
    if (run.kind !== "run") continue;
    for (const [moment] of ACTS.filter(([, act]) => does(run, act))) {
      const { all, repository = realPath(run.folder) } = sentBy(moment, effects.slice(index + 1), workspace);
      const [root, git] = [workTreeAt(repository, workspace), workspace.repositoryAt(repository)];
      if (root === undefined || (git?.root ?? root) !== root) continue;
      const wrappers = run.startedBy.map(({ program }) => program);
      const changedBy = firstChange(effects.slice(0, index), root, wrappers, workspace)?.source;
      // A commit that this call makes first takes the place of the current one, under whatever name that is sent.
      const made = departures.findLast((each) => each.moment === "commit" && each.root === root)?.sends;
      const isCurrent = (sends: Outgoing): boolean =>
        sends.type === "commit" && [undefined, git?.head()].includes(git?.commitOf(sends.revision));
      for (const sends of all)
        departures.push({ moment, root, changedBy, sends: made && isCurrent(sends) ? made : sends });
    }
  }
  return departures;
}
