import { Argument } from "commander";
import { HOSTS } from "../hosts/index.ts";
import { serve } from "../runtime/entry.ts";
import type { Register } from "./command.ts";

/** `main.ts` takes the plain form of this command straight to the hook's own bundle. */
export const hook: Register = (program) => {
  program
    .command("hook")
    .description("answer one event, by reading a host's payload from stdin and writing the reply to stdout")
    .addArgument(new Argument("<host>", "the agent that sent the event").choices(HOSTS.map(({ id }) => id)))
    .action((host: string) => serve({ host }));
};
