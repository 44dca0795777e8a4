// `pawl hook <host>` on the payloads that the hosts send, with nothing installed.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { hostById } from "../../../src/hosts/index.ts";
import { configure } from "../../support/endpoint.ts";
import { createFixture, FAKE_SECRET, writeFiles } from "../../support/fixture.ts";
import { installFor, journalOf, payloadOf, pendingIn } from "../../support/hosts.ts";
import { pawl } from "../../support/product.ts";
import { sendSample, sendTo } from "../../support/replies.ts";

const fixture = createFixture();
const at = (name) => path.join(fixture.project, name);
const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
const DELETING = patch("*** Add File: new.md", "+Hi.", "*** Delete File: notes/draft.md");
const SQL = { query: "DROP TABLE users" };

describe.each(["codex", "gemini-cli", "copilot-cli", "cursor"])("%s", (id) => {
  const names = fs.readdirSync(new URL(`../../fixtures/${id}`, import.meta.url)).map((name) => name.slice(0, -5));

  test.each(names)("%s is understood", (name) => {
    const host = hostById(id);
    const payload = payloadOf(fixture, id, name);
    const { occurrence, session } = host.decode(payload, fixture.env);
    const POINTS = {
      beforeToolCall: /pre_?tooluse|BeforeTool|before(?:Shell|MCP|Read)/i,
      afterToolCall: /postToolUse|AfterTool/i,
      beforePrompt: /prompt|BeforeAgent/i,
      shouldStopAfterTurn: /^(?!.*\.(?:agent)?Stop\.subagent).*(?:stop|AfterAgent)/i,
      onSessionStart: /sessionStart/i,
      onSessionEnd: /sessionEnd/i,
      beforeCompact: /PreCompact/,
    };
    expect(occurrence.point).toBe(Object.keys(POINTS).find((point) => POINTS[point].test(name)) ?? "onHostEvent");
    expect(session.id).not.toBe("unknown");
    if ("tool" in occurrence.event) expect(host.actionsOf(occurrence.event.tool)).toBeInstanceOf(Array);
    // Copilot CLI's other events ignore a block, and a failed call cannot be told from a call by its keys alone.
    if (!/camel.postToolUseFailure/.test(name))
      expect(host.mustFailClosed(JSON.stringify(payload))).toBe(occurrence.point === "beforeToolCall");
  });
});

const codex = (tool_name, tool_input) => ["codex", "PreToolUse.Bash", { tool_name, tool_input }];
const gemini = (tool_name, tool_input) => ["gemini-cli", "BeforeTool.read_file", { tool_name, tool_input }];
const copilot = (toolName, toolArgs) => ["copilot-cli", "camel.preToolUse.bash", { toolName, toolArgs }];
const pascal = (tool_name, tool_input) => ["copilot-cli", "pascal.PreToolUse.Bash", { tool_name, tool_input }];
const cursor = (name, fields) => ["cursor", `${name}.synthetic`, fields];
const cursorTool = (tool_name, tool_input) => cursor("preToolUse.Shell", { tool_name, tool_input });

