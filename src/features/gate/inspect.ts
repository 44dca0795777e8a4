import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { type Edits, editsBehind } from "../../effects/checks/edits.ts";
import type { Failure } from "../../effects/output/reader.ts";
import { facts } from "../../records/journal/facts.ts";
import type { Gate } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { filesAt } from "../../workspace/git/files.ts";
import { pulledSince } from "../../workspace/git/history.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { look } from "../../workspace/recorder/look.ts";
import { loadMoment } from "../../workspace/recorder/moment.ts";
import { Tree } from "../../workspace/recorder/tree.ts";
import { projectFolderIn } from "../../workspace/work-trees.ts";
import type { Budget } from "./budget.ts";
import { type OldTests, tryOldTests } from "./old-tests.ts";
import type { Run } from "./run.ts";
import { GateRunner } from "./runner.ts";
import type { Progress, Start } from "./unchecked-work.ts";

/** A work tree that is not as the turn found it, or that was put back after a gate had failed on it. */
export interface Work {
  readonly start: Tree;
  readonly now: Tree;
  readonly changed: readonly string[];
  /** The project's folder in it. */
  readonly folder: string;
  /** What the turn did to the checks behind a gate. It is worked out once. */
  editsBehind(gate: Gate): Edits;
}

/** What one gate made of one work tree. */
export interface Check {
  readonly gate: Gate;
  readonly root: string;
  readonly run: Run;
  /** Of a failed run, the failures that the earlier tree did not have: empty if they have no names, absent if it had them all. */
  readonly fresh?: readonly Failure[];
}

/** For the journal. */
export const factsOf = (checks: readonly Check[]): ReturnType<typeof facts> =>
  facts({
    gates: checks.map(({ gate, root, run: { status, ms, log } }) => ({ name: gate.name, root, status, ms, log })),
  });

export interface StopCheck extends Check {
  /** The key of the tree once the gates had run, and perhaps written to it. */
  readonly left: string;
  /** Absent while some gate has a new failure. */
  readonly oldTests?: OldTests;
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
  if (changed.length === 0 && !failed.some(({ root }) => root === start.root)) return undefined;
  const folder = projectFolderIn(start.root, workspace);
  const found = workspace.repositoryAt(start.root);
  const repository = found?.root === start.root ? found : undefined;
  // The tests that came in with a pull are other people's work.
  const pulled =
    repository && pulledSince(repository, moment.repositories.find(({ root }) => root === start.root)?.head, moment.at);
  const own = new Set(
    pulled ? now.changedSince(new Tree(lookAt(start.root), place, { files: filesAt(repository, pulled) })) : changed,
  );
  const changes = { start: earlier, now, names: changed.filter((name) => own.has(name)), folder, repository };
  const known = new Map<Gate, Edits>();
  const behind = (gate: Gate): Edits => {
    const edits = known.get(gate) ?? editsBehind(gate, changes);
    known.set(gate, edits);
    return edits;
  };
  return { start: earlier, now, changed, folder, editsBehind: behind };
}

export function coversAny(
  { paths }: Gate,
  { now, changed, folder }: Pick<Work, "now" | "changed" | "folder">,
  { home }: Place,
): boolean {
  const matches = paths && pathMatcher(paths, { project: folder, home });
  return !matches || changed.some((file) => matches(join(now.root, file)));
}

/** Runs the gates that cover the changes, one after another, since they may share a build folder or a port. */
export async function checkWork(
  work: Work,
  gates: readonly Gate[],
  { failed }: Progress,
  { place, workspace, config, heartbeat }: EventContext,
  budget: Budget,
): Promise<StopCheck[]> {
  const { start, now, folder } = work;
  const { root } = now;
  const done: { gate: Gate; runner: GateRunner; run: Run; fresh?: readonly Failure[] }[] = [];
  for (const gate of gates) {
    const last = failed.find((each) => each.gate === gate.name && each.root === root);
    if (!last && !coversAny(gate, work, place)) continue;
    const runner = new GateRunner(gate, folder, workspace, budget);
    done.push({ gate, runner, run: await runner.inPlace(now, last?.key === now.key() ? "none" : "all") });
  }

  heartbeat();
  const red = done.filter(({ run }) => run.status === "failed");
  const left = red.length > 0 ? new Tree(look(root, workspace.afresh(), config.undo), place) : now;
  for (const each of red) {
    if (left.key() !== now.key()) each.runner.results.noteLeft(left.key(), each.run);
    each.fresh = await each.runner.failuresSince(start, each.run, left);
  }

  const checks: StopCheck[] = [];
  for (const { gate, runner, run, fresh } of done) {
    const isSettled = run.status !== "unfinished" && !red.some((each) => each.fresh);
    const turn = { edits: work.editsBehind(gate).edits, start, now: left, real: run };
    const oldTests = isSettled ? await tryOldTests(runner, turn, workspace) : undefined;
    checks.push({ gate, root, run, fresh, left: left.key(), oldTests });
  }
  return checks;
}
