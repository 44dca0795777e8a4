import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { neverHappened, planRestore } from "../../src/features/undo/plan.ts";
import { restore } from "../../src/features/undo/restore.ts";
import { DEFAULTS } from "../../src/system/config/schema.ts";
import { SnapshotStore } from "../../src/workspace/snapshots/store.ts";
import { agentIn } from "../support/agent.ts";
import { createFixture, emptyHome, writeFiles } from "../support/fixture.ts";
import { contextOf } from "../support/guard.ts";
import { treeOf } from "../support/tree.ts";

const snapshots = ({ state }) => [...new SnapshotStore(state).all()];

function undo(fixture, snapshot = snapshots(fixture)[0]) {
  const store = new SnapshotStore(fixture.state);
  return restore(planRestore(snapshot, store, contextOf(fixture).workspace), snapshot, store);
}

test("snapshot, destroy, undo gives back the same tree, and undoing that gives back the other", async () => {
  const name = fc.constantFrom("a", "b c", "笔记", "-x", ".hidden", "new\nline");
  const { folder } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.record({ bytes: fc.uint8Array(), mode: fc.constantFrom(0o644, 0o755, 0o400) }),
      fc.record({ link: name }),
      tie("folder"),
    ),
    folder: fc.record({
      children: fc.dictionary(name, tie("node"), { maxKeys: 4 }),
      mode: fc.constantFrom(0o755, 0o700),
    }),
  }));
  const build = (file, { link, bytes, children, mode }) => {
    if (link) return fs.symlinkSync(link, file);
    if (bytes) return fs.writeFileSync(file, bytes, { mode });
    fs.mkdirSync(file, { mode });
    for (const [child, node] of Object.entries(children)) build(path.join(file, child), node);
  };
  const command = fc.constantFrom(
    "rm -rf work",
    "rm -rf work; echo x > work",
    "rm -rf work; ln -s . work",
    "rm -rf work; mkdir work",
  );

  const property = fc.asyncProperty(folder, command, fc.boolean(), async (tree, destroy, inGit) => {
    const fixture = emptyHome();
    if (inGit) fixture.git("init", "-q");
    build(path.join(fixture.project, "work"), tree);
    const before = treeOf(fixture.project);
    await agentIn(fixture).run(destroy);
    const after = treeOf(fixture.project);
    const inverse = undo(fixture);
    expect(treeOf(fixture.project)).toEqual(before);
    undo(fixture, inverse);
    expect(treeOf(fixture.project)).toEqual(after);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  "git reset -q --hard && git clean -qfdx",
  "rm -rf src data .env config-link",
  "cp .env.example .env; : > notes/draft.md",
])("%s is undone without touching git's own files", async (command) => {
  const fixture = createFixture();
  const precious = () => treeOf(fixture.project, /^(?:\.git|node_modules|dist|build|coverage|\.cache|debug\.log)$/);
  const before = precious();
  expect(await agentIn(fixture).run(command)).toBe("ask");
  const git = treeOf(path.join(fixture.project, ".git"));
  undo(fixture);
  expect(precious()).toEqual(before);
  expect(treeOf(path.join(fixture.project, ".git"))).toEqual(git);
});

test("nothing is copied for a denial, a move or what is disposable", async () => {
  const fixture = createFixture();
  for (const command of ["rm -rf dist node_modules", "mv notes ideas", "rm -r notes; cat .env"])
    await agentIn(fixture).propose(command);
  expect(snapshots(fixture)).toEqual([]);
});

test("undoing a move onto another file puts both back", async () => {
  const fixture = createFixture();
  const before = treeOf(fixture.project);
  await agentIn(fixture).run("mv notes/draft.md README.md");
  undo(fixture);
  expect(treeOf(fixture.project)).toEqual(before);
});

test("a discard that was refused is told from one that ran", async () => {
  const fixture = createFixture();
  const happened = () => !neverHappened(snapshots(fixture)[0], contextOf(fixture).workspace);
  await agentIn(fixture).propose("git checkout .");
  fixture.write({ "src/app.ts": "newer work" });
  expect(happened()).toBe(false);
  await agentIn(fixture).run("git checkout -q .");
  expect(happened()).toBe(true);
});

test("a delete that was refused is told from one that ran, even if the files are there again", async (context) => {
  const fixture = createFixture();
  const born = () => fs.statSync(path.join(fixture.project, "notes")).birthtimeMs;
  const happened = () => !neverHappened(snapshots(fixture)[0], contextOf(fixture).workspace);
  const first = born();
  context.skip(first === 0, "this file system keeps no time of creation");
  await agentIn(fixture).propose("rm -r notes");
  fixture.write({ "notes/draft.md": "newer work" });
  expect(happened()).toBe(false);
  await agentIn(fixture).run("rm -r notes");
  fixture.write({ "notes/draft.md": "written again" });
  expect(born()).not.toBe(first);
  expect(happened()).toBe(true);
});

