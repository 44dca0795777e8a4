import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { claudeCode } from "../../src/hosts/claude-code/index.ts";
import { inspect } from "../../src/hosts/claude-code/inspect.ts";
import { launcherFor } from "../../src/runtime/install/launcher.ts";
import { removeTree } from "../../src/system/files.ts";
import { placeAt } from "../../src/system/place.ts";
import { emptyHome, tempDir, writeFiles } from "../support/fixture.ts";
import { flipBit, guarded, injectIntoHook, runtimeFile } from "../support/installed.ts";
import { init, installedHook, pawl, settingsFile } from "../support/product.ts";

function doctor(fixture) {
  const { status, stdout } = pawl(fixture, ["doctor", "--json"]);
  const { ok, findings } = JSON.parse(stdout);
  expect(ok).toBe(status === 0);
  // No agent is on a fixture's PATH, so no model can be called. models.test.ts covers that.
  return { status, problems: findings.filter(({ level, check }) => level !== "ok" && check !== "model") };
}

const editSettings = (change) => (fixture) => {
  const settings = JSON.parse(fs.readFileSync(settingsFile(fixture), "utf8"));
  change(settings);
  fs.writeFileSync(settingsFile(fixture), JSON.stringify(settings, null, 2));
};
const json = (files) => Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)]));
const inHome = (files) => (fixture) => writeFiles(fixture.home, files);
const inProject = (files) => (fixture) => fixture.write(json(files));
const withEnv = (env) => (fixture) => Object.assign(fixture.env, env);
const OFF = { disableAllHooks: true };
const byHand = { hooks: { Stop: [{ hooks: [{ type: "command", command: "npx pawl hook claude-code" }] }] } };

function installMod(fixture) {
  const installPath = path.join(fixture.home, "mod");
  const plugins = { "helper@market": [{ scope: "user", installPath }] };
  const files = {
    "mod/hooks/hooks.json": { modules: ["./a.ts"] },
    ".claude/plugins/installed_plugins.json": { plugins },
  };
  writeFiles(fixture.home, json(files));
}

test("a fresh install is healthy, and the probes leave no record", () => {
  const fixture = init(emptyHome());
  expect(doctor(fixture)).toEqual({ status: 0, problems: [] });
  expect(pawl(fixture, ["doctor"]).stdout).toContain("Pawl is installed and active.");
  expect(JSON.parse(pawl(fixture, ["log", "--json"]).stdout)).toEqual([]);
});

