import { checkProposals } from "../features/guard/proposals.ts";
import type { Background } from "../features/user-hooks/run.ts";
import { sourcesInForce, userHooks } from "../features/user-hooks/user-hooks.ts";
import type { HookEvent, HostPlugin } from "../protocol/extras.ts";
import { pausedUntil } from "../system/pause.ts";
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
): Promise<HostPlugin | undefined> {
  const sources = sourcesInForce(ctx.place);
  if (sources.length + ctx.config.hooks.length === 0 || pausedUntil(ctx.place.state)) return undefined;
  if (sources.length > 0) divertStdout();
  const plugin = await userHooks(ctx, event, sources, background);
  return (hooks) => {
    plugin(hooks);
    checkProposals(ctx, event)(hooks);
  };
}
