// The person's own rules and allowances, in every project that the journal knows.
import { idOf, ruleInWords } from "../assess/own-rules/describe.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import { messageOf } from "../engine/errors.ts";
import { removeRuleOrAllowance, ruleFilesAt } from "../features/instructions/remove.ts";
import { rulesSavedIn } from "../features/instructions/save.ts";
import { allowancesAt } from "../records/decisions.ts";
import { loadConfig } from "../system/config/load.ts";
import { ownRulesIn } from "../system/config/own-rules.ts";
import { lstat } from "../system/files.ts";
import { homePath } from "../system/paths.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import type { RuleBook } from "./api.ts";

/** The home comes first, and stands for all projects. */
function placesOf(place: Place, projects: Iterable<string>): Place[] {
  const folders = [place.project, ...projects].filter((folder) => lstat(folder)).map(mainWorkTree);
  return [...new Set([place.home, ...folders.sort()])].map((project) => ({ ...place, project, cwd: project }));
}

function bookAt(place: Place): RuleBook {
  const files = new Map<string, string>();
  let problem: string | undefined;
  for (const file of ruleFilesAt(place)) {
    try {
      for (const rule of rulesSavedIn(place, file)) files.set(idOf(rule), homePath(file, place));
    } catch (error) {
      problem = messageOf(error);
    }
  }
  const inForce = new Map(ownRulesIn(loadConfig(place, RULE_IDS).config.rules).map((rule) => [idOf(rule), rule]));
  const rules = [...inForce].map(([id, rule]) => {
    const { verdict, reason } = rule;
    return { id, verdict, what: ruleInWords(rule), reason, file: files.get(id) };
  });
  return { project: homePath(place.project, place), rules, allowances: allowancesAt(place), problem };
}

export function allRules(place: Place, projects: Iterable<string>): RuleBook[] {
  const [home, ...others] = placesOf(place, projects).map(bookAt);
  if (!home) return [];
  const isGeneral = (id: string): boolean => home.rules.some((rule) => rule.id === id);
  return [
    { ...home, allowances: [], isGeneral: true },
    { project: home.project, rules: [], allowances: home.allowances },
    ...others.map((book) => ({
      ...book,
      rules: book.rules.filter(({ id }) => !isGeneral(id)),
      problem: book.problem === home.problem ? undefined : book.problem,
    })),
  ].filter((book: RuleBook) => book.problem || book.rules.length + book.allowances.length > 0);
}

/** Returns whether there was such a rule or allowance. `project` is as `allRules` gave it. */
export function removeRule(place: Place, projects: Iterable<string>, project: string, id: string): boolean {
  const found = placesOf(place, projects).find((each) => homePath(each.project, place) === project);
  return found !== undefined && removeRuleOrAllowance(id, found) !== undefined;
}
