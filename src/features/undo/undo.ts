import type { EventContext } from "../../assess/assessment.ts";
import { decide, findingsFrom } from "../../assess/judge.ts";
import { noSnapshotRule, withoutSnapshot } from "../../assess/rules/undo.ts";
import { reachOf } from "../../effects/reach.ts";
import type { Addition, ToolCall } from "../../engine/points.ts";
import type { InterceptorContext, Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import type { HookEvent } from "../../protocol/reply.ts";
import { facts, factsNamed } from "../../records/journal/facts.ts";
import { errorInWords } from "../../system/causes.ts";
import { forPerson } from "../../system/language.ts";
import { dropsBy } from "./foresee.ts";
import { callFile, callsOfAgent, callsOfSession, type Found, isBackground, LIVE_MS, removeCall } from "./open-calls.ts";
import { beginTurn, closeUnfinished, endCall, openCall } from "./recording.ts";
import { tidy } from "./tidy.ts";
import { lastTidied } from "./tidy-times.ts";
import { sight, startWaiting } from "./waiting.ts";
import { type Gap, notRecorded } from "./words.ts";

const name = "undo";

/** Whatever goes wrong in `work`, the person hears that the record has a gap. */
function recording(
  what: Gap,
  ctx: EventContext,
  { notify }: InterceptorContext,
  work: () => string[],
): Addition | undefined {
  try {
    const news = work();
    return news.length > 0 ? { context: news.join("\n") } : undefined;
  } catch (error) {
    notify(forPerson(notRecorded(what, errorInWords(error)), ctx));
    return undefined;
  }
}

/** Keeps the recorder's store within its limits. */
export const tidying =
  (ctx: EventContext): Plugin =>
  (hooks) => {
    const tidyNow = (): void => tidy(ctx.place.state, ctx.config.undo);
    const tidyIfDue = (hasStored: boolean): void => {
      const last = lastTidied(ctx);
      if (last === "long ago" || (last === "never" && hasStored)) tidyNow();
    };
    hooks.subscribe("onSessionStart", tidyNow, { name });
    hooks.subscribe("beforePrompt", () => tidyIfDue(true), { name });
    hooks.subscribe("afterToolCall", (_event, done) => tidyIfDue(factsNamed(done, "snapshot").length > 0), { name });
  };

/** Records what each call changes and who wrote it, and tells of work that was destroyed. Register it after the guard. */
export function undo(ctx: EventContext, { mayAsk }: { mayAsk: boolean }): Plugin {
  const { place, session, config, workspace } = ctx;
  const fileOf = (tool: ToolCall): string =>
    callFile(place.state, session, tool.id || `${tool.name} ${ctx.assess(tool).summary()}`);
  const closing = (calls: readonly Found[], isStillRunning: boolean, hook: InterceptorContext): string[] =>
    calls.length > 0 ? closeUnfinished(calls, { isStillRunning }, ctx, hook) : [];

  return withOptions({ name }, (hooks) => {
    let opened: string | undefined;
    hooks.intercept(
      "beforeToolCall",
      ({ tool }, hook) => {
        const call = ctx.assess(tool);
        const reach = reachOf(call.effects(), workspace);
        const drops = dropsBy(call);
        if (drops.length > 0) hook.record(facts({ drops }));
        if (reach.onlyReads) return undefined;
        opened = fileOf(tool);
        const noSnapshot = openCall(opened, call, reach, ctx, hook);
        if (noSnapshot && mayAsk) hook.record(facts({ noSnapshot }));
        const objections =
          noSnapshot && mayAsk ? findingsFrom(noSnapshotRule, withoutSnapshot(noSnapshot), config) : [];
        const decision = decide(objections, ctx, hook);
        if (session.attended && (decision ?? hook.outcome.decision).kind === "ask") startWaiting(opened, place);
        return decision;
      },
      { failClosed: mayAsk && !config.rules.watchOnly },
    );
    hooks.subscribe("beforeToolCall", (_event, { outcome: { decision } }) => {
      if (opened && (decision.kind === "deny" || (decision.kind === "ask" && !session.attended))) removeCall(opened);
    });

    hooks.intercept("afterToolCall", ({ tool }, hook) =>
      recording("changes", ctx, hook, () => endCall(fileOf(tool), ctx.assess(tool), ctx, hook)),
    );

    const onPrompt = (text: string, hook: InterceptorContext): string[] => {
      // The person may type while a call runs, so a young one stays open.
      const isOver = (found: Found): boolean =>
        isBackground(place.state, found) || Date.now() - found.call.at > LIVE_MS;
      const news = closing(callsOfAgent(place.state, session).filter(isOver), true, hook);
      beginTurn(text, ctx, hook);
      return news;
    };
    hooks.intercept(
      "beforePrompt",
      ({ text, byPerson }, hook) =>
        byPerson ? recording("turn-start", ctx, hook, () => onPrompt(text, hook)) : undefined,
      { name: "checkpoint" },
    );
    hooks.intercept("shouldStopAfterTurn", ({ backgroundTasks }, hook) => {
      recording("turn-end", ctx, hook, () => closing(callsOfAgent(place.state, session), backgroundTasks > 0, hook));
    });
    hooks.intercept("onSessionEnd", (_event, hook) => {
      recording("session-end", ctx, hook, () => closing(callsOfSession(place.state, session), false, hook));
    });
    hooks.use(tidying(ctx));
  });
}

/**
 * Follows calls through the events that only a host has: a dialog that holds one, and the end of a batch or an interruption,
 * after which none is running. `answering` is the plugin that may answer a permission request.
 */
export function throughHostEvents(ctx: EventContext, { payload, extras }: HookEvent, answering: Plugin): Plugin {
  const { place, session, config } = ctx;
  const event = payload.hook_event_name;
  if (!["PermissionRequest", "PostToolBatch", "Interrupt"].includes(event)) return answering;
  const calls = callsOfAgent(place.state, session).filter((found) => !isBackground(place.state, found));
  if (calls.length === 0) return answering;
  const options = { name, failClosed: false };

  return (hooks) => {
    if (event !== "PermissionRequest") {
      const close = (hook: InterceptorContext): string[] => closeUnfinished(calls, { isCutShort: true }, ctx, hook);
      hooks.intercept("onHostEvent", (_event, hook) => recording("call-end", ctx, hook, () => close(hook)), options);
      return void hooks.use(answering);
    }
    // The request has no id, and is about the call that was proposed last.
    const held = calls.slice(-1);
    hooks.intercept("onHostEvent", () => startWaiting(held[0]?.file ?? "", place), options);
    hooks.use(answering);
    hooks.intercept("onHostEvent", () => (extras().approval ? sight(held, place, config) : undefined), options);
  };
}
