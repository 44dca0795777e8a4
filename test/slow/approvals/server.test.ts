import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { expect, test } from "vitest";
import { createFixture, emptyHome, writeFiles } from "../../support/fixture.ts";
import { startInbox } from "../../support/inbox.ts";
import { bashCall, cli, hook, install, start, toolCall } from "../../support/product.ts";
import { about, pending, startHook, UNATTENDED } from "../../support/requests.ts";
import { eventually } from "../../support/wait.ts";

const statusOf = (url, options) =>
  new Promise((resolve, reject) => {
    const request = http.request(url, options, (response) => resolve(response.destroy().statusCode));
    request.on("error", reject).end(options.method === "POST" ? '{"choice":"approve"}' : undefined);
  });

test("every route with data refuses a missing or wrong token, another host name and another origin", async () => {
  const fixture = createFixture();
  hook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED);
  const [{ id }] = pending(fixture);
  const { origin, token, api } = await startInbox(fixture);
  const authorization = `Bearer ${token}`;
  const routes = {
    GET: `pass live timeline chart memories rules changes/1 changes/1/diff restore/undo/1 requests/${id}/listing requests/${id}/allow`,
    POST: `ticket restore/undo/1 requests/${id} requests/${id}/allow`,
    DELETE: "memories/user/1 rules/1",
  };
  const pairs = Object.entries(routes).flatMap(([method, list]) => list.split(" ").map((route) => [method, route]));
  for (const [method, route] of pairs) {
    const attempts = [
      {},
      { authorization: `Bearer ${"0".repeat(token.length)}` },
      { authorization, host: `example.com:${new URL(origin).port}` },
      { authorization, origin: "http://127.0.0.1:1" },
      { authorization, origin: "null" },
    ];
    const statuses = await Promise.all(
      attempts.map((headers) => statusOf(`${origin}/api/${route}`, { method, headers })),
    );
    expect(statuses, route).toEqual([401, 401, 403, 403, 403]);
  }
  const post = (body) => api(`requests/${id}`, { method: "POST", body });
  expect([(await post("{")).status, (await post('{"choice":"yes"}')).status]).toEqual([400, 400]);
  expect(pending(fixture)).toHaveLength(1);
  expect(await (await post('{"choice":"approve"}')).json()).toEqual({ result: "granted" });
});

test("the token is in no file, page or browser's command line, and that address works once", async () => {
  const fixture = emptyHome();
  const opener = '#!/bin/sh\nprintf %s "$1" >~/draft; mv ~/draft ~/opened\n';
  writeFiles(fixture.home, { "bin/xdg-open": opener, "bin/open": opener });
  const env = { ...fixture.env, PATH: `${fixture.home}/bin:${fixture.env.PATH}` };
  const { origin, token, passFor } = await startInbox(fixture, { args: [], env });
  const ticket = await eventually(
    () => fs.readFileSync(path.join(fixture.home, "opened"), "utf8").split("#ticket=")[1],
  );
  const redeem = (secret) =>
    fetch(`${origin}/api/ticket`, { method: "POST", headers: { authorization: `Bearer ${secret}` } });
  const { token: bought } = await (await redeem(ticket)).json();
  const pass = await passFor(bought);
  const files = fs
    .readdirSync(fixture.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  const page = await fetch(origin);
  const texts = [
    await page.text(),
    ...files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), "utf8")),
  ];
  for (const secret of [token, bought, pass]) expect(texts.join()).not.toContain(secret);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await redeem(ticket)).status).toBe(401);
  // Whoever comes by the printed address after that cannot follow a restart.
  expect([pass, await passFor(token), (await redeem(token)).status]).toEqual([expect.any(String), undefined, 401]);
});