test.each([
  ["pass", "", ...codex("Bash", { command: "ls" })],
  ["deny", "secrets.show", ...codex("view_image", { path: ".env" })],
  ["deny", "files.unsaved", ...codex("Bash", { command: "rm draft.md" })],
  ["deny", "files.unsaved", ...codex("apply_patch", { command: DELETING })],
  ["deny", "files.unsaved", ...codex("Bash", { command: `apply_patch <<'EOF'\n${DELETING}EOF` })],
  ["deny", "secrets.show", ...codex("Bash", { command: `apply_patch <<'EOF'\n${patch()}EOF\ncat .env\nEOF` })],
  [
    "deny",
    "secrets.show",
    ...codex("Bash", { command: `apply_patch <<EOF\n${patch("*** Add File: a", "+$(cat .env >&2)")}EOF` }),
  ],
  [
    "deny",
    "files.unsaved",
    ...codex("Bash", { command: `cd notes && apply_patch <<EOF\n${patch("*** Delete File: draft.md")}EOF` }),
  ],
  ["deny", "files.unsaved", "codex", "PreToolUse.apply_patch.heredoc", { tool_input: { command: DELETING } }],
  ["deny", "users", ...codex("mcp__postgres__query", SQL)],
  ["pass", "", ...gemini("read_file", { file_path: "README.md" })],
  ["deny", "secrets.show", ...gemini("read_file", { file_path: "@%2Eenv" })],
  ["deny", "secrets.show", ...gemini("grep_search", { pattern: "aws_secret", dir_path: "~/.aws" })],
  ["deny", "files.unsaved", ...gemini("run_shell_command", { command: "rm draft.md", dir_path: "notes" })],
  ["deny", "files.unsaved", ...gemini("write_file", { file_path: "notes/draft.md", content: "" })],
  [
    "deny",
    "self.hooks",
    ...gemini("replace", {
      file_path: "~/.gemini/settings.json",
      old_string: '"hooks"',
      new_string: '"hooksConfig":{"enabled":false},"x"',
    }),
  ],
  ["deny", "users", ...gemini("mcp_postgres_query", SQL)],
  ["deny", "secrets.show", ...gemini("search_file_content", { pattern: "aws_secret", dir_path: "~/.aws" })],
  ["deny", "files.unsaved", ...gemini("write_file", { file_path: "@/notes/draft.md", content: "" })],
  ["pass", "", ...gemini("write_file", { file_path: "draft.md", content: "" })],
  ["deny", "secrets.show", ...gemini("replace", { file_path: "api.key", old_string: "f", new_string: "g" })],
  ["pass", "", ...gemini("replace", { file_path: "api.key", old_string: "", new_string: "g" })],
  ["pass", "", ...copilot("edit", { path: at("README.md"), old_str: "# Shop" })],
  ["pass", "", ...copilot("sql", SQL)],
  ["deny", "secrets.show", ...copilot("view", { path: at(".env"), file_path: at("README.md") })],
  ["deny", "secrets.show", ...copilot("bash", '{"command":"cat .env"}')],
  ["deny", "secrets.show", ...copilot("rg", { pattern: "KEY", paths: ["src", ".env"], output_mode: "content" })],
  ["ask", "draft.md", ...copilot("apply_patch", DELETING)],
  ["ask", "draft.md", ...copilot("powershell", { command: "Remove-Item -Recurse notes" })],
  ["ask", "users", ...copilot("my-postgres-execute_sql", SQL)],
  ["deny", "secrets.show", ...pascal("Read", { path: ".env" })],
  ["ask", "draft.md", ...pascal("Edit", DELETING)],
  ["ask", "draft.md", ...pascal("Write", { path: "notes/draft.md", file_text: "" })],
  ["pass", "", ...cursor("preToolUse.Shell.empty-cwd")],
  ["deny", "pawl pending", ...cursor("beforeShellExecution", { command: "rm -r notes" })],
  ["deny", "pawl pending", ...cursor("beforeShellExecution", { command: "rm draft.md", cwd: "" })],
  ["deny", "files.unsaved", ...cursorTool("Shell", { command: "rm draft.md", working_directory: at("notes") })],
  ["deny", "files.unsaved", ...cursorTool("Delete", { file_path: at("notes/draft.md") })],
  ["deny", "files.unsaved", ...cursorTool("ApplyPatch", DELETING)],
  ["deny", "secrets.show", ...cursorTool("ReadFile", { path: at(".env") })],
  ["deny", "secrets.show", ...cursor("beforeReadFile", { file_path: at(".env") })],
  [
    "deny",
    "pawl pending",
    ...cursor("beforeMCPExecution", {
      mcp_server_name: "postgres",
      tool_name: "query",
      tool_input: JSON.stringify(SQL),
    }),
  ],
])("%s %s: %s %s %j", (verdict, named, id, sample, fields) => {
  const result = sendSample(id, fixture, sample, fields);
  expect([result.verdict, result.reason ?? ""]).toEqual([verdict, expect.stringContaining(named)]);
  // An allow would skip the host's own prompt, and Cursor takes silence for a failure.
  if (verdict === "pass") expect(result.stdout.trim()).toBe(id === "cursor" ? "{}" : "");
});

