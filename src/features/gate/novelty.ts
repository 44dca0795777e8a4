import type { Failure } from "../../effects/output/reader.ts";
import { sha256 } from "../../workspace/digest.ts";
import type { Run } from "./run.ts";

/** Line numbers move when other code is edited, and times and addresses differ from run to run. */
const INCIDENTAL = /(?<=\.\w{1,6}):\d+(?::\d+)?|^ *\d+ +\||\b0x[\da-f]+|\b\d+(?:\.\d+)? ?m?s\b|\b\d\d:\d\d:\d\d\b/gm;

const fingerprint = (text: string): string => sha256(text.replace(INCIDENTAL, "")).slice(0, 12);

/** The same for the same failure in another run. */
export const identityOf = ({ name, message }: Failure): string => fingerprint(`${name}\n${message}`);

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
