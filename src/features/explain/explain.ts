// The part of the explanations that is always loaded. It only decides whether the rest is needed.

import type { EventContext } from "../../assess/assessment.ts";
import { type Effect, isOutcome } from "../../effects/effect.ts";
import { forHost, type HookEvent, type HostInterceptor, type HostPlugin } from "../../protocol/reply.ts";

const mayChange = (effect: Effect): boolean =>
  effect.kind === "run" ? effect.activities.length > 0 : isOutcome(effect) || effect.kind === "bypass";

/** Explains the calls that Pawl lets pass, in the dialog that the host may open for them. It approves and denies nothing. */
export function explanations(ctx: EventContext, { point, payload, extras }: HookEvent): HostPlugin {
  const { place, session, config, services } = ctx;
  const dialog = services?.dialog;
  if (point !== "beforeToolCall" || !dialog || !session.attended) return () => {};
  const text = () => import("./dialog-text.ts");

  const explain: HostInterceptor<"beforeToolCall"> = async ({ tool }, { outcome }) => {
    if (outcome.decision.kind !== "pass" || extras().permission) return undefined;
    const call = ctx.assess(tool);
    if (config.explain.edits && dialog.asksAboutEdit(payload, place)) {
      const reason = await (await text()).explainEdit(call, payload.agent_type);
      return forHost({ permission: { decision: "ask", reason } });
    }
    const isWanted = config.explain.summary && call.effects().some(mayChange) && dialog.takesSummary(payload, place);
    return isWanted ? forHost({ summary: (await text()).summaryOf(call) }) : undefined;
  };
  return (hooks) => void hooks.intercept("beforeToolCall", explain, { name: "explain", failClosed: false });
}
