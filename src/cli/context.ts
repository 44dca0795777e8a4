import type { Action } from "../effects/action.ts";
import { type LoadedContext, openContext } from "../runtime/context.ts";
import { currentPlace, UserError, warn } from "./command.ts";

/**
 * The context for a command that the person runs; a call's `input` is its `Action`.
 * Warns of config problems on stderr, and throws on one that leaves no config to go by.
 */
export function commandContext(): LoadedContext {
  const session = { host: "cli", id: "cli", attended: true };
  const ctx = openContext({ place: currentPlace(), session, actionsOf: ({ input }) => [input as Action] });
  for (const { kind, message } of ctx.problems) {
    if (kind === "fatal") throw new UserError(message);
    warn(message);
  }
  return ctx;
}
