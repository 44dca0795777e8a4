import { CALLBACK, checkOptions, DURATION, type Expectations, SIGNAL } from "./checks.ts";
import { isThenable } from "./deadline.ts";
import { ENGINE, Engine } from "./engine.ts";
import { runTool } from "./run-tool.ts";
import { runSession } from "./session.ts";
import type { CallOptions, Hooks, HooksOptions, Plugin } from "./types.ts";

const OPTIONS: Expectations = {
  timeoutMs: DURATION,
  maxRefusals: [(value) => typeof value === "number" && value >= 0, "0 or more"],
  confirm: CALLBACK,
  onError: CALLBACK,
  onNotice: CALLBACK,
};
const CALL_OPTIONS = { signal: SIGNAL };
const PLAIN_CALL = {};

function callFrom(options: CallOptions | undefined, owner: string): CallOptions {
  if (options === undefined) return PLAIN_CALL;
  checkOptions(options, CALL_OPTIONS, owner);
  return options;
}

export function applyPlugin(plugin: Plugin, hooks: Hooks): void {
  if (typeof plugin !== "function") throw new TypeError("A plugin must be a function that takes the hooks");
  const result: unknown = plugin(hooks);
  if (!isThenable(result)) return;
  void Promise.allSettled([result]); // the error below stands for whatever it comes to
  throw new TypeError("A plugin must register its hooks at once, so it cannot be async");
}

/** `Message` and `Model` are your loop's own types, for `prepareNextTurn` and `convertToLlm`. */
export function createHooks<Message = unknown, Model = unknown>(options: HooksOptions = {}): Hooks<Message, Model> {
  checkOptions(options, OPTIONS, "createHooks");
  const engine = new Engine({ ...options });
  const hooks: Hooks & { readonly [ENGINE]: Engine } = {
    [ENGINE]: engine,
    intercept: (point, interceptor, options) => engine.register(engine.interceptors, point, interceptor, options),
    subscribe: (point, subscriber, options) => engine.register(engine.subscribers, point, subscriber, options),
    use(plugin: Plugin) {
      applyPlugin(plugin, hooks);
      return hooks;
    },
    dispatch: (point, event, options) => engine.dispatch(point, event, callFrom(options, "dispatch")),
    runTool: async (tool, execute, options) => runTool(engine, tool, execute, callFrom(options, "runTool")),
    session: (loop, options) => runSession(engine, loop, options),
    settled: () => engine.deliveries.settled(),
  };
  return hooks as unknown as Hooks<Message, Model>;
}
