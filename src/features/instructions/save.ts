import { idOf } from "../../assess/own-rules/describe.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { CannotEdit, type Edit, editConfig, withItem, withoutItem } from "../../system/config/edit.ts";
import { describeMistake, readConfigFile } from "../../system/config/load.ts";
import { listOf, type OwnRule, ownRulesIn } from "../../system/config/own-rules.ts";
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

/** The rules that one config file holds. Throws if it has a mistake, as no change could then be made. */
export function rulesSavedIn(place: Place, file: string): OwnRule[] {
  const current = readConfigFile(file, RULE_IDS);
  if (current && "mistake" in current) throw new CannotEdit(describeMistake(file, current.mistake, place));
  return ownRulesIn(current?.value.rules);
}
