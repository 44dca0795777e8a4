import type { Failure } from "../../effects/output/reader.ts";
import type { Config } from "../../system/config/schema.ts";
import { type Doubt, doubtAboutRun, doubtsAboutOldTests } from "./doubts.ts";
import type { StopCheck } from "./inspect.ts";
import { identityOf } from "./novelty.ts";
import type { Progress } from "./unchecked-work.ts";
import * as words from "./words.ts";

export interface Refusal {
  readonly kind: "refused";
  readonly failing: readonly StopCheck[];
  /** The tampering that no earlier refusal has named. */
  readonly tampering: readonly Doubt[];
}

export type Verdict =
  { readonly kind: "passed" } | Refusal | { readonly kind: "unverified"; readonly doubts: readonly Doubt[] };

interface Evidence {
  readonly checks: readonly StopCheck[];
  /** What was done to the gates themselves. */
  readonly gutted: readonly Doubt[];
  readonly progress: Progress;
  readonly attempts: Config["gateAttempts"];
  readonly watchOnly: boolean;
}

const MAX_TOLD = 500;

/** A new failure refuses for as long as there are attempts left, and each piece of tampering refuses once. */
export function verdictOn({ checks, gutted, progress, attempts, watchOnly }: Evidence): Verdict {
  const failing = checks.filter(({ fresh }) => fresh);
  // Two gates may run the same tests.
  const aboutTests = [
    ...new Map([...gutted, ...checks.flatMap(doubtsAboutOldTests)].map((each) => [each.text.en, each])).values(),
  ];
  const tampering = aboutTests.filter(({ cause, text }) => cause === "tampering" && !progress.named.includes(text.en));
  const hasObjection = failing.length + tampering.length > 0;
  const hasAttempts = attempts === "unlimited" || progress.refusals < attempts;
  if (hasObjection && hasAttempts && !watchOnly) return { kind: "refused", failing, tampering };

  const reason: Doubt = watchOnly
    ? { cause: "watch-only", text: words.ONLY_WATCHING }
    : { cause: "attempts", text: words.attemptsUsed(progress.refusals) };
  const doubts = [
    ...(hasObjection ? [reason] : []),
    ...checks.flatMap((check) => doubtAboutRun(check, reason.cause)),
    ...aboutTests,
  ];
  return doubts.length > 0 ? { kind: "unverified", doubts } : { kind: "passed" };
}

/** `shown` are the failures whose messages this refusal gave. */
export function afterRefusal(
  { refusals, told, named }: Progress,
  { failing, tampering }: Refusal,
  shown: readonly Failure[],
): Progress {
  return {
    v: 1,
    refusals: refusals + 1,
    told: [...told, ...shown.map(identityOf)].slice(-MAX_TOLD),
    named: [...named, ...tampering.map(({ text }) => text.en)],
    failed: failing.map(({ gate, root, left }) => ({ gate: gate.name, root, key: left })),
  };
}
