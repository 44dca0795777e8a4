import { setTimeout as sleep } from "node:timers/promises";
import { RULE_IDS } from "../assess/rules/index.ts";
import { type Destination, destinationOf } from "../features/export/destination.ts";
import { countOf, describeRejection, type Sent, sendBacklog } from "../features/export/send.ts";
import { logsUrl } from "../records/journal/cursor.ts";
import { loadConfig } from "../system/config/load.ts";
import type { Place } from "../system/place.ts";
import { count, oneLine } from "../system/text.ts";
import { currentPlace, print, printJson, type Register, UserError } from "./command.ts";

interface Options {
  readonly endpoint?: string;
  readonly json?: boolean;
}

function destinationFor(place: Place, given: string | undefined): Destination {
  const { config, problems } = loadConfig({ ...place, project: place.home }, RULE_IDS);
  const broken = problems.find(({ kind }) => kind === "fatal");
  if (broken) throw new UserError(broken.phrase.en);
  const { OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: logs, OTEL_EXPORTER_OTLP_ENDPOINT: base } = place.env;
  const named = given ?? config.export?.endpoint;
  const endpoint = named ?? (logs || base);
  if (!endpoint)
    throw new UserError('There is no collector to send to. Give --endpoint, or set "export" in the config.');
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new UserError(`"${oneLine(endpoint)}" is not an http or https URL, such as http://127.0.0.1:4318.`);
  }
  // OpenTelemetry has the variable for logs taken as it is.
  const url = named === undefined && logs ? new URL(logs).href : logsUrl(endpoint);
  const configured = config.export && destinationOf(config.export);
  // The headers hold one collector's key, which another must not get.
  return configured?.url === url ? configured : { url, attributes: configured?.attributes };
}

async function sendInTurn(place: Place, destination: Destination): Promise<Sent> {
  for (;;) {
    const result = await sendBacklog(place, destination);
    if (result !== "busy") return result;
    await sleep(100);
  }
}

async function send(options: Options): Promise<void> {
  const place = currentPlace();
  const destination = destinationFor(place, options.endpoint);
  const collector = new URL(destination.url).origin;
  const { sent, rejections, error } = await sendInTurn(place, destination);
  const rejected = countOf(rejections);
  const [first] = rejections;
  const problems = [
    first &&
      `${describeRejection({ ...first, count: rejected }, destination)}. They stay in the journal, and are not sent again.`,
    error && `${collector} did not take the records: ${oneLine(error, 300)}. They are kept for the next run.`,
  ].filter(Boolean);
  if (options.json) printJson({ collector, sent, rejected: rejected || undefined, error });
  else if (sent > 0) print(`Sent ${count(sent, "record")} to ${collector}.`);
  else if (problems.length === 0) print(`${collector} has every record already.`);
  if (problems.length > 0) throw new UserError(problems.join(" "));
}

export const exportCommand: Register = (program) => {
  program
    .command("export")
    .description("send the journal to an OpenTelemetry collector, from where the last run stopped")
    .option("--endpoint <url>", "send it to this OTLP/HTTP collector, in place of the one in the config")
    .option("--json", "print JSON")
    .action(send);
};
