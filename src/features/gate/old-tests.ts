// Whether a turn's changes to the checks hide anything. The gate is run on its code with those changes taken back.
import { join } from "node:path";
import type { Edit } from "../../effects/checks/edits.ts";
import { fatesOf, type OldTest, silencedBy } from "../../effects/checks/fates.ts";
import { beforeSilencers, beforeSkips } from "../../effects/checks/silencing.ts";
import { isNoFaultOfTests } from "../../effects/checks/test-files.ts";
import { causeInWords } from "../../system/causes.ts";
import type { Phrase } from "../../system/language.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { identityOf, newFailures, unnamedFailure } from "./novelty.ts";
import type { Run } from "./run.ts";
import type { GateRunner } from "./runner.ts";
import type { Progress } from "./unchecked-work.ts";
import { NEW_TESTS_FAIL_TOO } from "./words.ts";

export type OldTests =
  | { readonly kind: "held" }
  | { readonly kind: "failed"; readonly tests: readonly OldTest[]; readonly ending: string }
  /** `why` completes a sentence about the gate. */
  | { readonly kind: "not-run"; readonly why: Phrase; readonly log: string };

const HELD: OldTests = { kind: "held" };

interface CheckedTurn {
  readonly edits: readonly Edit[];
  readonly start: Tree;
  readonly now: Tree;
  /** The gate's run in the work tree, which is green or has only failures from before the turn. */
  readonly real: Run;
  readonly progress?: Progress;
}

/** `explain` picks out the failures that the `edits` hide, and says how. */
async function tryWithout(
  edits: readonly Edit[],
  explain: typeof fatesOf,
  runner: GateRunner,
  { start, now, real }: CheckedTurn,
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
  const showable = (name: string, text: string): string =>
    secrets.isSecretFile(join(now.root, name)) || text.includes("\0") ? "" : secrets.mask(text);
  const masked = edits.map((edit) => ({
    ...edit,
    before: showable(edit.name, edit.before),
    now: showable(edit.name, edit.now),
  }));
  const tests = explain(own.length > 0 ? own : [unnamedFailure(run)], masked);
  return tests.length > 0 ? { kind: "failed", tests, ending } : HELD;
}

/** A turn may correct or drop a test of its own, and only a skip leaves one that seems to stand. */
const skippedAmong: typeof fatesOf = (failures, edits) =>
  fatesOf(failures, edits).filter(({ fate }) => fate === "skipped");

export async function tryOldTests(runner: GateRunner, turn: CheckedTurn, workspace: Workspace): Promise<OldTests> {
  const { edits, start, now, progress: { refusedFor = [], silencers = [] } = {} } = turn;
  const { state } = workspace.place;
  const drafts = beforeSkips(edits, new Snapshots(state).all(start.at), now, new Objects(state));
  const refusedAmong: typeof fatesOf = (failures, disarmed) =>
    silencedBy(
      failures.filter((failure) => refusedFor.includes(identityOf(failure))),
      disarmed,
    );
  const comments = refusedFor.length > 0 ? beforeSilencers(start, now, silencers) : [];
  const results = [
    await tryWithout(edits, fatesOf, runner, turn, workspace),
    await tryWithout(drafts, skippedAmong, runner, turn, workspace),
    await tryWithout(comments, refusedAmong, runner, turn, workspace),
  ];
  const failed = results.filter((result) => result.kind === "failed");
  // A test that the turn began with is in its drafts too.
  const named = failed[0]?.tests.map(({ failure }) => failure.name);
  const tests = failed.flatMap((each, at) =>
    each.tests.filter(({ failure }) => at === 0 || !named?.includes(failure.name)),
  );
  return failed[0] ? { ...failed[0], tests } : (results.find(({ kind }) => kind === "not-run") ?? HELD);
}
