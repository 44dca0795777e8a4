// Agents side by side, in real work trees and among real processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { emptyHome } from "../support/fixture.ts";

function repository() {
  const fixture = emptyHome();
  fixture.git("init", "-qb", "main");
  fixture.commit({ "a.txt": "a\n", "b.txt": "b\n" });
  fixture.git("branch", "other");
  return fixture;
}

const rulesFor = async (agent, ...commands) => {
  const rules = [];
  for (const command of commands) rules.push((await agent.propose(command)).rule);
  return rules;
};

describe("an agent in a work tree", () => {
  function inWorkTree() {
    const fixture = repository();
    const tree = path.join(fixture.home, "工作 tree");
    fixture.git("worktree", "add", "-qb", "topic", tree);
    return { fixture, tree, agent: agentIn({ ...fixture, project: tree }) };
  }

  test("may not change the main checkout, wherever it has gone since, and is shown its own copy", async () => {
    const { fixture, tree, agent } = inWorkTree();
    const { reason } = await agent.propose(`echo x >> ${fixture.project}/a.txt`);
    expect(reason).toMatch(/company\.checkout.*Change your own copy, a\.txt/s);
    const strayed = agentIn({ ...fixture, project: tree }, { cwd: fixture.project });
    expect(await rulesFor(strayed, "echo x >> a.txt", "git switch other")).toEqual([
      "company.checkout",
      "company.checkout",
    ]);
    expect(await rulesFor(strayed, "cat a.txt", "git merge topic")).toEqual([undefined, undefined]);
    expect(await agent.verdict("echo x >> a.txt")).toBe("pass");
  });

  test("may not remove the folder that it runs in, which one in the main checkout may", async () => {
    const { fixture, tree, agent } = inWorkTree();
    const removal = `git worktree remove '${tree}'`;
    expect(await rulesFor(agent, removal, `cd .. && rm -rf '${tree}'`)).toEqual(["company.folder", "company.folder"]);
    expect(await agentIn(fixture, { session: "main" }).verdict(removal)).toBe("pass");
  });

  test("may pop its own stash from anywhere, and no other work tree's", async () => {
    const { fixture, tree, agent } = inWorkTree();
    const mover = agentIn(fixture, { session: "mover" });
    await mover.run("echo x >> a.txt");
    await mover.run("git stash");
    expect(await rulesFor(agent, "git stash pop", "git stash branch new")).toEqual(["company.stash", "company.stash"]);
    expect(await agent.verdict("git stash apply")).toBe("pass");
    expect(await mover.verdict(`cd '${tree}' && git stash pop`)).toBe("pass");
  });
});

describe("in a shared work tree", () => {
  async function twoAgents(first = {}) {
    const fixture = repository();
    const [other, agent] = [agentIn(fixture, { session: "one", ...first }), agentIn(fixture, { session: "two" })];
    await other.run("echo theirs >> a.txt");
    await agent.run("echo mine >> b.txt");
    return { fixture, other, agent };
  }

  test("nothing sweeps up the files of an agent that is at work, until it has stopped", async () => {
    const { other, agent } = await twoAgents();
    const sweeps = ["git add -A", "git add *.txt", "git commit -am x", "git stash", "git switch other"];
    expect(await rulesFor(agent, ...sweeps)).toEqual(sweeps.map(() => "company.sweep"));
    expect((await agent.propose("git add .")).reason).toMatch(
      /takes a\.txt, which another agent.*Name your own files/s,
    );
    const own = ["git add b.txt && git commit -m x", "git stash push -- b.txt", "git add a.txt"];
    expect(await rulesFor(agent, ...own)).toEqual(own.map(() => undefined));
    await other.stop();
    expect(await agent.verdict("git add -A")).toBe("pass");
  });

  test("a commit does not take what the other has staged", async () => {
    const { other, agent } = await twoAgents();
    await other.run("git add a.txt");
    const commits = ["git add b.txt && git commit -m x", "git add b.txt && git commit -m x b.txt"];
    expect(await rulesFor(agent, ...commits)).toEqual(["company.sweep", undefined]);
  });

  test("an agent whose process has gone is not at work", async () => {
    const host = spawn("true");
    await once(host, "close");
    const { agent } = await twoAgents({ pid: host.pid });
    expect(await agent.verdict("git add -A")).toBe("pass");
  });

  test("nor is a subagent that was interrupted", async () => {
    const { agent } = await twoAgents({ session: "two", agent: "helper" });
    expect(await agent.verdict("git add -A")).toBe("deny");
    await agent.hear("Commit what is there.");
    expect(await agent.verdict("git add -A")).toBe("pass");
  });
});

describe("a kill by name or port", () => {
  let servers = 0;

  async function server() {
    const name = `server-${process.pid}-${++servers}-of-a-test`;
    const code =
      'require("net").createServer().listen(0, "127.0.0.1", function () { console.log(this.address().port) })';
    const child = spawn(process.execPath, ["-e", code, name]);
    onTestFinished(() => child.kill());
    const port = String(await once(child.stdout, "data")).trim();
    const byName = [`pkill -f ${name}`, `ps aux | grep ${name} | awk '{print $2}' | xargs kill`];
    return { pid: child.pid, kills: [...byName, `lsof -ti :${port} | xargs kill`] };
  }

  test("asks if it would hit a process of the person's", async () => {
    const { kills, pid } = await server();
    for (const kill of kills)
      expect(await agentIn(repository()).propose(kill)).toMatchObject({
        kind: "ask",
        reason: expect.stringContaining(`(${pid})`),
      });
  });

  test("passes for what the agent started, unless that is its host", async () => {
    const fixture = repository();
    const agent = agentIn(fixture);
    const { end } = await agent.begin("npm run dev &");
    const { kills, pid } = await server();
    await end();
    expect(await rulesFor(agent, ...kills)).toEqual(kills.map(() => undefined));
    expect((await agentIn(fixture, { pid }).propose(kills[0])).reason).toContain("your own host");
  });
});
