// How a program is described. Its entry is all that Pawl knows of it.

import type { Behaviour, Invocation } from "../invocation.ts";
import type { Traits } from "./traits.ts";
import type { Cli } from "./verbs.ts";
import { cli } from "./verbs.ts";

/**
 * Commands that are run as tests, in the project that a rule's examples are judged in. Each is filed under what must
 * hold of it: `pass`, the id of a rule that stops it, or a trait that the program has there.
 */
export type Examples = Readonly<Record<string, string | readonly string[]>>;

/** With neither `verbs` nor `run`, only its traits are known. */
export interface Program extends Partial<Cli> {
  /** Takes the place of `verbs`, for a program that no table can describe. */
  readonly run?: Behaviour;
  readonly traits?: Traits;
  readonly examples: Examples;
}

/** A family of programs by name. A key may hold several names, separated by spaces. */
export type Programs = Readonly<Record<string, Program>>;

export const behaviourOf = (program: Program): Behaviour | undefined =>
  program.run ?? (program.verbs && cli({ ...program, verbs: program.verbs }));

/** The same programs, each with its behaviour inside another. */
function wrapAll(programs: Programs, wrap: (call: Invocation, behaviour: Behaviour) => void): Programs {
  const wrapped = (program: Program): Program => ({
    ...program,
    run: (call) => wrap(call, behaviourOf(program) ?? (() => call.unknown())),
  });
  return Object.fromEntries(Object.entries(programs).map(([names, program]) => [names, wrapped(program)]));
}

/** Marks programs as printing nothing of note, so that `$(cd src && pwd)` stays known. */
export const quiet = (programs: Programs): Programs =>
  wrapAll(programs, (call, behaviour) => {
    call.hasOutput = true;
    behaviour(call);
  });

/** Marks programs that change the system they run on, which is no loss in a throwaway container. */
export const onLastingMachines = (programs: Programs): Programs =>
  wrapAll(programs, (call, behaviour) => (call.scope.machine?.ephemeral ? call.unknown() : behaviour(call)));
