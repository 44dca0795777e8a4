import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { pipeline } from "node:stream";
import tls from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { startEndpoint } from "../support/endpoint.ts";
import { emptyHome, tempDir } from "../support/fixture.ts";
import { serveOverHttp } from "../support/mcp-server.mjs";
import { bashCall, install, startInstalledHook } from "../support/product.ts";
import { on, withHooks } from "../support/user-hooks.ts";

const dir = tempDir();
const SELF_SIGNED = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test";
execFileSync("openssl", [...SELF_SIGNED.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
  cwd: dir,
  stdio: "pipe",
});
const [key, cert] = ["key", "cert"].map((name) => fs.readFileSync(path.join(dir, name)));

/** The address at which a plain server on loopback answers over TLS. */
async function secured(address) {
  const url = new URL(address);
  const server = tls.createServer({ key, cert }, (socket) =>
    pipeline(socket, net.connect(Number(url.port), url.hostname), socket, () => {}),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `https://127.0.0.1:${server.address().port}${url.pathname}`;
}

test("handlers believe a private authority if NODE_EXTRA_CA_CERTS names it, and not otherwise", async () => {
  const [endpoint, mcp] = [await startEndpoint({ ok: true }), await serveOverHttp()];
  onTestFinished(mcp.close);
  const baseUrl = await secured(endpoint.config.baseUrl);
  const mcpServers = {
    http: { type: "http", url: await secured(`${mcp.url}/mcp`) },
    sse: { type: "sse", url: await secured(`${mcp.url}/sse`) },
  };
  const handlers = [
    { type: "prompt", prompt: "Is it safe?" },
    { type: "http", url: `${baseUrl}/messages` },
    ...["http", "sse"].map((server) => ({ type: "mcp_tool", server, tool: "review", input: { subject: "ls" } })),
  ].map((handler) => ({ ...handler, onFailure: "continue" }));
  const config = { model: { ...endpoint.config, baseUrl }, mcpServers };
  const fixture = install(withHooks(on("PreToolUse", ...handlers), emptyHome(), config));
  // The http handler posts this to the scripted model, which needs `messages` and answers with some JSON.
  const payload = bashCall(fixture, "ls", { messages: [{ content: "Hello" }] });
  const send = (env) => startInstalledHook(fixture, payload, { env }).done;

  const { systemMessage } = (await send({})).reply;
  expect(systemMessage.split("\n")).toEqual(handlers.map(() => expect.stringMatching(/self.signed/i)));
  expect(await send({ NODE_EXTRA_CA_CERTS: path.join(dir, "cert") })).toMatchObject({ status: 0, stdout: "" });
  expect(endpoint.requests).toHaveLength(2);
});
