import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openCalls, waitingFile } from "../../../src/features/undo/open-calls.ts";
import { sight } from "../../../src/features/undo/waiting.ts";
import { agentIn } from "../../support/agent.ts";
import { addSubmodule, createFixture, emptyHome, writeFiles } from "../../support/fixture.ts";
import { contextOf, judged } from "../../support/guard.ts";
import { treeOf } from "../../support/tree.ts";
import { changes, historyOf, rewind, textIn, undo } from "../../support/undo.ts";

const SILENT = { person: "", model: "" };

test("a loss is told at once to the person and the model, with the files and the way back", async () => {
  const fixture = createFixture();
  const { person, model } = await agentIn(fixture).runUnknown("rm -r .env notes README.md dist");
  const way = `undo ${historyOf(fixture).snapshots()[0].id}\``;
  for (const text of [person, model]) expect(text).toMatch(new RegExp(`: \\.env, notes/draft\\.md\\. .*${way}`));
});

test.each(["closed", "still open"])(
  "a loss is told again if its answer never arrived and the call is %s, and is on record once",
  async (state) => {
    const fixture = createFixture();
    const call = await agentIn(fixture).begin("frobnicate");
    const [open] = openCalls(fixture.state);
    fs.rmSync(path.join(fixture.project, ".env"));
    const unheard = await call.end();
    if (state === "still open") fs.writeFileSync(open.file, JSON.stringify(open.call));
    expect(unheard.person).toMatch(/destroyed.*\.env/);
    expect(await call.end()).toEqual(unheard);
    expect([historyOf(fixture).snapshots().length, openCalls(fixture.state)]).toEqual([1, []]);
  },
);

test.each([
  ": > notes/draft.md",
  "echo 'Something else entirely' > notes/draft.md",
  "git checkout -q src/app.ts",
  "git add -A; git reset -q --hard",
  "cp .env.example .env",
  "git show HEAD:src/app.ts > src/app2.ts; rm src/app.ts",
  "git show HEAD:src/app.ts > src/app.ts; echo '// regenerated' >> src/app.ts",
  "echo x > notes/draft.md; git add -A; git commit -qm Oops",
  "head -c 20 /dev/zero > data/app.sqlite",
])("%s destroys work", async (script) => {
  expect((await agentIn(createFixture()).runUnknown(script)).person).toContain("was destroyed");
});

test.each([
  "echo more >> notes/draft.md; echo PORT=1 >> .env",
  "sed -i 's/;$//; s/const /const  /' src/app.ts",
  "rm -r dist build coverage node_modules debug.log",
  "rm README.md; echo other > src/util.ts",
  "mv notes ideas; mv src lib",
  "git stash -qu",
  "mv notes/draft.md plan.md; echo more >> plan.md",
  "git add -A; git commit -qm Work; git switch -q feature/done",
  "git switch -q feature/wip",
])("%s raises nothing", async (script) => {
  expect(await agentIn(createFixture()).runUnknown(script)).toEqual(SILENT);
});

test.each([
  "sed -i 's/A morning of notes/Plans/' notes/draft.md",
  "mv notes ../Documents/",
  "tar cf notes.tar notes && rm -r notes",
])("nor does %s, which Pawl foresees", async (command) => {
  expect(await agentIn(createFixture()).run(command)).toMatchObject(SILENT);
});

test.each([
  ["src/cache/lru.py", "rm src/cache/lru.py", true],
  ["todo.md", "rm todo.md", true],
  ["target/deploy.sh", "rm -r target", true],
  ["README.md-journal", "rm README.md-journal; echo more >> README.md", true],
  ["test-shm", "rm test-shm", true],
  ["notes-journal", "rm notes-journal", true],
  ["target/debug/app.d", "rm -r target", false],
  ["schema.gen.ts", "echo other > schema.gen.ts", false],
  ["client.ts", "echo other > client.ts", false],
])("with an untracked %s from before the session, is %s a loss? %s", async (name, script, isLoss) => {
  const fixture = createFixture();
  const text = "// An auto-generated client\nwith some words\n";
  fixture.write({ [name]: text });
  expect((await agentIn(fixture).runUnknown(script)).person.includes(name)).toBe(isLoss);
  rewind(fixture);
  expect(textIn(fixture, name)).toBe(text);
});

test("a secret file is lost even if a copy without one of its values is left", async () => {
  const fixture = createFixture();
  fixture.write({ ".env": "A=1\nB=2\nC=3\nD=4\nE=5\nKEY=sk-81x\n" });
  expect((await agentIn(fixture).runUnknown("sed 's/KEY=.*/KEY=/' .env > env.sample; rm .env")).person).toContain(
    ".env",
  );
});

