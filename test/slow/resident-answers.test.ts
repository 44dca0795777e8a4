import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, writeFiles } from "../support/fixture.ts";
import { guarded, harmless, runtimeFile } from "../support/installed.ts";
import { bashCall, event, hook, init, install, installedHook, pawl, startInstalledHook } from "../support/product.ts";
import { addressOf, expectRightAnswers, warm, withoutColdPath } from "../support/resident.ts";
import { eventually } from "../support/wait.ts";

const journalOf = (fixture) => JSON.parse(pawl(fixture, ["log", "--json", "--limit", "1000"]).stdout);

test("neither init, doctor nor `pawl hook` starts one; calls that come at once start one, which then answers", async () => {
  const fixture = init(guarded("my home 家"));
  pawl(fixture, ["doctor"]);
  hook(fixture, harmless(fixture));
  expect(fs.readdirSync(runtimeFile(fixture)).filter((name) => name.startsWith("resident"))).toEqual([]);

  await Promise.all(Array.from({ length: 6 }, () => startInstalledHook(fixture, harmless(fixture)).done));
  const { pid } = await warm(fixture);
  expect(fs.statSync(runtimeFile(fixture, "resident")).mode & 0o777).toBe(0o600);
  withoutColdPath(fixture, () => expectRightAnswers(fixture));
  expect(pawl(fixture, ["doctor"]).stdout).toContain(`as process ${pid}`);
  expect(addressOf(fixture).pid).toBe(pid);
});

