import type { EventContext } from "../../../assess/assessment.ts";
import { callEffectsOf } from "../../../assess/own-rules/call-effects.ts";
import type { HookFile } from "../../../engine/effects.ts";
import { isolatedContext } from "../../../engine/engine.ts";
import { messageOf } from "../../../engine/errors.ts";
import type { EventOf, Point } from "../../../engine/points.ts";
import type { Hooks, Interceptor, InterceptorOptions, Plugin } from "../../../engine/types.ts";
import { wrapHooks } from "../../../engine/wrap.ts";
import { withHeartbeat } from "../../../protocol/caller.ts";
import { isForHost } from "../../../protocol/reply.ts";
import { facts } from "../../../records/journal/facts.ts";
import { causeInWords } from "../../../system/causes.ts";
import { forPerson, type Phrase } from "../../../system/language.ts";
import { isRecord } from "../../../system/values.ts";
import { redactReply } from "../redact.ts";
import { evaluate, gather } from "./modules.ts";
import { notePoints, pointsNamedIn, type Texts } from "./points.ts";
import { labelOf, type Sources } from "./sources.ts";

/** A copy as the host will get it, so that the guard judges exactly what runs. */
function settle(reply: unknown): unknown {
  if (Array.isArray(reply)) return reply.map(settle);
  if (!isRecord(reply)) return reply;
  const copy: Record<string, unknown> = JSON.parse(JSON.stringify(reply));
  if (isForHost(copy)) throw new TypeError("its reply means nothing here");
  if (copy.kind === "rewrite" && !isRecord(copy.input)) throw new TypeError("a rewritten input must be an object");
  if ((copy.kind === "deny" || copy.kind === "ask") && typeof copy.reason !== "string") {
    throw new TypeError(`its ${copy.kind} has no reason`);
  }
  return copy;
}

const LOOP_POINTS: readonly Point[] = ["onTurnStart", "prepareNextTurn", "convertToLlm"];

function reachable<P extends Point>(point: P): P {
  if (LOOP_POINTS.includes(point))
    throw new TypeError(`a coding agent has no ${point}, so a hook on it would never run`);
  return point;
}

/** The engine as one file sees it: its hooks carry its name, and changing an event in place changes nothing. */
function hooksFor(origin: string, hooks: Hooks, ctx: EventContext, registered: Set<Point>): Hooks {
  const nameFor = (own: string | undefined): string => (own ? `${origin} ${own}` : origin);
  return wrapHooks<Pick<Hooks, "intercept" | "subscribe">>(hooks, {
    intercept<P extends Point>(point: P, interceptor: Interceptor<P>, options?: InterceptorOptions<EventOf<P>>) {
      if (typeof interceptor !== "function") throw new TypeError(`the hook on ${point} must be a function`);
      const wrapped: Interceptor<P> = async (event, hook) => {
        hook.record(facts({ origin }));
        const run = (): ReturnType<Interceptor<P>> => interceptor(structuredClone(event), isolatedContext(hook));
        const reply = await withHeartbeat(ctx, run, hook.signal);
        return redactReply(settle(reply) as typeof reply, ctx);
      };
      registered.add(point);
      // `last` would put it behind the guard, which has to judge the input as it is left.
      return hooks.intercept(reachable(point), wrapped, {
        ...options,
        last: false,
        name: nameFor(options?.name ?? interceptor.name),
      });
    },
    subscribe(point, subscriber, options) {
      registered.add(point);
      return hooks.subscribe(reachable(point), subscriber, { ...options, name: nameFor(options?.name) });
    },
  });
}

interface Loaded {
  readonly plugin: Plugin;
  /** The only points that it could register at, where its text settles that. */
  readonly named?: readonly string[];
}

async function load(sources: Sources, name: string, ctx: EventContext): Promise<Loaded> {
  ctx.heartbeat();
  const modules = await gather(sources, name, ctx.place.state);
  const exported = evaluate(sources, modules, name);
  if (!isRecord(exported) || typeof exported.default !== "function")
    throw new Error("its default export must be a function that takes the hooks");
  // A copy each time: an assessment is remembered, and a hook may have changed its call since.
  const plugin: Plugin = (hooks) =>
    (exported.default as HookFile)(hooks, { effectsOf: (tool) => callEffectsOf(ctx.assess({ ...tool })) });
  return { plugin, named: pointsNamedIn([...modules.values()]) };
}

const failed = (hook: string, cause: Phrase): Phrase => ({
  en: `Pawl: the hook "${hook}" failed, because ${cause.en}.`,
  zh: `Pawl：钩子“${hook}”出错，${cause.zh}。`,
});

/** One file's plugin. A file that cannot be loaded fails at `point`, which blocks a tool call. */
export async function filePlugin(sources: Sources, name: string, ctx: EventContext, point: Point): Promise<Plugin> {
  const origin = labelOf(sources, name);
  const texts: Texts = {};
  // Each file is read once, so the note is of the very text that ran.
  const read = (each: string): string | undefined => {
    if (!Object.hasOwn(texts, each)) texts[each] = sources.read(each) ?? null;
    return texts[each] ?? undefined;
  };
  const { plugin, named } = await load({ ...sources, read }, name, ctx).catch(
    (error: unknown): Loaded => ({
      plugin() {
        throw error;
      },
    }),
  );
  return (hooks) => {
    const registered = new Set<Point>();
    let points: Loaded["named"];
    try {
      hooksFor(origin, hooks, ctx, registered).use(plugin);
      if ([...registered].every((each) => named?.includes(each))) points = named;
    } catch (error) {
      const cause = `it could not be loaded: ${ctx.workspace.secrets.mask(messageOf(error))}`;
      const fail: Interceptor<Point> = (_event, { notify, record }) => {
        record(facts({ origin }));
        notify(forPerson(failed(origin, causeInWords(cause)), ctx));
        throw new Error(cause);
      };
      hooks.intercept(point, fail, { name: origin });
    }
    notePoints(sources, name, ctx.place.state, { texts, points });
  };
}
