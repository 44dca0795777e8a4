import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { bashCall, hook, install, installedHook, pawl, spawnHook, startPawl } from "../support/product.ts";
import { about } from "../support/requests.ts";
import { treeOf } from "../support/tree.ts";
import { textIn } from "../support/undo.ts";
import { eventually } from "../support/wait.ts";
import { watchersOf } from "../support/workers.mjs";

const ended = (fixture, command, fields = {}) =>
  hook(fixture, { ...bashCall(fixture, command), hook_event_name: "PostToolUse", tool_response: {}, ...fields });

test("an undo of 1,500 files that is killed halfway goes on where it was, and can be taken back whole", async () => {
  const fixture = createFixture();
  const folder = path.join(fixture.project, "notes");
  fixture.write(Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`notes/${n}.md`, `Note ${n}\n`])));
  const before = treeOf(folder);
  hook(fixture, bashCall(fixture, "frobnicate"));
  for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name));
  ended(fixture, "frobnicate");

  // The process kills itself, so the test does not have to win a race with it.
  const killer = path.join(fixture.home, "kill.cjs");
  fs.writeFileSync(
    killer,
    `const fs = require("fs"), { renameSync } = fs;
    let count = 0;
    fs.renameSync = (from, to) => (String(to).endsWith(".md") && ++count > 700 ? process.kill(process.pid, "SIGKILL") : renameSync(from, to));`,
  );
  await startPawl(fixture, ["undo", "--yes"], { env: { NODE_OPTIONS: `--require ${killer}` } }).done;
  expect(fs.readdirSync(folder).filter((name) => name.endsWith(".md"))).toHaveLength(700);

  const listed = (...args) => pawl(fixture, args).stdout.match(/^ {2}restore /gm).length;
  expect([listed("rewind"), listed("undo", "notes/999.md")]).toEqual([801, 1]);

  const { undo, changes } = JSON.parse(pawl(fixture, ["undo", "--yes", "--json"]).stdout);
  expect(changes).toHaveLength(801);
  expect(treeOf(folder)).toEqual(before);
  expect(pawl(fixture, ["undo", "--yes"]).stderr).toContain("nothing to undo");
  pawl(fixture, ["undo", undo, "--yes"]);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test.each([
  ["Pawl's ask", "rm -r notes", false],
  ["the host's own dialog", "frobnicate", true],
])("work that is saved while %s waits can be brought back, and the watcher then ends", async (_, command, isHosts) => {
  const fixture = createFixture();
  spawnHook(fixture, bashCall(fixture, command));
  if (isHosts) spawnHook(fixture, about(fixture, "PermissionRequest", command));
  fixture.write({
    "notes/thesis.md": "Saved during the dialog\n",
    "notes/draft.md": "# A morning of notes\nAnd an afternoon\n",
  });
  const calls = path.join(fixture.state, "calls");
  const sighted = () =>
    fs
      .readdirSync(calls)
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => fs.readFileSync(path.join(calls, name), "utf8"));
  await eventually(() => expect(sighted().join()).toMatch(/(?=.*thesis\.md)(?=.*draft\.md)/s));

  fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
  expect(ended(fixture, command, { duration_ms: 1 }).reply.systemMessage).toContain("notes/thesis.md");
  expect(pawl(fixture, ["undo", "--yes"]).status).toBe(0);
  expect([textIn(fixture, "notes/thesis.md"), textIn(fixture, "notes/draft.md")]).toEqual([
    "Saved during the dialog\n",
    expect.stringContaining("afternoon"),
  ]);
  await eventually(() => expect(watchersOf(fixture.home)).toEqual([]));
});

test("no watcher outlives an uninstall", async () => {
  const fixture = install(createFixture());
  expect(installedHook(fixture, bashCall(fixture, "rm -r notes")).verdict).toBe("ask");
  await eventually(() => expect(fs.readdirSync(path.join(fixture.state, "calls"))).toContain("watcher.lock"));
  pawl(fixture, ["uninstall", "--yes"]);
  expect(watchersOf(fixture.home)).toEqual([]);
});
