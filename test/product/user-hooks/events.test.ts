import fs from "node:fs";
import { expect, test } from "vitest";
import { EVENTS } from "../../../src/protocol/events.ts";
import { emptyHome, writeFiles } from "../../support/fixture.ts";
import { event, hook, init, install, installedHook, pawl, settingsFile } from "../../support/product.ts";
import { on, says, sh, specific, textIn, withHooks } from "../../support/user-hooks.ts";

const captured = new URL("../../fixtures/claude-code/", import.meta.url);
const registered = (fixture) => JSON.parse(fs.readFileSync(settingsFile(fixture), "utf8")).hooks;
const sample = (fixture, name) => event(fixture, name, EVENTS.get(name).input);

test("each event's captured payload reaches its hook as it is, with a field that Pawl does not know", () => {
  const fixture = withHooks(
    Object.assign({}, ...[...EVENTS.keys()].map((name) => on(name, sh("cat > seen; echo path")))),
  );
  const files = fs.readdirSync(captured).filter((name) => name.endsWith(".json"));
  for (const name of new Map(files.map((file) => [file.split(".")[0], file])).values()) {
    const payload = {
      ...JSON.parse(fs.readFileSync(new URL(name, captured), "utf8")),
      cwd: fixture.project,
      novel: [1],
    };
    expect(pawl(fixture, ["hook", "claude-code"], { input: JSON.stringify(payload) }).status, name).toBe(0);
    expect(JSON.parse(textIn(fixture, "seen")), name).toEqual(payload);
  }
});

test("an unknown event is harmless, in a payload and in the config", () => {
  const fixture = install(withHooks(on("Novelty", sh("exit 0"))));
  expect(hook(fixture, event(fixture, "Novelty"))).toMatchObject({ status: 0, stdout: "" });
  expect(hook(fixture, event(fixture, "constructor"))).toMatchObject({ status: 0, stdout: "" });
  expect(registered(fixture)).not.toHaveProperty("Novelty");
});

test("exit code 2 becomes each event's own way of refusing", () => {
  const json = (reply) => ({ status: 0, reply });
  const block = json({ decision: "block", reason: "No." });
  const byExit = { status: 2, stderr: "No.\n" };
  const expected = {
    PreCompact: block,
    PostToolBatch: block,
    UserPromptExpansion: block,
    SubagentStop: block,
    ConfigChange: block,
    TaskCompleted: byExit,
    TeammateIdle: byExit,
    WorktreeCreate: byExit,
    Elicitation: json(specific("Elicitation", { action: "decline" })),
    PreModelSwitch: json(specific("PreModelSwitch", { permissionDecision: "deny" })),
    PostToolUseFailure: json(specific("PostToolUseFailure", { additionalContext: "No." })),
    PermissionRequest: { status: 0, stdout: '{"systemMessage":"No."}\n' },
  };
  const names = Object.keys(expected);
  const fixture = install(withHooks(Object.assign({}, ...names.map((name) => on(name, sh("echo No. >&2; exit 2"))))));
  for (const name of names) expect(installedHook(fixture, sample(fixture, name)), name).toMatchObject(expected[name]);
});

test("an event's own outputs are passed on and add up, and others are dropped", () => {
  const first = says({
    ...specific("SessionStart", { watchPaths: ["/a"], sessionTitle: "Shop", retry: true }),
    systemMessage: "Hi",
  });
  const second = says(specific("SessionStart", { watchPaths: ["/b"], additionalContext: "One" }));
  const fixture = withHooks(on("SessionStart", first, second, sh("echo Two")));
  expect(hook(fixture, sample(fixture, "SessionStart")).reply).toEqual({
    systemMessage: "Hi",
    ...specific("SessionStart", { watchPaths: ["/a", "/b"], sessionTitle: "Shop", additionalContext: "One\n\nTwo" }),
  });
});

test.each(["PreCompact", "WorktreeCreate"])("%s gets plain text", (name) => {
  const fixture = withHooks(on(name, sh("echo /some/text")));
  const input = JSON.stringify(sample(fixture, name));
  expect(pawl(fixture, ["hook", "claude-code"], { input }).stdout).toBe("/some/text\n");
});

test("init and trust register the events that hooks use, and doctor reports one that is missing", () => {
  const fixture = init(emptyHome());
  const original = fs.readFileSync(settingsFile(fixture), "utf8");
  withHooks({ FileChanged: [{ matcher: ".envrc", hooks: [sh("true")] }] }, fixture);
  expect(pawl(fixture, ["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("FileChanged never run"),
  });
  pawl(fixture, ["trust"]); // though this project has nothing to trust
  expect(registered(fixture).FileChanged).toMatchObject([{ matcher: ".envrc" }]);

  const hooks = { ...on("Notification", sh("true")), ...on("WorktreeCreate", sh("true")) };
  fixture.write({ ".pawl/config.json": JSON.stringify({ hooks }) });
  expect(registered(init(fixture))).not.toHaveProperty("Notification");
  pawl(fixture, ["trust", "--yes"]);
  // Another folder's init must not drop what this project needs.
  expect(registered(init(fixture, { cwd: fixture.home }))).toHaveProperty("Notification");
  expect(registered(fixture)).not.toHaveProperty("WorktreeCreate");
  expect(pawl(fixture, ["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("WorktreeCreate is registered only"),
  });

  withHooks({}, fixture).write({ ".pawl/config.json": "{}" });
  pawl(fixture, ["trust", "--yes"]);
  expect(fs.readFileSync(settingsFile(fixture), "utf8")).toBe(original);
});

test("doctor reports WorktreeCreate once its handler is gone", () => {
  const fixture = init(withHooks(on("WorktreeCreate", sh("echo /tree"))));
  writeFiles(fixture.home, { ".pawl/config.json": "{}" });
  expect(pawl(fixture, ["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("no work tree can be made"),
  });
});

test.each([
  ["Elicitation", { action: "decline" }, { action: "accept", content: { name: "x" } }],
  ["ElicitationResult", { action: "cancel" }, { action: "accept" }],
  ["PermissionDenied", { retry: true }, { retry: false }],
  ["SessionStart", { reloadSkills: true }, { reloadSkills: false }],
])("on %s, a later hook cannot take back %j", (name, first, second) => {
  const fixture = withHooks(on(name, says(specific(name, first)), says(specific(name, second))));
  expect(hook(fixture, sample(fixture, name)).reply).toEqual(specific(name, first));
});

test("a huge reason is cut", () => {
  const fixture = withHooks(on("Stop", sh("yes no | head -c 200000 >&2; exit 2")));
  expect(hook(fixture, sample(fixture, "Stop")).reply.reason).toHaveLength(50_000);
});

test("a long context does not crowd out a later hook's", () => {
  const fixture = withHooks(on("UserPromptSubmit", sh("yes long | head -c 20000"), sh("echo Use pnpm.")));
  const { additionalContext } = hook(fixture, sample(fixture, "UserPromptSubmit")).reply.hookSpecificOutput;
  expect(additionalContext).toHaveLength(10_000);
  expect(additionalContext).toMatch(/^long\n.*…\n\nUse pnpm\.$/s);
});
