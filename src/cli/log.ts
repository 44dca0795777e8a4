import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvalidArgumentError, Option } from "commander";
import { factsNamed, type KnownFacts, whatHookDid } from "../records/journal/facts.ts";
import { JournalReader } from "../records/journal/reader.ts";
import { isInPeriod, isUnderRule, type JournalRecord, rulesOf, verdictsOf } from "../records/journal/record.ts";
import type { Verdict } from "../system/config/schema.ts";
import { mainWorkTree, type Place, placeAt } from "../system/place.ts";
import { remembered } from "../system/remembered.ts";
import { oneLine } from "../system/text.ts";
import { currentPlace, print, printJson, type Register } from "./command.ts";
import { parseSince } from "./since.ts";
import { paint, paintVerdict } from "./style.ts";

interface Options {
  readonly verdict?: Verdict;
  readonly rule?: string;
  readonly tool?: string;
  readonly session?: string;
  readonly since?: string;
  readonly until?: string;
  readonly project?: string | true;
  readonly limit: number;
  readonly follow?: boolean;
  readonly json?: boolean;
}

const POLL_MS = 250;

const POINT_NAMES: Readonly<Partial<Record<JournalRecord["point"], string>>> = {
  beforeToolCall: "call",
  afterToolCall: "result",
  beforePrompt: "prompt",
  shouldStopAfterTurn: "stop",
  beforeConfigChange: "settings change",
  beforeCompact: "compaction",
  onHostEvent: "event",
  onSessionStart: "session start",
  onSessionEnd: "session end",
  note: "note",
};

/** The facts worth a remark, with the words that lead each. */
const REMARKS: Partial<Record<keyof KnownFacts, string>> = {
  wouldHave: "watch-only, would",
  ask: "to allow it from now on: pawl allow",
  approved: "approved under",
  banned: "banned:",
  lifted: "lifted:",
  loop: "loop:",
  snapshot: "snapshot",
  lost: "lost",
  gate: "gate",
  redacted: "redacted",
  exposed: "not redacted:",
  was: "was",
};

export const log: Register = (program) => {
  program
    .command("log")
    .description("show what agents did and what Pawl decided")
    .addOption(new Option("--verdict <verdict>", "show only this verdict").choices(["pass", "ask", "deny"]))
    .option("--rule <id>", "show only this rule, or a family such as `secrets`")
    .option("--tool <name>", "show only this tool")
    .option("--session <id>", "show only the session whose id starts with this")
    .option(
      "--since <when>",
      "show only what happened since a date, or within a time such as 30m, 2h or 7d",
      parseSince,
    )
    .option("--until <when>", "show only what happened before a date, or longer ago than such a time", parseSince)
    .option("--project [folder]", "show only this project, or the project in the given folder")
    .option("-n, --limit <count>", "show this many of the latest records, or `all`", parseLimit, 50)
    .option("-f, --follow", "keep showing records as they arrive")
    .option("--json", "print a JSON array, or with --follow one object a line")
    .action(showLog);
};

async function showLog(options: Options): Promise<void> {
  const place = currentPlace();
  const reader = new JournalReader(place.state);
  const matches = filterOf(options, place);
  const latest = reader.latest(options.limit, matches, options.since);
  const show = (record: JournalRecord): void => print(options.json ? JSON.stringify(record) : describe(record));

  if (options.json && !options.follow) return printJson(latest);
  latest.forEach(show);
  if (latest.length === 0 && !options.follow) print("No records match.");
  while (options.follow) {
    await sleep(POLL_MS);
    reader.fresh().filter(matches).forEach(show);
  }
}

function parseLimit(text: string): number {
  if (text === "all") return Infinity;
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number, or `all`.");
  return Number(text);
}

function filterOf(options: Options, place: Place): (record: JournalRecord) => boolean {
  const { verdict, rule, tool, session, json } = options;
  const folder = options.project && resolve(place.cwd, options.project === true ? "." : options.project);
  const project = folder && mainWorkTree(placeAt({ ...place, cwd: folder }).project);
  const mainTreeOf = remembered(Infinity, mainWorkTree);

  return (record) =>
    isInPeriod(record.at, options) &&
    (!verdict || verdictsOf(record).includes(verdict)) &&
    (!rule || isUnderRule(rulesOf(record), rule)) &&
    (!tool || record.tool?.toLowerCase() === tool.toLowerCase()) &&
    (!session || record.session?.startsWith(session) === true) &&
    (!project || mainTreeOf(record.project) === project) &&
    // For a reader, an uneventful result would only repeat its call.
    (json || record.point !== "afterToolCall" || remarksOn(record).length + (record.notices?.length ?? 0) > 0);
}

function remarksOn(record: JournalRecord): string[] {
  const facts = Object.entries(REMARKS).flatMap(([name, lead]) => {
    const values = factsNamed(record, name as keyof KnownFacts);
    return values.length > 0 ? `${lead} ${values.join(", ")}` : [];
  });
  return [
    ...rulesOf(record),
    ...(record.outcome && record.outcome !== "dialog" ? [record.outcome] : []),
    ...facts,
    ...(record.trace ?? []).flatMap((entry) =>
      whatHookDid(entry).length > 0 ? `${entry.hook}: ${whatHookDid(entry).join(", ")}` : [],
    ),
    ...(factsNamed(record, "paused").length > 0 ? ["paused"] : []),
    ...(factsNamed(record, "insisted").length > 0 ? ["the person insisted"] : []),
    ...(record.failed ? ["failed"] : []),
    ...(record.trace ?? []).flatMap(({ hook, error }) => (error ? `${hook} broke: ${error}` : [])),
  ];
}

function describe(record: JournalRecord): string {
  const { at, point, project, verdict, tool, summary, reason, notices = [] } = record;
  const localTime = new Date(at).toLocaleString("sv"); // Swedish writes dates as ISO does
  const what = point === "beforeToolCall" ? tool : [tool, POINT_NAMES[point] ?? point].filter(Boolean).join(" ");
  const remarks = remarksOn(record).join("; ");
  const columns = [
    paint("dim", localTime),
    verdict ? paintVerdict(verdict) : "    ",
    paint("dim", oneLine(basename(project), 24)),
    paint("bold", oneLine(what ?? "", 60)),
    oneLine(summary),
    remarks && paint("cyan", `[${oneLine(remarks, 200)}]`),
  ];
  const below = [reason ?? [], notices].flat().map((text) => `    ${paint("dim", oneLine(text, 400))}`);
  return [columns.filter(Boolean).join("  "), ...below].join("\n");
}
