import { describeSubject } from "../../assess/allowing.ts";
import type { EventContext } from "../../assess/assessment.ts";
import { verdictOf } from "../../assess/judge.ts";
import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import { exampleProblems } from "../../assess/own-rules/examples.ts";
import { RULE_IDS, RULES } from "../../assess/rules/index.ts";
import { allowancesAt } from "../../records/decisions.ts";
import { type OwnRule, ownRulesIn } from "../../system/config/own-rules.ts";
import type { Config } from "../../system/config/schema.ts";
import { nearest, oneLine } from "../../system/text.ts";
import { print, printJson, UserError, warn } from "../command.ts";
import { commandContext } from "../context.ts";
import { paint, paintVerdict } from "../style.ts";
import { ruleAsJson, ruleLine } from "./show.ts";

/** What the config adds to a rule, one line for each entry. */
function additionsTo(id: string, rules: Config["rules"]): readonly string[] {
  const lines = (own: readonly OwnRule[]): string[] =>
    own.map(
      (rule) => `${rule.verdict}: ${describeRule(rule)} (${idOf(rule)}${rule.source ? `, from ${rule.source}` : ""})`,
    );
  const additions: Record<string, readonly string[]> = {
    "files.unsaved": rules.release.map((pattern) => `released: ${pattern}`),
    "secrets.show": rules.secrets.map((pattern) => `secret: ${pattern}`),
    "git.force-push": rules.branches.map((pattern) => `protected: ${pattern}`),
    "custom.path": [...rules.protect.map((pattern) => `protected: ${pattern}`), ...lines(rules.files)],
    "custom.command": lines(rules.commands),
    "custom.tool": lines(rules.tools),
  };
  return additions[id] ?? [];
}

function printExamples({ stops = [], passes = [] }: Partial<Record<"stops" | "passes", readonly string[]>> = {}): void {
  for (const example of stops) print(`  stops   ${oneLine(example, 300)}`);
  for (const example of passes) print(`  passes  ${oneLine(example, 300)}`);
}

function explainOwn(rule: OwnRule): void {
  print(ruleLine(rule));
  if (rule.reason) print(`  ${oneLine(rule.source ?? "reason")}: ${oneLine(rule.reason, 600)}`);
  printExamples(rule.examples);
}

function listBuiltIn(wanted: string | undefined, { config, place }: EventContext, json?: boolean): void {
  const allowances = allowancesAt(place);
  const listed = RULES.filter(({ id }) => id === (wanted ?? id)).map(({ id, verdict, summary, examples }) => ({
    id,
    verdict: verdictOf(id, verdict, config.rules),
    default: verdict,
    summary,
    config: additionsTo(id, config.rules),
    allowed: allowances.flatMap((each) => (each.rule === id ? { id: each.id, what: describeSubject(each) } : [])),
    stops: examples?.stops ?? [],
    passes: examples?.passes ?? [],
  }));
  if (json) return printJson(listed);

  const width = Math.max(...listed.map(({ id }) => id.length));
  for (const rule of listed) {
    const change = rule.verdict === rule.default ? "" : ` (${rule.default} by default)`;
    print(`${paintVerdict(rule.verdict)}  ${paint("bold", rule.id.padEnd(width))}  ${rule.summary}${change}`);
    for (const line of [...rule.config, ...rule.allowed.map(({ id, what }) => `allowed: ${what} (${id})`)])
      print(`${" ".repeat(width + 8)}${oneLine(line, 2100)}`);
    if (wanted) printExamples(rule);
  }
  if (config.rules.watchOnly) print("\nWatch-only mode is on: these are recorded, and nothing is stopped.");
}

export function listRules(wanted: string | undefined, { json }: { json?: boolean }): void {
  const ctx = commandContext();
  for (const problem of exampleProblems(ctx)) warn(problem);
  const own = ownRulesIn(ctx.config.rules).find((rule) => idOf(rule) === wanted);
  if (own) return json ? printJson([ruleAsJson(own)]) : explainOwn(own);
  if (wanted !== undefined && !RULE_IDS.includes(wanted)) {
    const meant = nearest(wanted, [...RULE_IDS, "import", "add", "remove"]);
    throw new UserError(`There is no rule "${oneLine(wanted)}". Did you mean "${meant}"?`);
  }
  listBuiltIn(wanted, ctx, json);
}
