import { execFileSync } from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { evict } from "../../../src/features/undo/tidy.ts";
import { DEFAULTS } from "../../../src/system/config/schema.ts";
import { agentIn } from "../../support/agent.ts";
import { createFixture, emptyHome, writeFiles } from "../../support/fixture.ts";
import { treeOf } from "../../support/tree.ts";
import { carry, changes, historyOf, planRewind, planUndo, rewind, textIn, undo } from "../../support/undo.ts";

const precious = ({ project }) => treeOf(project, /^(?:\.git|node_modules|dist|build|coverage|\.cache|debug\.log)$/);

describe.each(["run", "runUnknown"])("by %s", (how) => {
  test.each([
    "git reset -q --hard && git clean -qfdx",
    "rm -rf src data .env config-link",
    "cp .env.example .env; : > notes/draft.md",
    "mv notes/draft.md src/app.ts",
    "rm -r notes; ln -s docs notes",
    "rm .env; mkdir .env; touch .env/x",
  ])("%s is undone without touching git's own files", async (command) => {
    const fixture = createFixture();
    const before = precious(fixture);
    await agentIn(fixture)[how](command);
    const git = treeOf(path.join(fixture.project, ".git"));
    undo(fixture);
    expect(precious(fixture)).toEqual(before);
    expect(treeOf(path.join(fixture.project, ".git"))).toEqual(git);
  });
});

test("a committed file comes back no more readable than a checkout would make it", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown("rm -r README.md notes");
  const usual = process.umask(0o077);
  onTestFinished(() => void process.umask(usual));
  undo(fixture);
  expect(fs.statSync(path.join(fixture.project, "README.md")).mode & 0o777).toBe(0o600);
});

test("a bare undo brings back what was lost, and leaves the edits of that call and that turn", async () => {
  const fixture = createFixture();
  const agent = agentIn(fixture);
  await agent.hear();
  await agent.run("echo '// good' >> src/app.ts");
  await agent.runUnknown("rm -r notes; echo '// also good' >> src/util.ts; echo new > made.txt");
  await agent.run("echo scratch > probe.txt");
  await agent.run("rm probe.txt");
  expect(undo(fixture).shown).toEqual(["restore notes", "restore notes/draft.md"]);
  expect(["src/app.ts", "src/util.ts"].map((name) => textIn(fixture, name))).toEqual([
    expect.stringContaining("good"),
    expect.stringContaining("good"),
  ]);
});

test("it passes over a call that was refused, whatever the person has typed since", async () => {
  const fixture = createFixture();
  const agent = agentIn(fixture);
  await agent.runUnknown("rm .env");
  expect(await agent.verdict("cp README.md notes/draft.md")).toBe("ask");
  fixture.write({ "notes/draft.md": "Typed all over again\n" });
  for (const isTurnOver of [false, true]) {
    if (isTurnOver) expect((await agent.stop()).notices).toEqual([]);
    expect(planUndo(fixture).plan).toMatchObject({ steps: [{ path: path.join(fixture.project, ".env") }], left: [] });
  }
});

test("nor is what the person deletes after refusing a call taken for that call's loss", async () => {
  const fixture = createFixture();
  const agent = agentIn(fixture);
  await agent.runUnknown("rm .env");
  expect(await agent.verdict("git clean -fd")).toBe("ask");
  fs.rmSync(path.join(fixture.project, "notes/draft.md"));
  expect((await agent.stop()).notices).toEqual([]);
  expect(undo(fixture).shown).toEqual(["restore .env"]);
});

test("each bare undo goes one loss further back, and a loss counts again once its undo is taken back", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown("rm .env");
  await agentIn(fixture).runUnknown("rm notes/draft.md");
  const first = undo(fixture);
  fixture.write({ "notes/draft.md": "Edited after it came back\n" });
  const second = undo(fixture);
  expect([first.shown, second.shown, undo(fixture)]).toEqual([["restore notes/draft.md"], ["restore .env"], undefined]);
  undo(fixture, second.id);
  expect(undo(fixture).shown).toEqual(["restore .env"]);
});

