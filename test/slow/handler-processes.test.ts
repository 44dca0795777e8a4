import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { standInForHost } from "../support/endpoint.ts";
import { emptyHome } from "../support/fixture.ts";
import { isRunning } from "../support/installed.ts";
import { SERVER } from "../support/mcp-server.mjs";
import { bashCall, install, installedHook, spawnHook, startInstalledHook } from "../support/product.ts";
import { on, sh, textIn, until, withHooks } from "../support/user-hooks.ts";

test("a handler may take longer than the launcher waits for a silent Pawl", () => {
  const fixture = install(withHooks(on("PreToolUse", sh("sleep 7; echo Late. >&2; exit 2"))));
  const launcher = path.join(fixture.state, "hook.bash");
  const hasty = fs.readFileSync(launcher, "utf8").replace(/^pawl_deadline=\d+$/m, "pawl_deadline=6");
  expect(hasty).toContain("pawl_deadline=6\n");
  fs.writeFileSync(launcher, hasty);
  expect(installedHook(fixture, bashCall(fixture, "ls")).reason).toBe("Late.");
});

test.each(["a timeout", "a cancel"])("%s ends the handler's processes", async (how) => {
  const handler = sh("setsid sleep 300 & echo $! $$ $PPID > pids.tmp; mv pids.tmp pids; wait", {
    timeout: how === "a cancel" ? 300 : 3,
  });
  const fixture = install(withHooks(on("PreToolUse", handler)));
  const { done } = startInstalledHook(fixture, bashCall(fixture, "ls"));
  await until(() => textIn(fixture, "pids")).toBeDefined();
  const [sleeper, shell, node] = textIn(fixture, "pids").trim().split(" ").map(Number);
  if (how === "a cancel") process.kill(node, "SIGTERM");
  expect((await done).verdict).toBe("deny");
  await until(() => [sleeper, shell].filter(isRunning)).toEqual([]);
});

test("an MCP server that is stuck behind a wrapper is ended at the timeout", async () => {
  const policy = { command: "sh", args: ["-c", '"$0" "$1"; true', process.execPath, SERVER] };
  const handler = { type: "mcp_tool", server: "policy", tool: "stuck", timeout: 8 };
  const fixture = withHooks(on("PreToolUse", handler), emptyHome(), { mcpServers: { policy } });
  expect(spawnHook(fixture, bashCall(fixture, "ls")).verdict).toBe("deny");
  await until(() => isRunning(Number(textIn(fixture, "server.pid")))).toBe(false);
});

test("a host's program that is asked for a model's answer is ended at the deadline, with its children", async () => {
  const handler = { type: "prompt", prompt: "Is it safe?" };
  const fixture = withHooks(on("PreToolUse", handler), emptyHome(), { model: { provider: "host", timeout: 2 } });
  standInForHost(fixture, "trap '' TERM; sleep 300 & echo $! >>~/cli.pids; wait");
  expect(spawnHook(fixture, bashCall(fixture, "ls")).reason).toContain("no answer in 2 s");
  await until(() => textIn(fixture, "../cli.pids").trim().split("\n").map(Number).map(isRunning)).toEqual([
    false,
    false,
  ]);
});