test("one line of the person's is missed among many that a program made", async () => {
  const fixture = createFixture();
  const generate = "seq -f 'made word%g' 1 40 > list.md";
  await agentIn(fixture).runUnknown(generate);
  fs.appendFileSync(path.join(fixture.project, "list.md"), "A sentence of my own\n");
  expect((await agentIn(fixture).runUnknown(generate)).person).toContain("list.md");
});

test("an edit tool may replace the person's own line", async () => {
  const fixture = createFixture();
  const call = await agentIn(fixture).begin({
    kind: "edit",
    path: "notes/draft.md",
    replacements: [{ before: "A morning of notes", after: "Plans" }],
  });
  fixture.write({ "notes/draft.md": "# Plans\n" });
  expect(await call.end()).toEqual(SILENT);
  expect(rewind(fixture).shown).toEqual(["overwrite notes/draft.md"]);
});

test("what a program generated may go in silence, and what the agent wrote only if it means to", async () => {
  const agent = agentIn(createFixture());
  await agent.runUnknown("echo first > report.txt");
  await agent.run("echo 'a feature' > feature.ts; echo probe > probe.ts");
  expect(await agent.runUnknown("echo second > report.txt")).toEqual(SILENT);
  expect(await agent.runUnknown("rm report.txt")).toEqual(SILENT);
  expect(await agent.run("rm probe.ts")).toEqual({ verdict: "pass", ...SILENT });
  expect((await agent.runUnknown("rm feature.ts")).model).toContain("feature.ts");
});

test("a call that only reads, or is denied, leaves the recorder nothing", async () => {
  const fixture = createFixture();
  await agentIn(fixture).run("git status && ls | wc -l");
  expect(fs.readdirSync(fixture.state)).toEqual(["cache", "journal", "sessions"]);
  await agentIn(fixture).propose("rm -r notes; cat .env");
  expect(fs.existsSync(path.join(fixture.state, "calls"))).toBe(false);
});

test("recording leaves the repository byte for byte as it was", async () => {
  const fixture = createFixture();
  const before = treeOf(path.join(fixture.project, ".git"));
  await agentIn(fixture).hear();
  await agentIn(fixture).runUnknown("rm -r src notes");
  rewind(fixture);
  expect(treeOf(path.join(fixture.project, ".git"))).toEqual(before);
});

test.each(["outside git", "before the first commit"])("it works %s", async (when) => {
  const fixture = emptyHome();
  if (when !== "outside git") fixture.git("init", "-q");
  fixture.write({ "论文 v2/a.md": "Chapter one\n", "node_modules/x/index.js": "x" });
  expect((await agentIn(fixture).runUnknown("rm -r ./*")).person).toContain(": 论文 v2/a.md.");
  undo(fixture);
  expect(textIn(fixture, "论文 v2/a.md")).toBe("Chapter one\n");
});

describe("none of these is lost for good", () => {
  const comesBack = async (fixture, how, script, name) => {
    const before = textIn(fixture, name);
    expect((await agentIn(fixture)[how](script)).person).toContain(path.basename(name));
    expect(textIn(fixture, name)).not.toBe(before);
    undo(fixture);
    expect(textIn(fixture, name)).toBe(before);
  };

  describe.each(["run", "runUnknown"])("by %s", (how) => {
    test.each(["output/thesis.docx", "output/notes.md", "output/run 3/best.ckpt", "build/model.safetensors"])(
      "%s in an ignored folder",
      async (name) => {
        const fixture = createFixture();
        fixture.write({ ".git/info/exclude": "output/\n", [name]: "A year of work", "output/trace.json": "{}" });
        await comesBack(fixture, how, "rm -rf output build", name);
      },
    );

    test.each(["--assume-unchanged", "--skip-worktree"])("an edit that is marked %s", async (mark) => {
      const fixture = createFixture("clean");
      fixture.git("update-index", mark, "docs/guide.md");
      fixture.write({ "docs/guide.md": "My local setting\n" });
      await comesBack(
        fixture,
        how,
        "git update-index --no-skip-worktree docs/guide.md; git reset -q --hard",
        "docs/guide.md",
      );
    });

    test("an edit in a submodule", async () => {
      const fixture = createFixture("clean");
      addSubmodule(fixture, "vendored");
      fixture.write({ "vendored/README.md": "Patched here\n" });
      const command = "git reset -q --hard --recurse-submodules";
      expect(judged(fixture, command).verdict).toBe("ask");
      await comesBack(fixture, how, command, "vendored/README.md");
    });

    test("the staged version of a file that was changed again", async () => {
      const fixture = createFixture("clean");
      fixture.write({ "README.md": "Staged\n" });
      fixture.git("add", "README.md");
      fixture.write({ "README.md": "On disk\n" });
      expect((await agentIn(fixture)[how]("git reset -q --hard; git gc -q --prune=now")).person).toContain(
        "the staged version of README.md",
      );
      undo(fixture);
      expect([textIn(fixture, "README.md"), textIn(fixture, "README.md.staged")]).toEqual(["On disk\n", "Staged\n"]);
    });
  });

  test("a file outside the project that is cut down in place", async () => {
    const fixture = createFixture();
    writeFiles(fixture.home, { "Documents/list.txt": "one\ntwo\nthree\n" });
    await comesBack(fixture, "run", "sed -i '2,$d' ../Documents/list.txt", "../Documents/list.txt");
  });

  test.each(["", "notes/", "data/"])("a file in %j with a Latin-1 name, or the one beside it", async (folder) => {
    const fixture = createFixture();
    const file = Buffer.from(`${fixture.project}/${folder}caf\xe9.txt`, "latin1");
    fs.writeFileSync(file, "au lait");
    expect((await agentIn(fixture).runUnknown(`rm ${folder}caf* notes/draft.md`)).person).toContain("caf\\udce9.txt");
    undo(fixture);
    expect([fs.readFileSync(file, "utf8"), textIn(fixture, "notes/draft.md")]).toEqual([
      "au lait",
      "# A morning of notes\n",
    ]);
  });

  test("a large ignored model", async () => {
    const fixture = createFixture();
    const weights = crypto.randomBytes(30 * 2 ** 20);
    fs.writeFileSync(path.join(fixture.project, "data/model.bin"), weights);
    await agentIn(fixture).runUnknown("rm data/model.bin");
    undo(fixture);
    expect(fs.readFileSync(path.join(fixture.project, "data/model.bin")).equals(weights)).toBe(true);
  });
});

