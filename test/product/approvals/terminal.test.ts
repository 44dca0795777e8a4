import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure } from "../../support/endpoint.ts";
import { emptyHome, writeFiles } from "../../support/fixture.ts";
import { runtimeFile } from "../../support/installed.ts";
import { bashCall, hook, install, installedHook, toolCall } from "../../support/product.ts";
import { about, pretendInbox, UNATTENDED } from "../../support/requests.ts";

function project(config = {}) {
  const fixture = configure(emptyHome(), config);
  fixture.git("init", "-qb", "main");
  fixture.commit({ "a.txt": "one\n" });
  return fixture;
}

const send = (fixture, name, input, permission_mode = "default", options = {}) =>
  hook(fixture, toolCall(fixture, name, input, { permission_mode }), options);

const bash = (fixture, command, ...rest) =>
  send(fixture, "Bash", { command, description: "Tidy", timeout: 5 }, ...rest);

test("a command that changes something gets a summary, and nothing else about it changes", () => {
  const fixture = install(project({ language: "zh" }));
  expect(bash(fixture, "rm a.txt; git push").reply.hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    updatedInput: {
      command: "rm a.txt; git push",
      timeout: 5,
      description: "Pawl: 删除 a.txt，该文件已提交；把 main 推送到 origin | Tidy",
    },
  });
});

test("there is no summary where nothing is known to change, no dialog can open, or it is switched off", () => {
  const fixture = project();
  const replies = [
    bash(fixture, "git branch; cat a.txt"),
    bash(fixture, "./mystery"),
    bash(fixture, "touch b", "bypassPermissions"),
    bash(fixture, "touch b", "default", UNATTENDED),
    bash(configure(fixture, { explain: { summary: false } }), "touch b"),
  ];
  expect(replies.map(({ stdout }) => stdout)).toEqual(["", "", "", "", ""]);
});

const hooksFor = (matcher) =>
  JSON.stringify({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command: "other-tool" }] }] } });

const plugin = (home, isOn) => ({
  ".claude/settings.json": JSON.stringify({ enabledPlugins: { "x@y": isOn } }),
  ".claude/plugins/installed_plugins.json": JSON.stringify({
    plugins: { "x@y": [{ installPath: path.join(home, "x") }] },
  }),
  "x/hooks/hooks.json": hooksFor("Bash"),
});

test.each([
  ["the user's hook for Bash", () => ({ ".claude/settings.json": hooksFor("Bash") }), false],
  [
    "a project's hook for all tools, with a BOM and a comment",
    () => ({ "project/.claude/settings.local.json": `\uFEFF// Mine\r\n${hooksFor("")}` }),
    false,
  ],
  ["a regular expression", () => ({ "project/.claude/settings.json": hooksFor("^B.*") }), false],
  ["a plugin's hook", (home) => plugin(home, true), false],
  ["a plugin that is off", (home) => plugin(home, false), true],
  ["a hook for other tools", () => ({ ".claude/settings.json": hooksFor("Edit|Write") }), true],
])("beside %s, whether there is a summary", (_name, files, hasSummary) => {
  const fixture = project();
  writeFiles(fixture.home, files(fixture.home));
  expect(bash(fixture, "touch b").stdout.includes("Creates b")).toBe(hasSummary);
});

test("explain.edits asks about an edit only where the host would have", () => {
  const fixture = project();
  const edit = (...rest) =>
    send(
      fixture,
      "Edit",
      { file_path: path.join(fixture.project, "a.txt"), old_string: "one", new_string: "two" },
      ...rest,
    );
  expect(edit().stdout).toBe("");
  configure(fixture, { explain: { edits: true } });
  expect(edit()).toMatchObject({ verdict: "ask", reason: expect.stringContaining("Edits a.txt (+1 −1)") });
  for (const mode of ["acceptEdits", "auto", "plan", "dontAsk", "bypassPermissions"])
    expect(edit(mode).stdout).toBe("");
  expect(edit("default", UNATTENDED).stdout).toBe("");
  for (const [rule, verdict] of [
    ["Edit(*.txt)", "pass"],
    ["Edit(src/**)", "ask"],
    ["Edit", "pass"],
  ]) {
    fixture.write({ ".claude/settings.local.json": JSON.stringify({ permissions: { allow: [rule] } }) });
    expect(edit().verdict).toBe(verdict);
  }
});

test("an ordinary call loads none of this, and if it cannot be loaded, the host's own prompt stands", () => {
  const fixture = install(project({ resident: { enabled: false } }));
  for (const name of ["lazy-approvals-events.cjs", "lazy-explain-dialog-text.cjs", "lazy-server.cjs"])
    fs.rmSync(runtimeFile(fixture, name));
  const failures = path.join(fixture.state, "failures.jsonl");
  installedHook(fixture, bashCall(fixture, "git status && npm test"));
  for (const name of ["PostToolUse", "PostToolBatch"]) installedHook(fixture, about(fixture, name, "git status"));
  expect(fs.existsSync(failures)).toBe(false);

  pretendInbox(fixture);
  fixture.write({ "draft.md": "Unsaved\n" });
  expect(installedHook(fixture, bashCall(fixture, "touch b"))).toMatchObject({ status: 0, stdout: "" });
  expect(installedHook(fixture, bashCall(fixture, "rm draft.md")).verdict).toBe("ask");
  expect(installedHook(fixture, about(fixture, "PermissionRequest", "rm draft.md"))).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(fs.readFileSync(failures, "utf8")).toMatch(/explain.*approvals/s);
});
