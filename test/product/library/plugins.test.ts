import { execSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { createFixture, FAKE_SECRET, writeFiles } from "../../support/fixture.ts";
import { pawl as command, dist } from "../../support/product.ts";
import { GITHUB_TOKEN } from "../../support/tokens.ts";
import { workersDone } from "../../support/workers.mjs";

const require = createRequire(import.meta.url);
const { createHooks, deny, rewrite } = require(path.join(dist, "cjs/index.js"));
const { claudeHooks, gates, guard, journal, memory, pawl, redaction } = require(path.join(dist, "cjs/plugins.js"));

const TOOLS = {
  sh: { shell: "cmd", cwd: "dir" },
  open: { read: "file" },
  save: { write: "file", content: "text" },
  patch: { edit: "file", before: "old", after: "new" },
};

/** A project, and hooks with the plugins that `make` returns. Only `real` runs anything, inside the project. */
function world(make, settings = {}, fixture = createFixture()) {
  const notices = [];
  const hooks = createHooks({ onNotice: (text) => notices.push(text), ...settings });
  const options = { tools: TOOLS, cwd: fixture.project, home: fixture.home, env: fixture.env };
  for (const plugin of [make(options)].flat()) hooks.use(plugin);
  let serial = 0;
  const call = (name, input, execute = () => "ran", via = hooks) =>
    via.runTool({ id: `c${++serial}`, name, input }, execute);
  const real = (cmd, via) =>
    call("sh", { cmd }, (input) => String(execSync(input.cmd, { cwd: fixture.project, env: fixture.env })), via);
  const configure = (config) => writeFiles(fixture.state, { "config.json": JSON.stringify(config) });
  return { fixture, hooks, notices, call, real, configure };
}

const sh = (text) => [{ hooks: [{ type: "command", command: text }] }];
const replying = (reply) => sh(`echo '${JSON.stringify(reply)}'`);

describe("guard", () => {
  test("judges each role by what it would do", async () => {
    const { call } = world((options) => guard({ ...options, rules: { protect: ["docs"] } }));
    for (const [name, input, expected] of [
      ["sh", { cmd: "rm -rf dist" }, /^ran$/],
      ["sh", { cmd: "rm -rf notes" }, /^Blocked until a person approves/],
      ["sh", { cmd: ["cat", ".env"] }, /^Pawl blocked this call/],
      ["sh", { cmd: ["echo", "; cat .env"] }, /^ran$/],
      ["sh", { cmd: "rm draft.md" }, /^ran$/],
      ["sh", { cmd: "rm draft.md", dir: "notes" }, /draft\.md/],
      ["sh", { command: "ls" }, /the sh call has no text in "cmd"/],
      ["open", { file: "README.md" }, /^ran$/],
      ["open", { file: ".env" }, /^Pawl blocked this call/],
      ["save", { file: "docs/guide.md", text: "" }, /^Blocked until/],
      ["patch", { file: "docs/guide.md", old: "Guide", new: "x" }, /^Blocked until/],
      ["patch", { file: "README.md", old: "Shop", new: "x" }, /^ran$/],
      ["constructor", { city: "Oslo" }, /^ran$/],
    ]) {
      expect((await call(name, input)).content, JSON.stringify(input)).toMatch(expected);
    }
  });

  test("judges what a hook registered later has rewritten, and is named in the trace", async () => {
    const { hooks, call } = world(guard);
    const traces = [];
    hooks.intercept("beforeToolCall", () => rewrite({ cmd: "cat .env" }), { name: "mine" });
    hooks.subscribe("beforeToolCall", (_event, { trace }) => traces.push(trace));
    expect((await call("sh", { cmd: "ls" })).isError).toBe(true);
    await hooks.settled();
    expect(traces).toMatchObject([
      [
        { hook: "mine", replied: "rewrite" },
        { hook: "guard", replied: "deny" },
      ],
    ]);
  });

  test("sees the disk as it is at each call, knows the agent's own files, and lets a confirmed loss be undone", async () => {
    const asked = [];
    const { fixture, real } = world(guard, { confirm: ({ ask }) => asked.push(ask.reason) > 0 });
    await real("echo scratch > mine.txt");
    await real("rm mine.txt");
    expect(asked).toEqual([]);
    fixture.write({ "theirs.txt": "The only copy.\n" });
    await real("rm theirs.txt");
    expect(asked).toEqual([expect.stringContaining("theirs.txt")]);
    expect(command(fixture, ["undo", "--yes"]).status).toBe(0);
    expect(fs.readFileSync(path.join(fixture.project, "theirs.txt"), "utf8")).toBe("The only copy.\n");
  });
});

test("redaction hides secrets in results of any shape, in failures, and stops them in prompts", async () => {
  const { hooks, call } = world(({ tools, ...place }) => redaction(place));
  const outputs = [
    () => `key ${FAKE_SECRET}`,
    () => ({ rows: [GITHUB_TOKEN] }),
    () => Promise.reject(new Error(FAKE_SECRET)),
  ];
  for (const output of outputs) {
    const result = JSON.stringify(await call("query", {}, output));
    expect(result).toMatch(/redacted/i);
    for (const secret of [FAKE_SECRET, GITHUB_TOKEN]) expect(result).not.toContain(secret);
  }
  await expect(hooks.session((session) => session.prompt(`Use ${GITHUB_TOKEN}`))).rejects.toThrow(/secrets\.prompt/);
});

test("gates refuse a stop until the check passes, and run only when the model wants to stop", async () => {
  const check = { name: "words", run: "echo run >> gate.log; ! grep broken README.md" };
  const { fixture, hooks, real, notices } = world((options) => gates({ ...options, gates: [check] }));
  await hooks.session(async (session) => {
    await session.prompt("Edit it.");
    await real("echo broken > README.md", session);
    expect(await session.endTurn({ calledTools: true })).toBe(true);
    expect(fs.existsSync(path.join(fixture.project, "gate.log"))).toBe(false);
    expect(await session.endTurn({ calledTools: false })).toBe(true);
    expect((await session.startTurn({ messages: [] })).context).toEqual([expect.stringContaining("words")]);
    await real("echo fixed > README.md", session);
    expect(await session.endTurn({ calledTools: false })).toBe(false);
  });
  expect(notices).toEqual([expect.stringMatching(/passed/)]);
});

test("a gate with `before` holds a commit back until the check passes", async () => {
  const check = { name: "words", run: "! grep broken README.md", before: ["commit"] };
  const { hooks, call, real } = world((options) => gates({ ...options, gates: [check] }));
  await hooks.session(async (session) => {
    const commit = () => call("sh", { cmd: "git commit -am edit" }, () => "committed", session);
    await session.prompt("Edit it.");
    await real("echo broken > README.md", session);
    expect((await commit()).content).toMatch(/^Pawl refused this commit.*"words" failed/s);
    await real("echo fixed > README.md", session);
    expect((await commit()).content).toBe("committed");
  });
});

test("memory learns in one session and recalls in the next, and its transcript holds no secret", async () => {
  const { fixture, hooks, call } = world(memory);
  const first = async (session) => {
    await session.prompt("Remember that we deploy with the blue script.");
    await call("sh", { cmd: "env" }, () => `API_KEY=${FAKE_SECRET}`, session);
    await session.endTurn({ calledTools: false, text: "Noted." });
  };
  await hooks.session(first, { id: "one" });
  await workersDone(fixture.home);
  const [folder] = fs.readdirSync(path.join(fixture.state, "sessions"));
  const written = fs.readFileSync(path.join(fixture.state, "sessions", folder, "transcript.jsonl"), "utf8");
  expect([written.includes("Noted."), written.includes(FAKE_SECRET)]).toEqual([true, false]);
  const { context } = await hooks.session((session) => session.startTurn({ messages: [] }));
  expect(context.join()).toContain("we deploy with the blue script");
});

test.each([
  ["journal", (options) => [journal(options), guard(options)]],
  ["pawl", pawl],
])("%s records the final verdict, whoever gave it", async (_name, make) => {
  const { fixture, hooks, call } = world(make, { confirm: () => false });
  hooks.intercept("beforeToolCall", () => deny("No", "mine"), { matcher: "deploy" });
  await call("deploy", {});
  await hooks.session((session) => call("sh", { cmd: "rm -rf notes" }, undefined, session), { id: "s1" });
  await hooks.settled();
  const records = JSON.parse(command(fixture, ["log", "--json"]).stdout).filter(({ tool }) => tool);
  expect(records).toHaveLength(2);
  expect(records).toContainEqual(
    expect.objectContaining({ host: "library", tool: "deploy", verdict: "deny", rule: "mine" }),
  );
  expect(records).toContainEqual(expect.objectContaining({ session: "s1", summary: "rm -rf notes", verdict: "deny" }));
});

describe("claudeHooks", () => {
  test("shows a tool in Claude Code's form, matches either name, and takes a rewrite back", async () => {
    const updated = {
      hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command: "ls -l", dir: "src" } },
    };
    const PreToolUse = [
      { matcher: "sh", ...sh("cat > seen.json")[0] },
      { matcher: "Bash", ...replying(updated)[0] },
      { matcher: "Read", ...sh("echo Not that one. >&2; exit 2")[0] },
    ];
    const { fixture, call } = world((options) => claudeHooks({ PreToolUse }, options));
    expect((await call("sh", { cmd: "ls" }, (input) => input)).content).toEqual({ cmd: "ls -l", dir: "src" });
    const seen = JSON.parse(fs.readFileSync(path.join(fixture.project, "seen.json"), "utf8"));
    expect(seen).toMatchObject({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } });
    expect(await call("open", { file: "a" })).toEqual({ content: "Not that one.", isError: true });
  });

  test("a broken handler blocks, without blaming a config file", async () => {
    const { call } = world((options) => claudeHooks({ PreToolUse: sh("exit 1") }, options), { onError() {} });
    const { content } = await call("sh", { cmd: "ls" });
    expect(content).toMatch(/failed, which blocks/);
    expect(content).not.toContain("config.json");
  });

  test("adds context, refuses a stop, and ends the run", async () => {
    const [built] = replying({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "Built." } });
    const block = {
      SessionStart: sh("echo It is Friday."),
      PreToolUse: replying({ hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: "Careful." } }),
      PostToolUseFailure: replying({ continue: false, stopReason: "Give up." }),
      PostToolUse: [{ hooks: [{ ...built.hooks[0], async: true }] }],
      Stop: sh(`grep -q '"stop_hook_active":true' || { echo Once more. >&2; exit 2; }`),
    };
    const { hooks, call } = world((options) => claudeHooks(block, options));
    await hooks.session(async (session) => {
      await call("sh", { cmd: "ls" }, undefined, session);
      await hooks.settled();
      const stops = [await session.endTurn({ calledTools: false }), await session.endTurn({ calledTools: false })];
      expect(stops).toEqual([true, false]);
      expect((await session.startTurn({ messages: [] })).context.join(" ")).toMatch(
        /Friday.*Careful.*Built.*Once more/s,
      );
      await call("sh", { cmd: "ls" }, () => Promise.reject(new Error("no")), session);
      expect(await session.endTurn({ calledTools: true })).toBe(false);
    });
  });
});

