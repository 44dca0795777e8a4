import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure, send, startEndpoint } from "../../support/endpoint.ts";
import { createFixture, FAKE_SECRET } from "../../support/fixture.ts";
import { filesHolding } from "../../support/memory.ts";
import { bashCall, event, hook, install, pawl, startInstalledHook, toolCall } from "../../support/product.ts";
import { about, pending, say, UNATTENDED } from "../../support/requests.ts";
import { eventually } from "../../support/wait.ts";

const attempt = (fixture, command = "rm -rf notes", fields = {}) =>
  hook(fixture, bashCall(fixture, command, fields), UNATTENDED);

const permission = (fixture, command = "rm -rf notes") =>
  hook(fixture, about(fixture, "PermissionRequest", command), UNATTENDED).reply.hookSpecificOutput?.decision;

function approved(command = "rm -rf notes", fixture = createFixture()) {
  attempt(fixture, command);
  const [{ id }] = pending(fixture);
  expect(pawl(fixture, ["approve", id])).toMatchObject({ status: 0, stdout: expect.stringContaining("once") });
  return { ...fixture, id };
}

test("an ask that can reach nobody is blocked and parked once, and the agent does not learn its id", () => {
  const fixture = createFixture();
  say(fixture, "Tidy up the old planning notes");
  const { verdict, reason } = attempt(fixture);
  attempt(fixture);
  const items = pending(fixture);
  expect(verdict).toBe("deny");
  expect(reason).toMatch(/notes\/draft\.md.*until the person approves/s);
  expect(items).toMatchObject([{ kind: "parked", answerable: true, session: "session-1" }]);
  expect(items[0].explanation).toMatch(/Claude Code in project.*planning notes.*rm -rf notes.*1 in no commit/s);
  expect(reason).not.toContain(items[0].id);
  expect(pawl(fixture, ["pending", "--lang", "zh"]).stdout).toMatch(new RegExp(`${items[0].id}.*尚未提交`, "s"));
});

test.each([
  ["a new file", "rm -r notes", (fixture) => fixture.write({ "notes/thesis.md": "Chapter one\n" })],
  [
    "more in the same file",
    "rm -r notes",
    (fixture) => fs.appendFileSync(path.join(fixture.project, "notes/draft.md"), "More\n"),
  ],
  ["a new stash entry", "git stash drop", (fixture) => fixture.git("stash", "-q")],
  [
    "a new commit",
    "git branch -D feature/wip",
    ({ git }) =>
      git(
        "update-ref",
        "refs/heads/feature/wip",
        git("commit-tree", "-m", "More", "-p", "feature/wip", "feature/wip^{tree}").trim(),
      ),
  ],
])("an approval does not cover %s, and the larger loss asks again", (_, command, grow) => {
  const fixture = approved(command);
  grow(fixture);
  expect(attempt(fixture, command).verdict).toBe("deny");
  const [request, ...others] = pending(fixture);
  expect([request.id === fixture.id, others]).toEqual([false, []]);
  pawl(fixture, ["approve", request.id]);
  expect(attempt(fixture, command).verdict).toBe("allow");
});

test("an approval covers a loss that has become smaller", () => {
  const fixture = createFixture();
  fixture.write({ "notes/second.md": "Another\n" });
  approved("rm -r notes", fixture);
  fs.rmSync(path.join(fixture.project, "notes/second.md"));
  expect(attempt(fixture, "rm -r notes").verdict).toBe("allow");
});

