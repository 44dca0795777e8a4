import type { Register } from "./command.ts";
import { addRule, removeRule } from "./rules/edit.ts";
import { importRules } from "./rules/import.ts";
import { listRules } from "./rules/list.ts";

export const rules: Register = (program) => {
  const command = program.command("rules").description("list, import, add or remove rules");
  command
    .command("list", { isDefault: true })
    .description("list the rules with their verdicts here, or explain one")
    .argument("[id]", "the id of a rule to explain")
    .option("--json", "print JSON")
    .action(listRules);
  command
    .command("import")
    .description(
      "turn this project's instruction files, such as AGENTS.md, into rules; run it again to follow their changes",
    )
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
      "stop changes to this path; you can repeat the option, and the sentence is then only the reason",
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .option("--ask", "ask you about a call that breaks the rule, instead of denying it")
    .option("--instead <advice>", "tell the agent to do this instead")
    .option("--user", "add it to your own config, for every project")
    .option("-y, --yes", "has no effect, since this command never asks")
    .option("--json", "print JSON")
    .action(addRule);
  command
    .command("remove")
    .description("remove one of your rules, or something that `pawl allow` allowed")
    .argument("<id>", "the id that `pawl rules` shows")
    .option("-y, --yes", "has no effect, since this command never asks")
    .option("--json", "print JSON")
    .action(removeRule);
};
