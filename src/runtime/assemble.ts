import type { AskAnswerer } from "../engine/answer.ts";
import { createHooks } from "../engine/hooks.ts";
import type { Hooks, Plugin } from "../engine/types.ts";
import { approvals } from "../features/approvals/approvals.ts";
import { autoApprove } from "../features/auto-approve/auto-approve.ts";
import { spokenBans } from "../features/bans/bans.ts";
import { explanations } from "../features/explain/explain.ts";
import { formatOnEdit } from "../features/format/format.ts";
import { gates } from "../features/gate/gate.ts";
import { guard } from "../features/guard/guard.ts";
import { journal } from "../features/journal/journal.ts";
import { loops } from "../features/loops/loops.ts";
import { memory } from "../features/memory/memory.ts";
import { notifying } from "../features/notify/notify.ts";
import { redaction } from "../features/redaction/redaction.ts";
import { throughHostEvents, undo } from "../features/undo/undo.ts";
import type { Sources } from "../features/user-hooks/typescript/sources.ts";
import type { HostRequest } from "../hosts/host.ts";
import { recordFailure } from "../system/failures.ts";
import { pausedUntil } from "../system/pause.ts";
import type { LoadedContext } from "./context.ts";
import type { ExtrasCollector } from "./extras.ts";
import { health } from "./health.ts";
import { memoryRuntime } from "./memory.ts";
import { ownHooksFor } from "./own-hooks.ts";

/** Puts the features together for one event. The order here is the order in which they run. */
export function assemble(ctx: LoadedContext, ownHooks?: Plugin): Hooks {
  const { state } = ctx.place;
  const hooks = createHooks({ onError: ({ hook, message }) => recordFailure(state, hook, message) });
  const pauseEnd = pausedUntil(state);
  const paused = pauseEnd !== undefined;
  hooks.use(journal(ctx, notifying(ctx))); // ahead of subscribers that can take seconds, which the host does not wait for
  hooks.use(health(ctx, pauseEnd));
  if (ownHooks) hooks.use(ownHooks); // ahead of the guard, which judges the input as they leave it
  if (!paused) hooks.use(guard(ctx)).use(redaction(ctx));
  hooks.use(spokenBans(ctx)); // in a pause too, or a ban that is lifted then would come back
  if (!paused) hooks.use(formatOnEdit(ctx)).use(loops(ctx));
  hooks.use(undo(ctx, { mayAsk: !paused }));
  hooks.use(gates(ctx, { paused }));
  hooks.use(memory(ctx, memoryRuntime(ctx), { paused }));
  return hooks;
}

/** The same, with what takes a host to answer: people's own hooks, explanations in its dialog, and approvals. */
export async function assembleForHost(
  ctx: LoadedContext,
  request: HostRequest,
  { extras, collect }: ExtrasCollector,
  hookFiles?: readonly Sources[],
): Promise<{ hooks: Hooks; answerer?: AskAnswerer }> {
  const event = { point: request.occurrence.point, payload: request.payload, extras };
  const paused = pausedUntil(ctx.place.state) !== undefined;
  const own = await ownHooksFor(ctx, event, request.views, hookFiles);
  const hooks = assemble(ctx, own && collect(own));
  if (!paused) hooks.use(collect(autoApprove(ctx, event))).use(collect(explanations(ctx, event)));
  const { plugin, answerer } = approvals(ctx, event, { paused }); // last, so that no deny follows it
  return { hooks: hooks.use(throughHostEvents(ctx, event, collect(plugin))), answerer };
}
