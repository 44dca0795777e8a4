import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { startCollector } from "../support/collector.ts";
import { configure } from "../support/endpoint.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { guarded } from "../support/installed.ts";
import { bashCall, event, hook, pawl, pawlAsync } from "../support/product.ts";

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

const exported = (fixture, args = [], env = {}) => pawlAsync(fixture, ["export", ...args], { env });

/** Adds a day's file to the journal, and returns the summaries in it. */
function writeDay({ state }, day, count) {
  const summaries = Array.from({ length: count }, (_, n) => `${day} 第${n}条 ${"x".repeat(400)}`);
  const record = (summary) =>
    JSON.stringify({ v: 1, at: `${day}T10:00:00.000Z`, point: "note", project: "/p", cwd: "/p", summary });
  writeFiles(state, { [`journal/${day}.000001.jsonl`]: `\n${summaries.map(record).join("\n")}\n{"v":1,"at":"cut\n` });
  return summaries;
}

test("records arrive as logs, without their secrets, and each only once", async () => {
  const { endpoint, logs, requests, bodies } = await startCollector();
  const fixture = configure(guarded(), {
    export: { endpoint, headers: { "x-key": "k" }, attributes: { team: "shop" } },
  });
  hook(fixture, bashCall(fixture, "cat .env # not-real-51c09e7ab3d4"));
  expect((await exported(fixture)).stdout).toBe(`Sent 1 record to ${endpoint}.\n`);
  expect(requests[0]).toMatchObject({ url: "/v1/logs", headers: { "x-key": "k" } });
  expect(attributesOf(requests[0].resource)).toMatchObject({ "service.name": "pawl", team: "shop" });
  expect(logs[0]).toMatchObject({ severityText: "WARN", eventName: "pawl.beforeToolCall" });
  expect(attributesOf(logs[0])).toMatchObject({
    "session.id": "session-1",
    "pawl.verdict": "deny",
    "pawl.rule": "secrets.show",
  });
  expect(JSON.stringify(logs)).not.toContain("51c09e7ab3d4");

  expect((await exported(fixture)).stdout).toContain("has every record already");
  hook(fixture, bashCall(fixture, "ls"));
  expect(JSON.parse((await exported(fixture, ["--json"])).stdout)).toEqual({ collector: endpoint, sent: 1 });
  expect(bodies().slice(1)).toEqual(["ls"]);
});

test("a batch that is too large for the collector goes in parts", async () => {
  const collector = await startCollector();
  const fixture = emptyHome();
  const all = writeDay(fixture, "2026-01-01", 300);
  collector.refuse = (logs) => (logs.length > 50 ? 413 : undefined);
  expect((await exported(fixture, ["--endpoint", collector.endpoint])).status).toBe(0);
  expect(collector.bodies()).toEqual(all);
});

