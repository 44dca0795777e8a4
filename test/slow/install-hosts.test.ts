import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { installFor, trustInCodex } from "../support/hosts.ts";
import { pawl } from "../support/product.ts";

const FILES = {
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
  "copilot-cli": ".copilot/hooks/pawl.json",
  cursor: ".cursor/hooks.json",
  pi: ".pi/agent/extensions/pawl.js",
  opencode: ".config/opencode/plugins/pawl.js",
};
const ALL = Object.keys(FILES).flatMap((id) => ["--host", id]);

/** Every file and folder in a home, apart from Pawl's own. */
const treeOf = ({ home }) =>
  fs
    .readdirSync(home, { recursive: true })
    .filter((name) => !name.startsWith(".pawl"))
    .sort()
    .map((name) => [
      name,
      fs.statSync(path.join(home, name)).isFile() && fs.readFileSync(path.join(home, name), "hex"),
    ]);

const textOf = ({ home }, name) => fs.readFileSync(path.join(home, name), "utf8");
const edit = (fixture, name, change) => writeFiles(fixture.home, { [name]: change(textOf(fixture, name)) });

function errorsOf(fixture, options) {
  const { status, stdout } = pawl(fixture, ["doctor", "--json"], options);
  const errors = JSON.parse(stdout).findings.filter(({ level }) => level === "error");
  expect(status).toBe(errors.length > 0 ? 1 : 0);
  return errors.map(({ host, check }) => `${host} ${check}`);
}

const THEIRS = '{"type":"command","command":"./mine.sh"}';

test.each([
  ["an empty home", {}],
  [
    "a lived-in home",
    {
      [FILES.codex]: `{\r\n\t"hooks": {"PreToolUse": [{"hooks": [${THEIRS}]}], "Stop": [ ]}\r\n}`,
      [FILES["gemini-cli"]]: '// Mine.\n{\n  "theme": "dark", // at night\n  "hooks": {\n    // None yet.\n  }\n}\n',
      [FILES.cursor]: `\uFEFF{"hooks":{"stop":[${THEIRS}]}}`,
      ".copilot/hooks/mine.json": "{}",
      ".pi/agent/settings.json": "{}",
      [FILES.opencode]: "",
    },
  ],
])("in %s, init registers with every host, once, and uninstall leaves no trace", (_name, files) => {
  const fixture = emptyHome("it's 家");
  writeFiles(fixture.home, files);
  const before = treeOf(fixture);
  const { status, stdout } = pawl(fixture, ["init", ...ALL, "--yes"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/Yours to do:.*\/hooks.*Gemini CLI runs hooks only/s)]);
  expect(stdout.match(/It stopped a harmful call/g)).toHaveLength(6);
  expect(JSON.parse(textOf(fixture, FILES.cursor).trim()).version).toBe(1);
  if (files[FILES["gemini-cli"]]) expect(textOf(fixture, FILES["gemini-cli"])).toMatch(/Mine.*at night.*None yet/s);

  const installed = treeOf(fixture);
  expect(pawl(fixture, ["init", "--yes"]).stdout).toContain("already installed");
  expect(treeOf(fixture)).toEqual(installed);
  expect(pawl(fixture, ["uninstall", "--yes"]).status).toBe(0);
  expect(treeOf(fixture)).toEqual(before);
});

test("init finds hosts by their folders, wherever a variable has moved them", () => {
  const fixture = emptyHome();
  fixture.env.CODEX_HOME = path.join(fixture.home, "elsewhere");
  writeFiles(fixture.home, { "elsewhere/config.toml": "", ".pi/agent/auth.json": "{}" });
  const { stdout } = pawl(fixture, ["init", "--yes"]);
  expect(stdout.match(/(?<=^Create )[^,]+/gm)).toEqual(["~/elsewhere/hooks.json", `~/${FILES.pi}`]);
});

