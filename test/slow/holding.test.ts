import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure, SILENCE, startEndpoint } from "../support/endpoint.ts";
import { createFixture } from "../support/fixture.ts";
import { bashCall, event, hook, pawl } from "../support/product.ts";
import { about, pending, pretendInbox, request, say, shown, startHook, withInbox } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";

test("without an inbox, nothing is held or recorded", async () => {
  const fixture = createFixture();
  expect(await request(fixture).decision).toBeUndefined();
  expect(pending(fixture)).toEqual([]);
});

test("each answer from the terminal reaches its own request", async () => {
  const fixture = withInbox();
  const [first, second] = ["one", "two"].map((session_id) => request(fixture, "touch a", { session_id }));
  const items = await shown(fixture, 2);
  const idOf = (name) => items.find(({ session }) => session === name).id;
  expect(pawl(fixture, ["deny", idOf("two"), "-m", "Not now"]).status).toBe(0);
  expect(await second.decision).toEqual({ behavior: "deny", message: expect.stringContaining("Not now") });
  expect(pawl(fixture, ["approve", idOf("one")]).stdout).toContain("has your answer");
  expect(await first.decision).toEqual({ behavior: "allow" });
  expect(pawl(fixture, ["approve", idOf("two")]).status).toBe(1);
});

test("a yes to a held request does not cover work that was saved while it waited", async () => {
  const fixture = withInbox();
  const held = request(fixture, "rm -r notes");
  const [{ id }] = await shown(fixture);
  fixture.write({ "notes/thesis.md": "Chapter one\n" });
  pawl(fixture, ["approve", id]);
  expect(await held.decision).toEqual({
    behavior: "deny",
    message: expect.stringContaining("more than they were shown"),
  });
});

test("where a held call's loss cannot be foreseen, what was saved while it waited comes back", async () => {
  const fixture = withInbox();
  hook(fixture, bashCall(fixture, "frobnicate"));
  const held = request(fixture, "frobnicate");
  const [{ id }] = await shown(fixture);
  const thesis = path.join(fixture.project, "thesis.md");
  fs.writeFileSync(thesis, "Chapter one\n");
  pawl(fixture, ["approve", id]);
  expect(await held.decision).toEqual({ behavior: "allow" });
  fs.rmSync(thesis);
  hook(fixture, { ...bashCall(fixture, "frobnicate"), hook_event_name: "PostToolUse", tool_response: {} });
  pawl(fixture, ["undo", "--yes"]);
  expect(fs.readFileSync(thesis, "utf8")).toBe("Chapter one\n");
});

test("the card has the reason of the ask that led to it, and the agent's claim without Pawl's summary", async () => {
  const fixture = withInbox();
  const reply = {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "ask",
      permissionDecisionReason: "It is Friday",
    },
  };
  configure(fixture, {
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(reply)}'` }] }] },
  });
  hook(fixture, bashCall(fixture, "touch a"));
  request(fixture, "", { tool_input: { command: "touch a", description: "Pawl: Creates a | Leave a marker" } });
  expect((await shown(fixture))[0].explanation).toMatch(/claims: “Leave a marker”.*\[hook\.own\] It is Friday/s);
});

test.each([
  ["PostToolUse", { tool_name: "Bash", tool_input: { command: "touch a" }, tool_use_id: "toolu_9" }],
  ["PostToolUseFailure", { tool_name: "Bash", tool_input: { command: "touch a" }, error: "Exit code 1" }],
  [
    "PostToolBatch",
    { tool_calls: [{ tool_name: "Bash", tool_input: { command: "touch a" }, tool_use_id: "toolu_9" }] },
  ],
  ["Interrupt", { reason: "permission_denied" }],
  ["Stop", {}],
  ["UserPromptSubmit", { prompt: "Something else" }],
  ["SessionEnd", { reason: "other" }],
])("%s retires the card and frees the hook", async (name, fields) => {
  const fixture = withInbox();
  const { decision } = request(fixture);
  const [{ id }] = await shown(fixture);
  hook(fixture, event(fixture, name, fields));
  expect(pawl(fixture, ["approve", id]).status).toBe(1);
  expect(await decision).toBeUndefined();
});

test("a card can be retired from the moment that it can be seen", async () => {
  const fixture = withInbox();
  fixture.write({
    "stall.cjs": `const fs = require("node:fs"), rename = fs.renameSync;
      fs.renameSync = (from, to) => {
        rename(from, to);
        if (to.endsWith("request.json")) while (!fs.existsSync("go")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      };`,
  });
  const { decision } = startHook(fixture, about(fixture, "PermissionRequest", "touch a"), {
    NODE_OPTIONS: "-r ./stall.cjs",
  });
  await shown(fixture);
  hook(fixture, event(fixture, "SessionEnd", { reason: "other" }));
  expect(pending(fixture)).toEqual([]);
  fixture.write({ go: "" });
  expect(await decision).toBeUndefined();
});