test("no install is an error", () => {
  const fixture = emptyHome();
  expect(pawl(fixture, ["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining("not installed") });
  expect(fs.existsSync(fixture.state)).toBe(false);
});

/** What doctor finds wrong in Claude Code's settings, without its trial calls. */
function settingsProblems(fixture, managed) {
  const place = placeAt({ home: fixture.home, cwd: fixture.project, env: fixture.env });
  return inspect(place, launcherFor(place, claudeCode), managed).filter(({ level }) => level !== "ok");
}

test.each([
  ["switched-off", inProject({ ".claude/settings.json": OFF }), "project/.claude/settings.json"],
  ["switched-off", inProject({ ".claude/settings.local.json": OFF }), "project/.claude/settings.local.json"],
  ["switched-off", withEnv({ CLAUDE_CODE_SIMPLE: "1" }), "CLAUDE_CODE_SIMPLE"],
  ["settings", (f) => fs.appendFileSync(settingsFile(f), "// mine"), "JSON allows no comments"],
  ["settings", editSettings((s) => Object.assign(s, { model: 5 })), "model must be string, not 5"],
  ["settings", editSettings((s) => Object.assign(s, { env: [] })), "env must be an object"],
  [
    "settings",
    editSettings((s) => s.hooks.PreToolUse.push({ hooks: [{ type: "shell" }] })),
    "PreToolUse.1.hooks.0.type",
  ],
  ["settings", editSettings((s) => Object.assign(s.hooks.PreToolUse[0].hooks[0], { onFailure: "deny" })), "onFailure"],
  ["registration", (f) => fs.rmSync(settingsFile(f)), "not registered"],
  ["registration", withEnv({ CLAUDE_CONFIG_DIR: "elsewhere" }), "not registered in ~/project/elsewhere/settings.json"],
  ["registration", editSettings((s) => delete s.hooks.Stop), "missing or changed for Stop"],
  ["registration", editSettings((s) => Object.assign(s.hooks.PreToolUse[0], { matcher: "bash" })), "for PreToolUse"],
  [
    "registration",
    editSettings((s) => Object.assign(s.hooks.PreToolUse[0].hooks[0], { async: true })),
    "for PreToolUse",
  ],
])("error in the settings %#: %s", (check, damage, text) => {
  const fixture = guarded();
  damage(fixture);
  expect(settingsProblems(fixture)).toContainEqual({ level: "error", check, message: expect.stringContaining(text) });
});

test.each([
  ["switched-off", editSettings((s) => Object.assign(s, OFF)), '"disableAllHooks" in ~/.claude/settings.json'],
  ["runtime", (f) => flipBit(runtimeFile(f, "lazy-clack-prompts.cjs")), "lazy-clack-prompts.cjs is missing or damaged"],
  ["probe", (f) => fs.rmSync(runtimeFile(f, "hook.cjs")), "does not answer"],
  [
    "probe",
    (f) => injectIntoHook(f, 'require("node:fs").writeSync(3, "0 \\n"); process.exit()'),
    "let a secret be read",
  ],
  ["config", inHome({ ".pawl/config.json": '{\n"gate": []}' }), 'line 2: unknown key "gate"'],
  ["storage", inHome({ ".pawl/journal": "not a folder" }), "~/.pawl/journal cannot be written"],
  ["paused", (f) => pawl(f, ["pause", "1h"]), "paused until"],
])("error %#: %s", (check, damage, text) => {
  const fixture = guarded();
  damage(fixture);
  const { status, problems } = doctor(fixture);
  expect(problems).toContainEqual(
    expect.objectContaining({ level: "error", check, message: expect.stringContaining(text) }),
  );
  expect(status).toBe(1);
});

test.each([
  ["watch-only", inHome(json({ ".pawl/config.json": { rules: { watchOnly: true } } })), "none is stopped"],
  ["config", inProject({ ".pawl/config.json": { rules: { release: ["a"] } } }), "not trusted"],
  ["double-registration", inProject({ ".claude/settings.json": byHand }), "a second time for Stop"],
  [
    "alias",
    inHome({ ".zshrc": "# claude --bare\nalias c='claude --safe-mode'" }),
    "line 2, starts Claude Code with --safe-mode",
  ],
  ["mod", installMod, "helper@market"],
  ["failure", (f) => installedHook(f, "{", { event: "Stop" }), "failed 1 time"],
  ["storage", (f) => fs.chmodSync(f.state, 0o755), "Other users"],
])("warning %#: %s", (check, change, text) => {
  const fixture = guarded();
  change(fixture);
  const expected = expect.objectContaining({ level: "warning", check, message: expect.stringContaining(text) });
  expect(doctor(fixture)).toEqual({ status: 0, problems: [expected] });
});

test.each([
  [
    "a switch that a stronger file turns back",
    inProject({ ".claude/settings.json": OFF, ".claude/settings.local.json": { disableAllHooks: false } }),
  ],
  ["a switch in a file that the host skips", inProject({ ".claude/settings.json": { ...OFF, model: 5 } })],
  [
    "an unknown key or event, or a malformed Stop handler",
    editSettings((s) => Object.assign(s, { new: 1 }).hooks.Stop.push({ hooks: [{ type: "x" }] })),
  ],
  [
    "the same command in a second file",
    (f) => f.write({ ".claude/settings.json": fs.readFileSync(settingsFile(f), "utf8") }),
  ],
])("%s is no problem", (_name, change) => {
  const fixture = guarded();
  change(fixture);
  expect(settingsProblems(fixture)).toEqual([]);
});

test.each([
  ["managed-settings.json", "allowManagedHooksOnly"],
  ["managed-settings.d/10-team.json", "disableAllHooks"],
])("%s can switch the hooks off with %s", (name, key) => {
  const managed = tempDir();
  writeFiles(managed, json({ [name]: { [key]: true } }));
  const message = expect.stringContaining(`"${key}" in ${managed}/${name}`);
  expect(settingsProblems(guarded(), managed)).toContainEqual({
    level: "error",
    check: "switched-off",
    message,
  });
});

test("a host that still calls Pawl after its folder was deleted is not called unguarded", () => {
  const fixture = guarded();
  removeTree(fixture.state);
  expect(doctor(fixture).problems).toContainEqual(
    expect.objectContaining({
      level: "error",
      check: "registration",
      message: expect.stringContaining("still calls Pawl"),
    }),
  );
});
