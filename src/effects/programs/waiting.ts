import type { Effect } from "../effect.ts";

const PAUSES =
  /^(?:sleep (?!0+(?:\.[0-4]\d*)?s?$)|(?:wait|watch|inotifywait|wait-on|wait-for-it\S*)\b|\S+ (?:\S+ )*(?:wait|watch|--watch|--wait)(?: |$))/;
const WAITING_TOOL = /wait|sleep|poll|monitor|watch|output|stdin/i;

/** Whether a call waits on purpose, so that making it again and again is no loop. */
export const waits = (tool: string, effects: readonly Effect[]): boolean =>
  WAITING_TOOL.test(tool) ||
  effects.some(
    ({ source, ...effect }) =>
      /^start-sleep\b/i.test(source) ||
      (effect.kind === "run" && PAUSES.test([effect.program, ...effect.args].join(" "))),
  );
