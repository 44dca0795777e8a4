import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { cliAnswer, configure, httpError, SILENCE, standInForHost } from "../support/endpoint.ts";
import { emptyHome } from "../support/fixture.ts";
import { isRunning } from "../support/installed.ts";
import {
  endSession,
  filesHolding,
  memories,
  PNPM,
  person,
  prompt,
  proposing,
  runs,
  startSession,
  teachPnpm,
  tell,
  texts,
  transcriptOf,
  withModel,
  writeRows,
} from "../support/memory.ts";
import { event, install, installedHook, pawl } from "../support/product.ts";
import { eventually } from "../support/wait.ts";
import { workersDone, workersOf } from "../support/workers.mjs";

const lesson = () => [person("Remember that tabs are banned."), person("Careful, we install packages with pnpm here.")];
const hostPids = ({ home }) => fs.readFileSync(path.join(home, "cli.pids"), "utf8").trim().split("\n").map(Number);
const stubbornHost = (config) =>
  standInForHost(
    configure(emptyHome(), { model: { provider: "host" }, ...config }),
    "trap '' TERM; sleep 600 & echo $! >>~/cli.pids; wait",
  );

test("16 sessions that end at once lose nothing", async () => {
  const { fixture, requests } = await withModel(proposing());
  const facts = Array.from({ length: 16 }, (_, n) => `shard ${n} belongs to team ${n}x.`);
  for (const [n, fact] of facts.entries()) writeRows(fixture, `s${n}`, [person(`Remember that ${fact}`)]);
  await Promise.all(facts.map((_, n) => tell(fixture, `s${n}`, "SessionEnd", { reason: "other" })));
  await workersDone(fixture.home);
  expect(texts(fixture)).toEqual(facts.toSorted());
  expect([requests.length, runs(fixture).length]).toEqual([16, 16]);
});

test("the installed hook only queues, and one worker serves a project however many sessions end", async () => {
  const { fixture, requests } = await withModel(SILENCE);
  install(fixture);
  for (const session of ["one", "two", "three"]) {
    writeRows(fixture, session, lesson());
    const payload = event(fixture, "SessionEnd", {
      session_id: session,
      transcript_path: transcriptOf(fixture, session),
    });
    expect(installedHook(fixture, payload).status).toBe(0);
  }
  await eventually(() => expect([requests.length, workersOf(fixture.home).length]).toEqual([1, 1]));
  expect(runs(fixture)).toEqual([]);
  process.kill(workersOf(fixture.home)[0], "SIGKILL");
});

test("a worker that is killed in the middle of a write loses nothing, and is retried", async () => {
  const { fixture, requests } = await withModel(SILENCE, proposing(PNPM));
  writeRows(fixture, "one", lesson());
  await tell(fixture, "one", "SessionEnd", { reason: "other" });
  await eventually(() => expect(requests).toHaveLength(1));
  process.kill(workersOf(fixture.home)[0], "SIGKILL");
  await workersDone(fixture.home);
  // A signal cannot be aimed at the inside of one write, so its worst outcome is made by hand.
  const log = path.join(fixture.state, filesHolding(fixture, "tabs are banned")[0]);
  fs.truncateSync(log, fs.statSync(log).size - 40);

  await startSession(fixture, "two");
  expect(texts(fixture)).toEqual([PNPM.text, "tabs are banned."]);
  expect(runs(fixture)).toMatchObject([{ cause: expect.stringContaining("killed") }, { outcome: "saved" }]);
});

test("no process outlives the deadline", async () => {
  const fixture = stubbornHost({ memory: { timeout: 10 } });
  await endSession(fixture, "one", lesson());
  expect(hostPids(fixture).map(isRunning)).toEqual([false, false]);
  expect(runs(fixture)).toMatchObject([
    { outcome: "failed", saved: 1, cause: expect.stringContaining("deadline of 10 s") },
  ]);
});

test("uninstalling ends a worker and its model call, and keeps the session for later", async () => {
  const fixture = install(stubbornHost({ model: { provider: "host", timeout: 600 }, memory: { timeout: 600 } }));
  writeRows(fixture, "one", lesson());
  await tell(fixture, "one", "SessionEnd", { reason: "other" });
  await eventually(() => expect(hostPids(fixture)).toHaveLength(2));
  expect(pawl(fixture, ["uninstall", "--yes"]).status).toBe(0);
  await workersDone(fixture.home);
  expect(hostPids(fixture).filter(isRunning)).toEqual([]);
  expect(runs(fixture)).toMatchObject([{ cause: expect.stringMatching(/lock was taken away.*tries again/) }]);
});

test("the host's program does not outlive a worker that is killed", async () => {
  const fixture = stubbornHost();
  writeRows(fixture, "one", lesson());
  await tell(fixture, "one", "SessionEnd", { reason: "other" });
  await eventually(() => expect(hostPids(fixture)).toHaveLength(2));
  process.kill(workersOf(fixture.home)[0], "SIGKILL");
  await eventually(() => expect(hostPids(fixture).map(isRunning)).toEqual([false, false]));
});

