import { verdictOf } from "../../assess/judge.ts";
import type { Rule } from "../../assess/rule.ts";
import { type Ask, ask, type Deny, deny } from "../../engine/decisions.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import type { Config } from "../../system/config/schema.ts";

/** Records that a rule was broken, and returns what the config makes of that. */
export function enforce(
  { id: rule, verdict: own }: Rule,
  reason: string,
  rules: Config["rules"],
  record: InterceptorContext["record"],
): Ask | Deny | undefined {
  const { watchOnly } = rules;
  const verdict = verdictOf(rule, own, rules);
  if (verdict === "pass") return undefined;
  record(facts({ findings: [{ rule, verdict }], ...(watchOnly && { wouldHave: verdict }) }));
  return watchOnly ? undefined : (verdict === "ask" ? ask : deny)(reason, rule);
}
