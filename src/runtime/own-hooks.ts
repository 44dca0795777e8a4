import { deny } from "../engine/decisions.ts";
import type { EventOf, Point } from "../engine/points.ts";
import { wrapHooks } from "../engine/wrap.ts";
import { checkProposals } from "../features/guard/guard.ts";
import type { Background } from "../features/user-hooks/run.ts";
import type { Sources } from "../features/user-hooks/typescript/sources.ts";
import { sourcesInForce, userHooks } from "../features/user-hooks/user-hooks.ts";
import type { Payload } from "../protocol/events.ts";
import { OWN_HOOK_RULE } from "../protocol/hook-output.ts";
import { type HookEvent, type HostHooks, type HostInterceptor, type HostPlugin, isForHost } from "../protocol/reply.ts";
import { pausedUntil } from "../system/pause.ts";
import { isRecord } from "../system/values.ts";
import type { LoadedContext } from "./context.ts";

/** From here on, whatever code in this process prints goes to stderr. Replies are written to the descriptor itself. */
function divertStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** The person's own hooks for one event; `undefined` if there are none, or Pawl is paused. */
export async function ownHooks(
  ctx: LoadedContext,
  event: HookEvent,
  background?: Background,
  sources: readonly Sources[] = sourcesInForce(ctx.place),
): Promise<HostPlugin | undefined> {
  if (sources.length + ctx.config.hooks.length === 0 || pausedUntil(ctx.place.state)) return undefined;
  if (sources.length > 0) divertStdout();
  const plugin = await userHooks(ctx, event, sources, background);
  return (hooks) => {
    plugin(hooks);
    checkProposals(ctx, event)(hooks);
  };
}

const NO_REWRITE =
  "A hook rewrote a change to one file, which cannot be done inside a patch. Make that change alone, with:";

/** What a reply about one part of a call means for the whole. A hook that approves of one file has not seen the others. */
function forWhole(reply: unknown, hasOtherParts: boolean): unknown {
  if (isForHost(reply) && hasOtherParts) {
    const permission = reply.permission?.decision === "allow" ? undefined : reply.permission;
    return { ...reply, permission, approval: undefined };
  }
  const isRewrite = isRecord(reply) && reply.kind === "rewrite";
  return isRewrite ? deny(`${NO_REWRITE} ${JSON.stringify(reply.input)}`, OWN_HOOK_RULE) : reply;
}

/** Has a plugin's hooks see one part of a call as if it were the whole. */
function seeing(hooks: HostHooks, view: Payload, hasOtherParts: boolean): HostHooks {
  const tool = { id: String(view.tool_use_id), name: String(view.tool_name), input: view.tool_input };
  const narrowed = <P extends Point>(event: EventOf<P>): EventOf<P> => ("tool" in event ? { ...event, tool } : event);
  const intercepting = <P extends Point>(hook: HostInterceptor<P>) =>
    (async (event, context) =>
      [await hook(narrowed(event), context)]
        .flat()
        .map((reply) => forWhole(reply, hasOtherParts))) as HostInterceptor<P>;
  return wrapHooks<Pick<HostHooks, "intercept" | "subscribe">>(hooks, {
    intercept: (point, hook, options) => hooks.intercept(point, intercepting(hook), { name: hook.name, ...options }),
    subscribe: (point, hook, options) =>
      hooks.subscribe(point, (event, context) => hook(narrowed(event), context), { name: hook.name, ...options }),
  });
}

/** The person's own hooks for an event: once, or once for each of its `views`. */
export async function ownHooksFor(
  ctx: LoadedContext,
  event: HookEvent,
  views?: readonly Payload[],
  sources?: readonly Sources[],
): Promise<HostPlugin | undefined> {
  if (!views) return ownHooks(ctx, event, undefined, sources);
  const plugins = new Map<Payload, HostPlugin | undefined>();
  for (const payload of views) plugins.set(payload, await ownHooks(ctx, { ...event, payload }, undefined, sources));
  return (hooks) => {
    for (const [view, plugin] of plugins) plugin?.(seeing(hooks, view, views.length > 1));
  };
}
