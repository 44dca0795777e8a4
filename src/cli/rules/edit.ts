import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { rulesSaidBy } from "../../assess/instructions/sentence-rules.ts";
import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import { matchesExample } from "../../assess/own-rules/examples.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { removeRuleOrAllowance } from "../../features/instructions/remove.ts";
import { rulesSavedIn, saveRules } from "../../features/instructions/save.ts";
import { recordNote } from "../../records/journal/write.ts";
import { userConfigFile } from "../../system/config/load.ts";
import { type OwnRule, ownRulesIn } from "../../system/config/own-rules.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { displayPath } from "../../system/paths.ts";
import { pawlCommand } from "../../system/self.ts";
import { oneLine, visible } from "../../system/text.ts";
import { print, printJson, UserError } from "../command.ts";
import { commandContext } from "../context.ts";
import { ruleAsJson, ruleLine } from "./show.ts";

interface Options {
  readonly command?: string;
  readonly path?: readonly string[];
  readonly ask?: boolean;
  readonly instead?: string;
  readonly user?: boolean;
  readonly json?: boolean;
}

function wanted(sentence: string, { command, path, ask, instead }: Options, ctx: EventContext): OwnRule[] {
  const remarks = { ...(sentence && { reason: sentence }), ...(instead && { instead }) };
  const spelt = [...(command === undefined ? [] : [{ program: command }]), ...(path ? [{ paths: [...path] }] : [])];
  const rules =
    spelt.length > 0 ? spelt.map((each) => ({ ...each, verdict: "deny" as const })) : rulesSaidBy(sentence, ctx);
  return rules.map((rule) => ({ ...rule, ...remarks, ...(ask && { verdict: "ask" }) }));
}

export function addRule(words: readonly string[], options: Options): void {
  const ctx = commandContext();
  const { place } = ctx;
  if (place.project === place.home && !options.user)
    throw new UserError("This is no project. Run it in one, or add --user for a rule that holds everywhere.");
  const sentence = ctx.workspace.secrets.mask(words.join(" ").trim());
  const rules = wanted(sentence, options, ctx);
  if (rules.length === 0) {
    const cause = sentence ? `Pawl cannot turn "${oneLine(sentence)}" into a rule` : "Say what the rule is";
    throw new UserError(
      `${cause}. Try a form such as "never push to main" or "don't edit dist/", or name what to stop with --command or --path.`,
    );
  }
  const { command } = options;
  if (command?.trim() && !command.includes("*") && !matchesExample({ program: command, verdict: "deny" }, command, ctx))
    throw new UserError(
      `A rule on \`${oneLine(command)}\` would not stop that command. Give one program with its verbs and options, without quotes, variables or pipes.`,
    );
  if (options.path?.some((path) => !path.trim())) throw new UserError("--path needs a path or a pattern.");
  const file = options.user ? userConfigFile(place) : join(place.project, PROJECT_FILES[0]);
  const present = rulesSavedIn(place, file).map(idOf);
  const add = rules.filter((rule) => !present.includes(idOf(rule)));
  if (add.length > 0) saveRules(place, file, { add });
  for (const rule of add) recordNote(place, `Added the rule ${idOf(rule)}: ${describeRule(rule)}`);
  if (options.json) return printJson(add.map(ruleAsJson));
  print(`${add.length > 0 ? "Added to" : "Already in"} ${visible(displayPath(file, place))}:`);
  for (const rule of add.length > 0 ? add : rules) print(`  ${ruleLine(rule)}`);
}

function whyNotRemoved(id: string, { place, config }: EventContext): string {
  if (RULE_IDS.includes(id))
    return `${id} is built in. "rules": { "verdicts": { "${id}": "pass" } } in your config turns it off.`;
  if (ownRulesIn(config.rules).some((rule) => idOf(rule) === id))
    return `The rule ${id} is in no file that you can change: it is the machine's policy, or was in the version of a file that you last trusted.`;
  return `No rule or allowance here has the id "${oneLine(id, 40)}". \`${pawlCommand(place)} rules\` lists them.`;
}

export function removeRule(id: string, { json }: Options): void {
  const ctx = commandContext();
  const outcome = removeRuleOrAllowance(id, ctx.place);
  if (!outcome) throw new UserError(whyNotRemoved(id, ctx));
  if (json) printJson({ removed: id });
  else print(outcome);
}
