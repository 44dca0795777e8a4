import { silencersIn } from "../../effects/checks/silencing.ts";
import type { Failure } from "../../effects/output/reader.ts";
import type { Config } from "../../system/config/schema.ts";
import { type Doubt, doubtAboutRun, doubtsAboutOldTests } from "./doubts.ts";
import type { StopCheck } from "./inspect.ts";
import { identityOf, unnamedFailure } from "./novelty.ts";
import type { Progress } from "./unchecked-work.ts";
import * as words from "./words.ts";
import type { Work } from "./work.ts";

export interface Refusal {
  readonly kind: "refused";
  readonly failing: readonly StopCheck[];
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

/** The tampering that no earlier refusal has named. */
export const unnamedTampering = (doubts: readonly Doubt[], { named }: Progress): Doubt[] =>
  doubts.filter(({ cause, text }) => cause === "tampering" && !named.includes(text.en));

export const withNamed = (progress: Progress, tampering: readonly Doubt[]): Progress => ({
  ...progress,
  named: [...progress.named, ...tampering.map(({ text }) => text.en)],
});

/** A new failure refuses for as long as there are attempts left, and each piece of tampering refuses once. */
export function verdictOn({ checks, gutted, progress, attempts, watchOnly }: Evidence): Verdict {
  const failing = checks.filter(({ fresh }) => fresh);
  // Two gates may run the same tests.
  const aboutTests = [
    ...new Map([...gutted, ...checks.flatMap(doubtsAboutOldTests)].map((each) => [each.text.en, each])).values(),
  ];
  const tampering = unnamedTampering(aboutTests, progress);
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
  progress: Progress,
  { failing, tampering }: Refusal,
  shown: readonly Failure[],
  works: readonly Work[],
): Progress {
  const failures = failing.flatMap(({ run, fresh = [] }) => (fresh.length > 0 ? fresh : unnamedFailure(run)));
  return {
    ...withNamed(progress, tampering),
    refusals: progress.refusals + 1,
    told: [...progress.told, ...shown.map(identityOf)].slice(-MAX_TOLD),
    refusedFor: [...(progress.refusedFor ?? []), ...failures.map(identityOf)].slice(-MAX_TOLD),
    silencers: progress.silencers ?? works.flatMap(({ start, now }) => silencersIn(start, now)),
    failed: failing.map(({ gate, root, left }) => ({ gate: gate.name, root, key: left })),
  };
}
