import { Option } from "commander";
import { adviceLines } from "../assess/explain/concerns.ts";
import { concernLines, effectLines } from "../assess/explain/render.ts";
import { reasonFor } from "../assess/message.ts";
import type { Action, Dialect } from "../effects/action.ts";
import { pausedUntil } from "../system/pause.ts";
import { oneLine, shellQuote } from "../system/text.ts";
import { mapStrings } from "../system/values.ts";
import { print, printJson, type Register, UserError } from "./command.ts";
import { commandContext } from "./context.ts";
import { LANG_OPTION, languageHere } from "./language.ts";
import { paintVerdict } from "./style.ts";

export const check: Register = (program) => {
  program
    .command("check")
    .description("say what a shell command would do here and how Pawl would judge it, without running it")
    .argument("<command...>", "the command, in quotes")
    .addOption(
      new Option("--shell <name>", "the shell that would run it")
        .choices(["bash", "powershell", "cmd"])
        .default("bash"),
    )
    .option(...LANG_OPTION)
    .option("--json", "print JSON")
    .allowUnknownOption()
    .action(async (words: string[], { shell, lang, json }: { shell: Dialect; lang?: string; json?: boolean }) => {
      if (words.length > 1 && /\s/.test(words[0] ?? ""))
        throw new UserError(
          `"${oneLine(words[1] ?? "")}" is no option of check. Put the whole command in one pair of quotes.`,
        );
      const command = words.length === 1 ? (words[0] ?? "") : words.map(shellQuote).join(" ");
      if (command.trim() === "")
        throw new UserError('The command is empty. Give one in quotes: pawl check "rm -rf notes"');
      const ctx = commandContext();
      const mask = (text: string): string => ctx.workspace.secrets.mask(text);
      const tool = { id: "check", name: "Bash", input: { kind: "shell", command, dialect: shell } satisfies Action };
      const call = ctx.assess(tool);
      const [verdict, findings] = [call.verdict(), call.findings()];
      const language = languageHere(ctx.place, lang);
      const explanation = await call.explanation();
      const effects = effectLines(explanation, language);
      // In English, the reason is the very one that the agent would get.
      const reason =
        language.code === "en"
          ? reasonFor(findings, ctx)
          : [...concernLines(explanation, language), ...adviceLines(findings, ctx, language)].join("\n");

      if (json) {
        const shown = call.effects().filter(({ kind }) => kind !== "run");
        const details = {
          findings: findings.map(({ translations, ...finding }) => finding),
          effects: shown.map((effect) => (effect.kind === "write" ? { ...effect, text: undefined } : effect)),
        };
        const text = [reason, ...effects].filter(Boolean).join("\n");
        return printJson({ verdict, explanation: text, ...(mapStrings(details, mask) as object) });
      }
      print(`${paintVerdict(verdict)}  ${oneLine(mask(command))}`);
      for (const line of effects) print(`      ${line}`);
      if (reason) print(`\n${reason}`);
      if (reason && (ctx.config.rules.watchOnly || pausedUntil(ctx.place.state))) print(`\n${language.notEnforced}`);
    });
};
