import { idOf } from "../../assess/own-rules/describe.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { CannotEdit, type Edit, editConfig, withGate, withItem, withoutItem } from "../../system/config/edit.ts";
import { describeMistake, readConfigFile } from "../../system/config/load.ts";
import { listOf, type OwnRule, ownRulesIn } from "../../system/config/own-rules.ts";
import type { ConfigFile, Gate } from "../../system/config/schema.ts";
import type { Place } from "../../system/place.ts";

const adding =
  (rule: OwnRule): Edit =>
  (text) =>
    withItem(text, ["rules", listOf(rule), -1], rule);

const removing =
  (rule: OwnRule): Edit =>
  (text, { rules }) => {
    const list: readonly OwnRule[] = rules?.[listOf(rule)] ?? [];
    const index = list.findIndex((each) => idOf(each) === idOf(rule) && each.source === rule.source);
    return index < 0 ? text : withoutItem(text, ["rules", listOf(rule), index]);
  };

/** Changes the rules in a config file. They count from the next call, trusted or not, since a rule only tightens. */
export function saveRules(
  place: Place,
  file: string,
  { add = [], remove = [] }: Partial<Record<"add" | "remove", readonly OwnRule[]>>,
): void {
  editConfig(place, { file, edits: [...remove.map(removing), ...add.map(adding)], ruleIds: RULE_IDS });
}

/** An instruction file is anybody's text, so the commands from it run only once the person has trusted them. */
export function saveGates(place: Place, file: string, gates: readonly Gate[]): void {
  editConfig(place, { file, edits: gates.map(withGate), ruleIds: RULE_IDS, trust: "awaited" });
}

/** What one config file holds. Throws if it has a mistake, as no change could then be made. */
export function savedIn(place: Place, file: string): ConfigFile {
  const current = readConfigFile(file, RULE_IDS);
  if (current && "mistake" in current) throw new CannotEdit(describeMistake(file, current.mistake, place));
  return current?.value ?? {};
}

export const rulesSavedIn = (place: Place, file: string): OwnRule[] => ownRulesIn(savedIn(place, file).rules);
