// Each home here is made by using the real release 0.1.0, and then upgraded by today's `pawl init`.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readFailures } from "../../src/system/failures.ts";
import { cliAnswer, standInForHost } from "../support/endpoint.ts";
import { firstRelease } from "../support/first-release.ts";
import { createFixture, writeFiles } from "../support/fixture.ts";
import { PNPM, proposing, teachPnpm, transcriptOf, writeRows } from "../support/memory.ts";
import { bashCall, dist, event, init, installedHook, run, settingsFile } from "../support/product.ts";
import { UNATTENDED } from "../support/requests.ts";
import { gone, warm } from "../support/resident.ts";
import { workersDone } from "../support/workers.mjs";

const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

/** A lived-in home with 0.1.0 installed. `pawl` and `send` reach whichever release is installed at the time. */
function installedFirstRelease(prepare = (_fixture) => {}) {
  const fixture = createFixture();
  prepare(fixture);
  const settingsBefore = read(settingsFile(fixture));
  const succeed = (program, args) => {
    const { status, stdout, stderr } = run(fixture, program, args);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  succeed(process.execPath, [firstRelease(), "init", "--host", "claude-code", "--yes"]);
  const pawl = (...args) => succeed(path.join(fixture.state, "bin/pawl"), args);
  const send = (name, fields) => installedHook(fixture, event(fixture, name, fields));
  return {
    ...fixture,
    settingsBefore,
    pawl,
    send,
    json: (...args) => JSON.parse(pawl(...args, "--json")),
    verdict: (command) => installedHook(fixture, bashCall(fixture, command)).verdict,
    unattended: (command) => installedHook(fixture, bashCall(fixture, command), UNATTENDED).verdict,
    /** Tells the hooks of a call, and does `perform` in its place. */
    call(tool_name, tool_input, perform) {
      const tool = { tool_name, tool_input, tool_use_id: `toolu_${tool_name}` };
      send("PreToolUse", tool);
      perform();
      send("PostToolUse", { ...tool, tool_response: {} });
    },
  };
}

describe("a home that 0.1.0 has worked in", () => {
  const CONFIG = `// Written for 0.1.0.
{
  "version": 1,
  "rules": { "commands": [{ "program": "deploy", "args": ["prod"], "verdict": "deny", "reason": "Not by hand" }] },
}
`;
  const PROJECT_CONFIG = {
    rules: { verdicts: { "git.stash": "pass" } },
    gates: [{ name: "no-todo", run: "! grep -r TODO src" }],
  };
  const PARKED = "rm -r data";
  const [home, before] = [{}, {}];

  beforeAll(async () => {
    const prepare = (fixture) => {
      writeFiles(fixture.state, { "config.json": CONFIG });
      fixture.write({ ".pawl/config.json": JSON.stringify(PROJECT_CONFIG) });
      standInForHost(fixture, cliAnswer(proposing(PNPM)));
    };
    Object.assign(home, installedFirstRelease(prepare));
    const { pawl, send, call, json, project } = home;
    expect(home.verdict("git stash drop")).toBe("ask");
    pawl("trust", "--yes");
    pawl("memory", "add", "--user", "Answer in Chinese: 请用中文回答。");

    const earlier = { session_id: "earlier", transcript_path: transcriptOf(home, "earlier") };
    writeRows(home, "earlier", teachPnpm());
    send("SessionEnd", { ...earlier, reason: "other" });
    await workersDone(home.home);

    send("SessionStart", { source: "startup" });
    send("UserPromptSubmit", { prompt: "Tidy up the planning notes." });
    const mine = { file_path: path.join(project, "mine.txt"), content: "Mine\n" };
    call("Write", mine, () => home.write({ "mine.txt": mine.content }));
    call("Bash", { command: "rm -rf notes" }, () => fs.rmSync(path.join(project, "notes"), { recursive: true }));
    expect([home.verdict("deploy prod"), home.unattended(PARKED)]).toEqual(["deny", "deny"]);
    expect(send("Stop").reply.systemMessage).toContain("gates passed");

    const resident = await warm(home);
    Object.assign(before, {
      resident,
      log: json("log", "--limit", "1000"),
      memories: json("memory", "list"),
      snapshots: json("undo", "--list"),
      pending: json("pending"),
    });
    expect(pawl("--version")).toBe("0.1.0\n");
    init(home);
  }, 600_000);

  // The tests go on in that one home, in this order.
  test("now runs today's build, and the earlier resident ends", async () => {
    const { runtime } = JSON.parse(read(home.state, "install.json"));
    expect(runtime.folder).toContain(JSON.parse(read(dist, "build.json")).id);
    await gone(before.resident);
  });

  test("keeps every record of its journal", () => {
    const summaries = before.log.map(({ summary }) => summary);
    expect(summaries).toEqual(expect.arrayContaining(["rm -rf notes", "deploy prod", PARKED]));
    const asReadToday = (record) =>
      record.summary === PARKED ? { ...record, verdict: "ask", outcome: "parked" } : record;
    expect(home.json("log", "--limit", "1000").slice(0, before.log.length)).toMatchObject(before.log.map(asReadToday));
  });

  test("keeps its memories, and a new session is given them", () => {
    expect(before.memories).toHaveLength(2);
    expect(home.json("memory", "list")).toMatchObject(before.memories);
    const { reply } = home.send("SessionStart", { session_id: "later", source: "startup" });
    for (const { text } of before.memories) expect(reply.hookSpecificOutput.additionalContext).toContain(text);
  });

  test("keeps its snapshots, and undo brings back what was lost", () => {
    const idsOf = (snapshots) => snapshots.map(({ id, kind }) => [id, kind]);
    expect(idsOf(home.json("undo", "--list"))).toEqual(idsOf(before.snapshots));
    home.pawl("undo", "--yes");
    expect(read(home.project, "notes/draft.md")).toBe("# A morning of notes\n");
  });

  test("keeps its parked call, which runs once when it is approved", () => {
    const [{ id, explanation }] = before.pending;
    expect(explanation).toContain(PARKED);
    expect(home.json("pending")).toMatchObject([{ id, explanation: expect.stringContaining("data/app.sqlite") }]);
    home.pawl("approve", id);
    expect([PARKED, PARKED].map(home.unattended)).toEqual(["allow", "deny"]);
  });

  test("keeps its config, its trust, and whose files are whose", () => {
    expect(read(home.state, "config.json")).toBe(CONFIG);
    const commands = ["deploy prod", "git stash drop", "rm mine.txt", "rm -r notes"];
    expect(commands.map(home.verdict)).toEqual(["deny", "pass", "pass", "ask"]);
  });

  test("runs the project's gate with no new trust", () => {
    home.send("UserPromptSubmit", { prompt: "Go on." });
    const input = { file_path: path.join(home.project, "src/new.ts"), content: "// TODO\n" };
    home.call("Write", input, () => home.write({ "src/new.ts": input.content }));
    expect(home.send("Stop")).toMatchObject({ verdict: "deny", reason: expect.stringContaining("src/new.ts") });
  });

  test("satisfies the doctor, and uninstall gives back the settings from before 0.1.0", () => {
    home.pawl("doctor");
    expect(readFailures(home.state)).toEqual([]);
    home.pawl("uninstall", "--yes");
    expect(read(settingsFile(home))).toBe(home.settingsBefore);
  });
});

describe("a call that 0.1.0 parked", { timeout: 600_000 }, () => {
  /** Parks each command, upgrades, and approves them all. */
  function approvedAfterUpgrade(commands) {
    const home = installedFirstRelease(({ write }) => {
      write({ "scripts/clear.sh": "#!/bin/sh\nrm -r notes\n", "drafts/a/b.md": "B\n", "plans/a.md": "A\n" });
    });
    for (const command of commands) home.unattended(command);
    init(home);
    const requests = home.json("pending");
    expect(requests).toHaveLength(commands.length);
    for (const { id } of requests) home.pawl("approve", id);
    return home;
  }
  const stillBlocked = (home, commands) => commands.filter((command) => home.unattended(command) !== "allow");

  test("passes once it is approved, whatever it would destroy", () => {
    const commands = [
      "rm -rf notes",
      "rm -rf .git",
      "echo x > notes/draft.md",
      "sh scripts/clear.sh",
      "rm -r notes &",
      "git reset --hard",
      "git clean -fd",
      "git stash drop",
      "git branch -D feature/wip",
      "git push --force origin main",
      "git commit --no-verify -am Quick",
      "psql -c 'DROP TABLE orders'",
      "psql -h db.example.com -d shop -f db/drop.sql",
      "terraform destroy",
      "kubectl delete namespace shop",
      "aws s3 rb s3://shop --force",
    ];
    expect(stillBlocked(approvedAfterUpgrade(commands), commands)).toEqual([]);
  });

  test("asks again if it would now destroy more than it would have then", () => {
    const grown = ["rm -r notes", "rm -r drafts", "sh scripts/clear.sh", "git stash drop", "git branch -D feature/wip"];
    const home = approvedAfterUpgrade([...grown, "rm -r data"]);
    const { git, project, write } = home;
    fs.appendFileSync(path.join(project, "notes/draft.md"), "More\n");
    fs.renameSync(path.join(project, "plans"), path.join(project, "drafts/a/plans"));
    write({ "scripts/clear.sh": "#!/bin/sh\nrm -r data\n" });
    git("stash", "-q", "--", "src");
    git("branch", "-f", "feature/wip", "stash@{1}");
    expect(stillBlocked(home, [...grown, "rm -r data"])).toEqual(grown);
  });
});