test("a call that was killed before it could report is undone too, and told at the end of the turn", async () => {
  const fixture = createFixture();
  const agent = agentIn(fixture);
  await agent.begin("frobnicate");
  fs.rmSync(path.join(fixture.project, ".env"));
  expect(planUndo(fixture).plan.steps).toHaveLength(1);
  expect((await agent.stop()).notices.join()).toMatch(/\.env.*never reported its end/);
  expect(undo(fixture).shown).toEqual(["restore .env"]);
});

test("paths narrow an undo, and the rest stays open", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown("rm -r notes .env");
  expect(undo(fixture, undefined, [".env"]).shown).toEqual(["restore .env"]);
  expect(undo(fixture).shown).toEqual(["restore notes", "restore notes/draft.md"]);
});

test("what has been written in a lost file's place stays, and the lost version is set aside", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown("rm notes/draft.md");
  fixture.write({ "notes/draft.md": "Begun again\n" });
  const restore = planUndo(fixture);
  expect(carry(fixture, restore).shown).toEqual(["conflict notes/draft.md"]);
  expect(textIn(fixture, "notes/draft.md")).toBe("Begun again\n");
  expect(textIn(fixture, `../.pawl/recovered/${restore.id}/notes/draft.md`)).toBe("# A morning of notes\n");
  expect(undo(fixture)).toBeUndefined();
});

test("a file that is saved between the preview and the yes is not overwritten", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown(": > notes/draft.md");
  const restore = planUndo(fixture);
  fixture.write({ "notes/draft.md": "Just typed\n" });
  expect(() => carry(fixture, restore)).toThrow("changed while the restore was waiting");
  expect(textIn(fixture, "notes/draft.md")).toBe("Just typed\n");
});

test("nothing is written through a link that has taken a folder's place", async () => {
  const fixture = createFixture();
  await agentIn(fixture).runUnknown("rm -r notes");
  fs.symlinkSync("../Documents", path.join(fixture.project, "notes"));
  expect(undo(fixture).shown).toEqual(["conflict notes", "conflict notes/draft.md"]);
  expect(fs.readdirSync(path.join(fixture.home, "Documents"))).toEqual(["notes.txt"]);
});

test("a damaged copy is named, and costs no other file its return", async () => {
  const fixture = createFixture();
  await agentIn(fixture).run("rm -r notes .env");
  const hash = crypto.hash("sha256", "# A morning of notes\n");
  fs.writeFileSync(path.join(fixture.state, "objects", hash), "# A morning of n0tes\n");
  expect(undo(fixture).shown).toEqual(["restore .env", "restore notes", "no-copy notes/draft.md"]);
});

test("a linked work tree is covered", async () => {
  const fixture = createFixture("clean");
  fixture.git("worktree", "add", "-q", "../side", "feature/done");
  const cwd = path.join(fixture.home, "side");
  writeFiles(cwd, { "README.md": "Changed there\n" });
  await agentIn(fixture, { cwd }).runUnknown("git checkout -q .");
  undo(fixture);
  expect(textIn(fixture, "../side/README.md")).toBe("Changed there\n");
});

test("a checkpoint brings back what went outside any call, and takes nothing away", async () => {
  const fixture = createFixture();
  const before = precious(fixture);
  await agentIn(fixture).hear();
  for (const name of ["notes", "src", "scripts", ".env", "data"])
    fs.rmSync(path.join(fixture.project, name), { recursive: true });
  fixture.write({ "README.md": "", "later.txt": "new" });
  expect(undo(fixture)).toBeUndefined();
  undo(fixture, historyOf(fixture).snapshots()[0].id);
  expect(precious(fixture)).toEqual({ ...before, "later.txt": expect.any(String) });
});

