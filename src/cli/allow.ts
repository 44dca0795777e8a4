import { shortId } from "../assess/allowing.ts";
import { type Allowance, recordDecisions } from "../records/decisions.ts";
import { factsNamed } from "../records/journal/facts.ts";
import { JournalReader } from "../records/journal/reader.ts";
import type { JournalRecord } from "../records/journal/record.ts";
import { recordNote } from "../records/journal/write.ts";
import { RequestStore } from "../records/requests/store.ts";
import type { Config } from "../system/config/schema.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import { remembered } from "../system/remembered.ts";
import { pawlCommand } from "../system/self.ts";
import { oneLine } from "../system/text.ts";
import { print, printJson, type Register, requireConsent, UserError } from "./command.ts";
import { commandContext } from "./context.ts";
import { describeSubject } from "./rules/show.ts";

interface Options {
  readonly yes?: boolean;
  readonly json?: boolean;
}

/** The latest ask in this project, or the one that has an id: its own, or that of its request. */
function findAsk(place: Place, id: string | undefined): JournalRecord {
  const projectOf = remembered(Infinity, mainWorkTree);
  const request = new RequestStore(place.state).all().find((each) => each.id === id);
  const isNamed = (record: JournalRecord): boolean =>
    [undefined, ...factsNamed(record, "ask"), ...factsNamed(record, "parked")].includes(id) ||
    (request?.call !== undefined && request.call === record.call && request.session === record.session);
  const isAsk = (record: JournalRecord): boolean =>
    record.point === "beforeToolCall" &&
    record.verdict === "ask" &&
    projectOf(record.project) === projectOf(place.project);
  const [record] = new JournalReader(place.state).latest(1, (each) => isAsk(each) && isNamed(each));
  if (record) return record;
  const missing = id
    ? `No ask in this project has the id "${oneLine(id, 40)}"`
    : "Pawl has asked nothing in this project";
  throw new UserError(
    `${missing}. A call that was denied cannot be allowed. \`${pawlCommand(place)} log\` shows both.`,
  );
}

function allowancesFor(ask: JournalRecord, { held }: Config["rules"]): Allowance[] {
  const subjects = factsNamed({ trace: ask.trace?.filter(({ hook }) => hook === "guard") }, "subjects");
  const lead = `\`${oneLine(ask.summary, 80)}\` cannot be allowed`;
  if (factsNamed(ask, "findings").some(({ rule }) => held.includes(rule)))
    throw new UserError(`${lead}: the machine's policy asks about it.`);
  if (factsNamed(ask, "findings").some(({ rule }) => rule === "custom.spoken"))
    throw new UserError(
      `${lead}: you told the agent to ask first. Tell it in that session that it may go ahead with this.`,
    );
  if (subjects.length === 0)
    throw new UserError(
      `${lead}: ${oneLine(ask.rule ?? "a hook")} asked about it, and only asks of the guard's rules can be.`,
    );
  return subjects.map((subject) => ({ ...subject, id: shortId(subject) }));
}

async function allowAsk(id: string | undefined, options: Options): Promise<void> {
  const { place, config } = commandContext();
  const ask = findAsk(place, id);
  const allowances = allowancesFor(ask, config.rules);
  if (!options.json) {
    print(`Pawl asked about \`${oneLine(ask.summary, 200)}\`. From now on it will let this pass in this project:`);
    for (const each of allowances) print(`  [${each.rule}] ${describeSubject(each)}`);
  }
  await requireConsent("Allow it?", options);
  recordDecisions(
    place,
    allowances.map((each) => ({ type: "allowed", ...each })),
  );
  recordNote(place, `Allowed ${allowances.map(describeSubject).join("; ")}`);
  // The agent's next try needs no answer any more.
  for (const parked of factsNamed(ask, "parked")) new RequestStore(place.state).end(parked, "retired");
  if (options.json)
    return printJson(allowances.map((each) => ({ id: each.id, rule: each.rule, what: describeSubject(each) })));
  for (const each of allowances) print(`Allowed. \`${pawlCommand(place)} rules remove ${each.id}\` takes that back.`);
}

export const allow: Register = (program) => {
  program
    .command("allow")
    .description("from now on, pass what the latest ask in this project was about")
    .argument("[id]", "an earlier ask, as its dialog, `pawl log` or `pawl pending` shows it")
    .option("-y, --yes", "agree without being asked")
    .option("--json", "print JSON")
    .action(allowAsk);
};
