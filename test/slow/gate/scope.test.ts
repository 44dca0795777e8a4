// Whose changes are checked, where and when.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import {
  agentIn,
  BUGGY,
  CART,
  gatedProject,
  newTurn,
  passed,
  refused,
  silent,
  TESTS,
  unverified,
} from "../../support/gated.ts";
import { pawl } from "../../support/product.ts";

test("a turn without changes runs nothing, even on a dirty tree that it commits", () => {
  const { fixture, agent } = newTurn();
  expect(agent.stops()).toMatchObject(silent);
  fixture.write({ "cart.js": BUGGY });
  agent.hears();
  agent.runs("git commit -am Save", () => fixture.commit({}));
  expect(agent.stops()).toMatchObject(silent);
  expect(fixture.runs()).toBe(0);
});

test("an agent that only read is not held for another's edits, nor is another session", () => {
  const { fixture, agent } = newTurn();
  const readers = [agentIn(fixture, { session_id: "session-2" }), agentIn(fixture, { agent_id: "explorer" })];
  readers[0].hears();
  agent.writes("cart.js", BUGGY);
  expect(agent.stops().verdict).toBe("deny");
  for (const reader of readers) {
    reader.runs("git status && grep -rn total .");
    expect(reader.stops()).toMatchObject(silent);
  }
});

test("a subagent that changed nothing is not held for its parent's earlier edits", () => {
  const { fixture, agent } = newTurn();
  agent.writes("cart.js", BUGGY);
  const subagent = agentIn(fixture, { agent_id: "a1" });
  subagent.runs("npm test");
  expect(subagent.stops()).toMatchObject(silent);
  expect(agent.stops().verdict).toBe("deny");
});