describe("rewind", () => {
  const lines = (...changed) =>
    Array.from({ length: 12 }, (_, n) => changed[n] ?? `line ${n}`)
      .join("\n")
      .concat("\n");

  test("takes a turn back, keeps what the person saved between its calls, and can itself be undone", async () => {
    const fixture = createFixture();
    fixture.write({ "list.txt": lines() });
    const agent = agentIn(fixture);
    await agent.hear();
    const before = precious(fixture);
    await agent.run("sed -i '1s/.*/agent/' list.txt; mkdir -p lib/deep; echo x > lib/deep/new.ts");
    fixture.write({ "mine.md": "Saved meanwhile\n", "list.txt": lines("agent").replace("line 10", "person") });
    await agent.runUnknown("rm README.md; echo more >> src/util.ts; mv notes ideas; chmod +x Makefile");
    expect(changes(fixture)).toEqual([
      "modified Makefile",
      "deleted README.md",
      "added ideas/draft.md",
      "added lib/deep/new.ts",
      "modified list.txt",
      "deleted notes/draft.md",
      "modified src/util.ts",
    ]);

    const after = precious(fixture);
    const { id, shown } = rewind(fixture);
    expect(shown).toContain("merge list.txt");
    expect(precious(fixture)).toEqual({ ...before, "list.txt": expect.any(String), "mine.md": after["mine.md"] });
    expect(textIn(fixture, "list.txt")).toBe(lines().replace("line 10", "person"));
    undo(fixture, id);
    expect(precious(fixture)).toEqual(after);
  });

  test.each(["run", "runUnknown"])("puts back a folder that was moved and left a link behind (%s)", async (how) => {
    const fixture = createFixture();
    const before = precious(fixture);
    await agentIn(fixture)[how]("mv notes store && ln -s store notes; mv src lib && ln -s lib src");
    rewind(fixture);
    expect(precious(fixture)).toEqual(before);
  });

  test("returns the person's version of a file that the turn both made and deleted", async () => {
    const fixture = createFixture();
    const agent = agentIn(fixture);
    await agent.run("echo draft > plan.md");
    fixture.write({ "plan.md": "All my own\n" });
    await agent.runUnknown("rm plan.md");
    expect(rewind(fixture).shown).toEqual(["restore plan.md", "conflict plan.md"]);
    expect(textIn(fixture, "plan.md")).toBe("All my own\n");
  });

  test("takes back a move by git, empty files included", async () => {
    const fixture = createFixture("clean");
    fixture.commit({ "src/__init__.py": "" });
    const before = precious(fixture);
    await agentIn(fixture).runUnknown("sleep 0.05");
    await agentIn(fixture).run("git mv src lib && git commit -qm Move");
    rewind(fixture);
    expect(precious(fixture)).toEqual(before);
  });

  test("passes over neither of two losses at one path", async () => {
    const fixture = createFixture();
    for (const text of ["First\n", "Second\n"]) {
      fixture.write({ "n.md": text });
      await agentIn(fixture).runUnknown("rm n.md");
    }
    const restore = planRewind(fixture);
    carry(fixture, restore);
    expect([textIn(fixture, "n.md"), textIn(fixture, `../.pawl/recovered/${restore.id}/n.md`)]).toEqual([
      "Second\n",
      "First\n",
    ]);
  });

  test("has nothing to do a second time", async () => {
    const fixture = createFixture();
    for (const script of ["echo 1 > g.txt", "echo 2 >> g.txt"]) await agentIn(fixture).runUnknown(script);
    expect(rewind(fixture).shown).toEqual(["remove g.txt"]);
    fixture.write({ "g.txt": "1\n" });
    expect(rewind(fixture).shown).toEqual([]);
  });

  test("empties no file when its copies were swept away while it waited for a yes", async () => {
    const fixture = createFixture();
    fixture.write({ "list.txt": lines() });
    fs.linkSync(path.join(fixture.project, "list.txt"), path.join(fixture.home, "list"));
    await agentIn(fixture).runUnknown(() => fixture.write({ "list.txt": lines("agent") }));
    fs.appendFileSync(path.join(fixture.project, "list.txt"), "person\n");
    const restore = planRewind(fixture);
    evict(fixture.state, DEFAULTS.undo, Date.now() + 3_600_000);
    expect(() => carry(fixture, restore)).toThrow("run the command again");
    rewind(fixture);
    expect(textIn(fixture, "../list")).toBe(`${lines()}person\n`);
  });

  test("shows a real conflict, and overwrites nothing of it", async () => {
    const fixture = createFixture();
    const agent = agentIn(fixture);
    await agent.hear();
    await agent.run("echo '# Store' > README.md; echo draft > plan.md");
    fixture.write({ "README.md": "# My store\n", "plan.md": "draft\nand mine\n" });
    expect(rewind(fixture).shown).toEqual(["conflict README.md", "conflict plan.md"]);
    expect([textIn(fixture, "README.md"), textIn(fixture, "plan.md")]).toEqual(["# My store\n", "draft\nand mine\n"]);
  });

  test("to a named turn takes the later ones too, through a commit, and leaves the earlier", async () => {
    const fixture = createFixture("clean");
    const agent = agentIn(fixture);
    for (const word of ["one", "two", "three"]) {
      await agent.hear(word);
      await agent.run(`echo ${word} >> README.md; echo ${word} > ${word}.txt && git add -A && git commit -qm ${word}`);
    }
    const head = fixture.git("rev-parse", "HEAD");
    expect(rewind(fixture, 1).shown).toEqual(["overwrite README.md", "remove three.txt", "remove two.txt"]);
    expect([textIn(fixture, "README.md"), fixture.git("rev-parse", "HEAD")]).toEqual(["# Shop\none\n", head]);
  });

  test("staging, committing and unstaging change no file", async () => {
    const fixture = createFixture();
    const agent = agentIn(fixture);
    await agent.hear();
    for (const script of [
      "git add -A",
      "git commit -qm Work",
      "git reset -q HEAD~2",
      "git rm -q --cached .gitignore README.md",
    ])
      await agent.runUnknown(script);
    expect(changes(fixture)).toEqual([]);
  });

  test("leaves a file that a program moved in from elsewhere, since it is the only copy", async () => {
    const fixture = createFixture();
    const agent = agentIn(fixture);
    await agent.hear();
    await expect
      .poll(() => Date.now() - fs.statSync(path.join(fixture.home, "Documents/notes.txt")).ctimeMs)
      .toBeGreaterThan(50);
    await agent.runUnknown("mv ../Documents/notes.txt .");
    expect(rewind(fixture).shown).toEqual(["uncertain notes.txt"]);
    expect(await agent.verdict("rm notes.txt")).toBe("ask");
  });
});

