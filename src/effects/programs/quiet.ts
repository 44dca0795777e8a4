import type { Program, Programs } from "../invocation.ts";

/** Marks programs as printing nothing of note, so that `$(cd src && pwd)` stays known. */
export function quiet(programs: Programs): Programs {
  const silence =
    (program: Program): Program =>
    (call) => {
      call.hasOutput = true;
      program(call);
    };
  return Object.fromEntries(Object.entries(programs).map(([names, program]) => [names, silence(program)]));
}
