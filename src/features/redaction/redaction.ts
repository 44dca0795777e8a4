import type { EventContext } from "../../assess/assessment.ts";
import type { Plugin } from "../../engine/types.ts";
import { SAVED_OUTPUT } from "../../protocol/events.ts";
import { redactOutput, redactSavedOutput, surveyBeforePrograms } from "./output.ts";
import { refusePlaceholders } from "./placeholder.ts";
import { stopSecretPrompts } from "./prompt.ts";

/** Keeps secrets from the model on the routes that the guard cannot foresee: a program's output, and a prompt. */
export function redaction(ctx: EventContext): Plugin {
  const options = { name: "redaction", failClosed: !ctx.config.rules.watchOnly };
  return (hooks) => {
    hooks.intercept("beforeToolCall", refusePlaceholders(ctx), options);
    hooks.intercept("beforeToolCall", surveyBeforePrograms(ctx), options);
    hooks.intercept("afterToolCall", redactOutput(ctx), options);
    if (options.failClosed)
      hooks.intercept("onHostEvent", redactSavedOutput(ctx), { ...options, matcher: SAVED_OUTPUT });
    hooks.intercept("beforePrompt", stopSecretPrompts(ctx), { name: options.name });
  };
}