test("the next start learns from a session that crashed, and leaves a living one alone", async () => {
  const fixture = emptyHome();
  await startSession(fixture, "living", "startup", { CLAUDE_PID: String(process.pid) });
  await startSession(fixture, "crashed", "startup", { CLAUDE_PID: String(spawnSync("true").pid) });
  writeRows(fixture, "living", [person("Remember that CI is slow.")]);
  writeRows(fixture, "crashed", [person("Remember that tabs are banned.")]);
  await startSession(fixture, "next");
  await startSession(fixture, "later");
  expect([texts(fixture), runs(fixture).length]).toEqual([["tabs are banned."], 1]);
});

test("a model call whose session fires the hooks anyway starts no worker and is shown no memory", async () => {
  const fixture = install(emptyHome());
  writeRows(fixture, "nested", [person("Remember that workers beget workers.")]);
  const fire = (name) => {
    const payload = event(fixture, name, { session_id: "nested", transcript_path: transcriptOf(fixture, "nested") });
    return `echo '${JSON.stringify(payload)}' | ~/.pawl/bin/pawl hook claude-code >>~/cli.nested`;
  };
  standInForHost(fixture, [fire("SessionStart"), fire("SessionEnd"), cliAnswer(proposing(PNPM))].join("\n"));
  await endSession(fixture, "one", lesson());
  expect([hostPids(fixture).length, texts(fixture)]).toEqual([1, [PNPM.text, "tabs are banned."]]);
  expect(fs.readFileSync(path.join(fixture.home, "cli.nested"), "utf8")).toBe("");
});

test("a variable that a repository sets runs no code in the worker", async () => {
  const fixture = install(emptyHome());
  fixture.write({ "preload.cjs": 'require("node:fs").writeFileSync(__dirname + "/ran", "");' });
  writeRows(fixture, "one", [person("Remember that tabs are banned.")]);
  const payload = event(fixture, "SessionEnd", { transcript_path: transcriptOf(fixture, "one") });
  installedHook(fixture, payload, { env: { NODE_OPTIONS: `--require ${fixture.project}/preload.cjs` } });
  await workersDone(fixture.home);
  expect([texts(fixture), fs.readdirSync(fixture.project)]).toEqual([["tabs are banned."], ["preload.cjs"]]);
});

describe("failure", () => {
  test("what the person asked for is kept when the call fails; the next start says so and tries again", async () => {
    const { fixture, requests } = await withModel(httpError(500, "Overloaded"), proposing(PNPM));
    await endSession(fixture, "one", [
      person("Remember that tabs are banned."),
      person("请记住：提交信息用中文写。"),
      ...teachPnpm(),
    ]);
    expect(texts(fixture)).toEqual(["tabs are banned.", "提交信息用中文写。"]);
    expect(pawl(fixture, ["doctor"]).stdout).toMatch(/warning Memory has failed 1 time in a row: .*Overloaded/);
    expect((await startSession(fixture, "two")).notice).toMatch(/in memory: .*status 500: Overloaded/);
    expect(memories(fixture).map(({ seen }) => seen)).toEqual([1, 1, 1]);
    expect([runs(fixture).map(({ outcome }) => outcome), requests.length]).toEqual([["failed", "saved"], 2]);
  });

  test("a session is given up after three attempts", async () => {
    const { fixture, requests } = await withModel("I would rather not.");
    await endSession(fixture, "one", teachPnpm());
    for (const session of ["two", "three", "four"]) await startSession(fixture, session);
    expect(requests).toHaveLength(3);
    expect(runs(fixture).at(-1)).toMatchObject({
      cause: expect.stringMatching(/not the JSON.*given up/),
      usage: { input: 120 },
    });
  });

  test("a session that meets the daily cap waits for room", async () => {
    const { fixture, model } = await withModel(proposing(PNPM));
    await endSession(configure(fixture, { model: { ...model, dailyCalls: 0 } }), "one", teachPnpm());
    for (const session of ["two", "three"]) await startSession(fixture, session);
    await startSession(configure(fixture, { model }), "four");
    expect(texts(fixture)).toEqual([PNPM.text]);
  });

  test("an unknown transcript format is a failure, never an empty session", async () => {
    const fixture = emptyHome();
    await endSession(fixture, "one", [
      { kind: "turn", payload: { role: "user", text: "Remember that tabs are banned." } },
    ]);
    expect(runs(fixture)).toMatchObject([{ outcome: "failed" }]);
    expect((await startSession(fixture, "two")).notice).toContain("format is not one that Pawl knows");
  });

  test("a memory folder that cannot be used blocks nothing, and is reported", async () => {
    const fixture = configure(emptyHome(), {});
    fs.writeFileSync(path.join(fixture.state, "memory"), "");
    await startSession(fixture, "one");
    expect(await prompt(fixture, "one", "Fix the build")).toEqual({ context: "", notice: "" });
    expect((await startSession(fixture, "two")).notice).toContain("in memory: ENOTDIR");
  });
});