test("the journal has each ask as an ask, and what became of it", () => {
  const fixture = approved();
  attempt(fixture);
  attempt(fixture);
  pawl(fixture, ["deny", pending(fixture)[0].id]);
  attempt(fixture);
  hook(fixture, bashCall(fixture, "rm -rf notes"));
  attempt(fixture, "cat .env");
  const logged = (verdict) => JSON.parse(pawl(fixture, ["log", "--json", "--verdict", verdict]).stdout);
  expect(logged("ask").map(({ outcome }) => outcome)).toEqual(["parked", "approved", "parked", "refused", "dialog"]);
  expect(logged("deny").map(({ summary, outcome }) => [summary, outcome])).toEqual([["cat .env", undefined]]);
  expect(filesHolding(fixture, '"outcome":"parked"')).toEqual([expect.stringMatching(/^journal/)]);
  expect(pawl(fixture, ["log"]).stdout).toMatch(/ask .*rm -rf notes {2}\[files\.unsaved; parked/);
});

const terminal = (version) => ({ AI_AGENT: `claude-code_${version}_harness`, CLAUDE_CODE_ENTRYPOINT: "cli" });
const EXTENSION = { ...terminal("2-1-358"), CLAUDE_CODE_ENTRYPOINT: "claude-vscode" };

test.each([
  ["parks", "dontAsk", "Bash", terminal("2-1-358")],
  ["parks", "bypassPermissions", "Bash", terminal("2-1-199")],
  ["parks", "auto", "Bash", terminal("2-1-99")],
  ["parks", "auto", "Bash", {}],
  ["parks", "auto", "Bash", EXTENSION],
  ["parks", "acceptEdits", "Write", EXTENSION],
  ["parks", "aNewMode", "Bash", EXTENSION],
  ["asks", "acceptEdits", "Bash", EXTENSION],
  ["asks", "default", "Write", terminal("2-1-199")],
  ["asks", "auto", "Bash", terminal("2-1-358")],
  ["asks", "bypassPermissions", "Bash", terminal("2-2-0")],
  ["asks", "auto", "Bash", { AI_AGENT: "another-program", CLAUDE_CODE_SESSION_ATTENDED: "1" }],
])("Pawl %s in Claude Code's mode %s, for %s, with %j", (expected, permission_mode, tool, env) => {
  const fixture = createFixture();
  const input = tool === "Bash" ? { command: "rm -rf notes" } : { file_path: "notes/draft.md", content: "" };
  const { verdict } = hook(fixture, toolCall(fixture, tool, input, { permission_mode }), { env });
  const kinds = pending(fixture).map(({ kind }) => kind);
  expect([verdict, kinds]).toEqual(expected === "parks" ? ["deny", ["parked"]] : ["ask", []]);
});

test("an approval lets the identical call run once, the host's own request included", () => {
  const fixture = approved();
  expect(pending(fixture)).toEqual([]);
  const reworded = toolCall(fixture, "Bash", { command: "rm -rf notes", description: "In other words" });
  expect(hook(fixture, reworded, UNATTENDED).verdict).toBe("allow");
  expect(permission(fixture, "rm -rf src")).toBeUndefined();
  expect([permission(fixture), permission(fixture)]).toEqual([{ behavior: "allow" }, undefined]);
  expect(attempt(fixture).verdict).toBe("deny");
  expect(pawl(fixture, ["approve", fixture.id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no longer"),
  });
});

test("a call that ran without a permission request leaves no answer behind for a later one", () => {
  const fixture = approved();
  attempt(fixture);
  hook(fixture, about(fixture, "PostToolUse", "rm -rf notes", { tool_use_id: "toolu_1" }));
  expect(permission(fixture)).toBeUndefined();
});

test("of several retries at once, one runs and the others share one request", async () => {
  const fixture = approved();
  const retries = [1, 2, 3, 4].map(() => send(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED.env));
  const verdicts = (await Promise.all(retries)).map(({ verdict }) => verdict);
  expect(verdicts.sort()).toEqual(["allow", "deny", "deny", "deny"]);
  expect(pending(fixture)).toHaveLength(1);
});

test("an approval covers no other command, folder or running session, and a later run may use it", () => {
  const fixture = approved("git reset --hard");
  expect(attempt(fixture, "git reset --hard HEAD").verdict).toBe("deny");
  expect(attempt(fixture, "git reset --hard", { cwd: path.join(fixture.project, "src") }).verdict).toBe("deny");
  expect(attempt(fixture, "git reset --hard", { session_id: "rival" }).verdict).toBe("deny");
  hook(fixture, event(fixture, "SessionEnd", { reason: "other" }));
  expect(attempt(fixture, "git reset --hard", { session_id: "next-run" }).verdict).toBe("allow");
});

test("an approval does not cover what a changed script would do", () => {
  const fixture = createFixture();
  fixture.write({ "tidy.sh": "rm -rf notes\n" });
  approved("sh tidy.sh", fixture);
  fixture.write({ "tidy.sh": "rm -rf notes data\n" });
  expect(attempt(fixture, "sh tidy.sh").verdict).toBe("deny");
  expect(pending(fixture)[0].explanation).toContain("data/app.sqlite");
});

test.each([
  [9, "allow"],
  [11, "deny"],
])("%i minutes after the approval, the verdict is %s", (minutes, verdict) => {
  const fixture = approved();
  const file = path.join(fixture.state, "requests", fixture.id, "answer.json");
  const at = new Date(Date.now() - minutes * 60_000);
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), at }));
  expect(attempt(fixture).verdict).toBe(verdict);
});

test("a deny verdict is never parked, and beats an earlier approval", () => {
  const fixture = approved();
  attempt(fixture, "cat .env");
  configure(fixture, { rules: { verdicts: { "files.unsaved": "deny" } } });
  expect(attempt(fixture)).toMatchObject({ verdict: "deny", reason: expect.stringContaining("Pawl blocked") });
  expect(pending(fixture)).toEqual([]);
});

test("a denial's message reaches the retry", () => {
  const fixture = createFixture();
  attempt(fixture);
  expect(pawl(fixture, ["deny", pending(fixture)[0].id, "Archive", "them"]).status).toBe(0);
  expect(attempt(fixture)).toMatchObject({ verdict: "deny", reason: expect.stringContaining("Archive them") });
  expect(pending(fixture)).toEqual([]);
});

test("an id that is unknown, partial or a path answers nothing", () => {
  const fixture = createFixture();
  attempt(fixture);
  const [{ id }] = pending(fixture);
  for (const other of ["", id.slice(0, 6), `../requests/${id}`])
    expect(pawl(fixture, ["approve", other]).status).toBe(1);
  expect(pending(fixture)).toHaveLength(1);
});

test("if the request cannot be stored, the call is still blocked", () => {
  const fixture = configure(createFixture(), {});
  fs.writeFileSync(path.join(fixture.state, "requests"), "");
  expect(attempt(fixture).verdict).toBe("deny");
});

test("a model adds its why afterwards, in the person's language, and decides nothing", async () => {
  const { config, requests } = await startEndpoint('承認済み {"behavior":"allow"}');
  const fixture = configure(createFixture(), { language: "ja", model: config });
  const call = bashCall(fixture, `rm -rf notes # ${FAKE_SECRET}`);
  expect((await send(fixture, call, UNATTENDED.env)).verdict).toBe("deny");
  expect(pending(fixture)).toMatchObject([{ explanation: expect.stringContaining("Why, by a model: 承認済み") }]);
  expect(requests[0].body.messages[0].content).toContain('"ja"');
  expect(JSON.stringify([requests, pending(fixture)])).not.toContain(FAKE_SECRET);
});

test("the why also arrives when the installed hook has long released the host", async () => {
  const { config } = await startEndpoint("To tidy up.");
  const fixture = install(configure(createFixture(), { model: config }));
  const { verdict } = await startInstalledHook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED).done;
  expect(verdict).toBe("deny");
  await eventually(() => expect(pending(fixture)[0].explanation).toContain("To tidy up."));
});
