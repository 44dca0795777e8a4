import { applyPlugin } from "./hooks.ts";
import type { Hooks, InterceptorOptions, Plugin } from "./types.ts";

/** The same hooks with other ways to register. A plugin that is used through the result gets those too. */
export function wrapHooks<Own extends Partial<Pick<Hooks, "intercept" | "subscribe">>>(
  hooks: Hooks,
  own: Own,
): Own & Hooks {
  const wrapped = {
    ...hooks,
    ...own,
    use(plugin: Plugin): Hooks {
      applyPlugin(plugin, wrapped);
      return wrapped;
    },
  };
  return wrapped;
}

/** A plugin whose hooks all have these options, unless one gives its own. */
export const withOptions =
  (shared: Pick<InterceptorOptions, "name" | "failClosed">, plugin: Plugin): Plugin =>
  (hooks) =>
    plugin(
      wrapHooks<Pick<Hooks, "intercept" | "subscribe">>(hooks, {
        intercept: (point, hook, options) => hooks.intercept(point, hook, { ...shared, ...options }),
        subscribe: (point, hook, options) => hooks.subscribe(point, hook, { name: shared.name, ...options }),
      }),
    );
