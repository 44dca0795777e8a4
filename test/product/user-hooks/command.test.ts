import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { emptyHome } from "../../support/fixture.ts";
import { bashCall, event, hook, install, installedHook, pawl, toolCall } from "../../support/product.ts";
import { decides, on, rewrites, says, sh, specific, textIn, withHooks } from "../../support/user-hooks.ts";

function before(handlers, command = "ls", config) {
  const fixture = withHooks(on("PreToolUse", ...handlers), emptyHome(), config);
  return { fixture, ...hook(fixture, bashCall(fixture, command)) };
}

test("a command gets the payload, the folder and the usual variables", () => {
  const { fixture, stdout } = before([
    sh('cat > in.json; echo "$CLAUDE_PROJECT_DIR $CLAUDE_CODE_SESSION_ID $LANG" > env'),
  ]);
  expect(stdout).toBe("");
  expect(JSON.parse(textIn(fixture, "in.json"))).toEqual(bashCall(fixture, "ls"));
  expect(textIn(fixture, "env")).toBe(`${fixture.project} session-1 C.UTF-8\n`);
});

test("the exec form substitutes the braced project folder, and nothing else", () => {
  const args = ["-c", 'printf "%s|" "$@" >&2; exit 2', "sh", "${CLAUDE_PROJECT_DIR}", "$HOME", "a; 'b'"];
  const { fixture, reason } = before([sh("sh", { args })]);
  expect(reason).toBe(`${fixture.project}|$HOME|a; 'b'|`);
});

const DENY = JSON.stringify(specific("PreToolUse", { permissionDecision: "deny" }));

const FAILURES = [
  [sh("echo oops >&2; exit 1"), "exited with code 1: oops"],
  [sh("no-such-program"), "exited with code 127"],
  [sh("kill -9 $$"), "SIGKILL"],
  [sh("sleep 100", { timeout: 0.2 }), "longer than 200 ms"],
  [sh("yes"), "more than 16 MB"],
  [sh(`echo hello; echo '${DENY}'`), "text before its JSON"],
  [sh(`echo '${DENY.slice(0, -1)} '`.replace("} '", "'")), "cut off"],
  [says({ permissionDecision: "deny" }), "belongs inside hookSpecificOutput"],
  [decides("block"), "permissionDecision must be"],
  [says({ hookSpecificOutput: { permissionDecision: "deny" } }), "hookEventName is missing"],
  [says(specific("Stop", {})), "is for Stop"],
];

test.each(FAILURES)("a failure blocks a call: %j", (handler, cause) => {
  expect(before([handler])).toMatchObject({ verdict: "deny", reason: expect.stringContaining(cause) });
});

test("a handler that opts out is skipped, and the person is told why", () => {
  const { verdict, reply } = before(FAILURES.map(([handler]) => ({ ...handler, onFailure: "continue" })));
  expect(verdict).toBe("pass");
  expect(reply.systemMessage.split("\n")).toEqual(FAILURES.map(([, cause]) => expect.stringContaining(cause)));
});

test("handlers run in order, each sees the last rewrite, and the log says who did what", () => {
  const { fixture, reply } = before([
    rewrites("echo one"),
    sh("cat > seen"),
    rewrites("echo two", { permissionDecision: "ask" }),
  ]);
  expect(JSON.parse(textIn(fixture, "seen")).tool_input).toEqual({ command: "echo one" });
  expect(reply.hookSpecificOutput).toMatchObject({ permissionDecision: "ask", updatedInput: { command: "echo two" } });
  expect(pawl(fixture, ["log"]).stdout).toMatch(
    /echo two .*was ls, echo one; PreToolUse#1 .*: rewrite; PreToolUse#3 .*: rewrite, ask/,
  );
});

test("the guard judges the final input, and no allow or defer beats it", () => {
  expect(before([rewrites("cat .env", { permissionDecision: "allow" })]).verdict).toBe("deny");
  expect(before([rewrites("ls")], "cat .env").verdict).toBe("pass");
  for (const wish of ["allow", "defer"]) {
    expect(before([decides(wish)]).verdict).toBe(wish);
    expect(before([decides(wish)], "rm .env").verdict).toBe("ask");
  }
  expect(before([rewrites("ls", { permissionDecision: "defer" })], "cat .env").verdict).toBe("pass");
});

