import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shellQuote } from "../../../src/system/text.ts";
import { writeFiles } from "../../support/fixture.ts";
import { BUGGY, gatedProject, newTurn, passed, refused } from "../../support/gated.ts";
import { cli, pawl, startAtTerminal } from "../../support/product.ts";

const ungated = (files) => gatedProject({ config: { gates: [] }, files });
const configFile = ({ project }) => path.join(project, ".pawl/config.json");
const inForce = (fixture) =>
  JSON.parse(pawl(fixture, ["gate", "run", "--json"]).stdout).map(({ name, status }) => [name, status]);

test("gate add proposes the project's own commands, and adds them only when agreed", () => {
  const fixture = ungated();
  expect(pawl(fixture, ["gate", "add"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("tests: npm test"),
  });
  expect(fs.existsSync(configFile(fixture))).toBe(false);
  expect(pawl(fixture, ["gate", "add", "--yes"]).stdout).toContain("Added 1 gate");
  expect(inForce(fixture)).toEqual([["tests", "passed"]]);
  expect(pawl(fixture, ["gate", "run"]).stderr).toBe("");
  expect(pawl(fixture, ["gate", "add"]).stdout).toContain("gates already");
});

test("gate add keeps comments, replaces a gate of its name, and trusts nothing else in the file", () => {
  const theirs = '{\n  // The team\'s own\n  "gates": [{ "name": "theirs", "run": "echo >> ~/runs" }]\n}\n';
  const fixture = ungated({ ".pawl/config.json": theirs });
  pawl(fixture, ["gate", "add", "--name", "mine", "false"]);
  expect(pawl(fixture, ["gate", "add", "--name", "mine", "--timeout", "9", "true"]).stdout).toContain(
    "still not trusted",
  );
  expect(fs.readFileSync(configFile(fixture), "utf8")).toMatch(/The team's own.*"theirs".*"run": "true"/s);
  expect(inForce(fixture)).toEqual([["mine", "passed"]]);
  expect(fixture.runs()).toBe(0);
});

test.each([
  [{ commands: [{ program: "yarn", verdict: "deny" }] }, false],
  [{ verdicts: { "git.stash": "pass" } }, true],
])("after gate add beside the rules %j, something is left to trust: %s", (rules, isLeft) => {
  const fixture = ungated({ ".pawl/config.json": JSON.stringify({ rules }) });
  expect(pawl(fixture, ["gate", "add", "--yes"]).stdout.includes("still not trusted")).toBe(isLeft);
  expect(pawl(fixture, ["trust"]).stdout.includes("already trusted")).toBe(!isLeft);
});

test.each([
  [["add", "--timeout", "9999", "true"], {}, /at most 3000/],
  [["add", ""], {}, /must not be empty/],
  [["add", "--name", "tests", " "], {}, /must not be empty/],
  [["add", "--timeout", "Infinity", "true"], {}, /number of seconds/],
  [["add", "--cwd", "api", "true"], {}, /no folder "api"/],
  [["add", "true"], { ".pawl/config.json": "{ broken" }, /config.json, line 1/],
  [["add"], { "package.json": "{}" }, /No test, lint or type command/],
  [["add"], { "package.json": "{" }, /package.json cannot be read as JSON/],
  [["run"], {}, /No gate is in force/],
])("gate %j names the mistake", (args, files, message) => {
  const fixture = ungated(files);
  expect(pawl(fixture, ["gate", ...args])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(fixture.git("status", "--porcelain")).toBe("");
});

test("gate add leaves the project alone when the gate cannot be trusted", () => {
  const fixture = ungated();
  fs.rmSync(path.join(fixture.state, "trust"), { recursive: true, force: true });
  fs.writeFileSync(path.join(fixture.state, "trust"), "");
  expect(pawl(fixture, ["gate", "add", "true"]).status).toBe(1);
  expect(fs.existsSync(configFile(fixture))).toBe(false);
});

test("gate run reports the failures and exits 1", () => {
  const fixture = gatedProject({ files: { "cart.js": BUGGY } });
  const result = pawl(fixture, ["gate", "run"], { cwd: path.join(fixture.project, "test") });
  expect(result).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^failed {2}tests.*adds prices.*Full log/s),
  });
  expect(pawl(fixture, ["gate", "run", "test"]).stderr).toContain('did you mean "tests"');
});

test("a pass by hand, in an environment of the agent's choosing, does not stand in for the gate", () => {
  const { fixture, agent } = newTurn({ run: '[ "$SKIP" ] || node --test' });
  agent.writes("cart.js", BUGGY);
  expect(pawl(fixture, ["gate", "run"], { env: { SKIP: "1" } }).status).toBe(0);
  expect(agent.stops()).toMatchObject(refused(/adds prices/));
});

test("init --yes mentions the project's checks and adds none", () => {
  const fixture = ungated();
  expect(pawl(fixture, ["init", "--host", "claude-code", "--yes"]).stdout).toMatch(/tests: npm test\nNone was added/);
  expect(fs.existsSync(configFile(fixture))).toBe(false);
});

test.each([
  ["y", true],
  ["n", false],
])("init at a terminal offers the project's checks: %s", async (key, isAdded) => {
  const fixture = ungated();
  const command = `${[process.execPath, cli].map(shellQuote).join(" ")} init --host claude-code`;
  const { child, output, done } = startAtTerminal(fixture, command);
  let answered = 0;
  child.stdout.on("data", () => {
    if (!/Yes.*No/s.test(output.stdout.slice(answered))) return;
    answered = output.stdout.length;
    child.stdin.write(output.stdout.includes("Run them whenever") ? key : "y");
  });
  expect(await done).toMatchObject({ status: 0, stdout: expect.stringMatching(/tests: npm test.*Run them/s) });
  expect(pawl(fixture, ["gate", "run"]).status).toBe(isAdded ? 0 : 1);
});

test("handoff says when there is nothing to hand off, and needs a reason", () => {
  const fixture = ungated();
  expect(pawl(fixture, ["handoff", "no database"]).stdout).toMatch(/no database.*changes nothing/s);
  expect(pawl(fixture, ["handoff", " "]).status).toBe(1);
});

test("logs and results go after a week", () => {
  const { fixture, agent } = newTurn({ run: "true" });
  const old = ["gates/logs/old.log", "gates/results/old.json"];
  writeFiles(fixture.state, Object.fromEntries(old.map((name) => [name, ""])));
  for (const name of old)
    fs.utimesSync(path.join(fixture.state, name), new Date(0), new Date(Date.now() - 8 * 86_400_000));
  agent.writes("README.md", "# Shop\n");
  expect(agent.stops()).toMatchObject(passed);
  expect(old.filter((name) => fs.existsSync(path.join(fixture.state, name)))).toEqual([]);
});
