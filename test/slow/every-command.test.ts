// Most tests run `pawl` in the shared runner. Here a person's day takes each command through a process of its own.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { bashCall, spawnHook, spawnPawl } from "../support/product.ts";
import { UNATTENDED } from "../support/requests.ts";

/** commands.test.ts, approvals/server.test.ts and entry.test.ts give these a process. */
const ELSEWHERE = ["demo", "inbox", "hook", "help"];

test("every command works as a process", () => {
  const fixture = createFixture();
  const used = new Set(ELSEWHERE);
  function says(pattern, ...args) {
    const { stdout, stderr } = spawnPawl(fixture, args);
    expect(stdout + stderr, args.join(" ")).toMatch(pattern);
    used.add(args[0]);
    return stdout;
  }
  function parked(command) {
    spawnHook(fixture, bashCall(fixture, command), UNATTENDED);
    return JSON.parse(says(/parked/, "pending", "--json"))[0].id;
  }
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "echo Not yet. >&2; exit 2" }] }] };
  fixture.write({ ".pawl/config.json": JSON.stringify({ hooks, gates: [{ name: "quick", run: "true" }] }) });

  says(/Done\./, "init", "--host", "claude-code", "--yes");
  says(/Trusted/, "trust", "--yes");
  says(/installed and active/, "doctor");
  says(/^ask .*Deletes notes/s, "check", "rm -r notes");
  says(/files\.unsaved/, "rules");
  says(/API_KEY/, "peek", ".env");
  says(/Not yet\./, "hooks", "test", "Stop");
  says(/quick/, "gate", "run");
  says(/Handing off: no database/, "handoff", "no database");
  says(/Denied/, "deny", parked("git reset --hard"));
  says(/Allowed/, "allow", parked("git push --force origin main"), "--yes");
  says(/once/, "approve", parked("rm -r notes"));
  spawnHook(fixture, bashCall(fixture, "rm -r notes"), UNATTENDED);
  fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
  spawnHook(fixture, { ...bashCall(fixture, "rm -r notes"), hook_event_name: "PostToolUse", tool_response: {} });
  says(/deleted +notes\/draft\.md/, "changes");
  says(/Work was lost/, "report");
  says(/restore +notes\/draft\.md/, "undo", "--yes");
  says(/nothing to take back/, "rewind", "--yes");
  says(/Prices are in cents/, "memory", "add", "Prices are in cents");
  says(/no transcript/i, "replay", "README.md");
  says(/paused/i, "pause", "1m");
  says(/\bon\b/, "resume");
  says(/rm -r notes/, "log", "--verdict", "ask");
  says(/There is no collector/, "export");
  says(/Done\./, "uninstall", "--yes");

  const listed = [...spawnPawl(fixture, ["--help"]).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  expect([...used].sort()).toEqual(listed.sort());
});