test("an approval of a permission request does not answer the guard's question", () => {
  const answer = (command, decision) => {
    const fixture = withHooks(on("PermissionRequest", says(specific("PermissionRequest", { decision }))));
    return hook(fixture, bashCall(fixture, command, { hook_event_name: "PermissionRequest" })).reply.hookSpecificOutput
      ?.decision;
  };
  expect(answer("ls", { behavior: "allow" })).toEqual({ behavior: "allow" });
  expect(answer("rm .env", { behavior: "allow" })).toBeUndefined();
  expect(answer("ls", { behavior: "allow", updatedInput: { command: "cat .env" } }).behavior).toBe("deny");
  const refusal = { behavior: "deny", message: "No.", interrupt: true };
  expect(answer("ls", refusal)).toEqual(refusal);
});

test("what a hook puts into a result is redacted too", () => {
  const updatedToolOutput = { stdout: "key not-real-51c09e7ab3d4" };
  const fixture = withHooks(on("PostToolUse", says(specific("PostToolUse", { updatedToolOutput }))));
  const { reply } = hook(
    fixture,
    bashCall(fixture, "ls", { hook_event_name: "PostToolUse", tool_response: { stdout: "" } }),
  );
  expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toMatch(/^key (?!not-real)/);
});

test("the same command runs once", () => {
  const { fixture } = before([sh("echo x >> runs"), sh("echo x >> runs", { timeout: 5 })]);
  expect(textIn(fixture, "runs")).toBe("x\n");
});

test("a runaway matcher is cut off, and counts as a failure", () => {
  const fixture = withHooks({ PreToolUse: [{ matcher: "^(a+)+$", hooks: [sh("true")] }] });
  expect(hook(fixture, toolCall(fixture, `${"a".repeat(60)}b`, {})).reason).toContain("ran away");
});

test("a broken hook cannot trap a stop, and blocks a prompt only if it asks to", () => {
  const broken = sh("exit 1", { onFailure: "block" });
  const verdict = (name, handler) => {
    const fixture = withHooks(on(name, handler));
    return hook(fixture, event(fixture, name, { prompt: "Hello" })).verdict;
  };
  expect([verdict("Stop", broken), verdict("UserPromptSubmit", sh("exit 1"))]).toEqual(["pass", "pass"]);
  expect(verdict("UserPromptSubmit", broken)).toBe("deny");
});

test("a pause switches hooks off, watch-only does not, and probes never run them", () => {
  const block = sh("touch ran; touch ~/ran; exit 2");
  expect(before([block], "ls", { rules: { watchOnly: true } }).verdict).toBe("deny");
  const fixture = install(withHooks(on("PreToolUse", block)));
  expect(pawl(fixture, ["doctor"]).status).toBe(0);
  pawl(fixture, ["pause", "1h"]);
  expect(installedHook(fixture, bashCall(fixture, "ls")).verdict).toBe("pass");
  expect(textIn(fixture, "../ran")).toBeUndefined();
});

test("a script named by a relative path is still found after the agent changes folder", () => {
  const fixture = withHooks(on("PreToolUse", sh("./check.sh")));
  fixture.write({ "check.sh": "#!/bin/sh\npwd >&2; exit 2\n" });
  const cwd = path.join(fixture.project, "src");
  fs.mkdirSync(cwd);
  expect(hook(fixture, bashCall(fixture, "ls", { cwd })).reason).toBe(cwd);
});

test("spaces and CJK in the project's path need no quotes, and a reason keeps its characters", () => {
  const fixture = withHooks(on("PreToolUse", sh("$CLAUDE_PROJECT_DIR/检查.sh")), emptyHome("我的 home"));
  fixture.write({ "检查.sh": "#!/bin/sh\necho 不行 >&2; exit 2\n" });
  expect(hook(fixture, bashCall(fixture, "ls")).reason).toBe("不行");
});