test.each([
  ["rm -rf output", "output/thesis.docx", "ask"],
  ["rm -rf output/plots", "output/thesis.docx", "pass"],
  ["rm -rf output", "output/table.csv", "ask"],
  ["rm -rf output", "output/trace.json", "pass"],
  ["rm -rf build", "build/resources/main/template.docx", "pass"],
  ["rm -rf dist", "dist/manual.pdf", "pass"],
])("%s beside %s: %s", async (command, name, verdict) => {
  const fixture = createFixture();
  fixture.write({ ".git/info/exclude": "output/\n", [name]: "Content", "output/plots/a.png": "x" });
  expect(await agentIn(fixture).verdict(command)).toBe(verdict);
});

describe("what cannot be kept", () => {
  const limited = (megabytes) => {
    const fixture = createFixture();
    writeFiles(fixture.state, { "config.json": JSON.stringify({ undo: { snapshotMegabytes: megabytes } }) });
    return fixture;
  };

  test("is named once beforehand and again when it goes, and costs no other file its place", async () => {
    const fixture = limited(0.01);
    const images = Array.from({ length: 12 }, (_, n) => [`data/${n}.png`, String(n).repeat(900).slice(0, 900)]);
    fixture.write({
      "huge.csv": "x".repeat(20_000),
      "data/model.bin": "w".repeat(5000),
      ...Object.fromEntries(images),
    });
    const agent = agentIn(fixture);
    expect((await agent.hear()).notices.join()).toMatch(/huge\.csv \(too large/);
    expect(await agent.runUnknown("true")).toEqual(SILENT);
    expect((await agent.runUnknown("rm huge.csv data/model.bin .env")).person).toMatch(
      /no copy of huge\.csv.*brings the rest back/,
    );
    expect(undo(fixture).shown).toEqual(["restore .env", "restore data/model.bin", "no-copy huge.csv"]);
  });

  test("does not keep the file that it replaced from coming back", async () => {
    const fixture = limited(0.01);
    expect((await agentIn(fixture).runUnknown("head -c 20000 /dev/zero > notes/draft.md")).person).toContain(
      "draft.md",
    );
    expect(undo(fixture).shown).toEqual(["overwrite notes/draft.md"]);
  });

  test("makes a delete that would have passed ask, and say why", async () => {
    const agent = agentIn(limited(0.001));
    await agent.run("head -c 3000 /dev/zero > big.bin");
    expect(await agent.propose("rm big.bin")).toMatchObject({
      kind: "ask",
      rule: "undo.unavailable",
      reason: expect.stringContaining("limit is 0.001 MB"),
    });
  });

  test("with a store that cannot be written, only what git has may go unasked", async () => {
    const fixture = createFixture();
    const agent = agentIn(fixture);
    await agent.run("echo mine > own.txt");
    fs.rmSync(path.join(fixture.state, "objects"), { recursive: true });
    writeFiles(fixture.state, { objects: "not a folder" });
    expect([await agent.verdict("rm own.txt"), await agent.verdict("rm README.md")]).toEqual(["ask", "pass"]);
    expect((await agent.propose("rm -r notes")).reason).toMatch(/files\.unsaved[\s\S]*no snapshot can be taken/);
    expect((await agent.begin("frobnicate")).notices).toEqual([expect.stringContaining("could not record this call")]);
    expect(await agent.hear()).toMatchObject({
      outcome: { decision: { kind: "pass" } },
      notices: [expect.stringContaining("could not record")],
    });
  });

  test("includes a repository's history", async () => {
    const fixture = createFixture();
    expect((await agentIn(fixture).runUnknown("rm -rf .git notes")).person).toMatch(/no copy of \.git \(/);
    undo(fixture);
    expect(textIn(fixture, "notes/draft.md")).toBeDefined();
  });
});

describe("the author is not certain", () => {
  test("while another agent's call runs, so both hear of a loss and neither owns a file", async () => {
    const fixture = createFixture();
    const agents = [agentIn(fixture), agentIn(fixture, { session: "other" })];
    const calls = [await agents[0].begin("frobnicate"), await agents[1].begin("frobnicate")];
    fixture.write({ "made.txt": "By whom?\n" });
    fs.rmSync(path.join(fixture.project, ".env"));
    for (const call of calls) expect((await call.end()).model).toMatch(/\.env.*not certain.*another agent/);
    for (const agent of agents) expect(await agent.verdict("rm made.txt")).toBe("ask");
    expect(changes(fixture)).toContain("added made.txt (other-agent)");
    expect(rewind(fixture).shown).toEqual(["restore .env", "uncertain made.txt"]);
  });

  test("and a look-alike that the other agent writes meanwhile does not hide a loss", async () => {
    const fixture = createFixture();
    const note = (day) => `What we agreed on at the meeting of ${day}.\n`;
    fixture.write({ "monday.md": note("Monday") });
    const call = await agentIn(fixture).begin("frobnicate");
    await agentIn(fixture, { session: "other" }).begin("frobnicate");
    fs.rmSync(path.join(fixture.project, "monday.md"));
    fixture.write({ "tuesday.md": note("Tuesday") });
    expect((await call.end()).person).toMatch(/destroyed.*monday\.md/);
  });

  test("but a file that another agent's finished call wrote is that call's alone", async () => {
    const fixture = createFixture();
    const [first, second] = [agentIn(fixture), agentIn(fixture, { session: "other" })];
    await first.runUnknown(async () => {
      await second.run("echo theirs > theirs.txt");
      fixture.write({ "ours.txt": "ours\n" });
    });
    const verdicts = async (agent) => [await agent.verdict("rm ours.txt"), await agent.verdict("rm theirs.txt")];
    expect([await verdicts(first), await verdicts(second)]).toEqual([
      ["pass", "ask"],
      ["ask", "pass"],
    ]);
  });

  test.each([["frobnicate &"], [{ kind: "shell", command: "frobnicate", dialect: "bash", inBackground: true }]])(
    "while %j runs on, and what it destroys between calls is told at the next",
    async (command) => {
      const fixture = createFixture();
      const agent = agentIn(fixture);
      await (await agent.begin(command)).end();
      fs.rmSync(path.join(fixture.project, ".env"));
      expect((await agent.runUnknown("echo x > made.txt")).model).toMatch(/\.env.*in the background/);
      expect(await agent.verdict("rm made.txt")).toBe("ask");
      fs.rmSync(path.join(fixture.project, "notes/draft.md"));
      expect((await agent.stop()).notices.join()).toContain("notes/draft.md");
      expect([undo(fixture).shown, undo(fixture).shown]).toEqual([["restore notes/draft.md"], ["restore .env"]]);
      await agent.runUnknown("echo x > later.txt");
      expect(await agent.verdict("rm later.txt")).toBe("pass");
    },
  );
});

test("a look for a waiting call does not bring back a state folder that is being removed", async () => {
  const fixture = createFixture();
  // The fixture is so new that a coarse clock could take its files for later saves.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3000 });
  onTestFinished(() => vi.useRealTimers());
  await agentIn(fixture).propose("frobnicate");
  const { place, config } = contextOf(fixture);
  const calls = openCalls(place.state);
  fs.writeFileSync(waitingFile(calls[0].file), "");
  fs.rmSync(path.join(place.state, "moments"), { recursive: true, force: true });
  sight(calls, place, config);
  expect(fs.readdirSync(place.state)).not.toContain("moments");

  vi.useRealTimers();
  fs.rmSync(place.state, { recursive: true });
  fixture.write({ "notes/later.md": "Saved after the call has gone.\n" });
  sight([{ ...calls[0], call: { ...calls[0].call, at: 0, named: [fixture.project] } }], place, config);
  expect(fs.existsSync(place.state)).toBe(false);
});
