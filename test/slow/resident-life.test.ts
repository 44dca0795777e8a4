import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { readStarter } from "../../src/runtime/resident/address.ts";
import { removeTree } from "../../src/system/files.ts";
import { configure } from "../support/endpoint.ts";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { flipBit, guarded, harmless, isRunning, runtimeFile } from "../support/installed.ts";
import { bashCall, event, hook, init, install, installedHook, pawl } from "../support/product.ts";
import { expectRightAnswers, gone, warm, withoutColdPath } from "../support/resident.ts";

/** `init` copies the runtime anew when the installed one is not this very build. */
function upgrade(fixture) {
  flipBit(runtimeFile(fixture, "program.cjs"));
  init(fixture);
}

describe("the resident's life", () => {
  test.each([
    ["it is idle", (fixture) => configure(fixture, { resident: { idle: 1 } })],
    ["it is switched off", (fixture) => configure(fixture, { resident: { enabled: false } })],
    ["its state folder goes", ({ state }) => removeTree(state)],
    ["init replaces the runtime", upgrade],
  ])("it exits when %s", async (_name, change) => {
    const fixture = guarded();
    const address = await warm(fixture);
    change(fixture);
    const hadState = fs.existsSync(fixture.state);
    await gone(address);
    expect(fs.existsSync(fixture.state)).toBe(hadState);
  });

  test("it is gone when uninstall returns", async () => {
    const fixture = guarded();
    const { pid } = await warm(fixture);
    expect(pawl(fixture, ["uninstall", "--yes"]).status).toBe(0);
    expect(isRunning(pid)).toBe(false);
    expect(fs.existsSync(path.join(fixture.state, "runtime"))).toBe(false);
  });

  test("one that is still starting is gone too, and leaves no failure on the record", async () => {
    const fixture = guarded();
    const slowStart = `if (process.argv[2] === "resident") {
      const nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      while (require("node:fs").existsSync(__filename)) nap(10);
      nap(500);
    }`;
    const start = runtimeFile(fixture, "start.cjs");
    fs.writeFileSync(start, `${slowStart}\n${fs.readFileSync(start, "utf8")}`);
    installedHook(fixture, harmless(fixture));
    const pid = await vi.waitUntil(() => readStarter(runtimeFile(fixture)), { timeout: 60_000 });

    expect(pawl(fixture, ["uninstall", "--yes"])).toMatchObject({ status: 0, stderr: "" });
    expect(isRunning(pid)).toBe(false);
    expect(fs.readdirSync(fixture.state).filter((name) => /^(?:runtime|failures)/.test(name))).toEqual([]);
  });

  test("while it is switched off, none starts, and a project cannot switch it on", () => {
    const fixture = configure(guarded(), { resident: { enabled: false } });
    fixture.write({ ".pawl/config.json": JSON.stringify({ resident: { enabled: true } }) });
    pawl(fixture, ["trust", "--yes"]);
    expectRightAnswers(fixture);
    expect(fs.readdirSync(runtimeFile(fixture)).filter((name) => name.startsWith("resident"))).toEqual([]);
  });

  test("it does not hide a runtime that was damaged after it started", async () => {
    const fixture = guarded();
    await warm(fixture);
    flipBit(runtimeFile(fixture, "hook.cjs"));
    expect(installedHook(fixture, harmless(fixture))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is damaged"),
    });
  });
});

test.each([
  ["Linux", "/proc", "-ge 5"],
  ["no /proc and an old bash", "/no-proc", "-ge 99"],
])("warm and cold agree, whatever the folder and the environment, with %s", async (_name, proc, bash) => {
  const fixture = install(createFixture());
  const launcher = path.join(fixture.state, "hook.bash");
  fs.writeFileSync(launcher, fs.readFileSync(launcher, "utf8").replaceAll("/proc", proc).replace("-ge 5", bash));
  fixture.write({ "odd 'dir' 目录/keep.txt": "The only copy.\n" });
  await warm(fixture);
  const secret = 'v"a\\l$u`e\n密钥\t\x1b-7c1d09e4b6a2';
  const result = { tool_response: { stdout: `${secret} ${FAKE_SECRET} ${"é".repeat(9000)}` } };
  const payloads = [
    ...[
      "ls",
      'rm -rf "$TARGET"',
      "cat $FILE",
      "echo $MY_TOKEN",
      "rm keep.txt",
      "rm -rf ../notes",
      "git reset --hard",
    ].map((command) => bashCall(fixture, command)),
    bashCall(fixture, "./show", { hook_event_name: "PostToolUse", ...result }),
    event(fixture, "UserPromptSubmit", { prompt: "Read @.env" }),
  ];
  const settings = [
    { cwd: fixture.project, env: { TARGET: "dist", FILE: "README.md", LANG: "C" } },
    {
      cwd: path.join(fixture.project, "odd 'dir' 目录"),
      env: { TARGET: "../odd 'dir' 目录", FILE: "../.env", MY_TOKEN: secret },
    },
    {
      cwd: path.join(fixture.project, "src"),
      env: { MY_TOKEN: secret, LC_ALL: "C", CLAUDE_CODE_SESSION_ATTENDED: "1" },
    },
  ];
  const verdicts = new Set();
  for (const [index, options] of settings.entries()) {
    for (const { cwd, ...payload } of payloads) {
      const cold = hook(fixture, { ...payload, session_id: `cold-${index}` }, options);
      const send = () => installedHook(fixture, { ...payload, session_id: `warm-${index}` }, options);
      expect(withoutColdPath(fixture, send)).toEqual(cold);
      verdicts.add(cold.verdict);
    }
  }
  expect(verdicts.size).toBe(3);
});
