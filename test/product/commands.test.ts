import fs from "node:fs";
import path from "node:path";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { createFixture, emptyHome, FAKE_SECRET, tempDir, writeFiles } from "../support/fixture.ts";
import { root } from "../support/package.ts";
import { bashCall, cli, dist, event, hook, install, pawl, run, settingsFile, spawnPawl } from "../support/product.ts";
import { treeOf } from "../support/tree.ts";

const json = (fixture, ...args) => JSON.parse(pawl(fixture, [...args, "--json"]).stdout);

describe("check", () => {
  const fixture = createFixture();

  test("gives the verdict, the effects and the reason, and runs nothing", () => {
    const before = treeOf(fixture.home);
    const { stdout, status } = pawl(fixture, ["check", "touch new; rm -rf notes"]);
    expect(stdout).toMatch(
      /^ask .*\n.*Deletes notes.*\n.*Creates new\n.*can take it back[\s\S]*notes\/draft\.md, which is in no commit/,
    );
    expect(status).toBe(0);
    expect(treeOf(fixture.home)).toEqual(before);
  });

  test("explains in the language of the flag, else the locale, and says when it has none", () => {
    const check = (args, env) => pawl(fixture, ["check", "rm -rf notes", ...args], { env });
    const chinese = { LANG: "zh_CN.UTF-8" };
    expect(check(["--lang", "zh"]).stdout).toMatch(/^ask .*删除 notes.*没有其他副本/s);
    expect(JSON.parse(check(["--json"], chinese).stdout)).toMatchObject({
      verdict: "ask",
      explanation: expect.stringContaining("尚未提交"),
    });
    expect(check(["--lang", "en"], chinese).stdout).toContain("Deletes notes");
    expect(check(["--lang", "tlh"])).toMatchObject({ status: 0, stderr: expect.stringContaining("en, zh") });
  });

  test("takes unquoted words and other shells, and shows no secret", () => {
    expect(json(fixture, "check", "rm", "-rf", "dist")).toMatchObject({
      verdict: "pass",
      effects: [{ kind: "delete" }],
    });
    expect(json(fixture, "check", "--shell", "powershell", "gc .env").findings[0].rule).toBe("secrets.show");
    expect(pawl(fixture, ["check", `echo ${FAKE_SECRET} > notes/draft.md`, "--json"]).stdout).not.toContain(
      FAKE_SECRET,
    );
    expect(pawl(fixture, ["check", " "])).toMatchObject({ status: 1, stderr: expect.stringContaining("empty") });
  });
});

