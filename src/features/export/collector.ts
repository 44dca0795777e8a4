// Journal records as OpenTelemetry logs. The exporter is slow to load: import this module only when there is something to send.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { hostname, userInfo } from "node:os";
import { basename, resolve } from "node:path";
import { type ExportResult, ExportResultCode, millisToHrTime } from "@opentelemetry/core";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { type JournalRecord, rulesOf } from "../../records/journal/record.ts";
import { expecting } from "../../system/expected.ts";
import type { Place } from "../../system/place.ts";
import { type ExportError, type Rejection, rejectionIn, watchAnswers } from "./answer.ts";
import type { Destination } from "./destination.ts";

export interface Entry {
  readonly record: JournalRecord;
  /** Its file and offset, which are the same whenever it is sent. */
  readonly position: string;
}

export interface Collector {
  /** Gives what the collector rejected for good. Throws, naming the cause, if the entries should be sent again. */
  send(entries: readonly Entry[]): Promise<Rejection[]>;
  close(): Promise<void>;
}

type LogRecord = Parameters<OTLPLogExporter["export"]>[0][number];

const TIMEOUT_MS = 5000;
const INFO = { severityNumber: 9, severityText: "INFO" };
const WARN = { severityNumber: 13, severityText: "WARN" };

function userName({ home }: Place): string {
  // A container's user may have no name.
  return expecting("ERR_SYSTEM_ERROR", () => userInfo().username) ?? basename(home);
}

function attributesOf(record: JournalRecord): LogRecord["attributes"] {
  const { v, at, summary, session, notices, trace, ...fields } = record;
  const rules = rulesOf(record);
  const own = {
    ...fields,
    notices,
    rules: rules.length > 0 ? rules : undefined,
    trace: trace && JSON.stringify(trace),
  };
  const named = [["session.id", session], ...Object.entries(own).map(([name, value]) => [`pawl.${name}`, value])];
  return Object.fromEntries(named.filter(([, value]) => value !== undefined));
}

function authorityIn(file: string, { state, home }: Place): Buffer {
  const expanded = file.replace(/^~(?=\/)/, () => home);
  return fs.readFileSync(resolve(state, expanded));
}

export function connect(place: Place, { url, headers, attributes, ca }: Destination): Collector {
  const httpAgentOptions = { keepAlive: true, ca: ca && authorityIn(ca, place) };
  const exporter = new OTLPLogExporter({ url, headers, timeoutMillis: TIMEOUT_MS, httpAgentOptions });
  const origin = { "service.name": "pawl", "host.name": hostname(), "user.name": userName(place) };
  const shared = {
    resource: resourceFromAttributes({ ...origin, ...attributes }),
    instrumentationScope: { name: "pawl" },
  };

  const logOf = ({ record, position }: Entry): LogRecord => {
    const uid = createHash("sha256").update([hostname(), place.state, position, record.at].join("\0")).digest("hex");
    return {
      ...shared,
      ...(record.verdict === "ask" || record.verdict === "deny" ? WARN : INFO),
      hrTime: millisToHrTime(Date.parse(record.at)),
      hrTimeObserved: millisToHrTime(Date.now()),
      eventName: `pawl.${record.point}`,
      body: record.summary,
      attributes: { "log.record.uid": uid.slice(0, 32), ...attributesOf(record) },
      droppedAttributesCount: 0,
    };
  };

  const collector: Collector = {
    async send(entries) {
      const logs = entries.map(logOf);
      const stopWatching = watchAnswers(url);
      const result = await new Promise<ExportResult>((done) => exporter.export(logs, done));
      const answer = stopWatching();
      const error: ExportError | undefined =
        result.code === ExportResultCode.SUCCESS ? undefined : (result.error ?? new Error());
      // A proxy in front of a collector may take less at once.
      if (error?.code === 413 && entries.length > 1) {
        const half = Math.ceil(entries.length / 2);
        return [...(await collector.send(entries.slice(0, half))), ...(await collector.send(entries.slice(half)))];
      }
      const rejection = rejectionIn(answer, error, entries.length);
      return rejection ? [rejection] : [];
    },
    close: () => exporter.shutdown(),
  };
  return collector;
}
