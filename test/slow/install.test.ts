import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { flipBit, guarded, harmful, harmless, runtimeFile } from "../support/installed.ts";
import { init, install, installedHook, pawl, run, settingsFile } from "../support/product.ts";

const INIT = ["init", "--host", "claude-code", "--yes"];
const UNINSTALL = ["uninstall", "--yes"];
const SETTINGS = '{\r\n\t"model": "opus",\r\n\t"hooks": { }\r\n}';

const read = (file) => fs.readFileSync(file, "utf8");
const modeOf = (file) => fs.statSync(file).mode & 0o777;
const ownCommand = ({ state }) => path.join(state, "bin/pawl");

function withSettings(content = SETTINGS) {
  const fixture = emptyHome();
  fs.mkdirSync(path.dirname(settingsFile(fixture)));
  fs.writeFileSync(settingsFile(fixture), content);
  return fixture;
}

describe("init", () => {
  test("finds the host, shows the change, backs up and proves that the hook answers", () => {
    const fixture = withSettings();
    const { status, stdout } = pawl(fixture, ["init", "--yes"]);
    expect(stdout).toMatch(/Edit ~\/\.claude\/settings\.json.*\+ PreToolUse.*It stopped a harmful call/s);
    expect(status).toBe(0);
    const backups = path.join(fixture.state, "backups");
    expect(fs.readdirSync(backups).map((name) => read(path.join(backups, name)))).toEqual([SETTINGS]);
    expect(modeOf(fixture.state)).toBe(0o700);
    expect(JSON.parse(pawl(fixture, ["log", "--json"]).stdout)).toEqual([]);
  });

  test("changes nothing without agreement", () => {
    const fixture = withSettings();
    expect(pawl(fixture, ["init"])).toMatchObject({ status: 1, stderr: expect.stringContaining("Add --yes") });
    expect(read(settingsFile(fixture))).toBe(SETTINGS);
    expect(fs.existsSync(fixture.state)).toBe(false);
  });

  test("says so when it finds no host, or does not know the one named", () => {
    const fixture = emptyHome();
    expect(pawl(fixture, ["init", "--yes"], { env: { PATH: "" } }).stderr).toContain("No coding agent was found");
    expect(pawl(fixture, ["init", "--host", "claude"]).stderr).toContain('did you mean "claude-code"?');
  });

  test("has nothing to do, or to ask, the second time", () => {
    const fixture = init(withSettings());
    const look = () => [fs.statSync(settingsFile(fixture)).ino, fs.readdirSync(path.join(fixture.state, "runtime"))];
    const before = look();
    expect(pawl(fixture, ["init"])).toMatchObject({ status: 0, stdout: expect.stringContaining("already installed") });
    expect(look()).toEqual(before);
  });

  test.each([
    ["a comment", "{\n// mine\n}", "line 2: JSON allows no comments"],
    ["Latin-1", Buffer.from('{"a":"é"}', "latin1"), "not saved as UTF-8"],
  ])("refuses a file with %s, and writes nothing", (_name, content, cause) => {
    const fixture = withSettings(content);
    const { status, stderr } = pawl(fixture, INIT);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^pawl: ~\/\.claude\/settings\.json: [^\n]*\n$/)]);
    expect(stderr).toContain(cause);
    expect(fs.readFileSync(settingsFile(fixture))).toEqual(Buffer.from(content));
    expect(fs.existsSync(fixture.state)).toBe(false);
  });

  test("does not report success when the host would not call the hook", () => {
    const { status, stdout } = pawl(withSettings('{"disableAllHooks": true}'), INIT);
    expect([status, stdout]).toEqual([1, expect.stringContaining('"disableAllHooks" in ~/.claude/settings.json')]);
  });

  test("writes a valid config with a schema, but never over the person's own", () => {
    const fixture = guarded();
    const config = path.join(fixture.state, "config.json");
    const schema = JSON.parse(read(path.join(fixture.state, /"\$schema": "(.*)"/.exec(read(config))[1])));
    expect(schema.properties.rules.properties.protect.type).toBe("array");

    const examplesOn = read(config).replace(/\/\/ (?=")/g, "");
    fs.writeFileSync(config, examplesOn);
    expect(pawl(fixture, ["doctor"]).stdout).toContain("The config is valid");
    pawl(fixture, UNINSTALL);
    init(fixture);
    expect(read(config)).toBe(examplesOn);
  });

  test("works in a home folder with an awkward name", () => {
    const fixture = guarded('it\'s a "home" $(exit) `x` 家 *');
    expect(installedHook(fixture, harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });
    expect(run(fixture, ownCommand(fixture), UNINSTALL)).toMatchObject({ status: 0, stderr: "" });
    expect(fs.existsSync(settingsFile(fixture))).toBe(false);
  });

  test("repairs a damaged runtime from what is left of it", () => {
    const fixture = guarded();
    flipBit(runtimeFile(fixture, "hook.cjs"));
    fs.rmSync(path.join(fixture.state, "hook.bash"));
    expect(run(fixture, ownCommand(fixture), ["init", "--yes"]).status).toBe(0);
    expect(installedHook(fixture, harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  });
});

describe("uninstall", () => {
  test.each([
    ["UTF-8 with a byte-order mark", Buffer.from(`\uFEFF${SETTINGS}`)],
    ["UTF-16", Buffer.from(`\uFEFF${SETTINGS}`, "utf16le")],
    ["nothing", Buffer.alloc(0)],
  ])("gives back a file that held %s", (_name, bytes) => {
    const fixture = install(withSettings(bytes));
    expect(pawl(fixture, UNINSTALL).status).toBe(0);
    expect(fs.readFileSync(settingsFile(fixture))).toEqual(bytes);
  });

  test("keeps a link a link, the mode, and what the person changed in between", () => {
    const fixture = emptyHome();
    const target = path.join(fixture.home, "dotfiles/claude.json");
    writeFiles(fixture.home, { "dotfiles/claude.json": SETTINGS, ".claude/keep": "" });
    fs.chmodSync(target, 0o664);
    fs.symlinkSync("../dotfiles/claude.json", settingsFile(fixture));

    install(fixture);
    expect(read(target)).toContain("hook.bash");
    fs.writeFileSync(target, read(target).replace("opus", "haiku"));
    pawl(fixture, UNINSTALL);
    expect([read(target), modeOf(target)]).toEqual([SETTINGS.replace("opus", "haiku"), 0o664]);
    expect(fs.readlinkSync(settingsFile(fixture))).toBe("../dotfiles/claude.json");
  });

  test("removes what init created, and keeps the data", () => {
    const fixture = guarded();
    installedHook(fixture, harmful(fixture));
    expect(pawl(fixture, ["uninstall"]).stderr).toContain("Add --yes");
    expect(pawl(fixture, UNINSTALL).status).toBe(0);
    expect(fs.existsSync(path.join(fixture.home, ".claude"))).toBe(false);
    expect(
      fs.readdirSync(fixture.state).filter((name) => /^(?:bin|hook|runtime|install|config\.json)/.test(name)),
    ).toEqual([]);
    expect(pawl(fixture, ["log"]).stdout).toContain("cat .env");
    expect(pawl(fixture, ["uninstall"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("nothing to remove"),
    });
  });

  test("finds a file under CLAUDE_CONFIG_DIR after the variable is gone", () => {
    const fixture = emptyHome();
    const dir = path.join(fixture.home, "work-claude");
    writeFiles(dir, { "settings.json": SETTINGS });
    install(fixture, { env: { CLAUDE_CONFIG_DIR: dir } });
    expect(read(path.join(dir, "settings.json"))).toContain("hook.bash");
    expect(fs.existsSync(settingsFile(fixture))).toBe(false);
    pawl(fixture, UNINSTALL);
    expect(read(path.join(dir, "settings.json"))).toBe(SETTINGS);
  });

  test("takes the hooks out when the state folder is lost", () => {
    const fixture = install(withSettings('{ "model": "opus" }'));
    fs.rmSync(fixture.state, { recursive: true });
    pawl(fixture, UNINSTALL);
    expect(read(settingsFile(fixture))).toBe('{ "model": "opus" }');
  });

  test("leaves the runtime while a hook that it cannot remove still needs it", () => {
    const fixture = guarded();
    fs.appendFileSync(settingsFile(fixture), "// mine");
    expect(pawl(fixture, UNINSTALL)).toMatchObject({ status: 1, stderr: expect.stringContaining("no comments") });
    expect(fs.existsSync(runtimeFile(fixture, "hook.cjs"))).toBe(true);
  });
});

test("uninstall takes the hooks out even when no backup can be made", () => {
  const fixture = withSettings();
  pawl(fixture, INIT);
  fs.rmSync(path.join(fixture.state, "backups"), { recursive: true });
  fs.writeFileSync(path.join(fixture.state, "backups"), "");
  expect(pawl(fixture, UNINSTALL)).toMatchObject({ status: 0, stdout: expect.stringContaining("has no new backup") });
  expect(read(settingsFile(fixture))).toBe(SETTINGS);
});

test("a damaged record of the install stops neither init nor uninstall", () => {
  const fixture = withSettings();
  for (const command of [INIT, UNINSTALL]) {
    writeFiles(fixture.state, { "install.json": '{"v":1}' });
    expect(pawl(fixture, command).status).toBe(0);
  }
  expect(read(settingsFile(fixture))).not.toContain("pawl");
});

test("doctor names each host from which no model can be called", () => {
  const fixture = emptyHome();
  pawl(fixture, ["init", "--host", "cursor", "--yes"]);
  expect(pawl(fixture, ["doctor"]).stdout).toContain("No model can be called from cursor");
});
