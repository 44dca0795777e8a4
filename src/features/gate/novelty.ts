import type { Failure } from "../../effects/output/reader.ts";
import { anyOf } from "../../system/patterns.ts";
import { sha256 } from "../../workspace/digest.ts";
import type { Run } from "./run.ts";

/** What moves when other code is edited, or differs from run to run. */
const INCIDENTAL = new RegExp(
  anyOf(
    /(?:\/private)?(?:\/tmp|\/var\/folders|\\Temp)[\\/][^\s'"`)]*/, // /tmp/pytest-of-dev/pytest-2
    /(?<=\.\w{1,6}):\d+(?::\d+)?|^ *\d+ +\||\bline \d+/, // cart.js:4:2
    /\b\d+(?:\.\d+)? ?[mµ]?s\b|\bduration_ms:? [\d.]+/, // 12.5 ms
    /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d[:_]\d\d[:_]\d\d(?:[._]\d+)?|\b1\d{9}(?:\d{3})?\b/, // 2026-01-05T10:45:12.071
    /\b0x[\da-f]+|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/, // addresses and UUIDs
    /(?<=localhost|127\.0\.0\.1|::1\]?):\d+|\bseed\W+\d+|\(node:\d+\)/, // localhost:53211
  ).source,
  "gim",
);

const fingerprint = (text: string): string => sha256(text.replace(INCIDENTAL, "")).slice(0, 12);

/** The same for the same failure in another run. */
export const identityOf = ({ name, message }: Failure): string => fingerprint(`${name}\n${message}`);

const TAIL_LINES = 12;

/** Stands for all that failed in a run whose output is not understood. */
export const unnamedFailure = ({ tail }: Run): Failure => ({
  name: "",
  message: tail.split("\n").slice(-TAIL_LINES).join("\n"),
});

/** A failed run's failures, less those of an earlier run; `undefined` if it has nothing that the earlier one had not. */
export function newFailures(run: Run, earlier: Run | undefined): readonly Failure[] | undefined {
  if (!earlier || run.omitted > 0) return run.failures;
  if (run.failures.length === 0) {
    const isSame = run.ending === earlier.ending && fingerprint(run.tail) === fingerprint(earlier.tail);
    return isSame ? undefined : [];
  }
  // Each earlier failure excuses one: a second copy of an old error is new.
  const excuses = earlier.failures.map(identityOf);
  const fresh = run.failures.filter((failure) => {
    const index = excuses.indexOf(identityOf(failure));
    if (index >= 0) excuses.splice(index, 1);
    return index < 0;
  });
  return fresh.length > 0 ? fresh : undefined;
}
