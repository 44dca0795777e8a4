import type { EventContext } from "../../assess/context.ts";
import { decide, findingsFrom } from "../../assess/judge.ts";
import { checkAppliedSettings, hookSettings } from "../../assess/rules/hook-settings.ts";
import { deny } from "../../engine/decisions.ts";
import type { Plugin } from "../../engine/types.ts";

/** Stops calls that would destroy work, disclose a secret or switch hooks off. */
export function guard(ctx: EventContext): Plugin {
  const options = { name: "guard" };
  return (hooks) => {
    hooks.intercept("beforeToolCall", ({ tool }, hook) => decide(ctx.assess(tool).findings(), ctx, hook), options);

    hooks.intercept(
      "beforeConfigChange",
      ({ file }, hook) => {
        const objection = checkAppliedSettings(file, ctx);
        const findings = objection ? findingsFrom(hookSettings, objection, ctx.config) : [];
        // A change of settings has no dialog to ask in.
        const decision = decide(
          findings.map((finding) => ({ ...finding, verdict: "deny" })),
          ctx,
          hook,
        );
        if (!objection || !decision) return undefined;
        hook.notify(
          `Pawl kept a change out of this session: ${objection.source} ${objection.consequence}. It is still on disk, and the next session would load it.`,
        );
        return deny(decision.reason, decision.rule);
      },
      options,
    );
  };
}
