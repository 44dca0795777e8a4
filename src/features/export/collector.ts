// Journal records as OpenTelemetry logs. The exporter is slow to load: import this module only when there is something to send.
import { createHash } from "node:crypto";
import { channel } from "node:diagnostics_channel";
import fs from "node:fs";
import type { ClientRequest, IncomingMessage } from "node:http";
import { hostname, userInfo } from "node:os";
import { basename, resolve } from "node:path";
import { type ExportResult, ExportResultCode, millisToHrTime } from "@opentelemetry/core";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { expecting } from "../../system/expected.ts";
import type { Place } from "../../system/place.ts";
import { type JournalRecord, rulesOf } from "../journal/record.ts";
import type { Destination } from "./destination.ts";

export interface Entry {
  readonly record: JournalRecord;
  /** Its file and offset, which are the same whenever it is sent. */
  readonly position: string;
}

export interface Collector {
  /** Rejects, naming the cause, unless the collector acknowledges. */
  send(entries: readonly Entry[]): Promise<void>;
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

function describe(error: (Error & { code?: unknown }) | undefined): string {
  if (typeof error?.code === "number") return `it answered ${error.code} ${error.message}`.trim();
  return error?.message || String(error?.code ?? "it gave no reason");
}

/** A proxy in front of a collector may take less at once. The same batch would then be refused for ever. */
const isTooLarge = (error: (Error & { code?: unknown }) | undefined): boolean => error?.code === 413;

function authorityIn(file: string, { state, home }: Place): Buffer {
  const expanded = file.replace(/^~(?=\/)/, () => home);
  return fs.readFileSync(resolve(state, expanded));
}

/**
 * The exporter takes any 2xx for an acknowledgement, even a proxy's login page, and does not show the answer.
 * The function that is returned stops watching, and gives the start of the last one.
 */
function watchAnswers(url: string): () => string {
  const { pathname } = new URL(url);
  const responses = channel("http.client.response.finish");
  let start = "";
  const watch = (message: unknown): void => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    if (request.path.split("?")[0] !== pathname) return;
    start = "";
    response.on("data", (chunk) => {
      start ||= String(chunk).trimStart();
    });
  };
  responses.subscribe(watch);
  return () => {
    responses.unsubscribe(watch);
    return start;
  };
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
      const { code, error } = await new Promise<ExportResult>((done) => exporter.export(logs, done));
      const answer = stopWatching();
      if (isTooLarge(error) && entries.length > 1) {
        const half = Math.ceil(entries.length / 2);
        await collector.send(entries.slice(0, half));
        return collector.send(entries.slice(half));
      }
      if (code !== ExportResultCode.SUCCESS) throw new Error(describe(error));
      if (answer.startsWith("<")) throw new Error("it answered with a web page, so it is no collector");
    },
    close: () => exporter.shutdown(),
  };
  return collector;
}