test.each([
  ["pi", "export default () => {};\n", /did not write it/],
  ["gemini-cli", '{\n"a": 1,\n}', /line 3/],
])("init refuses a file of %s's that it cannot use, and changes nothing", (id, text, cause) => {
  const fixture = emptyHome();
  writeFiles(fixture.home, { [FILES[id]]: text });
  const before = treeOf(fixture);
  expect(pawl(fixture, ["init", ...ALL, "--yes"])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  expect(treeOf(fixture)).toEqual(before);
});

test("a hook that the person added to Cursor's file keeps its version", () => {
  const fixture = installFor("cursor", emptyHome());
  edit(fixture, FILES.cursor, (text) => text.replace('"stop": [', `"stop": [${THEIRS},`));
  pawl(fixture, ["uninstall", "--yes"]);
  expect(JSON.parse(textOf(fixture, FILES.cursor))).toEqual({ version: 1, hooks: { stop: [JSON.parse(THEIRS)] } });
});

test("a comment in Cursor's file stays, with a warning", () => {
  const fixture = emptyHome();
  writeFiles(fixture.home, { [FILES.cursor]: '// Mine.\n{ "version": 1 }' });
  expect(pawl(fixture, ["init", "--yes"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("with comments"),
  });
});

describe("doctor finds a hook that is installed and not active", () => {
  test("in Codex, where a new event must not cost the others their trust", () => {
    const fixture = installFor("codex", emptyHome(), { trust: false });
    expect(errorsOf(fixture)).toEqual(["codex trust"]);
    edit(fixture, FILES.codex, (text) => {
      const { hooks } = JSON.parse(text);
      return JSON.stringify({ hooks: { ...hooks, Stop: [...hooks.Stop, { hooks: [JSON.parse(THEIRS)] }] } });
    });
    trustInCodex(fixture);
    expect(errorsOf(fixture)).toEqual([]);

    configure(fixture, { hooks: { PostCompact: [{ hooks: [{ type: "command", command: "true" }] }] } });
    expect(errorsOf(fixture)).toEqual(["codex hook-events"]);
    expect(pawl(fixture, ["init", "--yes"]).stdout).toContain("skips Pawl's hooks for PostCompact until");
  });

  test.each([
    ["codex", "\uFEFF{}", "line 1: it must be saved as UTF-8 without a byte-order mark"],
    ["codex", Buffer.from("\uFEFF{}", "utf16le"), "line 1: it must be saved as UTF-8"],
    ["codex", '{\n"hooks":{"Stop":[{"hooks":[{"type":"http"}]}]}}', "line 2: hooks.Stop.0.hooks.0.type must be"],
    ["gemini-cli", "\uFEFF{}", "line 1: it must be saved as UTF-8 without a byte-order mark"],
  ])("in a file that %s would not read, which init says too", (id, text, cause) => {
    const fixture = emptyHome();
    writeFiles(fixture.home, { [FILES[id]]: "" });
    fs.writeFileSync(path.join(fixture.home, FILES[id]), text);
    const before = treeOf(fixture);
    expect(pawl(fixture, ["init", "--yes"])).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
    expect(errorsOf(fixture)).toEqual([`${id} settings`]);
    pawl(fixture, ["uninstall", "--yes"]);
    expect(treeOf(fixture)).toEqual(before);
  });

  test("in all of them", () => {
    const fixture = emptyHome();
    pawl(fixture, ["init", ...ALL, "--yes"]);
    trustInCodex(fixture);
    fixture.write({ ".claude/settings.json": '{"disableAllHooks":true}' });
    edit(fixture, ".codex/config.toml", (text) => `${text}\r\n[features]\r\nhooks = false # for now\r\n`);
    edit(fixture, FILES["gemini-cli"], (text) => text.replace("{", '{"hooksConfig":{"disabled":["pawl"]},'));
    edit(fixture, FILES.cursor, (text) => text.replace('"failClosed": true', '"failClosed": false'));
    edit(fixture, FILES.opencode, (text) => text.slice(0, -10));
    writeFiles(fixture.home, {
      ".gemini/trustedFolders.json": JSON.stringify({
        [fixture.home]: "TRUST_FOLDER",
        [fixture.project]: "DO_NOT_TRUST",
      }),
      ".pi/agent/settings.json": '{"extensions":["-extensions/pawl.js"]}',
    });
    expect(errorsOf(fixture)).toEqual([
      "codex switched-off",
      "gemini-cli switched-off",
      "gemini-cli trust",
      "copilot-cli switched-off",
      "cursor registration",
      "pi switched-off",
      "opencode registration",
    ]);
  });
});
