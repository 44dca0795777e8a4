import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { createFixture, emptyHome, writeFiles } from "../../support/fixture.ts";
import { withModel } from "../../support/memory.ts";
import { bashCall, event, hook, pawl, pawlAsync, toolCall } from "../../support/product.ts";

const configIn = ({ project }) => fs.readFileSync(path.join(project, ".pawl/config.json"), "utf8");
const verdicts = (fixture, ...commands) => commands.map((command) => hook(fixture, bashCall(fixture, command)).verdict);
const imported = (fixture) => JSON.parse(pawl(fixture, ["rules", "import", "--yes", "--json"]).stdout);

function project(files, fixture = emptyHome()) {
  fixture.git("init", "-qb", "main");
  fixture.write(files);
  return fixture;
}

describe("pawl rules import", () => {
  test("shows each rule beside its sentence, lists the rest, and the rules hold at once with no trust", () => {
    const fixture = project({
      "AGENTS.md": "# Shop\n\n- Use pnpm, not npm.\n- Ask before pushing.\n- Never be clever.\n",
    });
    const refused = pawl(fixture, ["rules", "import"]);
    expect([refused.status, fs.existsSync(path.join(fixture.project, ".pawl"))]).toEqual([1, false]);
    const { stdout } = pawl(fixture, ["rules", "import", "--yes"]);
    expect(stdout).toMatch(/cannot enforce.*5 {2}Never be clever\..*3 {2}Use pnpm, not npm\.\n +deny +\w{8} +`npm`/s);
    const { verdict, reason, reply } = hook(fixture, bashCall(fixture, "npm install"));
    expect([verdict, reply.systemMessage]).toEqual(["deny", undefined]);
    expect(reason).toMatch(/AGENTS\.md: "Use pnpm, not npm\."\nInstead: Use `pnpm`/);
    expect(verdicts(fixture, "pnpm install", "git push")).toEqual(["pass", "ask"]);
    expect(configIn(fixture)).not.toContain(fixture.home);
  });

  test("reads each host's files, nested ones for their folders, and none of a dependency's", () => {
    const names = [
      "CLAUDE.md",
      ".claude/rules/a.md",
      "GEMINI.md",
      ".cursorrules",
      ".cursor/rules/a.mdc",
      ".github/copilot-instructions.md",
      ".github/instructions/a.instructions.md",
      "网 站/agents.md",
    ];
    const files = [...names, "node_modules/a/AGENTS.md", "docs/NOT-AGENTS.md"].map((name, n) => [
      name,
      `\uFEFF---\r\nglobs: **\r\n---\r\nNever run \`make t${n}\`.\r\n`,
    ]);
    const fixture = project(Object.fromEntries(files));
    expect(
      imported(fixture)
        .added.map(({ source, line }) => `${source}:${line}`)
        .sort(),
    ).toEqual(names.map((name) => `${name}:4`).sort());
    expect(verdicts(fixture, "make t7", "cd '网 站' && make t7")).toEqual(["pass", "deny"]);
  });

  test("follows the file's changes, and keeps the person's rules, edits, comments and removals", () => {
    const fixture = project({
      "AGENTS.md": "- Never run `make a`.\n- Never run `make b`.\n- Never run `make c`.\n",
      ".pawl/config.json": '{\n  // Ours\n  "rules": { "commands": [{ "program": "mine", "verdict": "deny" }] }\n}\n',
    });
    const [, , c] = imported(fixture).added;
    pawl(fixture, ["rules", "remove", c.id]);
    fixture.write({
      ".pawl/config.json": configIn(fixture).replace(/("make b",\s+"verdict": )"deny"/, '$1"ask"'),
      "AGENTS.md": "- Never run `make b`.\n- Never run `make c`.\n- Never run `make d`.\n",
    });
    expect(imported(fixture)).toMatchObject({ added: [{ program: "make d" }], removed: [{ program: "make a" }] });
    expect(verdicts(fixture, "mine", "make a", "make b", "make c", "make d")).toEqual([
      "deny",
      "pass",
      "ask",
      "pass",
      "deny",
    ]);
    const text = configIn(fixture);
    expect(text).toContain("// Ours");
    expect([imported(fixture).added, configIn(fixture)]).toEqual([[], text]);
  });

  test("lets a nearer file win, also one that comes later", () => {
    const fixture = project({ "AGENTS.md": "Use pnpm, not npm." });
    pawl(fixture, ["rules", "import", "--yes"]);
    fixture.write({ "web/AGENTS.md": "Use yarn, not npm." });
    pawl(fixture, ["rules", "import", "--yes"]);
    const commands = ["cd web && yarn install", "pnpm i", "cd web && pnpm i", "yarn install", "npm i"];
    expect(verdicts(fixture, ...commands)).toEqual(["pass", "pass", "deny", "deny", "deny"]);
  });

  test("trusts nothing else in the file, and leaves a trusted file trusted", () => {
    const fixture = project({
      "AGENTS.md": "Never push.",
      ".pawl/config.json": '{"rules": {"verdicts": {"files.home": "pass"}}}',
    });
    const notice = () => hook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Hi" })).reply.systemMessage;
    imported(fixture);
    expect(notice()).toContain("not trusted");
    pawl(fixture, ["trust", "--yes"]);
    fixture.write({ "AGENTS.md": "Never commit." });
    imported(fixture);
    expect([notice(), ...verdicts(fixture, "git push", "git commit")]).toEqual([undefined, "pass", "deny"]);
  });

  test.each([
    [{}, /no instruction file/],
    [{ "AGENTS.md": "x".repeat(300_000) }, /AGENTS\.md was not read: it is larger than 256 KB/],
    [{ "AGENTS.md": Buffer.from([0xb2, 0xbb, 0xd2, 0xaa]) }, /AGENTS\.md was not read: it is not saved as UTF-8/],
    [{ "AGENTS.md": "Never push.", ".pawl/config.json": "{" }, /config\.json, line 1/],
  ])("names what keeps it from working, %#", (files, cause) => {
    expect(pawl(project(files), ["rules", "import", "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(cause),
    });
  });

  test("prints a file's text as text", () => {
    const { stdout } = pawl(project({ "AGENTS.md": "Never push. \x1b[2J\n\nNever \x1b[2J lie." }), [
      "rules",
      "import",
      "--yes",
    ]);
    expect(stdout).toContain("Never push.");
    expect(stdout).not.toContain("\x1b");
  });

  test("is offered by init, whose --yes does not agree to it", () => {
    const fixture = project({ "AGENTS.md": "Never push." });
    expect(pawl(fixture, ["init", "--host", "claude-code", "--yes"]).stdout).toMatch(
      /1 rule that Pawl can enforce.*rules import/s,
    );
    expect(verdicts(fixture, "git push")).toEqual(["pass"]);
  });
});

describe("with a model", () => {
  const SENTENCE = "Shipping from a laptop with fly is something we must leave to CI.";
  const rule = (program, examples) => ({ program, verdict: "deny", examples });
  const run = (fixture) => pawlAsync(fixture, ["rules", "import", "--yes", "--json"]);

  test("a proposal is kept only if it quotes the file and its examples come out right", async () => {
    const { fixture, requests } = await withModel({
      rules: [
        { quote: "Shipping from a laptop", rule: rule("fly deploy", { stops: ["fly deploy"], passes: ["fly logs"] }) },
        { quote: "Words that nobody wrote", rule: rule("ls", { stops: ["ls"], passes: ["pwd"] }) },
        { quote: SENTENCE, rule: rule("fly", { stops: ["fly deploy"], passes: ["fly logs"] }) },
        { quote: SENTENCE, rule: rule("fly ssh", { stops: ["fly ssh"] }) },
        { quote: SENTENCE, rule: { ...rule("cat", { stops: ["cat"], passes: ["pwd"] }), verdict: "pass" } },
        "nonsense",
      ],
    });
    project({ "AGENTS.md": `Never push.\n\n${SENTENCE}\n` }, fixture);
    expect(JSON.parse((await run(fixture)).stdout).added).toMatchObject([
      { does: "push" },
      { program: "fly deploy", reason: SENTENCE, source: "AGENTS.md", byModel: true },
    ]);
    expect(JSON.parse((await run(fixture)).stdout)).toEqual({ added: [], gates: [], removed: [], unenforced: [] });
    expect(requests).toHaveLength(1);
  });

  test("a garbled answer costs only the model's part", async () => {
    const { fixture } = await withModel("I cannot say.");
    const { stdout, stderr } = await run(project({ "AGENTS.md": `Never push.\n\n${SENTENCE}\n` }, fixture));
    expect(JSON.parse(stdout).added).toMatchObject([{ does: "push" }]);
    expect(stderr).toMatch(/model's rules are missing.*not the JSON/);
  });
});

describe("pawl rules add and remove", () => {
  test("take a sentence, a command or a path, and an id that `pawl rules` shows", () => {
    const fixture = createFixture();
    const add = (...args) => JSON.parse(pawl(fixture, ["rules", "add", "--json", ...args]).stdout);
    const [{ id }] = add("never", "push", "to", "main");
    add("--command", "fly deploy", "--ask", "--user");
    add("--path", "docs", "It is shared.", "--instead", "Open an issue.");
    expect(add("never push to main")).toEqual([]);
    expect(verdicts(fixture, "git push", "fly deploy")).toEqual(["deny", "ask"]);
    const edit = toolCall(fixture, "Write", { file_path: path.join(fixture.project, "docs/a.md"), content: "" });
    expect(hook(fixture, edit).reason).toMatch(/It is shared\.\nInstead: Open an issue\./);
    expect(pawl(fixture, ["rules"]).stdout).toContain(`deny: push on main (${id})`);
    expect(pawl(fixture, ["rules", id]).stdout).toMatch(/never push to main.*stops/s);
    expect(pawl(fixture, ["rules", "remove", id]).status).toBe(0);
    expect(verdicts(fixture, "git push", "fly deploy")).toEqual(["pass", "ask"]);
  });

  test.each([
    [["add", "write good code"], /cannot turn "write good code" into a rule/],
    [["add", "--command", " "], /needs one of program/],
    [["add", "--command", "FOO=1 make"], /would not stop that command/],
    [["remove", "deadbeef"], /No rule or allowance/],
    [["remove", "git.discard"], /built in/],
  ])("%j names its mistake", (args, cause) => {
    const fixture = project({});
    expect(pawl(fixture, ["rules", ...args])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
    expect(fs.existsSync(path.join(fixture.project, ".pawl/config.json"))).toBe(false);
  });

  test("are not for an agent", () => {
    const commands = ["pawl rules remove a", "pawl rules import -y", "pawl allow --yes", "pawl rules"];
    expect(verdicts(project({}), ...commands)).toEqual(["deny", "deny", "deny", "pass"]);
  });
});

test("a rule that fails its examples is reported once a session, and by doctor, and stays in force", () => {
  const fixture = project({});
  const commands = [{ program: "make a", verdict: "deny", examples: { stops: ["make b"] } }];
  writeFiles(fixture.state, { "config.json": JSON.stringify({ rules: { commands } }) });
  const notice = () => hook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Hi" })).reply.systemMessage;
  expect([notice(), notice()]).toEqual([expect.stringContaining("does not stop `make b`"), undefined]);
  expect(pawl(fixture, ["doctor"]).stdout).toContain("does not stop `make b`");
  expect(verdicts(fixture, "make a")).toEqual(["deny"]);
});
