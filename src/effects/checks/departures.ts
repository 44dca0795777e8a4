// The commits, pushes and pull requests in a call: the moments at which a gate can hold work back.
import { join } from "node:path";
import type { Act } from "../../engine/effects.ts";
import type { GateMoment } from "../../system/config/schema.ts";
import { realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { currentWorkTree, workTreeAt } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Activity, type Effect, type EffectOf, hasTrait } from "../effect.ts";
import { does, toolDoes } from "../programs/acts.ts";
import { fixesFiles } from "./fitness.ts";

/** What goes out: the work tree as it is, the index with some files staged anew, or a commit. */
export type Cargo =
  | { readonly type: "work-tree" }
  | { readonly type: "staged"; readonly except: readonly string[] }
  | { readonly type: "commit"; readonly revision: string };

export interface Departure {
  readonly moment: GateMoment;
  /** The project's work tree that it leaves from. */
  readonly root: string;
  readonly cargo: Cargo;
  /** An earlier command of the same call, which changes the files that a gate would check. */
  readonly changedBy?: string;
}

type Run = EffectOf<"run">;

const ACTS: readonly (readonly [GateMoment, Act])[] = [
  ["commit", "commit"],
  ["push", "push"],
  ["pull-request", "open-pull-request"],
];

const WORK_TREE: Cargo = { type: "work-tree" };

const CHANGING_OPERATION = /^(?:(?:un)?stash|switch|check-out|move-branch|merge|rebase|pull|cherry-pick|revert)$/;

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
    if (effect.activities.some((activity) => changesFiles(activity, effect))) return true;
    if (hasTrait(effect, "check") || effect.startedBy.some(({ program }) => checks.includes(program)))
      return fixesFiles(effect);
    return !hasTrait(effect, "described", "opensPullRequest") && !spared.includes(effect.program);
  });
}

/** What a run sends, by the effects that follow it. A push of tags alone is taken for one of the current commit. */
function cargoOf(moment: GateMoment, following: readonly Effect[]): { cargoes: Cargo[]; repository?: string } {
  const next = following.findIndex(({ kind }) => kind === "run");
  const own = following.slice(0, next < 0 ? undefined : next);
  for (const { content } of own.filter((effect) => effect.kind === "share")) {
    if (content.type === "staged") return { ...content, cargoes: [{ type: "staged", except: content.except }] };
    if (content.type === "commits")
      return { ...content, cargoes: content.revisions.map((revision) => ({ type: "commit", revision })) };
  }
  const onlyDeletes = own.some((effect) => effect.kind === "overwrite-remote" && effect.how === "delete");
  const repository = own.find((effect) => effect.kind === "keep")?.path;
  return {
    repository,
    cargoes: onlyDeletes ? [] : [moment === "commit" ? WORK_TREE : { type: "commit", revision: "HEAD" }],
  };
}

/** In the order in which they happen. What leaves from another repository is none of the project's. */
export function departuresIn(tool: string, effects: readonly Effect[], workspace: Workspace): Departure[] {
  const departures: Departure[] = ACTS.filter(([, act]) => toolDoes(tool, act)).map(([moment]) => ({
    moment,
    root: currentWorkTree(workspace),
    cargo: moment === "pull-request" ? { type: "commit", revision: "HEAD" } : WORK_TREE,
  }));
  for (const [index, run] of effects.entries()) {
    if (run.kind !== "run") continue;
    for (const [moment] of ACTS.filter(([, act]) => does(run, act))) {
      const { cargoes, repository = realPath(run.folder) } = cargoOf(moment, effects.slice(index + 1));
      const root = workTreeAt(repository, workspace);
      if (root === undefined || (workspace.repositoryAt(repository)?.root ?? root) !== root) continue;
      const wrappers = run.startedBy.map(({ program }) => program);
      const changedBy = firstChange(effects.slice(0, index), root, wrappers, workspace)?.source;
      // What this call commits first is what it then sends.
      const committed = departures.findLast((each) => each.moment === "commit" && each.root === root)?.cargo;
      for (const cargo of cargoes)
        departures.push({ moment, root, changedBy, cargo: (moment !== "commit" && committed) || cargo });
    }
  }
  return departures;
}
