import type { EventContext } from "../../assess/assessment.ts";
import { reachOf } from "../../effects/reach.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { InterceptorContext, Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { errorInWords } from "../../system/causes.ts";
import { forPerson } from "../../system/language.ts";
import { leaveRunning, tasksAwaited } from "./background.ts";
import { BUDGET_MS } from "./budget.ts";
import { pinGates, readPin } from "./pin.ts";
import { noteStart } from "./start.ts";
import { UncheckedWork } from "./unchecked-work.ts";
import { gatedDepartures, waitsForGate } from "./waiting.ts";
import { notFollowed } from "./words.ts";

/** Lets the gates' own deadline come first, and stays within the hour that hosts are asked to wait. */
const RUNS_GATES = { timeoutMs: BUDGET_MS + 100_000 };

const judges = () => import("./judges.ts");

/**
 * Refuses a stop, and a commit, a push or a pull request that a gate names, until the project's checks pass. Register
 * it after the plugin that records each turn's start. While `paused` it only follows the calls, so that their changes count afterwards.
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
      notify(forPerson(notFollowed(errorInWords(error)), ctx));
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
    hooks.intercept(
      "beforeToolCall",
      async ({ tool }, hook) => (await judges()).judgeDepartures(gatedDepartures(tool, ctx), ctx, hook),
      { ...RUNS_GATES, matcher: ({ tool }) => waitsForGate(tool, ctx) },
    );
    hooks.intercept(
      "shouldStopAfterTurn",
      async ({ backgroundTasks }, hook) => {
        const turn = UncheckedWork.of(ctx, session.agent);
        if (!turn.isOpen() && !readPin(ctx)) return undefined;
        // The tasks are the whole session's, and a subagent has no later stop to wait for.
        const waitingFor = session.agent === undefined ? tasksAwaited(ctx, backgroundTasks) : 0;
        return turn.isOpen() ? (await judges()).judgeStop(waitingFor, ctx, hook) : undefined;
      },
      RUNS_GATES,
    );
  });
}
