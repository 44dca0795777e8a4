import fs from "node:fs";
import path from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { requestFiles } from "../../src/records/requests/store.ts";
import { createFixture, emptyHome, FAKE_SECRET } from "../support/fixture.ts";
import { agentIn, newTurn } from "../support/gated.ts";
import { bashCall, hook, pawl, run } from "../support/product.ts";
import { UNATTENDED } from "../support/requests.ts";

const reportOf = (fixture, ...args) => JSON.parse(pawl(fixture, ["report", "--json", ...args]).stdout);
const check = (fixture, ...args) => pawl(fixture, ["report", "--check", ...args]).status;

/** Runs a command of the report's as it stands, but for the program's name. */
const obey = (fixture, command, ...more) => pawl(fixture, [...command.split(" ").slice(-2), ...more]);

test("says so when nothing has happened, and names a wrong time", () => {
  const fixture = emptyHome();
  expect(pawl(fixture, ["report", "--check"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Nothing\..*No agent/s),
  });
  expect(pawl(fixture, ["report", "--since", "yesterday"]).stderr).toMatch(/Give a time such as 2h/);
});

test("gives an agent's task, files, commits, gates and what was stopped", () => {
  const { fixture, agent } = newTurn();
  agent.hears("Add the notes");
  agent.writes("笔记 a.md", "a");
  agent.writes("gone.md", "a");
  agent.runs("rm gone.md", () => fs.rmSync(path.join(fixture.project, "gone.md")));
  agent.runs("git add -A && git -C . -c a.b=1 commit -m 'Add notes'", () => fixture.commit({}, "Add notes"));
  for (const _time of [1, 2]) hook(fixture, bashCall(fixture, "pawl pause"));
  agent.stops();
  agentIn(fixture, { session_id: "idle" }).send("SessionStart", { source: "startup" });
  expect(reportOf(fixture)).toMatchObject({
    needs: [],
    agents: [
      {
        tasks: ["Go on.", "Add the notes"],
        files: [{ path: "笔记 a.md", change: "added" }],
        verifications: [{ outcome: "passed", gates: ["tests"] }],
        stopped: [{ call: "pawl pause", outcome: "denied", times: 2 }],
      },
    ],
  });
  expect(reportOf(fixture).agents[0].commits.at(-1)).toMatch(/^[\da-f]{7} Add notes$/);
  expect(pawl(fixture, ["report", "--check"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("passed: `tests`"),
  });
  expect(reportOf(fixture, "--since", "2999-01-01").agents).toEqual([]);
});

test("a branch that an unknown program deleted needs the person, until it is back", () => {
  const fixture = createFixture();
  agentIn(fixture).runs("frobnicate", () => fixture.git("branch", "-D", "feature/wip"));
  const [{ commands, ...need }] = reportOf(fixture).needs;
  expect(need).toMatchObject({ kind: "lost", reasons: ["the branch feature/wip was dropped"] });
  expect([check(fixture), pawl(fixture, ["undo"]).stderr]).toEqual([1, expect.stringContaining(commands[0])]);
  fixture.git(...commands[0].split(" ").slice(1));
  expect(check(fixture)).toBe(0);
});

test("a parked call and a loss need the person, until the commands shown have been run", () => {
  const fixture = createFixture();
  hook(fixture, bashCall(fixture, "npm publish"), UNATTENDED);
  agentIn(fixture).runs("frobnicate", () => fs.rmSync(path.join(fixture.project, "notes/draft.md")));
  const [lost, parked] = reportOf(fixture).needs;
  expect([lost, parked]).toMatchObject([
    { kind: "lost", files: ["notes/draft.md"] },
    { kind: "parked", text: "npm publish" },
  ]);
  obey(fixture, parked.commands[1]);
  expect(check(fixture)).toBe(1);
  obey({ ...fixture, project: fixture.home }, lost.commands[0], "--yes");
  expect(check(fixture)).toBe(0);
});

test("a call that was parked on Friday night is still there on Monday", () => {
  const fixture = createFixture();
  hook(fixture, bashCall(fixture, "npm publish"), UNATTENDED);
  const [file] = requestFiles(fixture.state);
  const earlier = (time) => new Date(Date.parse(time) - 60 * 60 * 60 * 1000).toISOString();
  const request = JSON.parse(fs.readFileSync(file, "utf8"));
  fs.writeFileSync(file, JSON.stringify({ ...request, at: earlier(request.at), expires: earlier(request.expires) }));
  expect([check(fixture), check(fixture, "--since", "3d"), check(fixture, "--since", "1h")]).toEqual([1, 1, 0]);
  expect(obey(fixture, reportOf(fixture).needs[0].commands[0]).status).toBe(0);
  expect(check(fixture)).toBe(0);
});

test("so does a turn that was refused or is unverified, until one passes", () => {
  const { fixture, agent } = newTurn({ run: "test ! -e red", config: { gateAttempts: 1 } });
  agent.writes("red", "");
  agent.stops();
  expect(check(fixture)).toBe(1);
  agent.stops();
  expect(reportOf(fixture).needs).toMatchObject([{ kind: "unverified", text: expect.stringContaining('"tests"') }]);
  const [changes] = reportOf(fixture).needs[0].commands;
  expect(run(fixture, "sh", ["-c", changes.replace(/&& .*? changes/, "&& pwd && echo")]).stdout).toMatch(
    /\n[\da-f]{8} --diff/,
  );
  agent.hears();
  agent.runs("mv red green", () =>
    fs.renameSync(path.join(fixture.project, "red"), path.join(fixture.project, "green")),
  );
  agent.stops();
  expect(check(fixture)).toBe(0);
});

test("so do changes with no stop after them, until the person has run the gates", () => {
  const { fixture, agent } = newTurn();
  agent.writes("a.md", "a");
  agent.stops();
  agent.hears();
  agent.writes("b.md", "b");
  agent.send("SessionEnd", { reason: "other" });
  expect(reportOf(fixture).needs).toMatchObject([
    { kind: "unverified", commands: [expect.anything(), expect.stringMatching(/gate run$/)] },
  ]);
  pawl(fixture, ["gate", "run"]);
  expect(check(fixture)).toBe(0);
});

test("a pass in one work tree does not hide a subagent's failure in another, whose checkout is no change", () => {
  const { fixture, agent } = newTurn({ run: "test ! -e red", config: { gateAttempts: 1 } });
  const tree = path.join(fixture.home, "tree");
  agent.runs("git worktree add -b topic ../tree", () => fixture.git("worktree", "add", "-qb", "topic", tree));
  const helper = agentIn(fixture, { agent_id: "helper", cwd: tree });
  helper.writes("red", "", tree);
  helper.stops();
  helper.stops();
  agent.writes("a.md", "a");
  agent.stops();
  const { needs, agents } = reportOf(fixture);
  expect(needs).toMatchObject([{ kind: "unverified", project: tree }]);
  expect(agents[0].files.map(({ path }) => path)).toEqual(["a.md", "~/tree/red"]);
});

test("an agent's text stays text on the page, and holds no secret", () => {
  const fixture = createFixture();
  const text = "`` ` <img src=x> [a](https://example.com)\n# Heading \u001b[2J";
  agentIn(fixture).hears(text);
  hook(fixture, bashCall(fixture, `npm publish --otp ${FAKE_SECRET} # ${text.replace("\n", " ")}`), UNATTENDED);
  const { stdout } = pawl(fixture, ["report"]);
  const html = new MarkdownIt({ html: true, linkify: true }).render(stdout);
  expect(html).toContain("&lt;img src=x&gt;");
  expect(html).not.toMatch(/<img|<a |<h1>Heading/);
  expect([stdout.includes(FAKE_SECRET), stdout.includes("\u001b")]).toEqual([false, false]);
});