describe("what it answers", () => {
  test("a change of config, a pause and a change on disk count from the next call", async () => {
    const fixture = guarded();
    await warm(fixture);
    const verdict = (command) =>
      withoutColdPath(fixture, () => installedHook(fixture, bashCall(fixture, command)).verdict);
    expect([verdict("deploy"), verdict("rm notes.txt")]).toEqual(["pass", "pass"]);
    configure(fixture, { rules: { commands: [{ program: "deploy", verdict: "deny" }] } });
    fixture.write({ "notes.txt": "The only copy." });
    expect([verdict("deploy"), verdict("rm notes.txt")]).toEqual(["deny", "ask"]);
    pawl(fixture, ["pause", "1m"]);
    expect(verdict("deploy")).toBe("pass");
  });

  test("without /proc, it still hears the caller's LC_ALL", async () => {
    const fixture = install(createFixture());
    const launcher = path.join(fixture.state, "hook.bash");
    fs.writeFileSync(launcher, fs.readFileSync(launcher, "utf8").replaceAll("/proc", "/no-proc"));
    await warm(fixture);
    const options = { env: { LC_ALL: "zh_CN.UTF-8", CLAUDE_CODE_SESSION_ATTENDED: "1" } };
    for (const padding of ["", "字".repeat(2000)]) {
      const send = () => installedHook(fixture, bashCall(fixture, `git reset --hard`, { padding }), options);
      expect(withoutColdPath(fixture, send).stdout).toMatch(/\p{Script=Han}/u);
    }
  });

  test("POSIXLY_CORRECT is kept from the launcher, which an old bash could not parse with it, and reaches a hook", () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: 'echo "is $POSIXLY_CORRECT" >&2; exit 2' }] }] };
    const fixture = configure(guarded(), { hooks, resident: { enabled: false } });
    const launcher = path.join(fixture.state, "hook.bash");
    const asOldBash = "[[ ! -o posix ]] || exit 2\nwork() {";
    fs.writeFileSync(launcher, fs.readFileSync(launcher, "utf8").replace("work() {", asOldBash));
    expect(installedHook(fixture, harmless(fixture), { env: { POSIXLY_CORRECT: "y" } }).reason).toContain("is y");
  });

  test("a call that it answered is in the journal, even if it is killed at once", async () => {
    const fixture = guarded();
    const { pid } = await warm(fixture);
    withoutColdPath(fixture, () => installedHook(fixture, bashCall(fixture, "echo the last call")));
    process.kill(pid, "SIGKILL");
    expect(journalOf(fixture).at(-1).summary).toBe("echo the last call");
  });

  test("a TypeScript hook sends only its own events down the cold path, and an edit counts from the next call", async () => {
    const fixture = guarded();
    const save = (name, text) => writeFiles(fixture.state, { [`hooks/${name}`]: text });
    const refusing = (point) =>
      `import { deny } from "pawl-hooks"; export const plugin = (hooks) => void hooks.intercept("${point}", () => deny("Not today."));`;
    const call = () => installedHook(fixture, harmless(fixture));
    save("mine.ts", 'export { plugin as default } from "./_plugin.ts";');
    save("_plugin.ts", refusing("beforePrompt"));
    await warm(fixture);
    withoutColdPath(fixture, () => expectRightAnswers(fixture));
    expect(installedHook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Go" })).stdout).toContain("Not today.");

    save("_plugin.ts", refusing("beforeToolCall"));
    expect([call().reason, call().reason]).toEqual(Array(2).fill(expect.stringContaining("Not today.")));
    save("_plugin.ts", "export const plugin = (");
    expect([call().verdict, call().verdict]).toEqual(["deny", "deny"]);
  });

  test.each([
    ["only sometimes", 'if (process.env.STRICT) hooks.intercept("beforeToolCall", refuse)'],
    ["at a point that it works out", 'hooks.intercept(process.env.STRICT ?? "beforePrompt", refuse)'],
  ])("a TypeScript hook that registers %s is not skipped", async (_name, registration) => {
    const fixture = guarded();
    const text = `import { deny } from "pawl-hooks"; const refuse = () => deny("Not today."); export default (hooks) => { ${registration} };`;
    writeFiles(fixture.state, { "hooks/mine.ts": text });
    await warm(fixture);
    expect(installedHook(fixture, harmless(fixture)).verdict).toBe("pass");
    const env = { STRICT: "beforeToolCall" };
    expect(installedHook(fixture, harmless(fixture), { env }).reason).toContain("Not today.");
  });

  test("tidying the recorder's store is left to one cold call", async () => {
    const fixture = guarded();
    await warm(fixture);
    const marker = path.join(fixture.state, "snapshots/.tidied");
    writeFiles(fixture.state, { "snapshots/.tidied": "" });
    fs.utimesSync(marker, 1, 1);
    const result = { ...harmless(fixture), hook_event_name: "PostToolUse", tool_response: { stdout: "" } };
    const isWarm = () => withoutColdPath(fixture, () => installedHook(fixture, result).stdout === "");
    expect(isWarm()).toBe(false);
    installedHook(fixture, result);
    await eventually(() => expect(fs.statSync(marker).mtimeMs).toBeGreaterThan(1000));
    expect(isWarm()).toBe(true);
  });

  test("a stuck hook and a slow gate hold up nobody else", async () => {
    const fixture = guarded();
    const waitFor = (name) => `touch ~/${name}; until [ -e ~/go ]; do sleep 0.1; done`;
    configure(fixture, {
      hooks: { PreToolUse: [{ matcher: "Read", hooks: [{ type: "command", command: waitFor("hook") }] }] },
      gates: [{ name: "slow", run: waitFor("gate") }],
    });
    await warm(fixture);
    installedHook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Go" }));
    installedHook(fixture, bashCall(fixture, "touch new.txt"));
    fixture.write({ "new.txt": "" });
    const read = event(fixture, "PreToolUse", { tool_name: "Read", tool_input: { file_path: "new.txt" } });
    const waiting = [read, event(fixture, "Stop")].map((payload) => startInstalledHook(fixture, payload).done);
    await eventually(() => expect(fs.readdirSync(fixture.home)).toEqual(expect.arrayContaining(["hook", "gate"])));
    withoutColdPath(fixture, () => expectRightAnswers(fixture));
    fs.writeFileSync(path.join(fixture.home, "go"), "");
    expect((await Promise.all(waiting)).map(({ verdict }) => verdict)).toEqual(["pass", "pass"]);
  });
});