test("changes from an interrupted turn count at the next stop", () => {
  const { fixture, agent } = newTurn();
  agent.runs("./fix", () =>
    fixture.commit({ "cart.js": BUGGY, "test/cart.test.js": TESTS.replace(/test\("adds.*/, "") }),
  );
  agent.hears("Wait, what are you doing?");
  expect(agent.stops()).toMatchObject(refused(/"adds prices" .* was deleted/));
});

test("the person's prompt renews the attempts, and a machine's does not", () => {
  const { agent } = newTurn({ run: "! ls a.txt" });
  agent.writes("a.txt", "");
  agent.stops();
  agent.hears("<task-notification>done</task-notification>");
  agent.writes("b.txt", "");
  expect(agent.stops()).toMatchObject(refused(/attempt 2 of/));
  agent.hears();
  expect(agent.stops()).toMatchObject(refused(/attempt 1 of/));
});

test.each([
  ["in git", true],
  ["outside git", false],
])("with no prompt seen, from a subfolder, %s", (_where, inGit) => {
  const fixture = gatedProject({ inGit });
  const agent = agentIn(fixture, { cwd: path.join(fixture.project, "test") });
  agent.runs("../fix", () =>
    fixture.write({ "cart.js": BUGGY, "test/cart.test.js": TESTS.replace('test("adds', 'test.skip("adds') }),
  );
  expect(agent.stops()).toMatchObject(refused(/adds prices.*was skipped/s));
});

test("a subagent is checked in its own work tree, and its parent in the main one", () => {
  const { fixture, agent } = newTurn();
  const linked = path.join(fixture.project, ".claude/worktrees/a1");
  fixture.git("worktree", "add", "-q", linked);
  const subagent = agentIn(fixture, { agent_id: "a1", cwd: linked });
  subagent.writes("cart.js", BUGGY, linked);
  expect(subagent.stops()).toMatchObject(refused(/adds prices/));
  expect(agent.stops()).toMatchObject(silent);

  agent.writes("cart.js", BUGGY);
  subagent.writes("cart.js", `${CART}// fixed\n`, linked);
  expect(subagent.stops()).toMatchObject(passed);
  expect(agent.stops()).toMatchObject(refused(/attempt 1 of/));
});

test("a parent answers for its subagent's work, from the cache, and a commit keeps that cache", () => {
  const { fixture, agent } = newTurn();
  const subagent = agentIn(fixture, { agent_id: "a1" });
  subagent.writes("README.md", "# Shop\n");
  expect(subagent.stops({ agent_type: "" })).toMatchObject(silent); // compaction
  expect(subagent.stops()).toMatchObject(passed);
  fixture.commit({});
  expect(agent.stops()).toMatchObject(passed);
  expect(fixture.runs()).toBe(1);
});

test("a stop with background tasks running waits for the last one", () => {
  const { fixture, agent } = newTurn();
  agent.writes("cart.js", BUGGY);
  expect(agent.stops({ background_tasks: [{ status: "running" }] })).toMatchObject(unverified(/1 background task/));
  expect(fixture.runs()).toBe(0);
  agent.hears("<task-notification>done</task-notification>");
  expect(agent.stops()).toMatchObject(refused(/adds prices/));
});

test("a dev server is not waited for", () => {
  const { agent } = newTurn();
  agent.writes("cart.js", BUGGY);
  const server = { type: "shell", status: "running", command: "npm run dev" };
  expect(agent.stops({ background_tasks: [server] })).toMatchObject(refused(/adds prices/));
});

test("a task that has outlasted a turn is not waited for again, though a new one and a subagent are", () => {
  const { fixture, agent } = newTurn();
  const stopsWith = (tasks) =>
    agent.stops({ background_tasks: Array(tasks).fill({ status: "running", command: "node app.js" }) });
  agent.writes("cart.js", BUGGY);
  expect(stopsWith(1)).toMatchObject(unverified(/1 background task/));
  agent.hears();
  expect(stopsWith(2)).toMatchObject(unverified(/1 background task/));
  expect(stopsWith(1)).toMatchObject(refused(/adds prices/));
  agentIn(fixture, { agent_id: "a1" }).writes("notes.md", "");
  expect(stopsWith(1)).toMatchObject(unverified(/1 background task/));
});

test("a gate runs in its folder, and only for its paths", () => {
  const { fixture, agent } = newTurn({ run: "ls; [ ! -e ../lib ]", gate: { paths: ["*.js"], cwd: "test" } });
  agent.writes("README.md", "# Shop\n");
  expect(agent.stops().notice).toMatch(/no gate covers/);
  expect(fixture.runs()).toBe(0);
  agent.writes("lib/tax.js", "");
  expect(agent.stops()).toMatchObject(refused(/\ncart.test.js\n/));
});

test("a project that is one folder of a repository is checked there, for changes anywhere in it", () => {
  const files = { "app/.pawl/config.json": "{}", "app/only-here.txt": "" };
  const repository = gatedProject({ run: "ls; grep -q ', 0)' ../cart.js", files });
  const agent = agentIn({ ...repository, project: path.join(repository.project, "app") });
  agent.hears();
  agent.writes("../cart.js", BUGGY);
  expect(agent.stops()).toMatchObject(refused(/\nonly-here.txt\n/));
});

test("a pause lets the agent go at once, and the changes count after it", () => {
  const { fixture, agent } = newTurn();
  agent.writes("cart.js", BUGGY);
  pawl(fixture, ["pause", "1h"]);
  expect(agent.stops()).toMatchObject(silent);
  pawl(fixture, ["resume"]);
  expect(agent.stops().verdict).toBe("deny");
});

test("changes made wholly during a pause count after it", () => {
  const { fixture, agent } = newTurn();
  pawl(fixture, ["pause", "1h"]);
  agent.writes("cart.js", BUGGY);
  pawl(fixture, ["resume"]);
  expect(agent.stops()).toMatchObject(refused(/adds prices/));
});

test("an untrusted project's gate runs nothing, and with no gate nothing is stored", () => {
  const files = { ".pawl/config.json": '{ "gates": [{ "name": "theirs", "run": "echo >> ~/runs" }] }' };
  const { fixture, agent } = newTurn({ config: { gates: [] }, files });
  agent.writes("cart.js", BUGGY);
  expect(agent.stops()).toMatchObject(silent);
  expect(fixture.runs()).toBe(0);
  expect(fs.readdirSync(fixture.state, { recursive: true }).filter((name) => name.includes("gates"))).toEqual([]);
});