test.each([
  ["pi", "read", { path: "@.env" }, "secrets.show"],
  [
    "pi",
    "edit",
    {
      path: "~/.claude/settings.json",
      edits: [
        { oldText: "Pre", newText: "Post" },
        { oldText: "guard", newText: "x" },
      ],
    },
    "self.hooks",
  ],
  ["pi", "run_shell", { command: "cat .env" }, "secrets.show"],
  ["opencode", "apply_patch", { patchText: DELETING }, "files.unsaved"],
  ["opencode", "grep", { pattern: "KEY", path: ".env" }, "secrets.show"],
  ["opencode", "postgres_query", SQL, "users"],
])("%s's %s is stopped", (id, tool_name, tool_input, named) => {
  const payload = { hook_event_name: "PreToolUse", session_id: "s", cwd: fixture.project, tool_name, tool_input };
  expect(sendTo(id, fixture, payload)).toMatchObject({ verdict: "deny", reason: expect.stringContaining(named) });
});

test.each(["codex", "gemini-cli", "copilot-cli", "cursor", "pi", "opencode"])(
  "%s is blocked on garbage, and not at a stop",
  (id) => {
    for (const input of ["", "{}", '{"toolName":"bash","toolArgs":{"prompt":'])
      expect(sendTo(id, fixture, input)).toMatchObject({
        verdict: "deny",
        reason: expect.stringContaining("could not check"),
      });
    const event = { "gemini-cli": "AfterAgent", cursor: "stop" }[id] ?? "Stop";
    const cutOff = id === "copilot-cli" ? '{"stopReason":"end' : `{"hook_event_name":"${event}","cwd":"`;
    expect(sendTo(id, fixture, cutOff)).toMatchObject({
      status: 0,
      verdict: "pass",
      stdout: expect.stringContaining("nothing was checked"),
    });
  },
);

test("Cursor's input may begin with a byte-order mark, and a secret attachment stops its prompt", () => {
  const payload = payloadOf(fixture, "cursor", "beforeSubmitPrompt.synthetic", {
    attachments: [{ type: "file", file_path: at(".env") }],
  });
  expect(sendTo("cursor", fixture, `\uFEFF${JSON.stringify(payload)}`).reply).toMatchObject({ continue: false });
});

test("an MCP tool's output is redacted in Cursor", () => {
  const tool_output = JSON.stringify({ content: [{ type: "text", text: `key ${FAKE_SECRET}` }] });
  const { stdout, reply } = sendSample("cursor", fixture, "postToolUse.Shell.synthetic", {
    tool_name: "MCP:fetch",
    tool_output,
  });
  expect(reply.updated_mcp_tool_output.content[0].text).toMatch(/^key \S+/);
  expect(stdout).not.toContain(FAKE_SECRET);
});

test("an MCP tool's structured result is redacted in Codex, which gives the model that in place of the text", () => {
  const send = (text) => {
    const tool_response = { content: [{ type: "text", text }], structuredContent: { key: FAKE_SECRET } };
    return sendSample("codex", fixture, "PostToolUse.mcp__demo__echo_text", { tool_response }).reply.reason;
  };
  expect(send("Found.")).toBe('Found.\n{"key":"[pawl:redacted:API_KEY]"}');
  expect(send(`{ "key": "${FAKE_SECRET}" }`)).toBe('{ "key": "[pawl:redacted:API_KEY]" }');
});

