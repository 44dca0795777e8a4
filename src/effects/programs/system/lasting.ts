import type { Program, Programs } from "../../invocation.ts";

/** Marks programs that change the system they run on, which is no loss in a throwaway container. */
export function onLastingMachines(programs: Programs): Programs {
  const spare =
    (program: Program): Program =>
    (call) =>
      call.scope.machine?.ephemeral ? call.unknown() : program(call);
  return Object.fromEntries(Object.entries(programs).map(([names, program]) => [names, spare(program)]));
}
