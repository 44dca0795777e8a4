import type { Chart } from "./api.ts";
import type { Entry } from "./turns.ts";

/** Counts what `pawl log` lists. `starts` says when each bar begins: the page knows the person's clock. */
export function chartOf(entries: readonly Entry[], starts: readonly string[]): Chart {
  const [since = ""] = starts;
  const totals = { pass: 0, ask: 0, deny: 0 };
  const rules = new Map<string, Chart["rules"][number]>();
  for (const { row } of entries) {
    for (const verdict of row.at < since ? [] : row.verdicts) {
      totals[verdict]++;
      if (verdict === "pass") continue;
      const bar = starts.findLastIndex((start) => start <= row.at);
      for (const [index, rule] of (row.rules.length > 0 ? row.rules : [""]).entries()) {
        const entry = rules.get(rule) ?? { rule, ask: 0, deny: 0, counts: starts.map(() => 0) };
        entry[verdict]++;
        if (index === 0) entry.counts[bar] = (entry.counts[bar] ?? 0) + 1;
        rules.set(rule, entry);
      }
    }
  }
  return { totals, starts, rules: [...rules.values()].sort((a, b) => b.ask + b.deny - a.ask - a.deny) };
}
