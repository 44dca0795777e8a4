// Each file in test/fixtures/formats is a home as a release left it. Never change one: add a migration.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Outbox } from "../../src/features/notify/outbox.ts";
import { earlierRuns } from "../../src/inbox/handover.ts";
import { storedConsent } from "../../src/system/models/consent.ts";
import { fileNameFor } from "../../src/system/paths.ts";
import { sha256 } from "../../src/workspace/digest.ts";
import { loadMoment } from "../../src/workspace/recorder/moment.ts";
import { Snapshots } from "../../src/workspace/recorder/snapshots.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { bashCall, event, hook, init, installedCommand, pawl, settingsFile } from "../support/product.ts";

const samples = new URL("../fixtures/formats/", import.meta.url);

test("the names of stored files stay the same", () => {
  expect(fileNameFor("/home/dev/我的 shop")).toBe("home-dev-shop-inlw94safam");
});

/** A recorded work tree names its folder, and is stored under its own hash, so that changes with the home. */
function withNewHashes(files) {
  const moved = files.flatMap(([name, text]) => {
    const [, hash] = /objects\/(\w{64})$/.exec(name) ?? [];
    return hash && text.includes('"repositories"') ? [[hash, sha256(text), Buffer.byteLength(text)]] : [];
  });
  const renamed = (text, [was, hash, size]) =>
    text
      .replaceAll(new RegExp(`(?<=${was}","size":)\\d+`, "g"), size)
      .replaceAll(was.slice(0, 32), hash.slice(0, 32))
      .replaceAll(was.slice(32), hash.slice(32)); // a pin is named for this half
  return files.map((pair) => pair.map((text) => moved.reduce(renamed, text)));
}

function restoredFrom(sample, { paused = false } = {}) {
  const fixture = emptyHome();
  const fill = (text) => text.replaceAll("{home}", fixture.home).replaceAll("{project}", fileNameFor(fixture.project));
  const stored = Object.entries(JSON.parse(fs.readFileSync(new URL(sample, samples), "utf8")));
  const files = withNewHashes(stored.map((pair) => pair.map(fill)));
  const [, journal] = files.find(([name]) => name.includes("/journal/"));
  // These dates give the commit that the samples since 0.2.0 name.
  Object.assign(fixture.env, { GIT_AUTHOR_DATE: "2026-01-01T00:00Z", GIT_COMMITTER_DATE: "2026-01-01T00:00Z" });
  fixture.git("init", "-qb", "main");
  fixture.git("commit", "-qm", "Start", "--allow-empty");
  writeFiles(
    fixture.home,
    Object.fromEntries(files.map(([name, text]) => [name, text.replace("{journal size}", Buffer.byteLength(journal))])),
  );
  if (!paused) fs.rmSync(path.join(fixture.state, "pause.json"));
  const json = (...args) => JSON.parse(pawl(fixture, [...args, "--json"]).stdout);
  return { ...fixture, journal, json, verdict: (command) => hook(fixture, bashCall(fixture, command)).verdict };
}

