import { join } from "node:path";
import { describeSubject } from "../../assess/allowing.ts";
import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import { allowancesAt, recordDecisions } from "../../records/decisions.ts";
import { recordNote } from "../../records/journal/write.ts";
import { userConfigFile } from "../../system/config/load.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { oneLine, visible } from "../../system/text.ts";
import { rulesSavedIn, saveRules } from "./save.ts";

/** The config files whose rules the person can remove. */
export const ruleFilesAt = (place: Place): string[] => [
  ...new Set([userConfigFile(place), ...PROJECT_FILES.map((name) => join(place.project, name))]),
];

function withdraw(id: string, place: Place): string | undefined {
  const allowance = allowancesAt(place).find((each) => each.id === id);
  if (allowance) recordDecisions(place, [{ type: "withdrawn", id }]);
  return allowance && `Pawl asks again about ${describeSubject(allowance)}`;
}

function takeOut(id: string, place: Place): string | undefined {
  const outcomes = ruleFilesAt(place).flatMap((file) => {
    const remove = rulesSavedIn(place, file).filter((rule) => idOf(rule) === id);
    if (!remove[0]) return [];
    saveRules(place, file, { remove });
    if (remove.some(({ source }) => source)) recordDecisions(place, [{ type: "declined", id }]);
    return `Removed from ${visible(displayPath(file, place))}: ${oneLine(describeRule(remove[0]), 300)}`;
  });
  return outcomes.join("\n") || undefined;
}

/** Returns what was done, in words; `undefined` if nothing that can be removed has this id. */
export function removeRuleOrAllowance(id: string, place: Place): string | undefined {
  const outcome = withdraw(id, place) ?? takeOut(id, place);
  if (outcome) recordNote(place, outcome);
  return outcome;
}
