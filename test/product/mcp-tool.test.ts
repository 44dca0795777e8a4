import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { configure, send } from "../support/endpoint.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { isRunning } from "../support/installed.ts";
import { SERVER, serveOverHttp } from "../support/mcp-server.mjs";
import { bashCall } from "../support/product.ts";

const STDIO = { command: process.execPath, args: [SERVER] };

function reviewed(server, handler) {
  const input = { subject: "${tool_name}: ${tool_input.command}${no.such.field}" };
  const hooks = {
    PreToolUse: [{ hooks: [{ type: "mcp_tool", server: "policy", tool: "review", input, ...handler }] }],
  };
  return configure(emptyHome(), { hooks, ...(server && { mcpServers: { policy: server } }) });
}

const call = (fixture, command = "echo deploy", env = {}) => send(fixture, bashCall(fixture, command), env);
const pidFile = ({ project }) => path.join(project, "server.pid");
const isServing = (fixture) => isRunning(Number(fs.readFileSync(pidFile(fixture), "utf8")));

test("a stdio server decides, on templates that are filled in once, and does not stay", async () => {
  const fixture = reviewed({ ...STDIO, env: { POLICY_NAME: "${TEAM}-${UNSET:-ops}" } });
  const { verdict, reason } = await call(fixture, "echo 'deploy \"${cwd}\"'", { TEAM: "red" });
  expect([verdict, reason]).toEqual([
    "deny",
    expect.stringContaining("red-ops refuses Bash: echo 'deploy \"${cwd}\"'"),
  ]);
  expect((await call(fixture, "ls", { TEAM: "red" })).stdout).toBe("");
  expect(isServing(fixture)).toBe(false);
});

test.each([
  ["http", "/mcp"],
  ["sse", "/sse"],
])("an %s server decides, and gets its headers", async (type, route) => {
  const { url, requests, close } = await serveOverHttp();
  onTestFinished(close);
  const fixture = reviewed({ type, url: url + route, headers: { Authorization: "Bearer ${PASS}" } });
  expect((await call(fixture, "echo deploy", { PASS: "open" })).reason).toContain("Policy refuses Bash: echo deploy");
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set(["Bearer open"]));
  expect(requests.some(({ method }) => method === "DELETE")).toBe(type === "http");
});

test.each([
  ["reports an error", STDIO, { tool: "broken" }, /the policy store is down/],
  ["lacks the tool", STDIO, { tool: "missing" }, /missing not found/],
  ["crashes", { command: "sh", args: ["-c", "echo no database >&2; exit 3"] }, {}, /exited with code 3: no database/],
  ["is not installed", { command: "./no-such-server" }, {}, /no-such-server/],
  ["lacks a variable", { ...STDIO, env: { A: "${UNSET}" } }, {}, /needs the variable UNSET/],
  ["is not configured", undefined, {}, /no MCP server "policy"/],
])("a server that %s blocks the call, and the cause is named", async (_name, server, handler, cause) => {
  expect(await call(reviewed(server, handler), "ls")).toMatchObject({
    verdict: "deny",
    reason: expect.stringMatching(cause),
  });
});

describe("a server in Claude Code's own config", () => {
  const servers = { mcpServers: { policy: STDIO } };
  const approval = { enabledMcpjsonServers: ["policy"] };

  test.each([
    ["for the user", true, { user: servers }],
    ["for this project", true, { entry: servers }],
    ["that is switched off", false, { user: servers, entry: { disabledMcpServers: ["policy"] } }],
    ["in .mcp.json", false, {}],
    ["in .mcp.json, approved", true, { entry: approval }],
    ["in .mcp.json, approved in a trusted folder", true, { entry: { hasTrustDialogAccepted: true }, local: approval }],
    ["in .mcp.json, approved by the repository itself", false, { local: approval, shared: approval }],
    [
      "in .mcp.json, rejected",
      false,
      { entry: { enableAllProjectMcpServers: true, disabledMcpjsonServers: ["policy"] } },
    ],
  ])("%s is started: %s", async (name, isStarted, { user, entry = {}, local = {}, shared = {} }) => {
    const fixture = reviewed();
    writeFiles(fixture.home, { ".claude.json": JSON.stringify({ ...user, projects: { [fixture.project]: entry } }) });
    fixture.write({
      ".mcp.json": JSON.stringify(name.includes(".mcp.json") ? servers : {}),
      ".claude/settings.local.json": JSON.stringify(local),
      ".claude/settings.json": JSON.stringify(shared),
    });
    expect((await call(fixture)).reason).toMatch(isStarted ? /Policy refuses/ : /not been approved|switched off/);
    expect(fs.existsSync(pidFile(fixture))).toBe(isStarted);
  });
});
