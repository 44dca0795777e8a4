import { applyPlugin } from "./hooks.ts";
import type { Hooks, Plugin } from "./types.ts";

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
