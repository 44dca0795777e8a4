import type { HostServices } from "../protocol/caller.ts";
import { type LoadedContext, openOwnContext } from "../runtime/context.ts";
import { currentPlace, UserError, warn } from "./command.ts";

/**
 * The context for a command that the person runs; a call's `input` is its `Action`.
 * Warns of config problems on stderr, and throws on one that leaves no config to go by.
 */
export function commandContext(services?: HostServices): LoadedContext {
  const ctx = openOwnContext({ place: currentPlace(), services });
  for (const { kind, phrase } of ctx.problems) {
    if (kind === "fatal") throw new UserError(phrase.en);
    warn(phrase.en);
  }
  return ctx;
}
