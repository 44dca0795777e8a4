import { deny } from "../engine/decisions.ts";
import type { InterceptorContext, Plugin } from "../engine/types.ts";
import { withOptions } from "../engine/wrap.ts";
import { codeProblems } from "../features/user-hooks/project-code.ts";
import { facts } from "../records/journal/facts.ts";
import { pinnedFiles } from "../system/config/trust.ts";
import { clearFailures, readFailures } from "../system/failures.ts";
import { count, oneLine } from "../system/text.ts";
import type { LoadedContext } from "./context.ts";
import { newExampleProblems } from "./rule-check.ts";

/** Keeps Pawl's own state from going unnoticed: a pause, a config that cannot be used, a part that has been failing. */
export function health(ctx: LoadedContext, pausedUntil: Date | undefined): Plugin {
  const { place, problems, config } = ctx;
  const announce = async (_event: unknown, { notify }: InterceptorContext): Promise<void> => {
    if (pausedUntil) notify(`Pawl is paused until ${pausedUntil.toLocaleString()}. \`pawl resume\` ends that.`);
    for (const { message } of problems) notify(`Pawl: ${message}`);
    for (const message of codeProblems(place, config.hooks, pinnedFiles(place))) notify(`Pawl: ${message}`);
    for (const message of await newExampleProblems(ctx)) notify(`Pawl: ${message}`);
  };

  return withOptions({ name: "health" }, (hooks) => {
    hooks.intercept("onSessionStart", announce);
    hooks.intercept("beforePrompt", announce);

    hooks.intercept("onSessionStart", (_event, { notify }) => {
      const failures = readFailures(place.state);
      const latest = failures.at(-1);
      if (!latest) return;
      const summary = `${count(failures.length, "failure")} since the last start`;
      notify(`Pawl had ${summary}. The latest, in ${latest.part}: ${oneLine(latest.message, 300)}`);
      clearFailures(place.state);
    });

    hooks.intercept("beforeToolCall", (_event, { notify, record }) => {
      if (pausedUntil) return record(facts({ paused: true }));
      const fatal = problems.find(({ kind }) => kind === "fatal");
      if (fatal)
        return deny(
          `Pawl blocked this call [config.invalid]. ${fatal.message} Only the person can fix it.`,
          "config.invalid",
        );
      for (const { kind, message } of problems) if (kind === "invalid") notify(`Pawl: ${message}`);
      return undefined;
    });
  });
}
