// The reasons why a turn is not simply passed, in words for the person.
import { causeInWords } from "../../system/causes.ts";
import { inEachLanguage, type Phrase, verbatim } from "../../system/language.ts";
import { oneLine } from "../../system/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Check, StopCheck } from "./inspect.ts";
import type { OldTests } from "./old-tests.ts";
import * as words from "./words.ts";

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
  readonly text: Phrase;
  /** Lines to show below it. */
  readonly details?: readonly Phrase[];
}

const NAMED_FAILURES = 3;

export const nameOf = ({ gate }: Check): string => oneLine(gate.name, 60);

/** The names of a failed run's new failures, or of all if none is new. */
export function failuresIn({ run, fresh }: Check): Phrase {
  const failures = fresh ?? run.failures;
  const names = failures.slice(0, NAMED_FAILURES).map(({ name }) => oneLine(name, 80));
  return names.length > 0
    ? words.failures(names, failures.length - names.length, run.log)
    : words.unnamedFailure(causeInWords(run.ending), run.log);
}

/** What is wrong with a gate's run, if anything. `reason` is why a new failure does not refuse the stop. */
export function doubtAboutRun(check: Check, reason: Cause): Doubt | [] {
  const { run, fresh } = check;
  const gate = nameOf(check);
  if (run.status === "passed") return [];
  if (run.status === "unfinished")
    return { cause: "unfinished", text: words.unfinished(gate, causeInWords(run.ending), run.log) };
  if (run.status === "flaky") return { cause: "flaky", text: words.flaky(gate) };
  if (fresh) return { cause: reason, text: words.fails(gate, failuresIn(check)) };
  return { cause: "already-failing", text: words.alreadyFailed(gate, failuresIn(check)) };
}

export const tamperingDoubts = (changes: readonly Phrase[], { secrets }: Workspace): Doubt[] =>
  [...new Map(changes.map((change) => [change.en, change])).values()].map((change) => ({
    cause: "tampering",
    text: inEachLanguage((code) => secrets.mask(change[code])),
  }));

const linesOf = (lines: readonly string[]): Phrase[] => lines.filter(Boolean).map(verbatim);

function doubtsAboutTests({ tests, ending }: OldTests & { kind: "failed" }, check: Check): Doubt[] {
  return tests.map(({ failure: { name, at = "", message }, fate, diff }, index) => ({
    cause: fate === "changed" ? "changed-tests" : "tampering",
    text: name
      ? words.oldTestFails(oneLine(name, 160), oneLine(at, 100), fate)
      : words.oldTestsFail(nameOf(check), fate),
    details: [
      ...(name || message ? linesOf(message.split("\n")) : [words.silentFailure(causeInWords(ending))]),
      ...(diff.join() === tests[index - 1]?.diff.join() ? [words.SAME_DIFF] : linesOf(diff)),
    ],
  }));
}

export function doubtsAboutOldTests(check: Check & Pick<StopCheck, "oldTests">): Doubt[] {
  const { oldTests } = check;
  if (oldTests?.kind === "failed") return doubtsAboutTests(oldTests, check);
  if (oldTests?.kind !== "not-run") return [];
  const text = words.oldTestsNotRun(nameOf(check), oldTests.why, oldTests.log);
  return [{ cause: "old-tests-not-run", text }];
}
