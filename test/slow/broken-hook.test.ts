// Every way in which the installed hook can break, through the registered command.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { expectBlocked, expectOnlyNotices, inject, launcherFile, midway, NEVER_SETTLE } from "../support/faults.ts";
import { emptyHome, tempDir } from "../support/fixture.ts";
import { cacheFile, flipBit, guarded, harmful, harmless, runtimeFile } from "../support/installed.ts";
import { bashCall, cli, installedHook, pawl, run } from "../support/product.ts";
import { eventually } from "../support/wait.ts";

const FAULTS = [
  ["no state folder", ({ state }) => fs.rmSync(state, { recursive: true }), /No such file/],
  ["an empty launcher", (f) => fs.writeFileSync(launcherFile(f), ""), /not working/],
  ["a cut-off launcher", (f) => fs.truncateSync(launcherFile(f), 1500), /not working/],
  ["no runtime", (f) => fs.rmSync(runtimeFile(f), { recursive: true }), /ended without an answer/],
  ["an empty starter", (f) => fs.writeFileSync(runtimeFile(f, "start.cjs"), ""), /ended without an answer/],
  ["no bundle", (f) => fs.rmSync(runtimeFile(f, "hook.cjs")), /no such file.*hook\.cjs/],
  ["an empty bundle", (f) => fs.writeFileSync(runtimeFile(f, "hook.cjs"), ""), /hook\.cjs is damaged/],
  ["a syntax error", inject("]"), /Unexpected token/],
  ["a throw while loading", inject('throw new Error("boom")'), /boom/],
  ["a throw from a callback", inject('process.nextTick(() => { throw new Error("boom") })'), /boom/],
  ["process.exit(0) while loading", inject("process.exit(0)"), /ended without an answer/],
  ["process.exit(0) in mid-work", midway("process.exit(0)"), /could not check it/],
  ["the launcher's own exit code", inject("process.exit(77)"), /ended without an answer/],
  ["a reply printed on stdout", inject('console.log("0 {}"); process.exit(0)'), /ended without an answer/],
  ["half a reply", inject('require("node:fs").writeSync(3, "0 {"); process.exit(0)'), /ended without an answer/],
  [
    "a promise that never settles",
    inject(`${NEVER_SETTLE}; globalThis.setTimeout = () => ({ unref() {} })`),
    /ended before it had an answer/,
  ],
  ["a kill", midway('process.kill(process.pid, "SIGKILL")'), /ended without an answer/],
];

test.each(FAULTS)("%s blocks a call, and neither drops a prompt nor loops a stop", async (_name, damage, cause) => {
  const fixture = guarded();
  damage(fixture);
  await Promise.all([expectBlocked(fixture, cause), expectOnlyNotices(fixture)]);
});

test("without Node a call is blocked, until a version manager has another", async () => {
  const fixture = emptyHome();
  const node = path.join(tempDir(), "node");
  fs.copyFileSync(process.execPath, node);
  const args = [cli, "init", "--host", "claude-code", "--yes"];
  expect(run(fixture, node, args, { env: { PATH: path.dirname(node) } }).status).toBe(0);
  fs.rmSync(node);
  await Promise.all([expectBlocked(fixture, /Node\.js is no longer at/), expectOnlyNotices(fixture)]);

  const other = path.join(fixture.home, ".nvm/versions/node/v22.1.0/bin/node");
  fs.mkdirSync(path.dirname(other), { recursive: true });
  fs.symlinkSync(process.execPath, other);
  expect(installedHook(fixture, harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  expect(pawl(fixture, ["doctor"]).stdout).toContain("Node.js is no longer at");
});

describe("bad input", () => {
  const fixture = guarded();
  const whole = JSON.stringify(harmless(fixture));

  test.each([
    ["empty", "", "is empty"],
    ["cut off", whole.slice(0, -9), "cut off"],
    ["cut off before the event's name", whole.slice(0, 30), "cut off"],
    ["not an object", "[]", "not a JSON object"],
    ["over 16 MB", JSON.stringify(bashCall(fixture, "#".repeat(17 * 2 ** 20))), "16 MB"],
    ["nested too deeply", "[".repeat(201), "200 levels"],
  ])("that is %s blocks a call and nothing else", (_name, input, cause) => {
    expect(installedHook(fixture, input, { event: "PreToolUse" })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
    for (const name of ["UserPromptSubmit", "Stop"]) {
      const { status, reply } = installedHook(fixture, input, { event: name });
      expect([status, reply]).toEqual([0, { systemMessage: expect.stringContaining(cause) }]);
    }
  });
});

test.each([
  ["missing", (file) => fs.rmSync(file)],
  ["empty", (file) => fs.writeFileSync(file, "")],
  ["cut off", (file) => fs.truncateSync(file, 4096)],
  ["zeroed", (file) => fs.writeFileSync(file, Buffer.alloc(4096))],
  ["one bit off", flipBit],
])("a code cache that is %s changes no verdict, and is made again", async (_name, damage) => {
  const fixture = guarded();
  const file = cacheFile(fixture);
  damage(file);
  expect(installedHook(fixture, harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });
  await eventually(() => {
    const bytes = fs.readFileSync(file);
    expect(bytes.length).toBeGreaterThan(10_000);
    expect(bytes.subarray(0, bytes.length / 2).equals(bytes.subarray(bytes.length / 2))).toBe(true);
  });
  const { ino } = fs.statSync(file);
  expect(installedHook(fixture, harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  expect(pawl(fixture, ["doctor"]).status).toBe(0);
  expect(fs.statSync(file).ino).toBe(ino);
});