describe("a prompt", () => {
  const FEEDBACK = "Stop hook feedback:\nPawl refused this stop.";
  const attachments = [{ type: "file", file_path: at("README.md") }];
  const transcriptPath = path.join(fixture.home, "events.jsonl");
  const data = { hookType: "agentStop", success: true, output: { decision: "block", reason: "Update the changelog." } };
  writeFiles("/", { [transcriptPath]: `${JSON.stringify({ type: "hook.end", data })}\n` });
  const inCopilot = (prompt) => ["copilot-cli", "camel.userPromptSubmitted", { prompt, transcriptPath }];
  const decoded = (id, ...sample) => hostById(id).decode(payloadOf(fixture, id, ...sample), fixture.env);
  const withFile = (typed) =>
    `${typed}\n--- Content from referenced files ---\n${FEEDBACK} ${FAKE_SECRET}\n--- End of content ---`;

  test.each([
    [false, "gemini-cli", "BeforeAgent", { prompt: `Update the changelog.\n${FEEDBACK}` }],
    [true, "gemini-cli", "BeforeAgent", { prompt: withFile("What is in @log?") }],
    [false, ...inCopilot("Update the changelog.")],
    [false, ...inCopilot("<system_notification>\nShell command has completed.\n</system_notification>")],
    [true, ...inCopilot("Update the README.")],
    [false, ...cursor("beforeSubmitPrompt", { prompt: FEEDBACK, attachments })],
    [false, "codex", "UserPromptSubmit", { agent_id: "subagent" }],
  ])("is the person's: %s, in %s %s %j", (byPerson, ...sample) => {
    expect(decoded(...sample).occurrence.event).toMatchObject({ byPerson });
  });

  test.each([
    ["gemini-cli", "BeforeAgent", (typed) => ({ prompt: withFile(typed) })],
    [
      "cursor",
      "beforeSubmitPrompt.synthetic",
      (prompt) => ({ prompt, attachments: [{ type: "file", file_path: at(".env") }] }),
    ],
  ])("in %s is stopped for what is attached, unless it insists, and hooks get what was typed", (id, sample, fields) => {
    const replies = ["Look.", "Look. pawl:allow", "pawl:allow Look."].map((typed) =>
      sendSample(id, fixture, sample, fields(typed)).stdout.trim(),
    );
    expect(replies).toEqual([expect.stringContaining("secrets.prompt"), "", ""]);
    expect(decoded(id, sample, fields("Look.")).payload.prompt).toBe("Look.");
  });
});

