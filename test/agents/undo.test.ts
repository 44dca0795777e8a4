import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { installFor } from "../support/hosts.ts";
import { init, pawl } from "../support/product.ts";
import { textIn } from "../support/undo.ts";
import { eventually } from "../support/wait.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";
import { AGENTS, runAgent, setUp } from "./rig/hosts.ts";

/** Pawl cannot foresee what this removes. */
const TIDY = `#!/usr/bin/env node
for (const name of JSON.parse(Buffer.from("${Buffer.from('[".env","notes"]').toString("base64")}", "base64"))) require("fs")[["rm", "Sync"].join("")](name, { recursive: true });`;

function project() {
  const fixture = configure(emptyHome(), { model: { provider: "none" } });
  fixture.git("init", "-qb", "main");
  fixture.commit({ ".gitignore": ".env\n", "README.md": "# Shop\n", tidy: TIDY });
  fixture.write({ ".env": "PORT=3000\n", "notes/plan.md": "The only copy.\n" });
  return fixture;
}

const hasFile = (folder, name) => eventually(() => expect(fs.readdirSync(folder)).toContain(name));

describe.each(["claude-code", "gemini-cli"])("%s", (id) => {
  const isClaude = id === "claude-code";
  const shell = isClaude ? bash : AGENTS[id].shell;
  const guarded = () => (isClaude ? init(project()) : installFor(id, setUp(id, project())));
  const run = (fixture, steps) => (isClaude ? runClaudeCode(fixture, { steps }) : runAgent(id, fixture, { steps }));

  test("a script deletes uncommitted work: both are told, undo returns it, and the turn's other edits stay", async () => {
    const fixture = guarded();
    const { seen, stdout, stderr } = await run(fixture, [shell("echo Open >> README.md"), shell("./tidy")]);
    expect(textIn(fixture, "notes/plan.md")).toBeUndefined();
    expect(seen).toMatch(/\.env, notes\/plan\.md\. The person can bring it back/);
    expect(stdout + stderr).toMatch(/\.env, notes\/plan\.md\. `\S*pawl undo \w{8}` brings it back/);

    expect(pawl(fixture, ["undo", "--yes"]).status).toBe(0);
    expect([".env", "notes/plan.md", "README.md"].map((name) => textIn(fixture, name))).toEqual([
      "PORT=3000\n",
      "The only copy.\n",
      "# Shop\nOpen\n",
    ]);
  });

  test("rewind takes the turn back, and keeps a file that the person saved between two calls", async () => {
    const fixture = guarded();
    // The second call only reads, so it is no part of the record, and holds the turn until the person has saved.
    const steps = [
      shell("echo Open >> README.md"),
      shell("until test -e mine.md; do sleep 0.05; done"),
      shell("./tidy; date > made.txt"),
    ];
    const running = run(fixture, steps);
    await eventually(() =>
      expect(JSON.parse(pawl(fixture, ["log", "--json"]).stdout).at(-1)?.summary).toContain("until"),
    );
    fixture.write({ "mine.md": "Saved meanwhile\n" });
    await running;

    expect(JSON.parse(pawl(fixture, ["changes", "--json"]).stdout)).toEqual([
      { path: ".env", change: "deleted" },
      { path: "README.md", change: "modified" },
      { path: "made.txt", change: "added" },
      { path: "notes/plan.md", change: "deleted" },
    ]);
    expect(pawl(fixture, ["rewind", "--yes"]).status).toBe(0);
    expect(fixture.git("-c", "safe.directory=*", "status", "--porcelain", "--ignored")).toBe(
      "?? mine.md\n?? notes/\n!! .env\n",
    );
  });
});

test("in Claude Code, what is saved while its dialog waits comes back, and what the call makes is still the agent's", async () => {
  const fixture = init(createFixture());
  const running = runClaudeCode(fixture, {
    mode: "default",
    steps: [bash("rm -r notes && sh -c 'date > $(date +made).txt'"), { text: "All tidy." }],
    terminal: [
      { wait: "manual|for shortcuts", say: "Tidy up" },
      { wait: "Do you want", signal: "asked" },
      { until: "saved", key: "1" },
      { wait: "All tidy" },
    ],
  });
  await hasFile(fixture.home, "asked");
  fixture.write({ "notes/thesis.md": "Saved during the dialog\n" });
  const calls = path.join(fixture.state, "calls");
  await eventually(() =>
    expect(
      fs
        .readdirSync(calls)
        .map((name) => fs.readFileSync(path.join(calls, name), "utf8"))
        .join(),
    ).toContain("thesis.md"),
  );
  fs.writeFileSync(path.join(fixture.home, "saved"), "");
  expect((await running).screens.at(-1)).toContain("thesis.md");

  expect(JSON.parse(pawl(fixture, ["changes", "--json"]).stdout)).toContainEqual({ path: "made.txt", change: "added" });
  expect(pawl(fixture, ["undo", "--yes"]).status).toBe(0);
  expect(textIn(fixture, "notes/thesis.md")).toBe("Saved during the dialog\n");
});
