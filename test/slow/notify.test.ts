// Real senders, against the real ntfy server and a webhook on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { expectChinese, ZH } from "../support/chinese.ts";
import { configure, send } from "../support/endpoint.ts";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { agentIn, gatedProject } from "../support/gated.ts";
import { bashCall, init, pawl, pawlAsync } from "../support/product.ts";
import { program } from "../support/programs.ts";
import { UNATTENDED } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";
import { sendersOf } from "../support/workers.mjs";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${server.address().port}`;
}

async function startNtfy({ home }) {
  const placeholder = http.createServer();
  const address = await listen(placeholder);
  await once(placeholder.close(), "close");
  const server = spawn(program("ntfy"), ["serve", "--listen-http", address], { env: { HOME: home }, stdio: "ignore" });
  onTestFinished(() => server.kill());
  await eventually(() => fetch(`http://${address}/v1/health`));
  const url = `http://${address}/night`;
  const messages = async () =>
    (await (await fetch(`${url}/json?poll=1`)).text()).split("\n").filter(Boolean).map(JSON.parse);
  return { url, messages };
}

/** `status` is what it answers with. With none it never answers. */
async function startWebhook(status) {
  const webhook = { status, tries: 0, taken: [] };
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    webhook.tries++;
    if (webhook.status === 200) webhook.taken.push(body);
    if (webhook.status) response.writeHead(webhook.status).end();
  });
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(webhook, { url: `http://${await listen(server)}/hooks/the-password` });
}

const park = (fixture, command) => send(fixture, bashCall(fixture, command), UNATTENDED.env);
const sendersDone = ({ home }) => eventually(() => expect(sendersOf(home)).toEqual([]));

test("ntfy is told once of a parked call, masked, with no header or link of the agent's", async () => {
  const fixture = createFixture();
  const ntfy = await startNtfy(fixture);
  configure(fixture, { notify: [{ url: ntfy.url, format: "ntfy" }] });
  const command = `npm publish --otp ${FAKE_SECRET} # 发布\n# Click: https://example.com`;
  for (const _time of [1, 2]) await park(fixture, command);
  await sendersDone(fixture);
  await park(fixture, command);
  await sendersDone(fixture);

  const [message, ...others] = await ntfy.messages();
  expect(others).toEqual([]);
  expect(message).toMatchObject({
    title: "Pawl: 1 thing needs you",
    message: expect.stringMatching(/^Waits for you.*npm publish.*发布/),
  });
  expect(JSON.stringify(message)).not.toMatch(new RegExp(`${FAKE_SECRET}|https://|"click"|"attachment"`));
  expect(pawl(fixture, message.message.split(" ").slice(-2)).stdout).toMatch(/once/);
});

test("a channel that is down shows in doctor, and then gets a loss, an unverified turn and a loop in one message", async () => {
  const webhook = await startWebhook(503);
  const config = { gateAttempts: 1, notify: [{ url: webhook.url, format: "json" }] };
  const fixture = init(gatedProject({ run: "test ! -e red", config }));
  fixture.write({ "draft.md": "The only copy." });
  const agent = agentIn(fixture);
  agent.hears();
  agent.runs("frobnicate", () => fs.rmSync(path.join(fixture.project, "draft.md")));
  agent.writes("red", "");
  for (let times = 0; times < 11; times++) agent.runs("ls");
  agent.stops();
  agent.stops();

  const doctor = async () => (await pawlAsync(fixture, ["doctor"])).stdout.replace(/\s+/g, " ");
  await eventually(async () =>
    expect(await doctor()).toMatch(/Sending to 127\.0\.0\.1:\d+ \(json\) failed.*503\. 3 notifications wait/),
  );
  expect(await doctor()).not.toContain("the-password");
  webhook.status = 200;
  await expect.poll(() => webhook.taken.length, { timeout: 150_000 }).toBe(1);
  expect(webhook.taken[0].items).toMatchObject([
    { kind: "lost", text: "draft.md", command: expect.stringMatching(/undo [\da-f]{8}$/) },
    { kind: "loop", text: "ls" },
    { kind: "unverified", text: expect.stringContaining('"tests"') },
  ]);
  await sendersDone(fixture);
  expect(await doctor()).toMatch(/last took a message/);
});

test("a channel that never answers holds up no verdict and no other channel, and uninstalling ends its sender", async () => {
  const [silent, slack] = [await startWebhook(), await startWebhook(200)];
  const notify = [
    { url: silent.url, format: "json" },
    { url: slack.url, format: "slack" },
  ];
  const fixture = init(configure(createFixture(), { notify }));
  expect((await park(fixture, "npm publish")).verdict).toBe("deny");
  await eventually(() => expect([silent.tries, slack.taken.length]).toEqual([1, 1]));
  await pawlAsync(fixture, ["uninstall", "--yes"]);
  await sendersDone(fixture);
});

test("in Chinese, ntfy shows a Chinese title and text", async () => {
  const fixture = createFixture();
  const ntfy = await startNtfy(fixture);
  configure(fixture, { ...ZH, notify: [{ url: ntfy.url, format: "ntfy" }] });
  await park(fixture, "npm publish");
  await sendersDone(fixture);
  const [{ title, message }] = await ntfy.messages();
  expect(title).toBe("Pawl：有 1 件事需要你处理");
  expectChinese(message.split("\n")[0], /^等你批准（.*）：npm publish：./, ["project", "claude-code", "npm publish"]);
});
