// Each of these outlasts a deadline of the product.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { expectBlocked, expectOnlyNotices, launcherFile, midway, NEVER_SETTLE } from "../support/faults.ts";
import { writeFiles } from "../support/fixture.ts";
import { guarded, harmless, injectIntoHook, isRunning, runtimeFile } from "../support/installed.ts";
import { start, startInstalledHook, startPawl } from "../support/product.ts";
import { eventually } from "../support/wait.ts";

const noteOwnPid = (fixture) =>
  `require("node:fs").writeFileSync(${JSON.stringify(path.join(fixture.home, "pid"))}, String(process.pid))`;
const notedPid = (fixture) => Number(fs.readFileSync(path.join(fixture.home, "pid"), "utf8"));

describe.concurrent("a hook that takes long", () => {
  const sleepForever = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";

  test("is ended when it loops for ever, even if it ignores SIGTERM", async () => {
    const fixture = guarded();
    midway(`process.on("SIGTERM", () => {}); ${noteOwnPid(fixture)}; for (;;);`)(fixture);
    const { status, stderr } = await startInstalledHook(fixture, harmless(fixture)).done;
    expect([status, stderr]).toEqual([2, expect.stringContaining("no answer in 15 seconds")]);
    await eventually(() => expect(isRunning(notedPid(fixture))).toBe(false));
  });

  test("holds up neither a prompt nor a stop for good", async () => {
    const fixture = guarded();
    midway(sleepForever)(fixture);
    await expectOnlyNotices(fixture);
  });

  test.each([
    ["the launcher", (fixture, payload) => startInstalledHook(fixture, payload)],
    [
      "no launcher",
      (fixture, payload) => startPawl(fixture, ["hook", "claude-code"], { input: JSON.stringify(payload) }),
    ],
  ])("withholds a call's output when somebody's hook loops for ever, with %s", async (_route, send) => {
    const fixture = guarded();
    const hook = 'export default (hooks) => { hooks.intercept("afterToolCall", async () => { await 0; for (;;); }); };';
    writeFiles(fixture.state, { "hooks/loop.ts": hook });
    const result = { hook_event_name: "PostToolUse", tool_response: { stdout: "not-real-51c09e7ab3d4", stderr: "" } };
    const { status, stdout } = await send(fixture, { ...harmless(fixture), ...result }).done;
    expect([status, JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout]).toEqual([
      0,
      expect.stringContaining("has withheld"),
    ]);
  });

  test("blocks when a promise never settles and a timer keeps it alive", async () => {
    const fixture = guarded();
    injectIntoHook(fixture, `${NEVER_SETTLE}; setInterval(() => console.log("w"), 100)`);
    await expectBlocked(fixture, /no answer in 15 seconds/);
  });

  test("blocks when its input never ends", async () => {
    const fixture = guarded();
    const { child, done } = startInstalledHook(fixture, null, { event: "PreToolUse" });
    child.stdin.write('{"hook_event_name":');
    expect((await done).status).toBe(2);
  });

  test("may go past the deadline while it sends heartbeats", async () => {
    const fixture = guarded();
    const beat =
      'require("node:fs").writeSync(3, "w\\n"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000)';
    injectIntoHook(fixture, `for (let second = 0; second < 17; second++) { ${beat} }`);
    expect(await startInstalledHook(fixture, harmless(fixture)).done).toMatchObject({ status: 0, stdout: "" });
  });
});

test("a launcher that is terminated lets Node clean up", async () => {
  const fixture = guarded();
  const cleanUp = 'require("node:fs").writeFileSync("cleaned", ""); process.exit()';
  const script = `process.on("SIGTERM", () => { ${cleanUp} }); setInterval(() => {}, 1000); ${noteOwnPid(fixture)}`;
  fs.writeFileSync(runtimeFile(fixture, "start.cjs"), script);
  const { child, done } = start(fixture, "/bin/bash", ["-p", launcherFile(fixture), "claude-code", "Stop", "notify"]);
  await eventually(() => expect(notedPid(fixture)).toBeGreaterThan(0));
  child.kill("SIGTERM");
  expect((await done).status).toBe(1);
  expect(fs.existsSync(path.join(fixture.project, "cleaned"))).toBe(true);
});
