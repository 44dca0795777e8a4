import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { decide, findingsFrom } from "../../assess/judge.ts";
import { loopRule } from "../../assess/rules/loop.ts";
import { isMeantToRepeat } from "../../effects/programs/waiting.ts";
import type { ToolResult } from "../../engine/points.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { facts } from "../../records/journal/facts.ts";
import { anyOf } from "../../system/patterns.ts";
import { jsonOf } from "../../system/values.ts";
import { Tree } from "../../workspace/recorder/tree.ts";
import { currentWorkTree } from "../../workspace/work-trees.ts";
import { BLOCKED_AT, cycleIn, isSameStep, LONGEST_CYCLE, type Step, stepsOf, storeSteps } from "./steps.ts";

const TOLD_AT = 3;

const DURATION = /\b\d+(?:\.\d+)? ?(?:[mµn]?s|secs?|seconds?)\b|(?<=duration_?ms\W{1,3})[\d.]+/;
const DATE = /\d{4}-\d\d-\d\d/;
const TIME_OF_DAY = /\d\d[:_]\d\d[:_]\d\d(?:[._]\d+)?/;

/** These differ from run to run, and are no news unless the call is there to measure them. */
const CLOCKS = new RegExp(anyOf(DURATION, DATE, TIME_OF_DAY), "gi");
const MEASURES = /bench|hyperfine|^time |\bdate\b/;

/** FNV-1a. This runs after every call, and loading `node:crypto` would take longer than all the rest. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}:${hash >>> 0}`;
}

const callOf = (call: Assessment): string =>
  hashOf(jsonOf([call.tool.name, call.actions().length > 0 ? call.actions() : call.tool.input]));

function resultOf({ content, isError }: ToolResult, call: Assessment): string {
  const text = `${isError} ${jsonOf(content)}`.replace(/\\[nt]/g, " ");
  return hashOf(MEASURES.test(call.summary()) ? text : text.replace(CLOCKS, ""));
}

const filesOf = (ctx: EventContext): string =>
  hashOf(new Tree(ctx.look(currentWorkTree(ctx.workspace)), ctx.place).key());

const inWords = (length: number): string => (length === 1 ? "this call" : `the same ${length} calls`);

/** Tells the model when it goes round in a circle, and ends that if it goes on. */
export function loops(ctx: EventContext): Plugin {
  if (ctx.config.rules.verdicts[loopRule.id] === "pass") return () => {};
  return withOptions({ name: "loops", failClosed: false }, (hooks) => {
    hooks.intercept("beforePrompt", ({ byPerson }) =>
      byPerson && stepsOf(ctx).length > 0 ? storeSteps(ctx, []) : undefined,
    );

    hooks.intercept("afterToolCall", ({ tool, result }, { record }) => {
      const [call, earlier] = [ctx.assess(tool), stepsOf(ctx)];
      const step: Step = { call: callOf(call), result: resultOf(result, call) };
      const repeats = earlier.slice(-LONGEST_CYCLE).some((each) => isSameStep(step, each));
      if (repeats && isMeantToRepeat(tool.name, call.effects(), result.isError)) return storeSteps(ctx, []);
      const steps = [...earlier, repeats ? { ...step, files: filesOf(ctx) } : step];
      storeSteps(ctx, steps);
      const { length, rounds, isAtEnd } = cycleIn(steps);
      if (rounds !== TOLD_AT || !isAtEnd) return undefined;
      record(facts({ loop: "told" }));
      return {
        context: `Pawl: you have made ${inWords(length)} ${TOLD_AT} times with the same result, and nothing has changed between. Try something else, or tell the person what you are stuck on. If you are waiting for something, sleep between tries. The ${BLOCKED_AT}th try will be blocked.`,
      };
    });

    hooks.intercept("beforeToolCall", ({ tool }, hook) => {
      const steps = stepsOf(ctx);
      const { length, rounds } = cycleIn(steps);
      if (rounds < BLOCKED_AT - 1) return undefined;
      const call = ctx.assess(tool);
      if (!steps.slice(-length).some((step) => step.call === callOf(call))) return undefined;
      // The person or another agent may have changed something since.
      if (steps.at(-1)?.files !== filesOf(ctx)) return undefined;
      hook.record(facts({ loop: "blocked" }));
      const objection = {
        source: call.summary(),
        consequence: `would repeat ${inWords(length)} a ${BLOCKED_AT}th time, with the same result each time and nothing changed between`,
        instead: "Change something first, or stop and tell the person what you are stuck on.",
      };
      return decide(findingsFrom(loopRule, objection, ctx.config), ctx, hook);
    });
  });
}
