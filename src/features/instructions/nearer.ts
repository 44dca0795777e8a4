// Where two instruction files disagree about a command, the one that is nearer to where it runs wins.
import type { EventContext } from "../../assess/assessment.ts";
import { matchesExample } from "../../assess/own-rules/examples.ts";
import type { CommandRule, Condition, OwnRule } from "../../system/config/own-rules.ts";
import type { FileReading } from "./propose.ts";

const isOnCommands = (rule: OwnRule): rule is CommandRule => !("paths" in rule || "name" in rule);

/** The exceptions that a rule lacks for the commands that files further down prefer. */
export function exceptionsOwed(rule: OwnRule, readings: readonly FileReading[], ctx: EventContext): Condition[] {
  if (!isOnCommands(rule)) return [];
  const isBelow = ({ file: { folder } }: FileReading): boolean =>
    folder !== "" && (!rule.folder || folder.startsWith(`${rule.folder}/`));
  return readings.filter(isBelow).flatMap(({ file: { folder }, proposals }) => {
    const preferred = proposals.flatMap((each) => (isOnCommands(each.rule) && each.rule.examples?.passes) || []);
    const stopped = preferred.filter((command) => matchesExample({ ...rule, folder }, command, ctx));
    return [...new Set(stopped.map((command) => command.split(" ")[0]))].map((program) => ({ program, folder }));
  });
}

export function yieldingToNearer(readings: readonly FileReading[], ctx: EventContext): FileReading[] {
  return readings.map((reading) => ({
    ...reading,
    proposals: reading.proposals.map(({ rule, ...proposal }) => {
      const owed = exceptionsOwed(rule, readings, ctx);
      const isOwing = isOnCommands(rule) && owed.length > 0;
      return { ...proposal, rule: isOwing ? { ...rule, unless: [...(rule.unless ?? []), ...owed] } : rule };
    }),
  }));
}
