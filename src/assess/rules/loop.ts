import type { Rule } from "../rule.ts";

/** `features/loops/` enforces it. */
export const loopRule: Rule = {
  id: "agent.loop",
  verdict: "deny",
  summary: "Making the same call, or short cycle of calls, a tenth time with the same result and nothing changed",
  translations: { zh: "智能体在重复同样的调用，结果没有任何变化" },
};
