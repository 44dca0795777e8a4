import { describeSubject } from "../assess/allowing.ts";
import { allowancesFor, findAsk, grant, type Obstacle } from "../features/approvals/allow.ts";
import type { JournalRecord } from "../records/journal/record.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { oneLine } from "../system/text.ts";
import { print, printJson, type Register, requireConsent, UserError } from "./command.ts";
import { commandContext } from "./context.ts";

interface Options {
  readonly yes?: boolean;
  readonly json?: boolean;
}

function askNamed(place: Place, id: string | undefined): JournalRecord {
  const record = findAsk(place, id);
  if (record) return record;
  const missing = id
    ? `No ask in this project has the id "${oneLine(id, 40)}"`
    : "Pawl has asked nothing in this project";
  throw new UserError(
    `${missing}. A call that was denied cannot be allowed. \`${pawlCommand(place)} log\` shows both.`,
  );
}

function whyNot(ask: JournalRecord, obstacle: Obstacle): string {
  const causes: Record<Obstacle, string> = {
    policy: "the machine's policy asks about it.",
    spoken: "you told the agent to ask first. Tell it in that session that it may go ahead with this.",
    other: `${oneLine(ask.rule ?? "a hook")} asked about it, and only asks of the guard's rules can be.`,
  };
  return `\`${oneLine(ask.summary, 80)}\` cannot be allowed: ${causes[obstacle]}`;
}

async function allowAsk(id: string | undefined, options: Options): Promise<void> {
  const { place, config } = commandContext();
  const ask = askNamed(place, id);
  const allowances = allowancesFor(ask, config.rules);
  if (typeof allowances === "string") throw new UserError(whyNot(ask, allowances));
  if (!options.json) {
    print(`Pawl asked about \`${oneLine(ask.summary, 200)}\`. From now on it will let this pass in this project:`);
    for (const each of allowances) print(`  [${each.rule}] ${describeSubject(each)}`);
  }
  await requireConsent("Allow it?", options);
  grant(place, ask, allowances);
  if (options.json)
    return printJson(allowances.map((each) => ({ id: each.id, rule: each.rule, what: describeSubject(each) })));
  for (const each of allowances) print(`Allowed. \`${pawlCommand(place)} rules remove ${each.id}\` takes that back.`);
}

export const allow: Register = (program) => {
  program
    .command("allow")
    .description("stop asking about what Pawl last asked you in this project")
    .argument("[id]", "the id of an earlier question, as its dialog, `pawl log` or `pawl pending` shows it")
    .option("-y, --yes", "agree without being asked")
    .option("--json", "print JSON")
    .action(allowAsk);
};
