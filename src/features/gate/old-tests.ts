// Whether a turn's changes to the tests hide anything. The tests that it began with are run on its code.
import { join } from "node:path";
import type { Edit } from "../../effects/checks/edits.ts";
import { fatesOf, type OldTest } from "../../effects/checks/fates.ts";
import { isNoFaultOfTests } from "../../effects/checks/test-files.ts";
import { causeInWords } from "../../system/causes.ts";
import type { Phrase } from "../../system/language.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { newFailures } from "./novelty.ts";
import type { Run } from "./run.ts";
import type { GateRunner } from "./runner.ts";
import { NEW_TESTS_FAIL_TOO } from "./words.ts";

export type OldTests =
  | { readonly kind: "held" }
  | { readonly kind: "failed"; readonly tests: readonly OldTest[]; readonly ending: string }
  /** `why` completes a sentence about the gate. */
  | { readonly kind: "not-run"; readonly why: Phrase; readonly log: string };

const HELD: OldTests = { kind: "held" };
const TAIL_LINES = 12;

interface CheckedTurn {
  readonly edits: readonly Edit[];
  readonly start: Tree;
  readonly now: Tree;
  /** The gate's run in the work tree, which is green or has only failures from before the turn. */
  readonly real: Run;
}

export async function tryOldTests(
  runner: GateRunner,
  { edits, start, now, real }: CheckedTurn,
  { secrets }: Workspace,
): Promise<OldTests> {
  if (edits.length === 0) return HELD;
  const run = await runner.without(edits, start, now);
  const { status, failures, ending, tail, log } = run;
  if (status === "unfinished") return { kind: "not-run", why: causeInWords(ending), log };
  if (status !== "failed" || (real.status === "failed" && !newFailures(run, real))) return HELD;
  const keepsSettings = edits.every(({ kind }) => kind === "tests");
  if (failures.length === 0 && isNoFaultOfTests(tail, keepsSettings)) return HELD;

  const { own, control } = await runner.failuresBeyondCopy(run, now);
  if (!own) return { kind: "not-run", why: NEW_TESTS_FAIL_TOO, log: control.log || log };
  const unnamed = { name: "", message: tail.split("\n").slice(-TAIL_LINES).join("\n") };
  const showable = (name: string, text: string): string =>
    secrets.isSecretFile(join(now.root, name)) || text.includes("\0") ? "" : secrets.mask(text);
  const masked = edits.map((edit) => ({
    ...edit,
    before: showable(edit.name, edit.before),
    now: showable(edit.name, edit.now),
  }));
  return { kind: "failed", tests: fatesOf(own.length > 0 ? own : [unnamed], masked), ending };
}
