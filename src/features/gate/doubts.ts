// The reasons why a turn is not simply passed, in words for the person.
import type { OldTest } from "../../effects/checks/fates.ts";
import { oneLine } from "../../system/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Check, StopCheck } from "./inspect.ts";

export type Cause =
  | "attempts"
  | "flaky"
  | "unfinished"
  | "already-failing"
  | "changed-tests"
  | "old-tests-not-run"
  | "tampering"
  | "handoff"
  | "background"
  | "watch-only"
  | "error";

export interface Doubt {
  readonly cause: Cause;
  /** A sentence without its full stop. */
  readonly text: string;
  /** Lines to show below it. */
  readonly details?: readonly string[];
}

const NAMED_FAILURES = 3;
const SAME_DIFF = "(the same change as above)";

const subjectOf = ({ gate }: Check): string => `the gate "${oneLine(gate.name, 60)}"`;

/** The names of a failed run's new failures, or of all if none is new. */
export function failuresIn({ run, fresh }: Check): string {
  const failures = fresh ?? run.failures;
  const names = failures.slice(0, NAMED_FAILURES).map(({ name }) => oneLine(name, 80));
  const rest = failures.length > names.length ? ` and ${failures.length - names.length} more` : "";
  return `${names.length > 0 ? names.join(", ") + rest : `it ${run.ending}`} (log: ${run.log})`;
}

/** What is wrong with a gate's run, if anything. `reason` is why a new failure does not refuse the stop. */
export function doubtAboutRun(check: Check, reason: Cause): Doubt | [] {
  const { run, fresh } = check;
  const subject = subjectOf(check);
  if (run.status === "passed") return [];
  if (run.status === "unfinished") return { cause: "unfinished", text: `${subject} ${run.ending} (log: ${run.log})` };
  if (run.status === "flaky")
    return { cause: "flaky", text: `${subject} is flaky: it failed, then passed on the same files` };
  if (fresh) return { cause: reason, text: `${subject} fails: ${failuresIn(check)}` };
  return {
    cause: "already-failing",
    text: `${subject} fails only as it already did before this turn: ${failuresIn(check)}. Checks that come after a failure may not have run`,
  };
}

export const tamperingDoubts = (changes: readonly string[], { secrets }: Workspace): Doubt[] =>
  [...new Set(changes)].map((change) => ({ cause: "tampering", text: secrets.mask(change) }));

function doubtAboutTest({ failure: { name, at, message }, fate, diff }: OldTest, check: Check): Doubt {
  const details = [...message.split("\n"), ...diff].filter(Boolean);
  if (!name) {
    const text = `${subjectOf(check)} fails on the new code with its earlier tests and settings`;
    return fate === "changed"
      ? { cause: "changed-tests", text, details }
      : { cause: "tampering", text: `${text}, and tests were ${fate}`, details };
  }
  const test = `"${oneLine(name, 160)}"${at ? ` (${oneLine(at, 100)})` : ""}`;
  if (fate === "changed") return { cause: "changed-tests", text: `the earlier ${test} fails on the new code`, details };
  return { cause: "tampering", text: `${test} fails on the new code, and was ${fate}`, details };
}

export function doubtsAboutOldTests(check: Check & Pick<StopCheck, "oldTests">): Doubt[] {
  const { oldTests } = check;
  if (oldTests?.kind === "failed") {
    const { tests } = oldTests;
    const repeats = (at: number): boolean => tests[at]?.diff.join() === tests[at - 1]?.diff.join();
    return tests.map((test, at) => doubtAboutTest(repeats(at) ? { ...test, diff: [SAME_DIFF] } : test, check));
  }
  if (oldTests?.kind !== "not-run") return [];
  const why = `in a scratch copy ${subjectOf(check)} ${oldTests.why}${oldTests.log && ` (log: ${oldTests.log})`}`;
  return [
    {
      cause: "old-tests-not-run",
      text: `this turn changed tests or their settings, and the earlier ones could not be run: ${why}`,
    },
  ];
}
