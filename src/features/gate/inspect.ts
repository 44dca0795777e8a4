import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import type { Failure } from "../../effects/output/reader.ts";
import type { Gate } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { look } from "../../workspace/recorder/look.ts";
import { loadMoment } from "../../workspace/recorder/moment.ts";
import { Tree } from "../../workspace/recorder/tree.ts";
import { projectFolderIn } from "../../workspace/work-trees.ts";
import { newFailures } from "./novelty.ts";
import { type CheckOptions, Results } from "./results.ts";
import type { Run } from "./run.ts";
import type { Progress, Start } from "./unchecked-work.ts";

/** A work tree that is not as the turn found it, or that was put back after a gate had failed on it. */
export interface Work {
  readonly start: Tree;
  readonly now: Tree;
  readonly changed: readonly string[];
  /** The project's folder in it. */
  readonly folder: string;
}

/** What one gate made of one work tree. */
export interface Check {
  readonly gate: Gate;
  readonly root: string;
  readonly run: Run;
  /** Of a failed run, the failures that the starting tree did not have. Absent if it had them all. */
  readonly fresh?: readonly Failure[];
  /** The gate failed on this same tree at the last refusal. */
  readonly isRetry: boolean;
  /** The key of the tree once the gates had run, and perhaps written to it. */
  readonly left: string;
}

/** `undefined` if nothing has changed, or the work tree has been removed. Throws if that cannot be told. */
export function workSince(
  start: Start,
  { failed }: Progress,
  { place, workspace, heartbeat, look: lookAt }: EventContext,
): Work | undefined {
  if (!lstat(start.root)) return undefined;
  if ("problem" in start) throw new Error(start.problem);
  const moment = loadMoment(place.state, start.moment);
  if (!moment) throw new Error("the record of how this turn began is no longer kept");
  heartbeat();
  const [earlier, now] = [new Tree(moment, place), new Tree(lookAt(start.root), place)];
  heartbeat();
  const changed = now.changedSince(earlier);
  return changed.length > 0 || failed.some(({ root }) => root === start.root)
    ? { start: earlier, now, changed, folder: projectFolderIn(start.root, workspace) }
    : undefined;
}

/** Runs the gates that cover the changes, one after another, since they may share a build folder or a port. */
export async function checkWork(
  { start, now, changed, folder }: Work,
  gates: readonly Gate[],
  progress: Progress,
  { place, workspace, config, heartbeat }: EventContext,
  options: Omit<CheckOptions, "isRetry">,
): Promise<Check[]> {
  const { root } = now;
  const covers = ({ name, paths }: Gate): boolean => {
    if (progress.failed.some((last) => last.gate === name && last.root === root)) return true;
    const matches = paths && pathMatcher(paths, { project: folder, home: place.home });
    return !matches || changed.some((file) => matches(join(root, file)));
  };

  const done: { results: Results; check: Omit<Check, "left"> }[] = [];
  for (const gate of gates.filter(covers)) {
    const results = new Results(gate, folder, workspace);
    const isRetry = progress.failed.some(
      (last) => last.gate === gate.name && last.root === root && last.key === now.key(),
    );
    const run = await results.check(now.key(), { ...options, isRetry });
    const fresh = run.status === "failed" ? newFailures(run, results.failureOn(start.key())) : undefined;
    done.push({ results, check: { gate, root, run, fresh, isRetry } });
  }

  heartbeat();
  const hasFailed = done.some(({ check }) => check.run.status === "failed");
  const left = (hasFailed ? new Tree(look(root, workspace.afresh(), config.undo), place) : now).key();
  if (left !== now.key()) for (const { results, check } of done) results.noteLeft(left, check.run);
  return done.map(({ check }) => ({ ...check, left }));
}
