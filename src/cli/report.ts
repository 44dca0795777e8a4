import { RULE_IDS } from "../assess/rules/index.ts";
import { markdownOf } from "../runtime/report/markdown.ts";
import { reportSince } from "../runtime/report/report.ts";
import { loadConfig } from "../system/config/load.ts";
import { languageCodeOf } from "../system/language.ts";
import { currentPlace, print, printJson, type Register } from "./command.ts";
import { parseSince } from "./since.ts";

interface Options {
  readonly since?: string;
  readonly check?: boolean;
  readonly json?: boolean;
}

function showReport({ since, check, json }: Options): void {
  const place = currentPlace();
  const code = json ? "en" : languageCodeOf({ config: loadConfig(place, RULE_IDS).config, place });
  const found = reportSince(since ?? parseSince("24h"), place, code, since ?? "");
  if (check && found.needs.length > 0) process.exitCode = 1;
  if (json) printJson(found);
  else print(markdownOf(found, place, code));
}

export const report: Register = (program) => {
  program
    .command("report")
    .description("show what needs you, and what each agent did, as Markdown")
    .option(
      "--since <when>",
      "start at a date, or go back by a time such as 30m, 12h or 7d; the default is 24h",
      parseSince,
    )
    .option("--check", "exit with 1 if anything is unverified, parked or lost")
    .option("--json", "print JSON")
    .action(showReport);
};
