import { RULE_IDS } from "../assess/rules/index.ts";
import { recordNote } from "../records/journal/write.ts";
import { editConfig, withItem } from "../system/config/edit.ts";
import { readConfigFile, userConfigFile } from "../system/config/load.ts";
import type { Approvable } from "../system/config/schema.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { confirm, print } from "./command.ts";

const QUESTIONS: readonly (readonly [Approvable, string])[] = [
  ["reads", "Approve calls that only read, inside the project?"],
  ["edits", "Approve changes inside the project that Pawl can take back, and local commits?"],
  ["checks", "Approve a trusted project's tests, linters and builds? These run code that the agent wrote."],
];

/** For `init`, until the person has answered. Its `--yes` does not agree to this: it would take their prompts away unasked. */
export async function offerAutoApprove(place: Place, { yes }: { readonly yes?: boolean }): Promise<void> {
  const file = userConfigFile(place);
  const current = readConfigFile(file, RULE_IDS);
  if (current && ("mistake" in current || current.value.autoApprove)) return;
  print("\nPawl can answer Claude Code's permission prompt for you where a call is plainly safe.");
  if (yes || !process.stdin.isTTY) return print('That is off. "autoApprove" in ~/.pawl/config.json turns it on.');

  const kinds: Approvable[] = [];
  for (const [kind, question] of QUESTIONS) if (await confirm(question, { startsAsYes: false })) kinds.push(kind);
  editConfig(place, { file, edits: [(text) => withItem(text, ["autoApprove"], kinds)], ruleIds: RULE_IDS });
  recordNote(place, `Set autoApprove to ${JSON.stringify(kinds)}`);
  print(`"autoApprove" in ~/.pawl/config.json is now ${JSON.stringify(kinds)}.`);
  if (kinds.includes("checks")) print(`Run \`${pawlCommand(place)} trust\` in each project whose checks may run.`);
}
