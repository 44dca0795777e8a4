import type { Point } from "../engine/points.ts";
import type { Interceptor, Plugin } from "../engine/types.ts";
import { wrapHooks } from "../engine/wrap.ts";
import type { SpecificOutput } from "../protocol/hook-output.ts";
import { type Extras, type HostHooks, type HostInterceptor, type HostPlugin, isForHost } from "../protocol/reply.ts";

/** Of two hooks' wishes, the later in this list holds. */
const PERMISSIONS = ["allow", "ask", "defer"] as const;

const rankOf = ({ permission }: Extras): number => (permission ? PERMISSIONS.indexOf(permission.decision) : -1);

/** A later hook cannot take back a refusal or a wish to try again, and watches more paths but never fewer. */
function addFields(earlier: SpecificOutput = {}, later: SpecificOutput = {}): SpecificOutput {
  const { action, retry, reloadSkills, watchPaths } = earlier;
  return {
    ...earlier,
    ...later,
    ...(action && action !== "accept" && { action, content: undefined }),
    ...(retry && { retry }),
    ...(reloadSkills && { reloadSkills }),
    ...(watchPaths && { watchPaths: [...watchPaths, ...(later.watchPaths ?? [])] }),
  };
}

function addExtras(earlier: Extras, later: Extras): Extras {
  const updatedInput = later.proposal?.updatedInput ?? earlier.proposal?.updatedInput ?? undefined;
  return {
    permission: (rankOf(later) >= rankOf(earlier) ? later : earlier).permission,
    proposal: later.proposal ? { ...later.proposal, updatedInput } : earlier.proposal,
    approval: later.approval ?? earlier.approval,
    halt: earlier.halt ?? later.halt,
    terminalSequence: (earlier.terminalSequence ?? "") + (later.terminalSequence ?? ""),
    summary: later.summary ?? earlier.summary,
    explainers: [...(earlier.explainers ?? []), ...(later.explainers ?? [])],
    context: [...(earlier.context ?? []), ...(later.context ?? [])],
    fields: addFields(earlier.fields, later.fields),
  };
}

export interface ExtrasCollector {
  /** What the interceptors so far have returned, added up. */
  extras(): Extras;
  /** Makes a plugin fit for the engine, which gets its replies without the extras. */
  collect(plugin: HostPlugin): Plugin;
}

/** Serves one event. `onEach` hears of each interceptor's extras at once, since a deny may end the chain right after. */
export function collectExtras(onEach?: (extras: Extras) => void): ExtrasCollector {
  let sum: Extras = {};
  const withoutExtras = <P extends Point>(interceptor: HostInterceptor<P>) =>
    (async (event, context) => {
      const replies: unknown[] = [await interceptor(event, context)].flat();
      // An interceptor that has been given up on has no say.
      for (const extras of replies.filter(isForHost).filter(() => !context.signal.aborted)) {
        sum = addExtras(sum, extras);
        onEach?.(extras);
      }
      return replies.filter((reply) => !isForHost(reply));
    }) as Interceptor<P>;
  return {
    extras: () => sum,
    collect: (plugin) => (hooks) => {
      const intercept: HostHooks["intercept"] = (point, interceptor, options) =>
        hooks.intercept(point, withoutExtras(interceptor), { name: interceptor.name, ...options });
      plugin(wrapHooks(hooks, { intercept }));
    },
  };
}
