import { wordSet } from "../../system/values.ts";
import { wordsOf } from "../../workspace/secrets/variables.ts";
import { type Effect, hasTrait } from "../effect.ts";

const WAITERS = wordSet("wait watch inotifywait wait-on wait-for-it wait-for-it.sh start-sleep");
const WAITING_VERBS = wordSet("wait watch --watch");
const WAITING_TOOLS = wordSet("wait sleep poll monitor watch output stdin");

/** Each of these moves something on a screen or in a debugger, and says only that it did. */
const STEPPING_TOOLS = wordSet("press key scroll swipe click next step");

function pauses(effect: Effect): boolean {
  if (effect.kind !== "run") return /^start-sleep\b/i.test(effect.source);
  const { program, args } = effect;
  if (program === "sleep") return !(Number.parseFloat(args[0] ?? "") < 0.5);
  const isSearch = hasTrait(effect, "reads") && !/^(?:gh|kubectl|aws|docker)$/.test(program);
  return (
    WAITERS.has(program) || (!isSearch && args.some((word) => WAITING_VERBS.has(word) || /\bsleep\(\d/.test(word)))
  );
}

/** Whether a call is made again and again on purpose, as in polling with a pause, so that this is no loop. */
export function isMeantToRepeat(tool: string, effects: readonly Effect[], hasFailed: boolean): boolean {
  const words = wordsOf(tool.split("__").at(-1) ?? "");
  return (
    words.some((word) => WAITING_TOOLS.has(word) || (!hasFailed && STEPPING_TOOLS.has(word))) || effects.some(pauses)
  );
}
