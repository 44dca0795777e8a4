import { expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { emptyHome } from "../support/fixture.ts";
import { SERVER } from "../support/mcp-server.mjs";
import { sessionsIn } from "../support/memory.ts";
import { bashCall, hook, init } from "../support/product.ts";
import { bash, pathWithClaudeCode, runClaudeCode, thread } from "./rig/claude-code.ts";

test("prompt and agent hooks ask through Claude Code itself, which runs no hook and attaches no file", async () => {
  const fixture = emptyHome();
  fixture.write({ "policy.md": "Touch nothing on Fridays.\n", "private.md": "Not for the model.\n" });
  const handlers = [
    { type: "prompt", prompt: `First opinion on @${fixture.project}/private.md please: $ARGUMENTS` },
    { type: "agent", prompt: "Second opinion: $ARGUMENTS" },
  ];
  init(configure(fixture, { hooks: { PreToolUse: [{ matcher: "Bash", hooks: handlers }] } }));
  const report = await runClaudeCode(fixture, {
    steps: [bash("touch marker")],
    side: [
      { match: "First opinion", text: '{"ok": true}' },
      { match: "Touch nothing on Fridays", text: '{"ok": false, "reason": "The policy forbids it"}' },
      { match: "Second opinion", text: '{"tool": "read", "path": "policy.md"}' },
    ],
    env: { PATH: pathWithClaudeCode(fixture) },
  });
  expect(report.toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("The policy forbids it") }]);
  expect(thread(report, "side").map(({ body }) => body.tools ?? [])).toEqual([[], [], []]);
  expect(report.seen).not.toContain("Not for the model");
  expect(sessionsIn(fixture).size).toBe(1);
});

test("an mcp_tool hook finds a server that was added with `claude mcp add`", async () => {
  const input = { subject: "${tool_input.command}" };
  const hooks = { PreToolUse: [{ hooks: [{ type: "mcp_tool", server: "policy", tool: "review", input }] }] };
  const fixture = configure(emptyHome(), { hooks });
  await runClaudeCode(fixture, { argv: ["mcp", "add", "policy", "--", process.execPath, SERVER] });
  expect(hook(fixture, bashCall(fixture, "echo deploy")).reason).toContain("Policy refuses echo deploy");
});
