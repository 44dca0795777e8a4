import type { EventContext } from "../../assess/assessment.ts";
import type { Failure } from "../../effects/output/reader.ts";
import { facts } from "../../records/journal/facts.ts";
import type { Gate } from "../../system/config/schema.ts";
import { look } from "../../workspace/recorder/look.ts";
import { Tree } from "../../workspace/recorder/tree.ts";
import type { Budget } from "./budget.ts";
import { type OldTests, tryOldTests } from "./old-tests.ts";
import type { Run } from "./run.ts";
import { GateRunner } from "./runner.ts";
import type { Progress } from "./unchecked-work.ts";
import { coversAny, type Work } from "./work.ts";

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

/** Runs the gates that cover the changes, one after another, since they may share a build folder or a port. */
export async function checkWork(
  work: Work,
  gates: readonly Gate[],
  progress: Progress,
  { place, workspace, config, heartbeat }: EventContext,
  budget: Budget,
): Promise<StopCheck[]> {
  const { start, now, folder } = work;
  const { root } = now;
  const done: { gate: Gate; runner: GateRunner; run: Run; fresh?: readonly Failure[] }[] = [];
  for (const gate of gates) {
    const last = progress.failed.find((each) => each.gate === gate.name && each.root === root);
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
    const turn = { edits: work.editsBehind(gate).edits, start, now: left, real: run, progress };
    const oldTests = isSettled ? await tryOldTests(runner, turn, workspace) : undefined;
    checks.push({ gate, root, run, fresh, left: left.key(), oldTests });
  }
  return checks;
}
