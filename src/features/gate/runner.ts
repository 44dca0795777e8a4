import { join } from "node:path";
import { hasOtherPackages } from "../../effects/checks/dependencies.ts";
import type { Edit } from "../../effects/checks/edits.ts";
import { environmentIn } from "../../effects/checks/environment.ts";
import type { Failure } from "../../effects/output/reader.ts";
import { messageOf } from "../../engine/errors.ts";
import type { Gate } from "../../system/config/schema.ts";
import { oneLine } from "../../system/text.ts";
import { sha256 } from "../../workspace/digest.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import { ScratchCopy } from "../../workspace/scratch/copy.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Budget } from "./budget.ts";
import { newFailures } from "./novelty.ts";
import { Results, type Reuse } from "./results.ts";
import { type Run, runGate, unfinishedRun } from "./run.ts";

/** Changes the files of a copy, and returns the names of those in which it then differs from the work tree. */
type Arrange = (copy: ScratchCopy, newerIgnored: readonly string[]) => readonly string[];

/** Runs one gate on a work tree, and in scratch copies on other versions of its files. Every result is cached. */
export class GateRunner {
  readonly results: Results;
  readonly #gate: Gate;
  readonly #folder: string;
  readonly #workspace: Workspace;
  readonly #budget: Budget;

  /** `folder` is the project's folder in the work tree. Each method's `now` is that tree as it is on disk. */
  constructor(gate: Gate, folder: string, workspace: Workspace, budget: Budget) {
    this.results = new Results(gate, folder, workspace);
    this.#gate = gate;
    this.#folder = folder;
    this.#workspace = workspace;
    this.#budget = budget;
  }

  inPlace(now: Tree, reuse: Reuse): Promise<Run> {
    const perform = (): Promise<Run> => runGate(this.#gate, this.#folder, this.#workspace, this.#budget);
    return this.results.check(now.key(), reuse, this.#budget, perform);
  }

  /** In a copy that has the files of `other`. What was built since it was recorded is no part of it. */
  on(other: Tree, now: Tree, reuse: Reuse = "all"): Promise<Run> {
    return this.#inCopy(other.key(), reuse, now, other.at, (copy, newerIgnored) => {
      const names = now.changedSince(other);
      copy.put(other, [...names, ...newerIgnored]);
      return names;
    });
  }

  /** In a copy that has the new code, with some edits taken back. A whole file comes from `start`. */
  without(edits: readonly Edit[], start: Tree, now: Tree): Promise<Run> {
    const taken = sha256(JSON.stringify(edits.map(({ name, before }) => [name, before])));
    return this.#inCopy(`${now.key()} with ${taken} of ${start.key()}`, "all", now, Infinity, (copy) => {
      copy.put(
        start,
        edits.flatMap(({ name, isWhole }) => (isWhole ? name : [])),
      );
      for (const { name, before, isWhole } of edits) if (!isWhole) copy.write(name, before);
      return edits.map(({ name }) => name);
    });
  }

  /** Of a failed run, the failures that an `earlier` tree did not have; `undefined` if it had them all. */
  async failuresSince(earlier: Tree, run: Run, now: Tree): Promise<readonly Failure[] | undefined> {
    const known = this.results.known(earlier.key());
    const before = known ?? (hasOtherPackages(now, earlier) ? undefined : await this.on(earlier, now));
    return newFailures(run, before?.status === "failed" ? before : undefined);
  }

  /** Of a run that failed in a copy, the failures that a copy of the work tree does not have as well. */
  async failuresBeyondCopy(run: Run, now: Tree): Promise<{ own?: readonly Failure[]; control: Run }> {
    const control = await this.on(now, now);
    return {
      own:
        control.status === "unfinished"
          ? undefined
          : newFailures(run, control.status === "failed" ? control : undefined),
      control,
    };
  }

  async #inCopy(key: string, reuse: Reuse, now: Tree, since: number, arrange: Arrange): Promise<Run> {
    const { signal } = this.#budget;
    try {
      return await this.results.check(`${key} in a copy`, reuse, this.#budget, async () => {
        const copy = new ScratchCopy(now.root, this.#workspace);
        try {
          return await this.#runIn(copy, now, arrange(copy, await copy.fill(now, since, signal)));
        } finally {
          copy.remove();
        }
      });
    } catch (error) {
      signal.throwIfAborted();
      return unfinishedRun(`could not start: ${oneLine(messageOf(error), 300)}`);
    }
  }

  async #runIn(copy: ScratchCopy, now: Tree, differing: readonly string[]): Promise<Run> {
    // Should some setting lead back to the work tree all the same, the run has not tried what it was meant to.
    let strayed: string | undefined;
    const outward = (output: string): string => {
      if (output.includes(now.root)) strayed ??= differing.find((name) => output.includes(join(now.root, name)));
      return copy.outward(output);
    };
    const env = environmentIn(copy, this.#workspace.place.env, now, differing);
    const stage = { env, inward: (text: string) => copy.inward(text), outward };
    const run = await runGate(this.#gate, this.#folder, this.#workspace, { ...this.#budget, stage });
    return strayed === undefined ? run : unfinishedRun(`used ${oneLine(strayed)} from the work tree itself`, run.log);
  }
}
