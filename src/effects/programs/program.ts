// How a program is described. Its entry is all that Pawl knows of it.
//
// Above each entry stand its examples, which are run as tests in the project that a rule's examples are judged in. Each is
// a line with a command, an arrow, and what must hold: `pass`, the id of a rule that stops it, or a trait that it has.

import type { Behaviour, Invocation } from "../invocation.ts";
import type { Traits } from "./traits.ts";
import { type Cli, cli } from "./verbs.ts";

export interface Description extends Partial<Cli> {
  /** Takes the place of `verbs`, for a program that no table can describe. With neither, only its traits are known. */
  readonly run?: Behaviour;
  readonly traits?: Traits;
}

/** A plain function stands for a description that has only `run`. */
export type Program = Description | Behaviour;

/** A family of programs by name. A key may hold several names, separated by spaces. */
export type Programs = Readonly<Record<string, Program>>;

export const descriptionOf = (program: Program): Description =>
  typeof program === "function" ? { run: program } : program;

export const behaviourOf = ({ run, verbs, ...syntax }: Description): Behaviour | undefined =>
  run ?? (verbs && cli({ ...syntax, verbs }));

export const onlyReads = (run: Behaviour): Description => ({ run, traits: { reads: true } });
export const onlyWraps = (run: Behaviour): Description => ({ run, traits: { wraps: true } });
export const fullyDescribed = (run: Behaviour): Description => ({ run, traits: { described: true } });

/** The same programs, each with its behaviour inside another. */
function wrapAll(programs: Programs, wrap: (call: Invocation, behaviour: Behaviour | undefined) => void): Programs {
  const wrapped = (own: Description): Description => ({ ...own, run: (call) => wrap(call, behaviourOf(own)) });
  return Object.fromEntries(Object.entries(programs).map(([names, each]) => [names, wrapped(descriptionOf(each))]));
}

/** Marks programs as printing nothing of note, so that `$(cd src && pwd)` stays known. */
export const quiet = (programs: Programs): Programs =>
  wrapAll(programs, (call, behaviour) => {
    call.hasOutput = true;
    behaviour?.(call);
  });

/** Marks programs that change the system they run on, which is no loss in a throwaway container. */
export const onLastingMachines = (programs: Programs): Programs =>
  wrapAll(programs, (call, behaviour) => (call.scope.machine?.ephemeral ? call.unknown() : behaviour?.(call)));