test("events about other calls and other agents retire nothing", async () => {
  const fixture = withInbox(true);
  request(fixture, "touch a", { agent_id: "a1", agent_type: "Explore" });
  await shown(fixture);
  hook(fixture, about(fixture, "PostToolUse", "touch b", { agent_id: "a1", tool_use_id: "toolu_2" }));
  hook(fixture, about(fixture, "PostToolUse", "touch a", { tool_use_id: "toolu_3" }));
  hook(fixture, event(fixture, "Stop"));
  hook(fixture, event(fixture, "SessionEnd", { session_id: "other" }));
  expect(pending(fixture)).toMatchObject([{ kind: "held", explanation: expect.stringContaining("subagent Explore") }]);
});

test("a request that arrives after its call has run leaves no card, and the next such call's does", async () => {
  const fixture = withInbox();
  hook(fixture, bashCall(fixture, "touch a"));
  hook(fixture, about(fixture, "PostToolUse", "touch a", { tool_use_id: "toolu_1" }));
  expect(await request(fixture).decision).toBeUndefined();
  expect(pending(fixture)).toEqual([]);
  hook(fixture, bashCall(fixture, "touch a", { tool_use_id: "toolu_2" }));
  request(fixture);
  await shown(fixture);
});

test("when the inbox goes, the host's own prompt takes over", async () => {
  const fixture = withInbox();
  const { decision } = request(fixture);
  await shown(fixture);
  fixture.inbox.stop();
  expect(await decision).toBeUndefined();
  expect(pending(fixture)).toEqual([]);
});

test("a subagent's request is held only while a page is visible", async () => {
  const fixture = withInbox(true);
  const { decision } = request(fixture, "touch a", { agent_id: "a1" });
  expect(await shown(fixture)).toMatchObject([{ kind: "held" }]);
  fixture.inbox.show(false);
  expect(await decision).toBeUndefined();
  expect(await request(fixture, "touch b", { agent_id: "a2" }).decision).toBeUndefined();
  const items = pending(fixture);
  expect(items.map(({ kind }) => kind)).toEqual(["terminal", "terminal"]);
  expect(pawl(fixture, ["approve", items[0].id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("where the agent runs"),
  });
});

test("a question is not held, and what the guard denies cannot be approved", async () => {
  const fixture = withInbox();
  const question = { tool_name: "AskUserQuestion", tool_input: { questions: [{ question: "Which one?" }] } };
  expect(await request(fixture, "", question).decision).toBeUndefined();
  expect(await request(fixture, "cat .env").decision).toMatchObject({ behavior: "deny" });
  expect(pending(fixture)).toEqual([]);
});

const explainInChinese = (model) => ({
  model,
  hooks: {
    PermissionRequest: [{ matcher: "Edit|Write|Bash", hooks: [{ type: "prompt", prompt: "用中文解释：$ARGUMENTS" }] }],
  },
});

test.each([
  ["plain text", "这会新建一个空文件。"],
  ["a yes", { ok: true, reason: "这会新建一个空文件。" }],
  ["a no", { ok: false, reason: "这会新建一个空文件。" }],
])("a prompt handler that answers with %s reaches the card, and decides nothing", async (_name, answer) => {
  const { config, requests } = await startEndpoint(answer);
  const fixture = configure(createFixture(), explainInChinese(config));
  const hasText = { explanation: expect.stringContaining("From your hook: 这会新建一个空文件。") };
  expect(await request(fixture).decision).toBeUndefined();
  expect(pending(fixture)).toMatchObject([{ kind: "terminal", ...hasText }]);
  pretendInbox(fixture);
  request(fixture, "touch b");
  await eventually(() => expect(pending(fixture)[1]).toMatchObject({ kind: "held", ...hasText }));
  expect(requests.map(({ prompt }) => prompt.slice(0, 5))).toEqual(["用中文解释", "用中文解释"]);
});

test("a model that never answers holds up neither the card nor the approval", async () => {
  const { config } = await startEndpoint(SILENCE);
  const fixture = withInbox();
  configure(fixture, { ...explainInChinese(config), model: { ...config, timeout: 600 } });
  const { decision } = request(fixture);
  expect(pawl(fixture, ["approve", (await shown(fixture))[0].id]).status).toBe(0);
  expect(await decision).toEqual({ behavior: "allow" });
});

test("an auto-mode denial and an unverified turn are notices: listed, put away, never approved", () => {
  const fixture = configure(createFixture(), { gates: [{ name: "tests", run: "./no-such-runner" }] });
  say(fixture, "Raise the retry limit");
  const write = { tool_name: "Write", tool_input: { file_path: "src/new.ts", content: "1\n" }, tool_use_id: "toolu_1" };
  hook(fixture, event(fixture, "PreToolUse", write));
  fixture.write({ "src/new.ts": "1\n" });
  hook(fixture, event(fixture, "PostToolUse", write));
  hook(fixture, about(fixture, "PermissionDenied", "npm publish", { reason: "Publishing was not asked for" }));
  hook(fixture, event(fixture, "Stop"));
  const items = pending(fixture);
  expect(items).toMatchObject([
    { kind: "refusal", answerable: false, explanation: expect.stringMatching(/npm publish.*not asked for/s) },
    { kind: "gate", answerable: false, explanation: expect.stringMatching(/retry limit.*tests/s) },
  ]);
  for (const { id } of items)
    expect(["approve", "deny"].map((verb) => pawl(fixture, [verb, id]).status)).toEqual([1, 0]);
  expect(pending(fixture)).toEqual([]);
});