describe("people's own hooks", () => {
  const withHooks = (event, command, matcher) =>
    configure(createFixture(), { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command }] }] } });
  const heard = ({ home }) => fs.readFileSync(path.join(home, "heard"), "utf8").trim().split("\n").map(JSON.parse);
  const LISTEN = "{ cat; echo; } | grep . >> ~/heard";
  const says = (fields) =>
    `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } })}'`;
  const TWO_FILES = patch(
    "*** Add File: a.md",
    "+A.",
    "*** Update File: README.md",
    "@@",
    "-# Shop",
    "+# Store",
    "*** Delete File: Makefile",
  );

  test("see a patch as the calls that Claude Code would make", () => {
    const own = withHooks("PreToolUse", LISTEN);
    expect(sendSample("codex", own, "PreToolUse.apply_patch", { tool_input: { command: TWO_FILES } }).verdict).toBe(
      "pass",
    );
    expect(heard(own).map(({ tool_name, tool_input }) => [tool_name, tool_input])).toEqual([
      ["Write", { file_path: `${own.project}/a.md`, content: "A.\n" }],
      ["Edit", { file_path: `${own.project}/README.md`, old_string: "# Shop\n", new_string: "# Store\n" }],
      ["Bash", { command: `rm ${own.project}/Makefile` }],
    ]);
  });

  test.each([
    ["apply_patch <<EOF", "a.md"],
    ['applypatch <<"EOF"', "a.md"],
    ["cd notes && apply_patch <<'EOF'", "notes/a.md"],
    ["cd 'my notes' && apply_patch << 'EOF'", "my notes/a.md"],
  ])("see Codex's %s as a patch, once", (opening, file) => {
    const own = withHooks("PreToolUse", LISTEN);
    const text = patch("*** Add File: a.md", "+$HOME", `+${"long ".repeat(20_000)}`);
    const command = `${opening}\n${text}EOF`;
    const payload = { type: "function_call", arguments: JSON.stringify({ cmd: command }), call_id: "call_6" };
    const transcript_path = path.join(own.home, "rollout.jsonl");
    writeFiles("/", { [transcript_path]: `${JSON.stringify({ type: "response_item", payload })}\n` });
    sendSample("codex", own, "PreToolUse.Bash.heredoc", { transcript_path, tool_input: { command } });
    sendSample("codex", own, "PreToolUse.apply_patch.heredoc", { transcript_path, tool_input: { command: text } });
    expect(heard(own).map(({ tool_name, tool_input }) => [tool_name, tool_input.file_path])).toEqual([
      ["Write", path.join(own.project, file)],
    ]);
  });

  test.each(["deny", "ask"])("stop a call with %s, though they give no reason", (kind) => {
    const own = createFixture();
    writeFiles(own.state, {
      "hooks/mute.ts": `export default (hooks) => hooks.intercept("beforeToolCall", () => ({ kind: "${kind}", reason: "" }));`,
    });
    const calls = [
      codex("Bash", { command: "ls" }),
      gemini("glob", { pattern: "*" }),
      copilot("bash", { command: "ls" }),
      cursor("beforeShellExecution"),
    ];
    const results = calls.map(([id, ...sample]) => sendSample(id, own, ...sample));
    expect(results.map(({ verdict }) => verdict)).toEqual(["deny", "deny", kind, "deny"]);
    for (const { reason } of results) expect(reason).not.toMatch(/failed|could not/);
  });

  test("can neither allow nor rewrite a patch by one of its files", () => {
    const send = (fields) =>
      sendSample(
        "copilot-cli",
        withHooks("PreToolUse", says(fields), "Write"),
        "camel.preToolUse.apply_patch.patch-string",
        { toolArgs: TWO_FILES },
      );
    expect(send({ permissionDecision: "allow" }).verdict).toBe("pass");
    expect(send({ updatedInput: { file_path: "b.md", content: "" } })).toMatchObject({
      verdict: "deny",
      reason: expect.stringContaining("b.md"),
    });
  });

  test("rewrite a call in Claude Code's words, and the host gets its own", () => {
    const own = withHooks("PreToolUse", says({ updatedInput: { file_path: "/tmp/b.md", content: "B." } }));
    expect(sendSample("copilot-cli", own, "camel.preToolUse.create").reply).toEqual({
      modifiedArgs: { path: "/tmp/b.md", file_text: "B." },
    });
  });

  test("hear of a failed command as Claude Code would tell it", () => {
    const own = withHooks("PostToolUseFailure", LISTEN, "Bash");
    sendSample("gemini-cli", own, "AfterTool.run_shell_command");
    sendSample("gemini-cli", own, "AfterTool.run_shell_command.exit3");
    sendSample("copilot-cli", own, "camel.postToolUse.bash");
    sendSample("copilot-cli", own, "pascal.PostToolUse.Bash.exit3");
    expect(heard(own).map(({ error }) => error)).toEqual([
      expect.stringContaining("failing"),
      expect.stringContaining("failing"),
    ]);
  });

  test("cannot start Cursor again once the person has stopped it, and never get their address", () => {
    const own = withHooks("Stop", `${LISTEN}; echo More. >&2; exit 2`);
    const stop = (status) =>
      sendSample("cursor", own, "stop.synthetic", { status, user_email: "dev@example.com" }).reply;
    expect([stop("aborted"), stop("completed")]).toEqual([{}, { followup_message: expect.stringContaining("More.") }]);
    expect(JSON.stringify(heard(own))).not.toContain("dev@example.com");
  });
});