describe.each(fs.readdirSync(samples))("what %s stored", (sample) => {
  const restored = (options) => restoredFrom(sample, options);

  test("the config, its last valid copy and the trust hold", () => {
    const fixture = restored();
    const verdicts = () => ["deploy prod", "git push --force origin main"].map(fixture.verdict);
    expect(verdicts()).toEqual(["deny", "pass"]);
    writeFiles(fixture.home, { ".pawl/config.json": "{", "project/.pawl/config.json": "{" });
    expect(verdicts()).toEqual(["deny", "pass"]);
    expect(storedConsent(fixture.state)).toBe(true);
  });

  test("the journal reads whole, and the export goes on where it was", () => {
    const fixture = restored();
    const records = fixture.json("log", "--limit", "100");
    expect(records).toHaveLength(fixture.journal.match(/^\{/gm).length);
    expect(records).toContainEqual(expect.objectContaining({ summary: "rm -rf notes", verdict: "ask" }));
    expect(fixture.json("log", "--verdict", "ask")).toContainEqual(
      expect.objectContaining({ rule: "database.destroy", outcome: "parked" }),
    );
    expect(fixture.json("export")).toMatchObject({ sent: 0 });
  });

  test("a snapshot restores, and an agent's own file is still its own", () => {
    const fixture = restored();
    const { id } = fixture.json("undo", "--list").find(({ kind }) => kind === "call");
    expect(pawl(fixture, ["undo", id, "--yes"]).status).toBe(0);
    expect(fs.readFileSync(path.join(fixture.project, "notes/草稿.md"), "utf8")).toBe("The only copy.\n");
    expect(["rm mine.txt", "rm -r notes"].map(fixture.verdict)).toEqual(["pass", "ask"]);
  });

  test("a checkpoint is listed and restores, and a bare undo finds what is missing", () => {
    const draft = (fixture) => fs.readFileSync(path.join(fixture.project, "notes/草稿.md"), "utf8");
    for (const isNamed of [true, false]) {
      const fixture = restored();
      const { id } = fixture.json("undo", "--list").find(({ kind }) => kind === "checkpoint");
      expect(pawl(fixture, ["undo", ...(isNamed ? [id] : []), "--yes"]).status).toBe(0);
      expect(draft(fixture)).toBe("The only copy.\n");
    }
  });

  test("memories, the working set and past failures come back", () => {
    const fixture = restored();
    const texts = fixture.json("memory", "list").map(({ text }) => text);
    expect(texts.sort()).toEqual(["Answer in Chinese: 请用中文回答。", "Prices are kept in cents."]);
    const { reply } = hook(fixture, event(fixture, "SessionStart", { source: "compact" }));
    expect(reply.hookSpecificOutput.additionalContext).toContain("rounding bug");
    expect(reply.systemMessage).toContain("its input is cut off");
  });

  test("a parked request and a pause are still there", () => {
    const fixture = restored({ paused: true });
    expect(fixture.json("pending")).toMatchObject([{ explanation: expect.stringContaining("orders") }]);
    expect(fixture.verdict("deploy prod")).toBe("pass");
  });

  test("an upgrade keeps the registered command, and uninstall gives the settings back", () => {
    const fixture = restored();
    const before = installedCommand(fixture, "PreToolUse");
    expect(installedCommand(init(fixture), "PreToolUse")).toBe(before);
    expect(pawl(fixture, ["uninstall", "--yes"]).status).toBe(0);
    const [original] = fs.readdirSync(path.join(fixture.state, "backups")).sort();
    expect(fs.readFileSync(settingsFile(fixture))).toEqual(
      fs.readFileSync(path.join(fixture.state, "backups", original)),
    );
  });
});

describe.each(fs.readdirSync(samples).filter((name) => name !== "0.1.0.json"))("what %s stored besides", (sample) => {
  test("an added rule and a spoken ban hold, and an allowance is listed", () => {
    const fixture = restoredFrom(sample);
    expect(["terraform plan", "touch package.json"].map(fixture.verdict)).toEqual(["deny", "deny"]);
    expect(pawl(fixture, ["rules"]).stdout).toMatch(/allowed: .*kubectl delete namespace preview/);
  });

  test("a turn's changes are shown and rewound, and the work tree that it began with is kept", () => {
    const fixture = restoredFrom(sample);
    expect(fixture.json("changes")).toMatchObject([
      { path: "mine.txt", change: "added" },
      { path: "notes/草稿.md", change: "deleted" },
    ]);
    const checkpoint = [...new Snapshots(fixture.state).all()].find(({ kind }) => kind === "checkpoint");
    expect([...loadMoment(fixture.state, checkpoint.moment).entries.keys()]).toContain(
      `${fixture.project}/notes/草稿.md`,
    );
    expect(pawl(fixture, ["rewind", "--yes"]).status).toBe(0);
    expect(fs.readdirSync(fixture.project).sort()).toEqual([".git", ".pawl", "notes"]);
  });

  test("a dropped branch is still reported", () => {
    const { needs } = restoredFrom(sample).json("report", "--since", "2026-01-01");
    expect(needs).toContainEqual(expect.objectContaining({ kind: "lost", reasons: ["the branch idea was dropped"] }));
  });

  test("the latest notification and the inbox's last run are known", () => {
    const { state } = restoredFrom(sample);
    const outbox = new Outbox(state, { url: "http://127.0.0.1:4318/agents", format: "ntfy" });
    expect(outbox.latest()).toEqual({ v: 1, at: expect.any(String) });
    expect(earlierRuns(state)).toMatchObject([{ port: 40123 }]);
  });
});
