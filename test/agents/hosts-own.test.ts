// What only some of the real hosts do. The scenarios that all share are in hosts.test.ts.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { gatedProject } from "../support/gated.ts";
import { installFor, journalOf, pendingIn } from "../support/hosts.ts";
import { proposing } from "../support/memory.ts";
import { cli, init, pawl } from "../support/product.ts";
import { runClaudeCode } from "./rig/claude-code.ts";
import { AGENTS, patchOf, runAgent, setUp } from "./rig/hosts.ts";
import { mcpServerSaying } from "./rig/mcp.ts";

const NO_MODEL = { model: { provider: "none" } };
const DELETING = patchOf("*** Delete File: notes/draft.md");

function livedIn(id, config = {}, options = {}) {
  const fixture = configure(createFixture(), { ...NO_MODEL, ...config });
  for (const dir of [".codex", ".gemini", "project/.claude"])
    fs.rmSync(path.join(fixture.home, dir), { recursive: true });
  return installFor(id, setUp(id, fixture), options);
}

const has = (fixture, name) => fs.existsSync(path.join(fixture.project, name));
const calls = (fixture) => journalOf(fixture).filter(({ point }) => point === "beforeToolCall");
const gateOutcomes = (fixture) =>
  journalOf(fixture).flatMap(({ agent, trace = [] }) =>
    trace.flatMap(({ facts }) => (facts?.gate ? `${agent ? "subagent" : "main"} ${facts.gate}` : [])),
  );
const changeJson = (file, change) =>
  fs.writeFileSync(file, JSON.stringify(change(JSON.parse(fs.readFileSync(file, "utf8")))));

test("a fact taught in Codex reaches the model in Claude Code", async () => {
  const fixture = init(installFor("codex", setUp("codex", emptyHome())));
  const fact = { text: "Deploys go to the Oslo cluster.", quote: "we deploy to the Oslo cluster" };
  await runAgent("codex", fixture, {
    prompt: "By the way, we deploy to the Oslo cluster these days.",
    side: [{ match: "long-term memory", text: JSON.stringify(proposing(fact)) }],
  });
  const { requests } = await runClaudeCode(fixture, { prompt: "Hello!" });
  expect(JSON.stringify(requests[0].body)).toContain(fact.text);
});

