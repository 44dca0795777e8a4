import type { EventContext } from "../../assess/assessment.ts";
import { deny } from "../../engine/decisions.ts";
import { messageOf } from "../../engine/errors.ts";
import type { EventOf, Point } from "../../engine/points.ts";
import { withHeartbeat } from "../../protocol/caller.ts";
import { type Payload, toolIn } from "../../protocol/events.ts";
import { matches } from "../../protocol/matcher.ts";
import { forHost, type HookEvent, type HostInterceptor, type HostPlugin } from "../../protocol/reply.ts";
import { facts } from "../../records/journal/facts.ts";
import { causeInWords } from "../../system/causes.ts";
import { forPerson, type Phrase } from "../../system/language.ts";
import { oneLine } from "../../system/text.ts";
import { holds } from "./condition.ts";
import { detach } from "./detach.ts";
import { engineReplies } from "./engine-replies.ts";
import {
  allEntries,
  type Entry,
  entriesFor,
  failureBlocks,
  isAsync,
  isNeverCalled,
  nameOf,
  withoutRepeats,
} from "./entries.ts";
import { CARRYING_EVENTS, takeNotes } from "./notes.ts";
import { redactReply } from "./redact.ts";
import { readReply } from "./reply.ts";
import { type Background, type HandlerRun, runEntry } from "./run.ts";

/** `fault` is why it could not be told whether the handler matches, which counts as the handler's failure. */
type Selected = Entry & { readonly fault?: unknown };

/** A model's word on a permission request is only ever shown. */
const onlyExplains = ({ event, handler }: Entry): boolean =>
  event === "PermissionRequest" && (handler.type === "prompt" || handler.type === "agent");

const skipped = (hook: string, cause: Phrase): Phrase => ({
  en: `Pawl: the hook "${hook}" failed, and was skipped: ${cause.en}.`,
  zh: `Pawl：钩子“${hook}”出错，已跳过：${cause.zh}。`,
});

function select({ config }: EventContext, { payload }: HookEvent): Selected[] {
  const matching = entriesFor(config.hooks, payload.hook_event_name).flatMap((entry): Selected[] => {
    try {
      return !isNeverCalled(entry) && matches(entry.matcher, payload) ? [entry] : [];
    } catch (fault) {
      return [{ ...entry, fault }];
    }
  });
  return withoutRepeats(matching);
}

/** The payload as the hooks so far have left the event. */
function payloadAt({ payload, extras }: HookEvent, event: EventOf<Point>): Payload {
  if ("result" in event)
    return { ...payload, [event.result.isError ? "error" : "tool_response"]: event.result.content };
  const input = "tool" in event ? event.tool.input : extras().proposal?.updatedInput;
  return input ? { ...payload, tool_input: input } : payload;
}

/** Runs the handlers in the `hooks` blocks of the config, in the order written. */
export function configuredHooks(ctx: EventContext, hookEvent: HookEvent, background: Background = detach): HostPlugin {
  const { point, payload } = hookEvent;
  const mask = (text: string): string => ctx.workspace.secrets.mask(text);
  const causeOf = (error: unknown): string => oneLine(mask(messageOf(error)), 400);

  function applies({ handler, fault }: Selected, event: EventOf<Point>): boolean {
    if (fault) throw fault;
    const tool = "tool" in event ? event.tool : toolIn(payloadAt(hookEvent, event));
    return !handler.if || (tool !== undefined && holds(handler.if, tool, ctx));
  }

  const runFor = (entry: Entry, event: EventOf<Point>): HandlerRun => ({ entry, payload: payloadAt(hookEvent, event) });

  async function explanationBy(entry: Entry, name: string, event: EventOf<Point>, signal: AbortSignal) {
    try {
      const result = await runEntry(runFor(entry, event), ctx, signal);
      return result.kind === "verdict" ? result.reason : undefined;
    } catch (error) {
      throw new Error(`the hook "${name}" failed: ${causeOf(error)}`);
    }
  }

  const interceptorFor =
    (entry: Selected, name: string): HostInterceptor<Point> =>
    async (event, { signal, notify, record }) => {
      record(facts({ origin: entry.origin }));
      try {
        if (!applies(entry, event)) return record(facts({ skipped: true }));
        if (isAsync(entry)) return record(facts({ background: true }));
        if (onlyExplains(entry)) {
          record(facts({ did: ["explain"] }));
          return forHost({ explainers: [(late) => explanationBy(entry, name, event, late)] });
        }
        const result = await withHeartbeat(ctx, () => runEntry(runFor(entry, event), ctx, signal));
        const reply = redactReply(readReply(result, entry.event, entry.handler), ctx);
        const { replies, did } = engineReplies(hookEvent, reply);
        if (reply.systemMessage) notify(reply.systemMessage);
        if (reply.specific.updatedInput && "tool" in event) record(facts({ was: ctx.assess(event.tool).summary() }));
        record(facts({ did }));
        return replies;
      } catch (error) {
        const cause = causeOf(error);
        if (!failureBlocks(entry)) {
          notify(forPerson(skipped(name, causeInWords(cause)), ctx));
          throw new Error(cause);
        }
        record(facts({ did: ["deny"], failure: cause }));
        const reason = `The hook "${name}" in ${entry.origin} failed, which blocks: ${cause}. Ask the person to repair it, or to give it "onFailure": "continue".`;
        return point === "afterToolCall" ? { context: reason } : deny(reason, "hook.failed");
      }
    };

  return (hooks) => {
    if (CARRYING_EVENTS.includes(payload.hook_event_name) && allEntries(ctx.config.hooks).some(isAsync)) {
      const context = takeNotes(ctx);
      if (context.length > 0) hooks.intercept(point, () => forHost({ context }), { name: "background notes" });
    }

    for (const entry of select(ctx, hookEvent)) {
      // The deadline and the meaning of a failure are the handler's own.
      const options = { name: nameOf(entry, mask), timeoutMs: Infinity, failClosed: false };
      hooks.intercept(point, interceptorFor(entry, options.name), options);
      if (!isAsync(entry)) continue;
      hooks.subscribe(point, (event) => applies(entry, event) && background(runFor(entry, event), ctx), options);
    }
  };
}