describe("rules and trust", () => {
  test("a project loosens a rule only once it is trusted, and only as it read then", () => {
    const fixture = createFixture();
    const stash = () => json(fixture, "rules", "git.stash")[0].verdict;
    fixture.write({ ".pawl/config.json": '{ "rules": { "verdicts": { "git.stash": "pass" } } }' });
    expect(stash()).toBe("ask");
    expect(hook(fixture, event(fixture, "SessionStart")).reply.systemMessage).toContain("is not trusted");
    expect(pawl(fixture, ["trust"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("git.stash"),
      stderr: expect.stringContaining("--yes"),
    });
    expect(pawl(fixture, ["trust", "--yes"]).status).toBe(0);
    expect(stash()).toBe("pass");

    fixture.write({ ".pawl/config.json": '{ "rules": { "watchOnly": true } }' });
    expect(hook(fixture, bashCall(fixture, "cat .env")).verdict).toBe("deny");
    expect(hook(fixture, bashCall(fixture, "git stash drop")).verdict).toBe("pass");
  });

  test("a mistake is named", () => {
    const fixture = createFixture();
    expect(pawl(fixture, ["rules", "git.stsh"]).stderr).toContain('Did you mean "git.stash"?');
    fixture.write({ ".pawl/config.json": '{\n"rulez": {} }' });
    expect(pawl(fixture, ["trust", "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('line 2: unknown key "rulez"; did you mean "rules"?'),
    });
    writeFiles(fixture.state, { "config.json": "{,}" });
    expect(hook(fixture, bashCall(fixture, "ls"))).toMatchObject({
      verdict: "deny",
      reason: expect.stringContaining("~/.pawl/config.json, line 1"),
    });
  });

  test("watch-only mode records and never blocks", () => {
    const fixture = createFixture();
    writeFiles(fixture.state, { "config.json": '{ "rules": { "watchOnly": true } }' });
    expect(hook(fixture, bashCall(fixture, "cat .env")).stdout).toBe("");
    expect(JSON.stringify(json(fixture, "log"))).toMatch(/secrets\.show.*"wouldHave":"deny"/);
  });

  test("the schema for editors knows the keys", () => {
    const schema = JSON.parse(fs.readFileSync(path.join(dist, "config.schema.json"), "utf8"));
    expect(schema.properties.rules).toMatchObject({
      additionalProperties: false,
      properties: { protect: { type: "array" } },
    });
  });
});

describe("undo", () => {
  test("previews, restores after a later prompt, and is itself undone", () => {
    const fixture = createFixture();
    const draft = path.join(fixture.project, "notes/draft.md");
    expect(pawl(fixture, ["undo", "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("nothing to undo"),
    });
    hook(fixture, bashCall(fixture, "rm -r notes"));
    fs.rmSync(path.dirname(draft), { recursive: true });
    hook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Where are my notes?" }));
    expect(json(fixture, "undo", "--list")).toMatchObject([
      { kind: "checkpoint" },
      { kind: "call", label: "Bash: rm -r notes", files: [draft] },
    ]);

    expect(pawl(fixture, ["undo"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/restore +notes\/draft\.md/),
    });
    expect(fs.existsSync(draft)).toBe(false);
    const done = json(fixture, "undo", "--yes");
    expect(fs.readFileSync(draft, "utf8")).toBe("# A morning of notes\n");
    expect(pawl(fixture, ["undo", done.undo, "--yes"]).status).toBe(0);
    expect(fs.existsSync(path.dirname(draft))).toBe(false);
    expect(pawl(fixture, ["undo", "nonesuch"]).stderr).toContain('no snapshot "nonesuch"');
  });

  test("changes and rewind go by turns, and show no secret", () => {
    const fixture = createFixture();
    const ran = (files) => {
      hook(fixture, bashCall(fixture, "frobnicate"));
      fixture.write(files);
      hook(fixture, { ...bashCall(fixture, "frobnicate"), hook_event_name: "PostToolUse", tool_response: {} });
    };
    expect(json(fixture, "changes")).toEqual([]);
    hook(fixture, event(fixture, "UserPromptSubmit", { prompt: "Add a setting" }));
    ran({
      "src/new.ts": `key("${FAKE_SECRET}");\n`,
      "README.md": "# Store\n",
      ".env": `API_KEY=${FAKE_SECRET}\nPIN=4321\n`,
      "dist/a.js": "x",
    });
    expect(JSON.parse(pawl(fixture, ["changes", "--json"], { cwd: path.join(fixture.project, "src") }).stdout)).toEqual(
      [
        { path: ".env", change: "modified" },
        { path: "README.md", change: "modified" },
        { path: "src/new.ts", change: "added" },
      ],
    );
    const { stdout } = pawl(fixture, ["changes", "--diff"]);
    expect(stdout).toMatch(/Add a setting.*-# Shop\n\+# Store.*\+key\("\[pawl:redacted/s);
    expect(stdout).not.toMatch(new RegExp(`${FAKE_SECRET}|4321`));

    hook(fixture, event(fixture, "UserPromptSubmit", { prompt: "What did you do?" }));
    const [, id] = /nothing to take back.* rewind (\w+)`/.exec(pawl(fixture, ["rewind", "--yes"]).stdout);
    expect(pawl(fixture, ["rewind", id])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/remove +src\/new\.ts/),
    });
    expect(json(fixture, "rewind", id, "--yes").changes).toHaveLength(3);
    expect(pawl(fixture, ["rewind", "nonesuch"]).stderr).toContain('no turn "nonesuch"');
    expect(
      ["pawl rewind --yes", "pawl changes --diff", "pawl changes"].map(
        (each) => hook(fixture, bashCall(fixture, each)).verdict,
      ),
    ).toEqual(["deny", "deny", "pass"]);
  });

  test("a command that the host moves to the background is followed, and a batch's end closes a call that never reported", () => {
    const fixture = createFixture();
    const lose = (name, next) => {
      fs.rmSync(path.join(fixture.project, name));
      expect(hook(fixture, event(fixture, next)).reply.systemMessage).toContain(name);
    };
    hook(fixture, bashCall(fixture, "frobnicate"));
    hook(fixture, {
      ...bashCall(fixture, "frobnicate"),
      hook_event_name: "PostToolUse",
      tool_response: { backgroundTaskId: "b1" },
    });
    lose(".env", "Stop");
    hook(fixture, bashCall(fixture, "frobnicate"));
    hook(fixture, event(fixture, "PermissionRequest", { tool_name: "Bash", tool_input: { command: "frobnicate" } }));
    lose("notes/draft.md", "PostToolBatch");
  });

  test("names a snapshot that it cannot read, and goes on to the others", () => {
    const fixture = createFixture();
    hook(fixture, bashCall(fixture, "rm -r notes"));
    fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
    const damaged = { "9000000000001-aaaa0001.json": '{"v":1,"id', "9000000000002-aaaa0002.json": '{"v":1}' };
    writeFiles(path.join(fixture.state, "snapshots"), damaged);
    const { stdout, stderr } = pawl(fixture, ["undo", "--list", "--json"]);
    expect(JSON.parse(stdout)).toHaveLength(1);
    expect(stderr).toMatch(/Skipped 2 snapshots that cannot be read.*aaaa0002/);
    expect(pawl(fixture, ["undo", "aaaa0001"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("cannot be read"),
    });
  });

  test.each([
    ["the folder that is gone", 'rm -rf "../$(basename "$PWD")"; "$@"'],
    ["the folder around it", 'rm -rf "../$(basename "$PWD")"; cd "$(dirname "$PWD")"; "$@"'],
  ])("brings back a whole project from %s", (_, script) => {
    const fixture = createFixture();
    hook(fixture, bashCall(fixture, `rm -rf ../${path.basename(fixture.project)}`));
    expect(run(fixture, "bash", ["-c", script, "-", process.execPath, cli, "undo", "--yes"]).status).toBe(0);
    expect(fixture.git("status", "--porcelain")).toContain("notes/");
  });

  test("finds a loss outside the project where it happened, and points to it from anywhere else", () => {
    const fixture = createFixture();
    writeFiles(fixture.home, { "letters/bank.md": "Dear bank" });
    hook(fixture, bashCall(fixture, "rm ../letters/bank.md"));
    fs.rmSync(path.join(fixture.home, "letters/bank.md"));
    const undoIn = (folder) => pawl(fixture, ["undo", "--yes"], { cwd: path.join(fixture.home, folder) });
    expect(undoIn(".")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/latest of any project is \w{8}, in ~\//),
    });
    expect(undoIn("letters").stdout).toMatch(/restore +bank\.md/);
  });

  test("promises nothing when the snapshot could not be stored", () => {
    const fixture = createFixture();
    writeFiles(fixture.state, { objects: "in the way" });
    expect(hook(fixture, bashCall(fixture, "rm -r notes")).reason).toContain("`pawl undo` cannot take it back");
  });

  test("restores even if the reader of its output has gone", () => {
    const fixture = createFixture();
    hook(fixture, bashCall(fixture, "rm -r notes"));
    fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
    run(fixture, "bash", ["-c", '"$@" | true', "-", process.execPath, cli, "undo", "--yes"]);
    expect(fs.existsSync(path.join(fixture.project, "notes/draft.md"))).toBe(true);
  });

  test("lists only the project that it is run in", () => {
    const fixture = createFixture();
    hook(fixture, bashCall(fixture, "rm -r notes"));
    fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
    expect(
      pawl(fixture, ["undo", "--list", "--json"], { cwd: path.join(fixture.home, "other-project") }).stdout.trim(),
    ).toBe("[]");
  });
});

describe("a mistake", () => {
  test.each([
    [["approve", "7c43"], /no request's id.*pawl pending/],
    [["peek", ""], /name is empty/],
    [["hooks", "test", "Stop", "--payload", "."], /\. is a folder/],
    [["memory", "add", "--frozen-lockfile is needed"], /put -- before the text/],
    [["log", "--since", "a".repeat(100_000)], /^.{1,600}$/s],
  ])("number %# is named", (args, message) => {
    expect(pawl(emptyHome(), args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });

  test("in the state folder is named, without the temporary file", () => {
    const fixture = emptyHome();
    fs.mkdirSync(path.join(fixture.state, "pause.json/in-the-way"), { recursive: true });
    expect(pawl(fixture, ["pause", "1m"]).stderr).toMatch(
      /^pawl: Cannot use ~\/\.pawl\/pause\.json: .*you can write to\.\n$/,
    );
  });

  test("a reason that starts with a dash is none", () => {
    expect(pawl(emptyHome(), ["handoff", "--force is needed"]).stdout).toContain("Handing off: --force is needed");
  });
});

describe("a settings file that has changed", () => {
  const changed = (fixture, file) => hook(fixture, event(fixture, "ConfigChange", { file_path: file }));

  test("is kept out of the session if it turns hooks off, and the person is told", () => {
    const fixture = createFixture();
    const local = path.join(fixture.project, ".claude/settings.local.json");
    fs.writeFileSync(local, '{"model":"x"}');
    expect(changed(fixture, local).verdict).toBe("pass");
    fs.writeFileSync(local, '{"disableAllHooks":true}');
    expect(changed(fixture, local)).toMatchObject({
      verdict: "deny",
      reply: { systemMessage: expect.stringContaining("switches every hook off") },
    });
  });

  test("or if it drops Pawl, unless Pawl was uninstalled", () => {
    const fixture = install(createFixture());
    expect(changed(fixture, settingsFile(fixture)).verdict).toBe("pass");
    fs.writeFileSync(settingsFile(fixture), "{}");
    expect(changed(fixture, settingsFile(fixture)).verdict).toBe("deny");
    pawl(fixture, ["uninstall", "--yes"]);
    expect(changed(fixture, settingsFile(fixture)).verdict).toBe("pass");
  });
});

describe("replay", () => {
  const fixture = createFixture();
  const sample = fs
    .readFileSync("test/fixtures/claude-code/transcript.jsonl", "utf8")
    .replaceAll("/home/user/project", fixture.project);

  test("finds past transcripts and reports what would have been stopped, once", () => {
    writeFiles(fixture.home, {
      ".claude/projects/shop/a.jsonl": sample,
      ".claude/projects/shop/resumed.jsonl": sample,
    });
    expect(json(fixture, "replay")).toMatchObject([{ tool: "Read", verdict: "deny", rule: "secrets.show" }]);
    expect(pawl(fixture, ["replay"]).stdout).toMatch(/in 2 transcripts, Pawl would have denied 1 and asked about 0/);
    expect(fs.existsSync(fixture.state)).toBe(false);
  });

  test("reads a transcript however it was saved, and says what it skipped", () => {
    const windows = `\uFEFF${sample.replaceAll("\n", "\r\n")}{"cut off`;
    for (const bytes of [Buffer.from(windows), Buffer.from(windows, "utf16le")]) {
      writeFiles(fixture.home, { "旧 记录.jsonl": bytes });
      const { stdout, stderr } = pawl(fixture, ["replay", "../旧 记录.jsonl", "--json"]);
      expect([JSON.parse(stdout).length, stderr]).toEqual([1, expect.stringContaining("skipped 1 line")]);
    }
  });

  test("an unknown format or a missing file is an error, never an empty report", () => {
    expect(pawl(fixture, ["replay", "README.md"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("no transcript in a format"),
    });
    expect(pawl(fixture, ["replay", "missing"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('"missing"'),
    });
  });
});

test("the demo plays the guide's steps through the installed hook, and leaves nothing behind", () => {
  const [fixture, temp] = [emptyHome(), tempDir()];
  const before = treeOf(fixture.home);
  const { status, stdout, stderr } = spawnPawl(fixture, ["demo"], { env: { TMPDIR: temp } });
  expect([status, stderr]).toEqual([0, ""]);
  const acts = stdout.split("\n\n").slice(1, -1);
  const guide = fs.readFileSync(path.join(root, "docs/guide.md"), "utf8");
  const steps = new MarkdownIt().render(guide).match(/(?<=<h2>).*(?=<\/h2>)/g);
  expect(acts.map((act) => act.split("\n")[0])).toEqual(steps.slice(2, -1));
  expect(acts).toEqual(
    [
      /pass {2}rm -rf dist.*deny {2}grep -r API_KEY.*ask {3}rm -rf notes.*was destroyed/s,
      /Restored\..*A morning of notes/s,
      /Added 1 rule.*deny {2}git add -A.*breaks a rule in AGENTS\.md/s,
      /deny {2}"All done.*5 == 6.*gates passed/s,
      /npm test\n.*approved this under autoApprove/s,
      /deny {2}rm -rf notes.*Needs you.*pawl approve.*1 stop was refused/s,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([treeOf(fixture.home), fs.readdirSync(temp)]).toEqual([before, []]);
});