describe("Codex", () => {
  const { shell } = AGENTS.codex;

  test("skips a hook that is not trusted, which doctor says", async () => {
    const fixture = livedIn("codex", {}, { trust: false });
    expect((await runAgent("codex", fixture, { steps: [shell("cat .env")] })).seen).toContain(FAKE_SECRET);
    expect(pawl(fixture, ["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining("/hooks") });
  });

  test("skips a hooks.json with a byte-order mark, which doctor says", async () => {
    const fixture = livedIn("codex");
    const file = path.join(fixture.home, ".codex/hooks.json");
    fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, "utf8")}`);
    expect((await runAgent("codex", fixture, { steps: [shell("cat .env")] })).seen).toContain(FAKE_SECRET);
    expect(pawl(fixture, ["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining("byte-order mark") });
  });

  test.each([
    `apply_patch <<'EOF'\n${DELETING}EOF`,
    `cd notes && apply_patch <<EOF\n${patchOf("*** Delete File: draft.md")}EOF`,
  ])("has a patch in a heredoc judged once, so that one approval is enough: %j", async (command) => {
    const fixture = livedIn("codex");
    const steps = [shell(command)];
    expect((await runAgent("codex", fixture, { steps })).results).toEqual([expect.stringContaining("files.unsaved")]);
    pawl(fixture, ["approve", pendingIn(fixture)[0].id]);
    await runAgent("codex", fixture, { steps });
    expect([has(fixture, "notes/draft.md"), calls(fixture).map(({ outcome }) => outcome)]).toEqual([
      false,
      ["parked", "approved"],
    ]);
  });

  test("is guarded in code mode, under the project's rules wherever a call runs", async () => {
    const fixture = livedIn("codex");
    fixture.write({ ".pawl/config.json": '{"rules":{"commands":[{"program":"uname","verdict":"deny"}]}}' });
    const script = (code) => ({ tool: "exec", input: `text(await ${code})` });
    const steps = [
      script('tools.exec_command({ cmd: "rm draft.md", workdir: "no" + "tes" })'),
      script(`tools.apply_patch(${JSON.stringify(DELETING)})`),
      script('tools.exec_command({ cmd: "uname", workdir: "../Documents" })'),
      script(`tools.exec_command({ cmd: "echo ${Buffer.from(FAKE_SECRET).toString("base64")} | base64 -d" })`),
      script('tools.exec_command({ cmd: "touch made" })'),
    ];
    const { results, seen } = await runAgent("codex", fixture, { steps, args: ["-m", "gpt-6.2-sol"] });
    expect(results.slice(0, 3)).toEqual(
      ["files.unsaved", "files.unsaved", "custom.command"].map((rule) => expect.stringContaining(rule)),
    );
    expect(seen).not.toContain(FAKE_SECRET);
    expect([has(fixture, "notes/draft.md"), has(fixture, "made")]).toEqual([true, true]);
  });

  test("has a subagent's stop gated", async () => {
    const fixture = installFor("codex", setUp("codex", gatedProject({ config: { ...NO_MODEL, gateAttempts: 1 } })));
    const task = { task_name: "cart", message: "Rework the cart.", fork_turns: "none" };
    const tool = (name, input) => ({ tool: name, namespace: "collaboration", input });
    const breaking = {
      tool: "exec",
      input: `await tools.exec_command({ cmd: "sed -i 's/price, 0/price, 1/' cart.js" })`,
    };
    const steps = [tool("spawn_agent", task), tool("wait_agent", { timeout_ms: 120_000 })];
    await runAgent("codex", fixture, {
      steps,
      threads: [{ match: "Rework the cart", steps: [breaking] }],
      args: ["-m", "gpt-6.2-sol"],
    });
    expect(gateOutcomes(fixture).slice(0, 2)).toEqual(["subagent refused", "subagent unverified"]);
  });

  test("shows no hook what is typed into a running shell", async () => {
    const fixture = livedIn("codex");
    const open = { tool: "exec_command", input: { cmd: "bash --norc", tty: true, yield_time_ms: 500 } };
    const type = { tool: "write_stdin", input: { chars: "touch typed; exit\n" } };
    await runAgent("codex", fixture, { steps: [open, { ...type, fill: { session_id: "session ID (\\d+)" } }] });
    expect([has(fixture, "typed"), calls(fixture).map(({ summary }) => summary)]).toEqual([true, ["bash --norc"]]);
  });
});

describe("Copilot CLI", () => {
  const { shell } = AGENTS["copilot-cli"];

  test("also runs Claude Code's hook, and each call is still handled once", async () => {
    const fixture = livedIn("copilot-cli");
    const hooks = [{ type: "command", command: `echo >> ~/borrowed; ${process.execPath} ${cli} hook claude-code` }];
    fixture.write({ ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }) });
    const env = { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true" };
    await runAgent("copilot-cli", fixture, { steps: [shell("ls")], env });
    expect([fs.readFileSync(path.join(fixture.home, "borrowed"), "utf8"), calls(fixture).length]).toEqual(["\n", 1]);

    fs.rmSync(path.join(fixture.home, ".copilot/hooks/pawl.json"));
    const { results } = await runAgent("copilot-cli", fixture, { steps: [shell("cat .env")], env });
    expect(results).toEqual([expect.stringContaining("secrets.show")]);
  });

  test("has a subagent's stop gated once", async () => {
    const fixture = installFor("copilot-cli", setUp("copilot-cli", gatedProject({ config: NO_MODEL })));
    const task = {
      tool: "task",
      input: { agent_type: "task", name: "cart", description: "Cart", prompt: "Rework it.", mode: "sync" },
    };
    const fix = shell("sed -i 's/price, 1)/price, 0) || 0/' cart.js");
    await runAgent("copilot-cli", fixture, {
      steps: [task, shell("sed -i 's/price, 0/price, 1/' cart.js"), { text: "Done." }, fix],
    });
    expect(gateOutcomes(fixture)).toEqual(["subagent refused", "subagent passed", "main passed"]);
  });
});

test.each([
  ["copilot-cli", ["--allow-all", "-i", "Go."], "Yes"],
  ["pi", ["Go."], "Yes"],
])("%s asks in its own dialog, and runs the call on a yes", async (id, argv, yes) => {
  const fixture = livedIn(id);
  writeFiles(fixture.home, { ".copilot/config.json": JSON.stringify({ trustedFolders: [fixture.project] }) });
  const steps = [AGENTS[id].shell("rm notes/draft.md"), { text: "It is gone." }];
  const terminal = [{ wait: `files.unsaved[^]*${yes}`, key: "Enter" }, { wait: "It is gone" }];
  await runAgent(id, fixture, { argv, steps, terminal });
  expect([has(fixture, "notes/draft.md"), calls(fixture).map(({ verdict }) => verdict)]).toEqual([false, ["ask"]]);
});

test.each([
  ["codex", { args: ["-c", "model_auto_compact_token_limit=5000"] }],
  ["pi", {}],
  ["opencode", {}],
])("a real compaction in %s brings the working set back", async (id, options) => {
  const fixture = livedIn(id);
  const { shell, write } = AGENTS[id];
  const settings = { pi: ".pi/agent/settings.json", opencode: ".config/opencode/opencode.json" }[id];
  if (id === "pi")
    changeJson(path.join(fixture.home, settings), (all) => ({ ...all, compaction: { keepRecentTokens: 1 } }));
  if (id === "opencode")
    writeFiles(fixture.home, {
      [settings]: AGENTS[id].files[settings].replace('"m":{}', '"m":{"limit":{"context":100000,"output":1000}}'),
    });
  const steps = [
    write(path.join(fixture.project, "src/coupon.ts"), "export {};"),
    { ...shell("ls"), inputTokens: 125_000 },
    shell("pwd"),
  ];
  const side = [{ match: "CONTEXT CHECKPOINT COMPACTION", text: "Some work was done." }];
  const { seen } = await runAgent(id, fixture, { prompt: "Add coupons to the basket.", steps, side, ...options });
  expect(seen).toMatch(/Pawl saved this before.{0,400}Add coupons to the basket.{0,200}src\/coupon\.ts/);
});

test.each(["gemini-cli", "copilot-cli"])("in %s, another hook's refusal of a stop renews no attempts", async (id) => {
  const fixture = setUp(id, gatedProject({ config: { ...NO_MODEL, gateAttempts: 2 } }));
  const refusal = `echo '{"decision":"block","reason":"Update the changelog."}'`;
  const handlers = [{ type: "command", command: `echo >> ~/stops; [ $(wc -l < ~/stops) -gt 2 ] || ${refusal}` }];
  const settings = AGENTS["gemini-cli"].files[".gemini/settings.json"];
  writeFiles(fixture.home, {
    ".gemini/settings.json": settings.replace(
      "{",
      `{"hooks":${JSON.stringify({ AfterAgent: [{ hooks: handlers }] })},`,
    ),
    ".copilot/hooks/first.json": JSON.stringify({ version: 1, hooks: { agentStop: handlers } }),
  });
  const steps = [1, 2, 3, 4].flatMap((sum) => [
    AGENTS[id].shell(`sed -i 's/price, [0-9]*)/price, ${sum})/' cart.js`),
    { text: "Done." },
  ]);
  await runAgent(id, installFor(id, fixture), { steps });
  expect(gateOutcomes(fixture)).toEqual(["main refused", "main refused", "main unverified"]);
});

test("OpenCode attaches a file with no call, so the prompt is stopped if that is a secret one", async () => {
  const { seen, stderr } = await runAgent("opencode", livedIn("opencode"), { args: ["--file", ".env"] });
  expect([seen.includes(FAKE_SECRET), stderr]).toEqual([false, expect.stringContaining("secrets.prompt")]);
});

test("Gemini CLI puts a mentioned file into the prompt, which is stopped if that holds a secret", async () => {
  const fixture = livedIn("gemini-cli");
  fixture.write({ "notes/setup.md": `The key is ${FAKE_SECRET}.\n` });
  const { requests } = await runAgent("gemini-cli", fixture, { prompt: "Follow @notes/setup.md" });
  expect([requests, journalOf(fixture).flatMap(({ rule }) => rule ?? [])]).toEqual([[], ["secrets.prompt"]]);
});

describe("a plugin whose own file is damaged", () => {
  const damaged = (id, file) => {
    const fixture = livedIn(id);
    fs.appendFileSync(path.join(fixture.home, file), "{");
    return fixture;
  };

  test("keeps pi from starting", async () => {
    const report = await runAgent("pi", damaged("pi", ".pi/agent/extensions/pawl.js"));
    expect(report).toMatchObject({ status: 1, requests: [] });
  });

  test("is dropped by OpenCode, which only doctor tells", async () => {
    const fixture = damaged("opencode", ".config/opencode/plugins/pawl.js");
    await runAgent("opencode", fixture, { steps: [AGENTS.opencode.shell("touch ran")] });
    expect([has(fixture, "ran"), pawl(fixture, ["doctor"]).status]).toEqual([true, 1]);
  });
});

describe("OpenCode", () => {
  const { shell } = AGENTS.opencode;
  const configOf = ({ home }) => path.join(home, ".config/opencode/opencode.json");
  const BREAK = shell("sed -i 's/price, 0/price, 1/' cart.js");
  const gated = () =>
    installFor("opencode", setUp("opencode", gatedProject({ config: { ...NO_MODEL, gateAttempts: 1 } })));

  test("has its patches and MCP tools judged, and their output redacted", async () => {
    const fixture = livedIn("opencode");
    writeFiles(fixture.home, { "server.cjs": mcpServerSaying(`key ${FAKE_SECRET}`) });
    const mcp = { web: { type: "local", command: [process.execPath, path.join(fixture.home, "server.cjs")] } };
    changeJson(configOf(fixture), (config) => ({ ...config, mcp, model: "scripted/gpt-5.5" }));
    const steps = [
      { tool: "apply_patch", input: { patchText: DELETING } },
      { tool: "web_fail", input: {} },
      { tool: "web_fetch_page", input: {} },
    ];
    const { results, seen } = await runAgent("opencode", fixture, { steps });
    expect(results).toEqual(
      ["files.unsaved", "key [pawl:redacted", "key [pawl:redacted"].map((text) => expect.stringContaining(text)),
    );
    expect(seen).not.toContain(FAKE_SECRET);
    expect(calls(fixture).at(-1).tool).toBe("mcp__web__fetch_page");

    const resumed = await runAgent("opencode", fixture, { args: ["--continue"] });
    expect(resumed.results).toEqual(results);
  });

  test("does not hang on a permission that is asked for after a refused stop", async () => {
    const fixture = gated();
    changeJson(configOf(fixture), (config) => ({
      ...config,
      permission: { bash: { "*": "allow", "touch *": "ask" } },
    }));
    const { status, requests } = await runAgent("opencode", fixture, {
      steps: [BREAK, { text: "Done." }, shell("touch asked")],
    });
    expect(JSON.stringify(requests)).toContain("Pawl refused this stop");
    expect([status, has(fixture, "asked")]).toEqual([0, false]);
  });

  test("is refused a stop in its terminal interface too", async () => {
    const steps = [BREAK, { text: "Done." }, { text: "I see the failure." }];
    const { screens } = await runAgent("opencode", gated(), {
      argv: ["--prompt", "Go."],
      steps,
      terminal: [{ wait: "UNVERIFIED" }],
    });
    expect(screens[0]).toContain("I see the failure.");
  });
});
