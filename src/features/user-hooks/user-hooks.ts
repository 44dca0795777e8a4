import type { EventContext } from "../../assess/assessment.ts";
import type { HookEvent, HostPlugin } from "../../protocol/reply.ts";
import { pinnedFiles } from "../../system/config/trust.ts";
import type { Place } from "../../system/place.ts";
import type { Background } from "./run.ts";
import { type Sources, sourcesOnDisk, trustedSources } from "./typescript/sources.ts";

/** The TypeScript hooks in force: the person's own as they are, then the project's as they were trusted. */
export const sourcesInForce = (place: Place): Sources[] =>
  [sourcesOnDisk(place.home, true), trustedSources(place, pinnedFiles(place))].filter(({ names }) => names.length > 0);

/**
 * People's own hooks for one event: the handlers in the config, then the TypeScript files in `sources`.
 * Unless `background` is given, an `async` handler gets a process of its own.
 * Loading runs those files. What is not in use is not loaded.
 */
export async function userHooks(
  ctx: EventContext,
  event: HookEvent,
  sources: readonly Sources[],
  background?: Background,
): Promise<HostPlugin> {
  const plugins: HostPlugin[] = [];
  if (ctx.config.hooks.length > 0)
    plugins.push((await import("./configured.ts")).configuredHooks(ctx, event, background));
  for (const each of sources) {
    const { filePlugin } = await import("./typescript/plugin.ts");
    for (const name of each.names) plugins.push(await filePlugin(each, name, ctx, event.point));
  }
  return (hooks) => {
    for (const plugin of plugins) plugin(hooks);
  };
}