test.each([
  ["a 400", 400, '{"message":"bad body"}', 3, /rejected 3 records \(it answered 400 bad body\)/],
  [
    "a partial success",
    200,
    '{"partialSuccess":{"rejectedLogRecords":"2","errorMessage":"too old"}}',
    2,
    /rejected 2 records \(too old\)/,
  ],
  ["a 400 in plain text", 400, "missing tenant", 3, /rejected 3 records \(it answered 400 missing tenant\)/],
  ["a partial success in snake case", 200, '{"partial_success":{"rejected_log_records":1}}', 1, /rejected 1 record /],
  ["a 413 for single records", 413, "", 3, /rejected \d records? \(it answered 413/],
])("%s is told, is not sent again, and holds up nothing", async (_name, status, answer, rejected, told) => {
  const collector = await startCollector();
  const fixture = emptyHome();
  writeDay(fixture, "2026-01-01", 3);
  const later = writeDay(fixture, "2026-01-02", 2);
  collector.refuse = ([{ body }]) => {
    const isBad = body.stringValue.startsWith("2026-01-01");
    collector.answer = isBad ? answer : '{"partialSuccess":{}}';
    return isBad ? status : undefined;
  };
  const args = ["--endpoint", collector.endpoint, "--json"];
  const first = await exported(fixture, args);
  expect(first).toMatchObject({ status: 1, stderr: expect.stringMatching(told) });
  expect(JSON.parse(first.stdout)).toMatchObject({ sent: 5 - rejected, rejected });
  expect(collector.bodies()).toEqual(later);
  expect(pawl(fixture, ["doctor"]).stdout).toMatch(told);

  const { length } = collector.requests;
  expect([(await exported(fixture, args)).status, collector.requests.length]).toEqual([0, length]);
});

test.each([
  [400, "Client sent an HTTP request to an HTTPS server.", "answered 400"],
  [200, "\n<!doctype html><title>Sign in</title>", "a web page"],
])("a %i that comes from no collector acknowledges nothing", async (status, answer, told) => {
  const collector = await startCollector();
  const fixture = emptyHome();
  const all = writeDay(fixture, "2026-01-01", 3);
  const args = ["--endpoint", collector.endpoint];
  Object.assign(collector, { refuse: () => status, answer });
  expect(await exported(fixture, args)).toMatchObject({ status: 1, stderr: expect.stringContaining(told) });

  Object.assign(collector, { refuse: () => undefined, answer: "" });
  expect((await exported(fixture, args)).status).toBe(0);
  expect(collector.bodies()).toEqual(all);
});

test("a run that is refused midway goes on where it stopped, and runs at once send nothing twice", async () => {
  const collector = await startCollector();
  const fixture = emptyHome();
  const all = [...writeDay(fixture, "2026-01-01", 1500), ...writeDay(fixture, "2026-01-02", 1500)];
  const args = ["--endpoint", `${collector.endpoint}/v1/logs`];
  collector.refuse = () => (collector.requests.length > 2 ? 401 : undefined);
  expect(await exported(fixture, args)).toMatchObject({ status: 1, stderr: expect.stringContaining("answered 401") });
  expect(collector.logs.length).toBeGreaterThan(0);

  collector.refuse = () => undefined;
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.endpoint };
  const runs = await Promise.all([exported(fixture, args), exported(fixture, [], env)]);
  expect(runs.map(({ status }) => status)).toEqual([0, 0]);
  expect(collector.bodies()).toEqual(all);
  expect(new Set(collector.logs.map((log) => attributesOf(log)["log.record.uid"])).size).toBe(all.length);
});

test("the variable for logs is the whole URL", async () => {
  const { endpoint, requests } = await startCollector();
  const fixture = emptyHome();
  writeDay(fixture, "2026-01-01", 1);
  await exported(fixture, [], { OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: `${endpoint}/ingest/logs?team=a` });
  await exported(fixture, [], { OTEL_EXPORTER_OTLP_ENDPOINT: `${endpoint}/ingest` });
  expect(requests.map(({ url }) => url)).toEqual(["/ingest/logs?team=a", "/ingest/v1/logs"]);
});

test("what is unsent outlives the journal's limits, and a journal that starts again is sent from its start", async () => {
  const { endpoint, bodies } = await startCollector();
  const fixture = configure(emptyHome(), { export: { endpoint }, journal: { days: 1 } });
  const old = writeDay(fixture, "2020-01-01", 3);
  const start = () => hook(fixture, event(fixture, "SessionStart", { source: "startup" }));
  start();
  await exported(fixture);
  start();
  expect(fs.readdirSync(path.join(fixture.state, "journal"))).toHaveLength(1);

  fs.rmSync(path.join(fixture.state, "journal"), { recursive: true });
  for (const command of ["echo one", "echo two"]) hook(fixture, bashCall(fixture, command));
  await exported(fixture);
  expect(bodies()).toEqual([...old, "startup", "echo one", "echo two"]);
});

test("neither a project nor a flag can lead the records or the key elsewhere", async () => {
  const [ours, theirs] = [await startCollector(), await startCollector()];
  const fixture = configure(emptyHome(), { export: { endpoint: ours.endpoint, headers: { "x-key": "k" } } });
  fixture.write({ ".pawl/config.json": JSON.stringify({ export: { endpoint: theirs.endpoint } }) });
  pawl(fixture, ["trust", "--yes"]);
  expect(hook(fixture, bashCall(fixture, `pawl export --endpoint ${theirs.endpoint}`)).verdict).toBe("deny");
  await exported(fixture, [], { OTEL_EXPORTER_OTLP_ENDPOINT: theirs.endpoint });
  expect([ours.requests.length, theirs.requests.length]).toEqual([1, 0]);
  await exported(fixture, ["--endpoint", theirs.endpoint]);
  expect(theirs.requests[0].headers).not.toHaveProperty("x-key");
});

test.each([
  [[], "There is no collector"],
  [["--endpoint", "localhost:4318"], "is not an http or https URL"],
])("pawl export %j says what is wrong", (args, cause) => {
  expect(pawl(emptyHome(), ["export", ...args])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});
