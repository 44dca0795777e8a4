import vm from "node:vm";
import { lazy } from "./values.ts";

const WORK = Symbol.for("pawl.work");
const callWork = lazy(() => new vm.Script('globalThis[Symbol.for("pawl.work")]()'));

/** The `code` of the error that ends work which took too long. */
export const TIMED_OUT = "ERR_SCRIPT_EXECUTION_TIMEOUT";

/** Only V8 can stop a runaway regular expression, and any loop is safer for the same brake. */
export function withinTimeLimit<T>(timeout: number, work: () => T): T {
  Reflect.set(globalThis, WORK, work);
  try {
    return callWork().runInThisContext({ timeout });
  } finally {
    Reflect.deleteProperty(globalThis, WORK);
  }
}
