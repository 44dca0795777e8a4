import { type Action, MALFORMED_CALL } from "../effects/action.ts";
import { analyse } from "../effects/analyse.ts";
import type { Effect, EffectOf } from "../effects/effect.ts";
import type { ToolCall } from "../engine/points.ts";
import type { Caller } from "../protocol/caller.ts";
import { expecting } from "../system/expected.ts";
import { displayPath } from "../system/paths.ts";
import { lazy } from "../system/values.ts";
import { findLosses, type Loss } from "./losses.ts";
import { Ownership } from "./ownership.ts";
import { planSnapshot, type SnapshotPlan } from "./snapshot-plan.ts";
import { summarise } from "./summary.ts";

/** A call that an agent wants to make, and the facts about it. Each is worked out when first asked for, and only once. */
export interface ProposedCall extends Caller {
  readonly tool: ToolCall;
  /** What it asks for. Throws, naming the cause, when a known tool lacks an argument. */
  actions(): readonly Action[];
  /** What it would do, in order. */
  effects(): readonly Effect[];
  effectsOfKind<K extends Effect["kind"]>(...kinds: K[]): EffectOf<K>[];
  /** Whose work each file holds. */
  ownership(): Ownership;
  /** What it would destroy that is the person's and has no other copy. */
  losses(): readonly Loss[];
  /** Which files are to be copied before it runs. */
  snapshotPlan(): SnapshotPlan;
  /** What it asks for in one text, without the content of any file. It is not yet masked. */
  summary(): string;
  /** A path as the person would write it. */
  show(path: string): string;
}

export function proposeCall(caller: Caller, tool: ToolCall, readActions: () => readonly Action[]): ProposedCall {
  const actions = lazy(readActions);
  const effects = lazy(() =>
    analyse(
      actions(),
      caller.workspace,
      caller.hostSettings.map(({ programs }) => programs),
    ),
  );
  const ownership = lazy(() => new Ownership(caller));
  return {
    ...caller,
    tool,
    actions,
    effects,
    effectsOfKind: <K extends Effect["kind"]>(...kinds: K[]) =>
      effects().filter((effect): effect is EffectOf<K> => kinds.includes(effect.kind as K)),
    ownership,
    losses: lazy(() => findLosses(caller, effects(), ownership)),
    snapshotPlan: lazy(() => planSnapshot(caller, effects())),
    // A malformed call belongs on the record too.
    summary: lazy(() => summarise(tool, expecting(MALFORMED_CALL, actions) ?? [])),
    show: (path) => displayPath(path, caller.place),
  };
}
