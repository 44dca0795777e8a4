import fs from "node:fs";
import { join, resolve } from "node:path";
import { tryLock } from "../../records/lock.ts";
import type { Gate } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import { sleep } from "../../system/process.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { sha256 } from "../../workspace/digest.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Budget } from "./budget.ts";
import { pruneFolder } from "./logs.ts";
import type { Run } from "./run.ts";

/**
 * Which earlier results may stand for a run. With `none` the gate has failed on this very tree, so a pass is flaky.
 * With `passes` it may have been mended from outside the tree.
 */
export type Reuse = "all" | "passes" | "none";

const POLL_MS = 100;

/** One gate's runs in one folder, by the key of the tree that they ran on. All sessions share them. */
export class Results {
  readonly #gate: Gate;
  readonly #folder: string;
  readonly #store: string;

  constructor(gate: Gate, folder: string, workspace: Workspace) {
    this.#gate = gate;
    this.#folder = folder;
    this.#store = join(workspace.place.state, "gates", "results");
  }

  /** The result for a tree: a cached one, that of a run which another process has under way, or that of `perform`. */
  async check(
    key: string,
    reuse: Reuse,
    { since, signal, deadline }: Budget,
    perform: () => Promise<Run>,
  ): Promise<Run> {
    const file = this.#fileOf(key);
    const usable = (): Run | undefined => {
      const run = readDocument<Run>(file, 1);
      if (!run || run.finishedAt >= since) return run;
      if (run.status === "passed") return reuse === "none" ? undefined : run;
      return reuse === "all" && run.status !== "unfinished" && lstat(run.log) ? run : undefined;
    };

    for (; !signal.aborted && Date.now() < deadline; await sleep(POLL_MS)) {
      const lock = tryLock(`${file}.lock`);
      try {
        const known = usable();
        if (known) return known;
        if (!lock) continue;
        const fresh = await perform();
        const run: Run = reuse === "none" && fresh.status === "passed" ? { ...fresh, status: "flaky" } : fresh;
        signal.throwIfAborted(); // a cancelled run is no answer for those who wait
        this.#save(file, run);
        return run;
      } finally {
        lock?.release();
      }
    }
    signal.throwIfAborted();
    throw new Error(`no time was left for the gate "${this.#gate.name}"`);
  }

  /** The finished run that is known of a tree, or of the tree from which the gates' own writes made it. */
  known(key: string): Run | undefined {
    const run = readDocument<Run>(this.#fileOf(key), 1) ?? readDocument<Run>(this.#fileOf(`${key} left`), 1);
    return run?.status === "unfinished" ? undefined : run;
  }

  /** Notes the tree that a failed run left behind. This never stands in for a run: others may have written too. */
  noteLeft(key: string, run: Run): void {
    if (run.status === "failed") this.#save(this.#fileOf(`${key} left`), run);
  }

  /**
   * Notes a run that was started by hand. An agent can do that too, in an environment of its choosing, so the run
   * only tells what was failing before a turn, and makes the next stop on this tree run the gate afresh.
   */
  noteByHand(key: string, run: Run): void {
    if (run.status === "unfinished") return;
    const isConfirmed = run.status === "passed" && readDocument<Run>(this.#fileOf(key), 1)?.status === "passed";
    if (!isConfirmed) fs.rmSync(this.#fileOf(key), { force: true });
    fs.rmSync(this.#fileOf(`${key} left`), { force: true });
    this.noteLeft(key, run);
  }

  #save(file: string, run: Run): void {
    pruneFolder(this.#store);
    writeDocument(file, run);
  }

  #fileOf(key: string): string {
    const { run, cwd = "." } = this.#gate;
    return join(this.#store, `${sha256(JSON.stringify([key, run, resolve(this.#folder, cwd)])).slice(0, 32)}.json`);
  }
}