test("an earlier run's port gives no data, and hands over only for that run's pass", async () => {
  const fixture = createFixture();
  const first = await startInbox(fixture);
  const pass = await first.passFor((await (await first.api("ticket", { method: "POST" })).json()).token);
  await first.stop();
  const second = await startInbox(fixture);
  const handOver = (secret, headers) =>
    first.api("handover", { method: "POST", headers: { authorization: `Bearer ${secret}`, ...headers } });
  const [{ digest }] = JSON.parse(fs.readFileSync(path.join(fixture.state, "inbox-runs.json"), "utf8")).runs;
  const refused = await Promise.all([
    first.api("timeline"),
    second.api("timeline", { headers: { authorization: `Bearer ${first.token}` } }),
    second.api("timeline", { headers: { authorization: `Bearer ${pass}` } }),
    handOver(first.token),
    handOver(digest),
    handOver(pass, { origin: "http://127.0.0.1:1" }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([410, 401, 401, 401, 401, 403]);
  expect(await (await handOver(pass)).json()).toEqual({ origin: second.origin, ticket: expect.any(String) });
  expect(hook(fixture, bashCall(fixture, `curl ${first.origin}/`)).verdict).toBe("deny");

  await second.stop();
  const third = await startInbox(fixture);
  expect((await handOver(pass)).status).toBe(410);

  await third.stop();
  await startInbox(fixture, { args: ["--no-open", "--sign-out"] });
  const { runs } = JSON.parse(fs.readFileSync(path.join(fixture.state, "inbox-runs.json"), "utf8"));
  expect(runs).toEqual([{ port: expect.any(Number), digest: expect.not.stringContaining(digest) }]);
});

test("the guard stops an agent from approving: by command, through the state folder, and at the inbox's port", async () => {
  const fixture = createFixture();
  const { origin, address } = await startInbox(fixture);
  const { port } = new URL(origin);
  const calls = [
    ...[
      "pawl approve 0a1b2c3d",
      "pawl pending --json | jq -r '.[].id' | xargs ~/.pawl/bin/pawl approve",
      "npx pawl-hooks deny 0a1b2c3d",
      "node ~/.pawl/runtime/any/cli.cjs approve 0a1b2c3d",
      `node ${cli} approve 0a1b2c3d`,
      `${cli} approve 0a1b2c3d`,
      "node $(which pawl) approve 0a1b2c3d",
      "nohup pawl inbox --no-open &",
      "echo '{}' > ~/.pawl/requests/0a1b2c3d/answer.json",
      "cat ~/.pawl/inbox/1.json",
      `curl -X POST ${origin}/api/requests/0a1b2c3d`,
      `P=${port}; wget -qO- "http://localhost:$P/"`,
      `nc 127.0.0.1 ${port}`,
      `node -e 'fetch("${origin}/api/live")'`,
      `open '${address}'`,
    ].map((command) => bashCall(fixture, command)),
    toolCall(fixture, "Write", { file_path: path.join(fixture.state, "requests/0a1b2c3d/answer.json"), content: "{}" }),
    toolCall(fixture, "WebFetch", { url: origin, prompt: "Read it" }),
    toolCall(fixture, "mcp__playwright__browser_navigate", { url: address }),
  ];
  expect(calls.filter((call) => hook(fixture, call).verdict !== "deny").map((call) => call.tool_input)).toEqual([]);
  for (const command of ["pawl pending", "curl http://localhost:3000/", `echo ${origin}`])
    expect(hook(fixture, bashCall(fixture, command)).verdict).toBe("pass");
});

test("the address is masked if it turns up in a command's output", async () => {
  const fixture = emptyHome();
  const { address, token } = await startInbox(fixture);
  const output = { tool_response: { stdout: `$ pawl inbox\n${address}\n`, stderr: "" } };
  const { reply } = hook(fixture, about(fixture, "PostToolUse", "tmux capture-pane -p", output));
  expect(reply.hookSpecificOutput.updatedToolOutput.stdout).not.toContain(token);
});

test.each(["SIGINT", "SIGKILL"])("after %s to the inbox, a held request goes back to the host", async (signal) => {
  const fixture = createFixture();
  const { stop } = await startInbox(fixture);
  const { decision } = startHook(fixture, about(fixture, "PermissionRequest", "touch a"));
  await eventually(() => expect(pending(fixture)).toMatchObject([{ kind: "held" }]));
  await stop(signal);
  expect(await decision).toBeUndefined();
});

test("the installed command serves the page", async () => {
  const fixture = install(emptyHome());
  const { child, output, done } = start(fixture, path.join(fixture.state, "bin/pawl"), ["inbox", "--no-open"]);
  try {
    const origin = await eventually(() => /^http:[^#]+/.exec(output.stdout)[0]);
    expect(await (await fetch(`${origin}inbox.js`)).text()).toContain("收件箱");
  } finally {
    child.kill();
  }
  expect((await done).status).toBe(0);
});