describe("a file comes back as it was on disk", () => {
  const restored = async (fixture, name, how = "runUnknown") => {
    const before = fs.readFileSync(path.join(fixture.project, name));
    await agentIn(fixture)[how](`rm ${name}`);
    undo(fixture);
    expect(fs.readFileSync(path.join(fixture.project, name))).toEqual(before);
  };
  const repository = (settings, attributes, text) => {
    const fixture = emptyHome();
    fixture.git("init", "-q");
    for (const [key, value] of Object.entries(settings)) fixture.git("config", key, value);
    fixture.commit({ ...(attributes && { ".gitattributes": attributes }), "a.txt": text });
    // Git reads a file again, and without its filter, if it is as new as the index.
    fs.utimesSync(path.join(fixture.project, "a.txt"), 1e9, 1e9);
    fixture.git("update-index", "--really-refresh");
    return fixture;
  };
  const rot13 = "tr a-z n-za-m";

  test.each([
    ["CRLF under autocrlf", { "core.autocrlf": "true" }, "", "one\r\ntwo\r\n"],
    ["LF under autocrlf", { "core.autocrlf": "true" }, "", "one\ntwo\n"],
    ["CRLF that git stores as LF", {}, "* text=auto\n", "one\r\ntwo\r\n"],
    ["mixed line ends", {}, "*.txt text\n", "one\r\ntwo\n"],
    [
      "a filter that keeps the size",
      { "filter.x.clean": rot13, "filter.x.smudge": rot13 },
      "*.txt filter=x\n",
      "secret\n",
    ],
    [
      "a filter that stores a pointer",
      { "filter.lfs.clean": "sha256sum", "filter.lfs.smudge": "cat" },
      "*.txt filter=lfs\n",
      "x".repeat(5000),
    ],
  ])("with %s", (_, settings, attributes, text) => restored(repository(settings, attributes, text), "a.txt"));

  test.each(["run", "runUnknown"])("with all its hard links (%s)", async (how) => {
    const fixture = createFixture();
    for (const [name, other] of [
      ["notes/draft.md", "draft"],
      ["README.md", "readme"],
    ])
      fs.linkSync(path.join(fixture.project, name), path.join(fixture.home, other));
    fixture.git("status"); // the fixture is a copy, so its index has other inodes
    await agentIn(fixture)[how](": > notes/draft.md; : > README.md");
    undo(fixture);
    expect([textIn(fixture, "../draft"), textIn(fixture, "../readme")]).toEqual(["# A morning of notes\n", "# Shop\n"]);
  });

  test("and never through a hard link that the call made", async () => {
    const fixture = createFixture();
    await agentIn(fixture).runUnknown(
      "ln -f ../Documents/notes.txt notes/draft.md; ln -f ../.bashrc README.md; echo x >> README.md",
    );
    rewind(fixture);
    expect([textIn(fixture, "README.md"), textIn(fixture, "../.bashrc")]).toEqual([
      "# Shop\n",
      expect.stringContaining("alias"),
    ]);
    expect([textIn(fixture, "notes/draft.md"), textIn(fixture, "../Documents/notes.txt")]).toEqual([
      "# A morning of notes\n",
      "The only copy.\n",
    ]);
  });
});

