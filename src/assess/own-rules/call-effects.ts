// A call's effects as people's TypeScript hooks get them: what the rules read, in a form that stays as Pawl changes.
import type { Effect } from "../../effects/effect.ts";
import { does } from "../../effects/programs/acts.ts";
import { ACTS, type CallEffect } from "../../engine/effects.ts";
import type { ProposedCall } from "../proposed-call.ts";
import { touchOf } from "./files.ts";

function published(effect: Effect, call: ProposedCall): CallEffect | undefined {
  const { source } = effect;
  if (effect.kind === "run") {
    const { kind, program, args, folder, branches, messages } = effect;
    return { kind, source, program, args, folder, does: ACTS.filter((act) => does(effect, act)), branches, messages };
  }
  if (effect.kind === "destroy")
    return { kind: "destroy", source, thing: effect.thing, name: effect.name, host: effect.host };
  if (effect.kind === "unknown") return { kind: "unknown", source, program: effect.program };
  const touch = touchOf(effect, call);
  const text = effect.kind === "write" ? effect.text : undefined;
  return touch && { kind: "file", source, action: touch.action, paths: touch.paths(), text };
}

/** A copy, so that no hook can change what the guard goes on to judge. */
export const callEffectsOf = (call: ProposedCall): CallEffect[] =>
  structuredClone(call.effects().flatMap((effect) => published(effect, call) ?? []));
