import type { Register } from "./command.ts";
import { addRule, removeRule } from "./rules/edit.ts";
import { importRules } from "./rules/import.ts";
import { listRules } from "./rules/list.ts";

export const rules: Register = (program) => {
  const command = program.command("rules").description("list, import, add or remove rules");
  command
    .command("list", { isDefault: true })
    .description("list the rules with their verdicts here, or explain one")
    .argument("[id]", "a rule to explain")
    .option("--json", "print JSON")
    .action(listRules);
  command
    .command("import")
    .description("turn this project's AGENTS.md and its like into rules; run it again to follow their changes")
    .option("-y, --yes", "accept every proposed rule without being asked")
    .option("--json", "print JSON")
    .action(importRules);
  command
    .command("add")
    .description("add a rule to this project")
    .argument("[sentence...]", 'the rule in plain words, such as "never push to main"')
    .option("--command <words>", "stop this program with these verbs and options; the sentence is then only the reason")
    .option(
      "--path <pattern>",
      "stop changes to this path, and repeat it for more; the sentence is then only the reason",
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .option("--ask", "ask you, where the rule would deny")
    .option("--instead <advice>", "what the agent is told to do instead")
    .option("--user", "add it to your own config, for every project")
    .option("-y, --yes", "accepted for scripts; nothing is asked")
    .option("--json", "print JSON")
    .action(addRule);
  command
    .command("remove")
    .description("remove one of your rules, or something that `pawl allow` allowed")
    .argument("<id>", "as `pawl rules` shows it")
    .option("-y, --yes", "accepted for scripts; nothing is asked")
    .option("--json", "print JSON")
    .action(removeRule);
};
