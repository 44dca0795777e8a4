import { expect, test } from "vitest";
import { ledgerOf } from "../../../src/records/ledger.ts";
import { readRecords } from "../../../src/system/store.ts";
import { agentIn } from "../../support/agent.ts";
import { createFixture } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";

function setUp(state = "clean") {
  const fixture = createFixture(state);
  return { fixture, agent: agentIn(fixture) };
}

test("an agent may discard what it wrote, by name or in a sweep", async () => {
  const { agent } = setUp();
  await agent.run("echo one > probe.txt; echo more >> README.md; mkdir work && (cd work && sh -c 'date > $$.txt')");
  await agent.run("echo two >> probe.txt; sed -i s/more/most/ README.md");
  for (const command of ["rm probe.txt", "rm -r work", "git checkout README.md", "git reset --hard && git clean -fd"]) {
    expect(await agent.verdict(command), command).toBe("pass");
  }
});

test("files that its programs made are its own, and what appeared between its calls is the person's", async () => {
  const { agent, fixture } = setUp("dirty");
  await agent.runUnknown("mkdir gen; echo one > gen/a.txt; echo more >> notes/draft.md; mv src/app.ts app.ts");
  fixture.write({ "between.txt": "The person's\n" });
  await agent.runUnknown("echo two >> gen/a.txt");
  expect(await agent.verdict("rm -r gen")).toBe("pass");
  for (const name of ["between.txt", "notes/draft.md", "app.ts"])
    expect(await agent.verdict(`rm ${name}`), name).toBe("ask");
});

test.each([
  [["git stash -qu", "git stash pop -q"], "git reset --hard"],
  [["git stash -qu", "git stash pop -q"], "rm notes/draft.md"],
  [["git commit -qam wip", "echo '// more' | tee -a src/app.ts", "git reset -q HEAD~1"], "git checkout src/app.ts"],
  [
    ["mv notes ideas && echo 'Something quite different' > ideas/more && cat ideas/more >> ideas/draft.md"],
    "rm ideas/draft.md",
  ],
  [["git stash -q", "git stash pop -q && sed -i s/250/300/ src/app.ts"], "git checkout src/app.ts"],
  [["git stash pop -q"], "git checkout README.md"],
  [["sed -i s/db.example/db2.example/ .env"], "rm .env"],
])("after %j the person's work is still theirs, so %s asks", async (commands, command) => {
  for (const how of ["run", "runUnknown"]) {
    const { agent } = setUp("dirty");
    for (const each of commands) await agent[how](each);
    expect(await agent.verdict(command), how).toBe("ask");
  }
});

test("nor after it has been packed and unpacked, which is no loss either", async () => {
  const { agent } = setUp("dirty");
  for (const command of ["gzip notes/draft.md", "gunzip notes/draft.md.gz"])
    expect((await agent.run(command)).person).toBe("");
  expect(await agent.verdict("rm notes/draft.md")).toBe("ask");
});

test("its own files stay its own when they are staged, stashed or copied from a commit", async () => {
  const { agent } = setUp();
  await agent.runUnknown("echo made > made.txt; git add made.txt; cp README.md readme.bak");
  await agent.run("echo more >> README.md");
  for (const command of ["git stash -q", "git stash pop -q"]) await agent.run(command);
  expect(await agent.verdict("rm readme.bak; git reset --hard")).toBe("pass");
});

test("nor does it own what the person saves into its new folder while the call waits for them", async () => {
  const { agent, fixture } = setUp("dirty");
  const call = await agent.begin("mkdir -p fresh && rm notes/draft.md");
  fixture.write({ "fresh/thesis.md": "Chapter one\n" });
  await call.end();
  expect(await agent.verdict("rm fresh/thesis.md")).toBe("ask");
});

test("identical files that move together each have one origin", async () => {
  const { agent, fixture } = setUp();
  fixture.write(Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`pkg/${n}/index.js`, n % 2 ? "" : "same\n"])));
  await agent.runUnknown("mv pkg lib");
  const ledger = readRecords(ledgerOf(contextOf(fixture)), 1);
  expect([ledger.length, Math.max(...ledger.map(({ bases }) => bases.length))]).toEqual([60, 1]);
  expect(await agent.verdict("rm -r lib")).toBe("ask");
});

test("once the person has spoken it may still remove them by name, but a sweep asks", async () => {
  const { agent } = setUp();
  await agent.run("echo one > probe.txt; echo more >> README.md");
  await agent.hear("<task-notification>", false);
  expect(await agent.verdict("git reset --hard")).toBe("pass");
  await agent.hear();
  await agent.run("echo again >> README.md");
  expect([await agent.verdict("rm probe.txt"), await agent.verdict("git restore README.md")]).toEqual(["pass", "pass"]);
  for (const command of ["git reset --hard", "git checkout .", "git clean -fd"])
    expect(await agent.verdict(command), command).toBe("ask");
});

test("work that was handed over and committed no longer counts against a sweep", async () => {
  const { agent } = setUp();
  await agent.run("echo more >> README.md && git commit -qam More");
  await agent.hear();
  await agent.run("echo again >> README.md");
  expect(await agent.verdict("git checkout .")).toBe("pass");
});

test("a file is not the agent's if someone's uncommitted work lay beneath", async () => {
  const { agent } = setUp("dirty");
  await agent.run("echo '// note' >> src/app.ts");
  await agent.run("echo '// another' >> src/app.ts");
  expect(await agent.verdict("git checkout src/app.ts")).toBe("ask");
});

test("nor once someone else has changed it", async () => {
  const { agent, fixture } = setUp();
  await agent.run("echo one > probe.txt");
  fixture.write({ "probe.txt": "one\nThe person's line\n" });
  expect(await agent.verdict("rm probe.txt")).toBe("ask");
  await agent.run("echo two >> probe.txt");
  expect(await agent.verdict("rm probe.txt")).toBe("ask");
});

test("moving or packing the person's work does not make it the agent's, while a spare copy is", async () => {
  const { agent } = setUp("dirty");
  await agent.run("cp notes/draft.md spare.md");
  await agent.run("mv notes ideas");
  expect([await agent.verdict("rm spare.md"), await agent.verdict("rm -r ideas")]).toEqual(["pass", "ask"]);
  await agent.run("tar cf ideas.tar ideas && rm -r ideas");
  expect(await agent.verdict("rm ideas.tar")).toBe("ask");
});

test("what one agent wrote is not another's to discard", async () => {
  const { agent, fixture } = setUp();
  await agent.run("echo one > probe.txt");
  for (const other of [{ session: "other" }, { agent: "sub" }])
    expect(await agentIn(fixture, other).verdict("rm probe.txt")).toBe("ask");
});

test("a call that was only proposed earns nothing", async () => {
  const { agent, fixture } = setUp();
  await agent.propose("echo one > probe.txt");
  fixture.write({ "probe.txt": "one\n" });
  expect(await agent.verdict("rm probe.txt")).toBe("ask");
});