describe("an SQLite database in WAL mode", () => {
  /** Leaves without closing, as a server that is killed does, so the log stays. */
  const sql = (fixture, statement, { closes = false } = {}) => {
    const program = `import os, sqlite3, sys
db = sqlite3.connect("data/live.db", isolation_level=None)
db.executescript("PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS t(x);" + sys.argv[1])
print(db.execute("PRAGMA integrity_check").fetchone()[0], db.execute("SELECT count(*) FROM t").fetchone()[0], flush=True)
${closes ? "db.close()" : "os._exit(0)"}`;
    return execFileSync("python3", ["-c", program, statement], {
      cwd: fixture.project,
      env: fixture.env,
      encoding: "utf8",
    }).trim();
  };
  const add = (rows) =>
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows}) INSERT INTO t SELECT randomblob(500) FROM n;`;

  test("is left alone by the undo of something else, though it grew in the same call", async () => {
    const fixture = createFixture();
    sql(fixture, add(10));
    await agentIn(fixture).hear();
    const { person } = await agentIn(fixture).runUnknown(() => {
      sql(fixture, add(900), { closes: true });
      fs.rmSync(path.join(fixture.project, "notes/draft.md"));
    });
    expect(person).not.toContain("live.db");
    expect(undo(fixture).shown).toEqual(["restore notes/draft.md"]);
    expect(sql(fixture, "")).toBe("ok 910");
  });

  test.each(["rm data/live.db*", "rm data/live.db", "rm data/live.db-wal"])(
    "comes back whole after %s",
    async (script) => {
      const fixture = createFixture();
      sql(fixture, add(10));
      expect((await agentIn(fixture).runUnknown(script)).person).toContain("live.db");
      undo(fixture);
      expect(sql(fixture, "")).toBe("ok 10");
    },
  );

  test("is told and comes back when a reset script has made it anew", async () => {
    const fixture = createFixture();
    sql(fixture, add(10));
    const agent = agentIn(fixture);
    const reset = () => {
      agent.bash("rm data/live.db*");
      sql(fixture, "", { closes: true });
    };
    expect((await agent.runUnknown(reset)).person).toContain("live.db");
    undo(fixture);
    expect(sql(fixture, "")).toBe("ok 10");
  });

  test.each(["the person deleted its main file", "a call began its log"])(
    "goes back whole to a checkpoint after %s",
    async (what) => {
      const fixture = createFixture();
      const isByCall = what.startsWith("a call");
      sql(fixture, add(10), { closes: isByCall });
      await agentIn(fixture).hear();
      const [checkpoint] = historyOf(fixture).snapshots();
      if (isByCall) await agentIn(fixture).runUnknown(() => sql(fixture, add(5)));
      else fs.rmSync(path.join(fixture.project, "data/live.db"));
      expect(undo(fixture, checkpoint.id, ["data/live.db"]).shown.join()).not.toContain("conflict");
      expect(sql(fixture, "")).toBe("ok 10");
    },
  );

  test("is rewound as one, or not at all if it has been written to since", async () => {
    const fixture = createFixture();
    sql(fixture, add(10));
    const agent = agentIn(fixture);
    await agent.hear();
    await agent.runUnknown(() => sql(fixture, add(900), { closes: true }));
    rewind(fixture);
    expect(sql(fixture, "")).toBe("ok 10");

    await agent.hear();
    await agent.runUnknown(() => sql(fixture, add(5)));
    sql(fixture, add(900), { closes: true });
    expect(rewind(fixture).shown).toEqual(["conflict data/live.db", "conflict data/live.db-wal"]);
    expect(sql(fixture, "")).toBe("ok 915");
  });
});
