import { verdictOf } from "../assess/judge.ts";
import { RULE_IDS, RULES } from "../assess/rules/index.ts";
import type { Config } from "../system/config/schema.ts";
import { nearest, oneLine } from "../system/text.ts";
import { print, printJson, type Register, UserError } from "./command.ts";
import { commandContext } from "./context.ts";
import { paint, paintVerdict } from "./style.ts";

/** What the config adds to a rule, one line for each entry. */
function additionsTo(id: string, rules: Config["rules"]): readonly string[] {
  const additions: Record<string, readonly string[]> = {
    "files.unsaved": rules.release.map((pattern) => `released: ${pattern}`),
    "secrets.show": rules.secrets.map((pattern) => `secret: ${pattern}`),
    "git.force-push": rules.branches.map((pattern) => `protected: ${pattern}`),
    "custom.path": rules.protect.map((pattern) => `protected: ${pattern}`),
    "custom.command": rules.commands.map(
      ({ verdict, program, args = [] }) => `${verdict}: ${[program, ...args].join(" ")}`,
    ),
    "custom.tool": rules.tools.map(({ verdict, name }) => `${verdict}: ${name}`),
  };
  return additions[id] ?? [];
}

export const rules: Register = (program) => {
  program
    .command("rules")
    .description("list the rules with their verdicts here, or explain one")
    .argument("[id]", "a rule to explain")
    .option("--json", "print JSON")
    .action((wanted: string | undefined, { json }: { json?: boolean }) => {
      if (wanted !== undefined && !RULE_IDS.includes(wanted)) {
        throw new UserError(`There is no rule "${oneLine(wanted)}". Did you mean "${nearest(wanted, RULE_IDS)}"?`);
      }
      const { config } = commandContext();
      const listed = RULES.filter(({ id }) => id === (wanted ?? id)).map(({ id, verdict, summary, examples }) => ({
        id,
        verdict: verdictOf(id, verdict, config.rules),
        default: verdict,
        summary,
        config: additionsTo(id, config.rules),
        stops: examples?.stops ?? [],
        passes: examples?.passes ?? [],
      }));
      if (json) return printJson(listed);

      const width = Math.max(...listed.map(({ id }) => id.length));
      for (const rule of listed) {
        const change = rule.verdict === rule.default ? "" : ` (${rule.default} by default)`;
        print(`${paintVerdict(rule.verdict)}  ${paint("bold", rule.id.padEnd(width))}  ${rule.summary}${change}`);
        for (const line of rule.config) print(`${" ".repeat(width + 8)}${oneLine(line)}`);
        for (const example of wanted ? rule.stops : []) print(`  stops   ${example}`);
        for (const example of wanted ? rule.passes : []) print(`  passes  ${example}`);
      }
      if (config.rules.watchOnly) print("\nWatch-only mode is on: these are recorded, and nothing is stopped.");
    });
};
