import { type Ask, ask, type Deny, deny } from "../engine/decisions.ts";
import type { InterceptorContext } from "../engine/types.ts";
import type { Caller } from "../protocol/caller.ts";
import { facts } from "../records/journal/facts.ts";
import { type Config, stricter, type Verdict } from "../system/config/schema.ts";
import { lazy } from "../system/values.ts";
import { allowedIn } from "./allowing.ts";
import { reasonFor } from "./message.ts";
import type { ProposedCall } from "./proposed-call.ts";
import type { Finding, Objection, Rule, Stop } from "./rule.ts";
import { RULES } from "./rules/index.ts";

const MAX_FINDINGS_PER_RULE = 3;

const denialsFirst = (a: Finding, b: Finding): number => Number(b.verdict === "deny") - Number(a.verdict === "deny");

/** A rule's verdict once config has had its say. */
export const verdictOf = (id: string, own: Stop, { verdicts, floors }: Config["rules"]): Verdict =>
  stricter(verdicts[id] ?? own, floors[id]);

/** What an objection comes to under a config: one finding, or none if the config lets it pass. */
export function findingsFrom(rule: Rule, objection: Objection, { rules }: Config): Finding[] {
  const verdict = verdictOf(rule.id, objection.verdict ?? rule.verdict, rules);
  return verdict === "pass" ? [] : [{ translations: rule.translations, ...objection, rule: rule.id, verdict }];
}

/** Holds a call against every rule. Denials come first. */
export function findingsOn(call: ProposedCall): Finding[] {
  const isAllowed = lazy(() => allowedIn(call));
  return RULES.flatMap((rule) => {
    const distinct = new Map<string, Finding>();
    for (const objection of rule.check?.(call) ?? []) {
      // Only a shell command has a text of its own to quote.
      const source = call.actions().some(({ kind }) => kind === objection.source) ? call.tool.name : objection.source;
      const [finding] = findingsFrom(rule, { ...objection, source }, call.config);
      if (!finding) break;
      if (finding.verdict === "deny" || !isAllowed()(finding)) distinct.set(finding.consequence, finding);
    }
    return [...distinct.values()].sort(denialsFirst).slice(0, MAX_FINDINGS_PER_RULE);
  }).sort(denialsFirst);
}

/** Turns findings into a decision and a record. In watch-only mode there is only the record. */
export function decide(
  findings: readonly Finding[],
  caller: Caller,
  { record }: InterceptorContext,
): Ask | Deny | undefined {
  const [first] = findings;
  if (!first) return undefined;
  const { watchOnly } = caller.config.rules;
  const summaries = findings.map(({ rule, verdict, consequence }) => ({ rule, verdict, consequence }));
  record(facts({ findings: summaries, ...(watchOnly && { wouldHave: first.verdict }) }));
  return watchOnly ? undefined : (first.verdict === "deny" ? deny : ask)(reasonFor(findings, caller), first.rule);
}