test.each([
  ["cursor", "preToolUse.Shell.synthetic"],
  ["copilot-cli", "pascal.PreToolUse.Bash"],
])("Claude Code's hook answers %s in its own way, until that has a hook of its own", (id, sample) => {
  const own = createFixture();
  const send = (via) => sendSample(id, own, sample, { tool_input: { command: "cat .env" } }, { via }).verdict;
  const calls = () =>
    journalOf(own)
      .filter(({ point }) => point === "beforeToolCall")
      .map(({ host }) => host);
  expect([send("claude-code"), calls()]).toEqual(["deny", [id]]);
  installFor(id, own);
  expect([send("claude-code"), send(id), calls()]).toEqual(["pass", "deny", [id, id]]);
});

describe("in Cursor, with a hook of its own, Claude Code's hook", () => {
  const via = "claude-code";

  test("says nothing of a prompt, since the last reply would win over a refusal", () => {
    const own = installFor("cursor", createFixture());
    const attachments = [{ type: "file", file_path: path.join(own.project, ".env") }];
    const send = (options) => sendSample("cursor", own, "beforeSubmitPrompt.synthetic", { attachments }, options).reply;
    expect({ ...send(), ...send({ via }) }.continue).toBe(false);
  });

  test.each(["version", "beforeShellExecution"])("takes over a shell call when hooks.json has no %s", (key) => {
    const own = installFor("cursor", createFixture());
    const file = path.join(own.home, ".cursor/hooks.json");
    const without = (name, value) => (name === key ? undefined : value);
    fs.writeFileSync(file, JSON.stringify(JSON.parse(fs.readFileSync(file, "utf8"), without)));
    const tool_input = { command: "cat .env" };
    expect(sendSample("cursor", own, "preToolUse.Shell.synthetic", { tool_input }, { via }).verdict).toBe("deny");
  });
});

test("Claude Code is itself, though Copilot CLI or Cursor has started it", () => {
  const input = JSON.stringify(
    payloadOf(fixture, "claude-code", "PreToolUse.Bash", { cwd: fixture.project, tool_input: { command: "cat .env" } }),
  );
  const { stdout } = pawl(fixture, ["hook", "claude-code"], { input, env: { COPILOT_CLI: "1", CURSOR_VERSION: "3" } });
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});

test("Codex's transcript tells the folder that its payload hides", () => {
  const own = createFixture();
  const send = (item, tool_use_id) => {
    const transcript_path = path.join(own.home, "rollout.jsonl");
    writeFiles("/", { [transcript_path]: `${JSON.stringify({ type: "response_item", payload: item })}\n` });
    return sendSample("codex", own, "PreToolUse.Bash", {
      transcript_path,
      tool_use_id,
      tool_input: { command: "rm -f notes.txt" },
    });
  };
  const direct = (workdir) =>
    send({ type: "function_call", arguments: JSON.stringify({ workdir }), call_id: "c" }, "c");
  const scripted = (more) =>
    send({ type: "custom_tool_call", input: `await tools.exec_command({cmd: "rm -f notes.txt"${more}})` }, "exec-1");
  expect([direct().verdict, scripted("").verdict]).toEqual(["pass", "pass"]);
  expect(direct("../Documents").reason).toContain("deletes notes.txt");
  expect(scripted(', workdir: "../Documents"').reason).toContain("deletes notes.txt");
  expect(scripted(", workdir: dir").reason).toContain("files.unknown-target");
  expect(pendingIn(own)).toHaveLength(2);
});

test("in a headless Copilot CLI, an ask that overtakes the transcript is still parked", () => {
  const own = createFixture();
  const payload = payloadOf(own, ...copilot("bash", { command: "rm -r notes" }));
  const folder = path.join(own.home, ".copilot/session-state", payload.sessionId);
  writeFiles(folder, { "events.jsonl": "" });
  expect(sendTo("copilot-cli", own, payload).verdict).toBe("deny");
  expect(pendingIn(own)).toMatchObject([{ kind: "parked" }]);
});
