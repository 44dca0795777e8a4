import type { EventContext } from "../../assess/assessment.ts";
import { reachOf } from "../../effects/reach.ts";
import { messageOf } from "../../engine/errors.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { InterceptorContext, Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { oneLine } from "../../system/text.ts";
import { leaveRunning } from "./background.ts";
import { pinGates, readPin } from "./pin.ts";
import { noteStart } from "./start.ts";
import { judgeStop, STOP_BUDGET_MS } from "./stop.ts";
import { UncheckedWork } from "./unchecked-work.ts";

/** Lets the gates' own deadline come first, and stays within the hour that hosts are asked to wait. */
const STOP_TIMEOUT_MS = STOP_BUDGET_MS + 100_000;

/**
 * Refuses a stop until the project's checks pass. Register it after the plugin that records each turn's start.
 * While `paused` it only follows the calls, so that their changes count afterwards.
 */
export function gates(ctx: EventContext, { paused = false } = {}): Plugin {
  const { config, session, workspace } = ctx;

  const follow = (tool: ToolCall, hasRun: boolean, { notify }: InterceptorContext): void => {
    try {
      const call = ctx.assess(tool);
      const { roots } = reachOf(call.effects(), workspace);
      if (roots.length > 0 && !readPin(ctx)) pinGates(ctx); // no prompt has been seen
      for (const root of roots) noteStart(ctx, root, { hasRun });
      for (const { reason } of call.effectsOfKind("handoff"))
        UncheckedWork.of(ctx, session.agent).handOff(workspace.secrets.mask(reason));
    } catch (error) {
      notify(`Pawl could not follow this call, so its changes are UNVERIFIED: ${oneLine(messageOf(error), 300)}`);
      throw error;
    }
  };

  return withOptions({ name: "gate", failClosed: false }, (hooks) => {
    hooks.intercept("beforePrompt", ({ byPerson }) => {
      if (!byPerson || !pinGates(ctx)) return;
      UncheckedWork.of(ctx, session.agent).renew();
      leaveRunning(ctx);
    });

    if (config.gates.length > 0) hooks.intercept("beforeToolCall", ({ tool }, hook) => follow(tool, false, hook));

    // Catches a call that made its own work tree, or came after the last gate was removed.
    hooks.intercept("afterToolCall", ({ tool }, hook) => {
      if (config.gates.length > 0 || readPin(ctx)) follow(tool, true, hook);
    });

    if (paused) return;
    hooks.intercept("shouldStopAfterTurn", ({ backgroundTasks }, hook) => judgeStop(backgroundTasks, ctx, hook), {
      timeoutMs: STOP_TIMEOUT_MS,
    });
  });
}
