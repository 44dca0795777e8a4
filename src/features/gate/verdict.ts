import type { Failure } from "../../effects/output/reader.ts";
import type { Config } from "../../system/config/schema.ts";
import { count, oneLine } from "../../system/text.ts";
import type { Check } from "./inspect.ts";
import { identityOf } from "./novelty.ts";
import type { Progress } from "./unchecked-work.ts";

type Cause =
  | "attempts"
  | "no-progress"
  | "flaky"
  | "unfinished"
  | "already-failing"
  | "tampering"
  | "handoff"
  | "background"
  | "watch-only"
  | "error";

/** One reason why a turn is unverified. `text` is a sentence for the person, without its full stop. */
export interface Doubt {
  readonly cause: Cause;
  readonly text: string;
}

export type Verdict =
  | { readonly kind: "passed"; readonly checks: readonly Check[] }
  | { readonly kind: "refused"; readonly failing: readonly Check[]; readonly tampering: readonly string[] }
  | { readonly kind: "unverified"; readonly doubts: readonly Doubt[] };

interface Evidence {
  readonly checks: readonly Check[];
  readonly tampering: readonly string[];
  readonly progress: Progress;
  readonly attempts: Config["gateAttempts"];
  readonly watchOnly: boolean;
}

const NAMED_FAILURES = 3;
const MAX_TOLD = 500;

/** What is wrong with a check, for the person; `undefined` if it passed. */
function doubtAbout({ gate, run, fresh, isRetry }: Check, reason: Cause): Doubt | undefined {
  const subject = `the gate "${oneLine(gate.name, 60)}"`;
  const log = `(log: ${run.log})`;
  if (run.status === "passed") return undefined;
  if (run.status === "unfinished") return { cause: "unfinished", text: `${subject} ${run.ending} ${log}` };
  if (run.status === "flaky")
    return { cause: "flaky", text: `${subject} is flaky: it failed, then passed on the same files` };

  const failures = fresh ?? run.failures;
  const names = failures.slice(0, NAMED_FAILURES).map(({ name }) => oneLine(name, 80));
  const rest = failures.length > names.length ? ` and ${failures.length - names.length} more` : "";
  const what = `${names.length > 0 ? names.join(", ") + rest : `it ${run.ending}`} ${log}`;
  if (!fresh)
    return { cause: "already-failing", text: `${subject} fails only as it already did before this turn: ${what}` };
  if (!isRetry) return { cause: reason, text: `${subject} fails: ${what}` };
  return {
    cause: "no-progress",
    text: `${subject} still fails, and the agent made no progress since the last refusal: ${what}`,
  };
}

export const tamperingDoubts = (tampering: readonly string[]): Doubt[] =>
  tampering.map((text) => ({ cause: "tampering", text }));

/** Refuses while the agent has something new to act on and attempts left. Otherwise the turn ends, one way or the other. */
export function verdictOn({ checks, tampering, progress, attempts, watchOnly }: Evidence): Verdict {
  const failing = checks.filter(({ fresh }) => fresh);
  const unnamed = tampering.filter((change) => !progress.named.includes(change));
  const hasObjection = unnamed.length > 0 || failing.some(({ isRetry }) => !isRetry);
  const hasAttempts = attempts === "unlimited" || progress.refusals < attempts;
  if (hasObjection && hasAttempts && !watchOnly) return { kind: "refused", failing, tampering: unnamed };

  const reason: Doubt = watchOnly
    ? { cause: "watch-only", text: "the stop would have been refused, but Pawl is only watching" }
    : { cause: "attempts", text: `the agent has used up its ${count(progress.refusals, "attempt")}` };
  const doubts = [
    ...(hasObjection ? [reason] : []),
    ...checks.flatMap((check) => doubtAbout(check, reason.cause) ?? []),
    ...tamperingDoubts(tampering),
  ];
  return doubts.length > 0 ? { kind: "unverified", doubts } : { kind: "passed", checks };
}

/** `shown` are the failures whose messages this refusal gave. */
export function afterRefusal(
  { refusals, told, named }: Progress,
  { failing, tampering }: Extract<Verdict, { kind: "refused" }>,
  shown: readonly Failure[],
): Progress {
  return {
    v: 1,
    refusals: refusals + 1,
    told: [...told, ...shown.map(identityOf)].slice(-MAX_TOLD),
    named: [...named, ...tampering],
    failed: failing.map(({ gate, root, left }) => ({ gate: gate.name, root, key: left })),
  };
}