test("a file whose name is not UTF-8 is not overlooked", async () => {
  const fixture = createFixture();
  fs.writeFileSync(Buffer.from(`${fixture.project}/docs/caf\xe9.txt`, "latin1"), "x");
  expect(await agentIn(fixture).verdict("rm -r docs")).toBe("ask");
});

test("a linked work tree is covered", async () => {
  const fixture = createFixture("clean");
  fixture.git("worktree", "add", "-q", "../side", "feature/done");
  const cwd = path.join(fixture.home, "side");
  writeFiles(cwd, { "README.md": "Changed there\n" });
  expect(await agentIn(fixture, { cwd }).run("git checkout -q .")).toBe("ask");
  undo(fixture);
  expect(fs.readFileSync(path.join(cwd, "README.md"), "utf8")).toBe("Changed there\n");
});

test("a prompt's checkpoint brings back what an unknown program destroyed, and keeps what came after", async () => {
  const fixture = createFixture();
  fs.rmSync(path.join(fixture.project, "Makefile"));
  const git = treeOf(path.join(fixture.project, ".git"));
  const before = treeOf(fixture.project);
  await agentIn(fixture).hear();
  expect(treeOf(path.join(fixture.project, ".git"))).toEqual(git);

  for (const name of ["notes", "src", "scripts", ".env", "data"])
    fs.rmSync(path.join(fixture.project, name), { recursive: true });
  fixture.write({ "README.md": "", "later.txt": "new" });
  undo(fixture);
  const { "later.txt": later, ...rest } = treeOf(fixture.project);
  expect(rest).toEqual(before);
  expect(later).toBeDefined();
});

test("a damaged copy changes nothing", async () => {
  const fixture = createFixture();
  await agentIn(fixture).run("rm -r notes src");
  const objects = path.join(fixture.state, "objects");
  fs.writeFileSync(path.join(objects, fs.readdirSync(objects).at(-1)), "damaged");
  const before = treeOf(fixture.project);
  expect(() => undo(fixture)).toThrow(/stored copy of .* is damaged/);
  expect(treeOf(fixture.project)).toEqual(before);
});

describe("when no snapshot can be taken", () => {
  const own = async (fixture) => {
    const agent = agentIn(fixture);
    await agent.run("head -c 3000 /dev/zero > big.bin");
    return agent;
  };

  test("past the size limit, a call that would have passed asks and says why", async () => {
    const fixture = createFixture();
    writeFiles(fixture.state, { "config.json": '{"undo":{"snapshotMegabytes":0.001}}' });
    expect(await (await own(fixture)).propose("rm big.bin")).toMatchObject({
      kind: "ask",
      rule: "undo.unavailable",
      reason: expect.stringContaining("limit is 0.001 MB"),
    });
  });

  test("with a store that cannot be written, only what git has may go unasked", async () => {
    const fixture = createFixture();
    const agent = await own(fixture);
    writeFiles(fixture.state, { objects: "not a folder" });
    expect([await agent.verdict("rm big.bin"), await agent.verdict("rm README.md")]).toEqual(["ask", "pass"]);
    expect((await agent.propose("rm -r notes")).reason).toMatch(/files\.unsaved[\s\S]*no snapshot can be taken/);
    expect(await agent.hear()).toMatchObject({
      outcome: { decision: { kind: "pass" } },
      notices: [expect.stringContaining("no checkpoint")],
    });
  });
});

test("old snapshots go by age, then by size, and their contents with them", async () => {
  const fixture = emptyHome();
  for (const name of ["a", "b", "c"]) {
    fixture.write({ [name]: name.repeat(1000) });
    await agentIn(fixture).run(`rm ${name}`);
  }
  const store = new SnapshotStore(fixture.state);
  const hoursOn = (hours) => Date.now() + hours * 3_600_000;
  const objects = () => fs.readdirSync(path.join(fixture.state, "objects")).length;
  store.prune({ ...DEFAULTS.undo, megabytes: 0.002 }, hoursOn(1));
  expect([snapshots(fixture).map(({ label }) => label), objects()]).toEqual([["Tool: rm c", "Tool: rm b"], 2]);
  store.prune(DEFAULTS.undo, hoursOn(15 * 24));
  expect([snapshots(fixture), objects()]).toEqual([[], 0]);
});
