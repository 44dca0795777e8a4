// What a parked request was about, and so which later calls its answer is for.
import type { Assessment } from "../../assess/assessment.ts";
import { areStakesOlderThan, isWithinStakes, stakesOf } from "../../assess/stakes.ts";
import type { Effect } from "../../effects/effect.ts";
import type { Request } from "../../records/requests/request.ts";
import { canonical, lazy, wordSet } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";

/** Release 0.1.0 knew none of these, and stored no `stakes`. `outward` is new too, but is never taken as shown. */
const LATER_KINDS = wordSet("share pop-stash kill background handoff");
const LATER_FIELDS = wordSet("scripts fragments secrets origin database");

const asFirstReleaseSaw = (effects: readonly Effect[]): object[] =>
  effects
    .filter(({ kind }) => !LATER_KINDS.has(kind))
    .map((effect) => Object.fromEntries(Object.entries(effect).filter(([name]) => !LATER_FIELDS.has(name))));

export interface Scope {
  /** What a new request stores of the call. */
  stored(): Pick<Request, "effects" | "stakes">;
  /** The same command does something else once a script that it runs has changed, or a pattern matches more. */
  hasSameEffects(request: Request): boolean;
  /** Whether the call would destroy no more than it would have when the request was made. */
  losesNoMore(request: Request): boolean;
}

export function scopeOf(call: Assessment): Scope {
  const effects = call.effects().filter(({ kind }) => kind !== "run" && kind !== "read");
  const key = sha256(canonical(effects));
  const stakes = lazy(() => stakesOf(call));
  return {
    stored: () => ({ effects: key, stakes: stakes() }),
    hasSameEffects: (request) =>
      request.effects === (request.stakes ? key : sha256(canonical(asFirstReleaseSaw(effects)))),
    losesNoMore: (request) =>
      request.stakes ? isWithinStakes(stakes(), request.stakes) : areStakesOlderThan(call, Date.parse(request.at)),
  };
}