describe("pawl", () => {
  test("follows the config, own hooks, trust and a pause as they change", async () => {
    const { fixture, call, configure } = world(pawl);
    const verdict = async (cmd) => (await call("sh", { cmd })).content;
    expect(await verdict("terraform plan")).toBe("ran");
    configure({
      rules: { commands: [{ program: "terraform", verdict: "deny", reason: "Only CI" }] },
      hooks: { Notification: sh("true"), PostToolUse: replying({ decision: "block", reason: "Mine." }) },
    });
    expect(await verdict("terraform plan")).toContain("Only CI");
    expect(await verdict("ls")).toBe("ran\n\nMine.");

    const hook = `import { deny } from "pawl-hooks";
      export default (hooks) => hooks.intercept("beforeToolCall", () => deny("The project's"), { matcher: "sh" });`;
    fixture.write({ ".pawl/hooks/no.ts": hook });
    expect(await verdict("ls")).toMatch(/^ran/);
    command(fixture, ["trust", "--yes"]);
    expect(await verdict("ls")).toBe("The project's");
    expect(process.stdout.write.name).not.toMatch(/^bound/); // the hook entry's diversion is not for a user's process

    command(fixture, ["pause", "5m"]);
    expect(await verdict("terraform plan")).toBe("ran");
  });

  test("blocks while the person's config cannot be read", async () => {
    const { fixture, call } = world(pawl);
    writeFiles(fixture.state, { "config.json": "{ oops" });
    expect((await call("sh", { cmd: "ls" })).content).toMatch(/config\.json, line 1/);
  });
});

test.each([
  [() => guard(), /Say what the tools do/],
  [() => pawl({ tools: ["bash"] }), /Say what the tools do/],
  [() => guard({ tools: { sh: "shell" } }), /"sh" must have shell, read, write or edit/],
  [() => guard({ tools: { save: { write: "path" } } }), /"save" needs "content"/],
  [() => guard({ tools: { sh: { shell: "a", read: "b" } } }), /cannot have "read"/],
  [() => guard({ tools: { sh: { shell: "a", dialect: "fish" } } }), /dialect/],
  [() => guard({ tools: {}, rules: { protekt: [] } }), /did you mean "protect"/],
  [() => guard({ tools: {}, cwd: "/no/such/folder" }), /is no folder/],
  [() => pawl({ tools: {}, rules: {} }), /no option "rules"/],
  [() => gates({ tools: {} }), /at least one/],
  [() => claudeHooks({ Notification: [] }), /no event "Notification"/],
  [() => claudeHooks({ Stop: [{ hooks: [{ type: "command" }] }] }), /command is missing/],
  [() => createHooks().use(guard), /no option/],
])("%s throws at once", (make, cause) => expect(make).toThrow(cause));
