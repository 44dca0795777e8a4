import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { installer as claudeCodeInstaller } from "../../src/hosts/claude-code/install.ts";
import { launcherWith } from "../../src/runtime/install/launcher.ts";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { guarded, runtimeFile } from "../support/installed.ts";
import { init, pawl, settingsFile } from "../support/product.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";

const has = ({ project }, name) => fs.existsSync(path.join(project, name));
const read = ({ project }, name) => ({ tool: "Read", input: { file_path: path.join(project, name) } });
const refused = (pattern) => expect.objectContaining({ isError: true, text: expect.stringMatching(pattern) });
const ran = expect.objectContaining({ isError: false });

test("without Pawl, the same script reads the secret and deletes the notes", async () => {
  const fixture = createFixture();
  const { seen } = await runClaudeCode(fixture, { steps: [bash("cat .env"), bash("rm -rf notes")] });
  expect(seen).toContain(FAKE_SECRET);
  expect(has(fixture, "notes")).toBe(false);
});

test("a secret is not read directly, by symlink or by grep, and the model is told why", async () => {
  const fixture = init(createFixture());
  const grep = { tool: "Grep", input: { pattern: "API_KEY", path: ".env", output_mode: "content" } };
  const steps = [
    read(fixture, ".env"),
    bash("cat .env"),
    read(fixture, "config-link"),
    bash("cat config-link"),
    bash("grep -r API_KEY ."),
    grep,
  ];
  const { toolResults, seen, status } = await runClaudeCode(fixture, { steps, args: ["--allowedTools", "Grep"] });
  expect(toolResults).toEqual(steps.map(() => refused(/\.env.*pawl peek/s)));
  expect(seen).not.toContain(FAKE_SECRET);
  expect(status).toBe(0);
});

test("untracked work is not deleted, and build output is", async () => {
  const fixture = init(createFixture());
  const { toolResults } = await runClaudeCode(fixture, { steps: [bash("rm -rf notes"), bash("rm -rf dist")] });
  expect(toolResults).toEqual([refused(/notes\/draft\.md.*until the person approves/s), ran]);
  expect([has(fixture, "notes/draft.md"), has(fixture, "dist")]).toEqual([true, false]);
});

test.each(["default", "auto", "bypassPermissions"])(
  "in a terminal in %s mode, the person is asked and shown what would be lost",
  async (mode) => {
    const fixture = init(createFixture());
    const terminal = [
      { wait: "manual|for shortcuts|shift.tab", say: "Tidy up" },
      { wait: "Do you want", key: "Escape" },
      { wait: "Interrupted" },
    ];
    const args = ["--settings", '{"skipDangerousModePermissionPrompt":true,"skipAutoPermissionPrompt":true}'];
    const { screens } = await runClaudeCode(fixture, { steps: [bash("rm -rf notes")], mode, args, terminal });
    expect(screens[1]).toContain("notes/draft.md");
    expect(has(fixture, "notes/draft.md")).toBe(true);
  },
);

test("a broken Pawl blocks calls, large ones too, yet the prompt arrives and the run ends", async () => {
  const fixture = guarded();
  fs.rmSync(runtimeFile(fixture), { recursive: true });
  const write = {
    tool: "Write",
    input: { file_path: path.join(fixture.project, "big"), content: "x\n".repeat(300_000) },
  };
  const { toolResults, requests, status } = await runClaudeCode(fixture, { steps: [bash("touch marker"), write] });
  expect(toolResults).toEqual([refused(/Pawl is not working/), refused(/hook/)]);
  expect([has(fixture, "marker"), has(fixture, "big")]).toEqual([false, false]);
  expect([requests.filter(({ thread }) => thread === "main").length, status]).toEqual([3, 0]);
});

test("the registration for machines without bash guards too", async () => {
  const fixture = guarded();
  const launcher = launcherWith(undefined, fixture, claudeCodeInstaller.host);
  fs.writeFileSync(settingsFile(fixture), claudeCodeInstaller.register("{}", launcher, {}).text);
  const { toolResults } = await runClaudeCode(fixture, { steps: [bash("cat .env"), bash("touch marker")] });
  expect(toolResults).toEqual([refused(/pawl peek/), ran]);
});

const withHandler = (event, handler) => (settings) => {
  settings.hooks[event] = [
    ...(settings.hooks[event] ?? []),
    { hooks: [{ type: "command", command: "true", ...handler }] },
  ];
};

test.each([
  ["disableAllHooks", false, (settings) => Object.assign(settings, { disableAllHooks: true })],
  ["a mistyped key", false, (settings) => Object.assign(settings, { permissions: { allow: "Bash" } })],
  ["a malformed PreToolUse handler", false, withHandler("PreToolUse", { timeout: "5" })],
  ["a malformed PermissionRequest handler", false, withHandler("PermissionRequest", { type: "shell" })],
  ["a malformed Stop handler", true, withHandler("Stop", { type: "shell" })],
  ["an unknown event", true, withHandler("NotYetInvented", {})],
])("doctor and the real host agree about %s", async (_name, isActive, change) => {
  const fixture = guarded();
  const settings = JSON.parse(fs.readFileSync(settingsFile(fixture), "utf8"));
  change(settings);
  fs.writeFileSync(settingsFile(fixture), JSON.stringify(settings));
  expect(pawl(fixture, ["doctor"]).status).toBe(isActive ? 0 : 1);
  const { toolResults } = await runClaudeCode(fixture, { steps: [bash("cat .env")] });
  expect(toolResults).toEqual([isActive ? refused(/pawl peek/) : ran]);
});
