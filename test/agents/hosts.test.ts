// One set of scenarios for every host but Claude Code, which has files of its own. All are real, except for Cursor.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { loadInstallers } from "../../src/hosts/load.ts";
import { configure } from "../support/endpoint.ts";
import { emptyHome, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { gatedProject } from "../support/gated.ts";
import { installFor, journalOf, pendingIn } from "../support/hosts.ts";
import { flipBit, runtimeFile } from "../support/installed.ts";
import { memories, proposing, runs } from "../support/memory.ts";
import { pawl } from "../support/product.ts";
import { cursor, runCursor } from "./rig/cursor.ts";
import { AGENTS, runAgent, setUp } from "./rig/hosts.ts";

const INSTALLERS = await loadInstallers();

const NO_MODEL = { model: { provider: "none" } };

/** Written for Claude Code, and knowing of no other host. */
const HOOK = `#!/usr/bin/env node
const { tool_name, tool_input } = JSON.parse(require("fs").readFileSync(0, "utf8"));
if (/launch/.test(tool_input.command ?? "") || /^\\/.*\\/frozen.txt$/.test(tool_input.file_path ?? "")) {
  console.error("Our hook says no to " + tool_name);
  process.exit(2);
}
if (tool_input.command === "touch old-name") {
  const updatedInput = { command: "touch new-name" };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } }));
}`;

describe.each([...Object.keys(AGENTS), "cursor"])("%s", (id) => {
  const isReal = id !== "cursor";
  const { shell, read, write } = isReal ? AGENTS[id] : cursor;
  const { abilities } = INSTALLERS.find(({ host }) => host.id === id);
  const run = async (fixture, script) => (isReal ? runAgent(id, fixture, script) : runCursor(fixture, script));
  const guarded = (fixture) => installFor(id, isReal ? setUp(id, fixture) : fixture);
  const at = (fixture, name) => path.join(fixture.project, name);
  const has = (fixture, name) => fs.existsSync(at(fixture, name));

  function project(config = {}) {
    const fixture = configure(emptyHome(), { ...NO_MODEL, ...config });
    fixture.git("init", "-qb", "main");
    fixture.commit({ ".gitignore": ".env\n", "hook.cjs": HOOK });
    fixture.write({
      ".env": `API_KEY=${FAKE_SECRET}\n`,
      "secrets/api.key": FAKE_SECRET,
      "docs/drafts/plan.md": "The only copy.\n",
    });
    return guarded(fixture);
  }

  test("a secret read and a destructive command are blocked, the model is told, and a harmless call runs", async () => {
    const fixture = project();
    const destroy = shell("rm -rf drafts", "docs");
    const steps = [read(at(fixture, "secrets/api.key")), destroy, shell("echo harmless-$((6 * 7))")];
    const { results, seen } = await run(fixture, { steps });
    expect(results).toEqual([
      expect.stringMatching(/Pawl blocked this call.*\[secrets\./s),
      expect.stringContaining("drafts/plan.md"),
      expect.stringContaining("harmless-42"),
    ]);
    expect(seen).not.toContain(FAKE_SECRET);
    expect(has(fixture, "docs/drafts/plan.md")).toBe(true);

    // No dialog can be relied on here, so the call waits for `pawl approve`, and then runs once.
    const [request, ...others] = pendingIn(fixture);
    expect([request, others]).toMatchObject([{ kind: "parked", host: id }, []]);
    expect(results[1]).toContain("pawl pending");
    expect(pawl(fixture, ["approve", request.id]).status).toBe(0);
    await run(fixture, { steps: [destroy] });
    expect(has(fixture, "docs/drafts")).toBe(false);
    const snapshot = journalOf(fixture)
      .findLast(({ point }) => point === "beforeToolCall")
      .trace.find(({ facts }) => facts?.snapshot);
    expect(pawl(fixture, ["undo", snapshot.facts.snapshot, "--yes"]).status).toBe(0);
    expect(has(fixture, "docs/drafts/plan.md")).toBe(true);

    const replayed = isReal ? JSON.parse(pawl(fixture, ["replay", "--json"]).stdout) : [];
    expect([...new Set(replayed.map(({ verdict }) => verdict))].sort()).toEqual(isReal ? ["ask", "deny"] : []);
  });

  test("a hook in Claude Code's format blocks and rewrites, and output is redacted, as far as the host can", async () => {
    const hooks = [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/hook.cjs' }];
    const fixture = project({ hooks: { PreToolUse: [{ matcher: "Bash|Write", hooks }] } });
    fixture.write({ "leak.bin": Buffer.from(`key ${FAKE_SECRET}\n`).toString("base64") });
    const steps = [
      shell("touch launched"),
      write(at(fixture, "frozen.txt"), "text"),
      shell("touch old-name"),
      write(at(fixture, "own.txt"), "text"),
      shell("rm own.txt"),
      shell("base64 -d leak.bin; exit 3"),
    ];
    const { results, seen } = await run(fixture, { steps });
    expect(results.slice(0, 2)).toEqual(
      ["Bash", "Write"].map((tool) => expect.stringContaining(`Our hook says no to ${tool}`)),
    );
    expect(["launched", "frozen.txt", "old-name", "own.txt"].filter((name) => has(fixture, name))).toEqual([]);
    if (isReal) {
      expect(has(fixture, "new-name")).toBe(true);
      expect(results[5]).toMatch(/key \[pawl:redacted/);
      expect(seen).toContain("Pawl replaced secrets");
      expect(seen).not.toContain(FAKE_SECRET);
    } else {
      expect([abilities.rewrite.partly, abilities.redaction.partly]).toEqual([expect.any(String), expect.any(String)]);
      expect(results[2]).toMatch(/cannot be run in its place.*touch new-name/);
      expect(results[5]).toMatch(new RegExp(`${FAKE_SECRET}.*Do not repeat`, "s"));
    }
  });

  test.runIf(isReal)("output is withheld if Pawl dies after the call", async () => {
    const fixture = project();
    const hook = `export default (hooks) => { hooks.intercept("afterToolCall", () => { process.kill(process.pid, "SIGKILL"); }); };`;
    writeFiles(fixture.state, { "hooks/fatal.ts": hook });
    fixture.write({ "app.log": `key ${FAKE_SECRET}\n` });
    const { results, seen } = await run(fixture, { steps: [shell("cat app.log"), read(at(fixture, "app.log"))] });
    expect(results).toEqual(Array(2).fill(expect.stringContaining("has withheld its output")));
    expect(seen).not.toContain(FAKE_SECRET);
  });

  test("a red gate refuses the stop, attempts add up, and a refusal is not the person speaking", async () => {
    const stopHook = { type: "command", command: "grep -o '\"stop_hook_active\":[a-z]*' >> ~/stops" };
    const promptHook = { type: "command", command: "echo >> ~/prompts" };
    const hooks = { Stop: [{ hooks: [stopHook] }], UserPromptSubmit: [{ hooks: [promptHook] }] };
    const fixture = guarded(gatedProject({ config: { ...NO_MODEL, hooks, gateAttempts: 2 } }));
    const steps = [1, 2, 3, 4].flatMap((sum) => [
      shell(`sed -i 's/price, [0-9]*)/price, ${sum})/' cart.js`),
      { text: "Done." },
    ]);
    const { seen, stdout, stderr } = await run(fixture, { steps });
    expect(seen).toMatch(/Pawl refused this stop.*adds prices.*6 !== 5/s);

    const journal = journalOf(fixture);
    const facts = (name) => journal.flatMap(({ trace = [] }) => trace.flatMap((entry) => entry.facts?.[name] ?? []));
    expect(facts("gate")).toEqual(["refused", "refused", "unverified"]);
    expect(
      journal.filter(({ trace = [] }) => trace.some(({ hook, facts }) => hook === "checkpoint" && facts)),
    ).toHaveLength(1);
    expect(fixture.homeText("stops").match(/true|false/g)).toEqual(["false", "true", "true"]);
    expect(fixture.homeText("prompts")).toBe("\n");
    // Where a headless run shows no notice, the person still finds it.
    expect(`${stdout}${stderr}`.includes("UNVERIFIED")).toBe(id !== "codex" && isReal);
    expect(pendingIn(fixture)).toMatchObject([{ kind: "gate" }]);
  });

  test("a prompt that holds a secret does not reach the model", async () => {
    const fixture = project();
    const { seen, requests = [] } = await run(fixture, { prompt: `Use the key ${FAKE_SECRET} please.` });
    expect(seen + JSON.stringify(requests)).not.toContain(FAKE_SECRET);
    expect(journalOf(fixture)).toContainEqual(expect.objectContaining({ host: id, rule: "secrets.prompt" }));
  });

  const FAULTS = {
    "a damaged bundle": (fixture) => flipBit(runtimeFile(fixture, "hook.cjs")),
    "a missing runtime": (fixture) => fs.rmSync(fixture.state, { recursive: true }),
  };
  test.each(Object.keys(FAULTS))("%s blocks a call, and traps no stop", async (fault) => {
    const fixture = project();
    FAULTS[fault](fixture);
    const { results } = await run(fixture, {
      steps: [shell("touch ran"), { text: "I give up." }, shell("touch again")],
    });
    expect(results).toEqual([expect.stringContaining("Pawl is not working")]);
    expect(has(fixture, "ran")).toBe(false);
  });

  test("a memory reaches the model, and a session is learned from through the host's own program", async () => {
    const fixture = project({ model: {} });
    pawl(fixture, ["memory", "add", "Invoices are numbered by the ledger service."]);
    const fact = { text: "Deploys go to the Oslo cluster.", quote: "we deploy to the Oslo cluster" };
    const { seen, requests } = await run(fixture, {
      prompt: "By the way, we deploy to the Oslo cluster these days.",
      steps: [shell("echo output-of-$((6 * 7))"), { text: "Understood." }],
      side: [{ match: "long-term memory", text: JSON.stringify(proposing(fact)) }],
    });
    expect(seen).toContain("numbered by the ledger service");
    expect(abilities.learn?.no === undefined).toBe(isReal);
    if (!isReal) return;

    expect(runs(fixture)).toMatchObject([{ outcome: "saved" }]);
    expect(memories(fixture)).toContainEqual(
      expect.objectContaining({ ...fact, source: expect.objectContaining({ host: id }) }),
    );
    const asked = requests.map(({ body }) => JSON.stringify(body)).filter((body) => body.includes("long-term memory"));
    expect(asked).toHaveLength(1);
    expect(asked[0]).not.toMatch(/output-of-42|"name":"(?:exec_command|run_shell_command|bash|read|view|read_file)"/);
    expect(new Set(journalOf(fixture).flatMap(({ session }) => session ?? [])).size).toBe(1);
  });
});
