import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { startCollector } from "../support/collector.ts";
import { configure } from "../support/endpoint.ts";
import { tempDir } from "../support/fixture.ts";
import { guarded, harmful, runtimeFile } from "../support/installed.ts";
import { bashCall, installedHook, startInstalledHook } from "../support/product.ts";
import { addressOf, expectRightAnswers, gone, warm } from "../support/resident.ts";
import { eventually } from "../support/wait.ts";

async function listen(port, onConnection) {
  const server = net.createServer((socket) => onConnection(socket.on("error", () => {})));
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return server.address().port;
}

describe("when the resident fails", () => {
  test("after a kill, calls are answered and another starts", async () => {
    const fixture = guarded();
    const first = await warm(fixture);
    process.kill(first.pid, "SIGKILL");
    expectRightAnswers(fixture);
    expect((await warm(fixture)).pid).not.toBe(first.pid);
  });

  test("while it hangs, calls are answered, and it is replaced", async () => {
    const fixture = guarded();
    const first = await warm(fixture);
    process.kill(first.pid, "SIGSTOP");
    try {
      await eventually(() => {
        expectRightAnswers(fixture);
        expect(addressOf(fixture).pid).not.toBe(first.pid);
      });
    } finally {
      process.kill(first.pid, "SIGCONT");
    }
    await gone(first);
  });

  test.each([
    ["before it replies", ""],
    ["in the middle of a reply", "0 {"],
  ])("if it dies %s, the cold path gets the whole call", async (_name, reply) => {
    const fixture = configure(guarded(), { resident: { enabled: false } });
    const port = await listen(0, (socket) =>
      socket
        .once("data", () => socket.write("answer\n"))
        .on("data", (chunk) => chunk.includes("}\0") && socket.end(reply)),
    );
    fs.writeFileSync(runtimeFile(fixture, "resident"), `${process.pid} ${port} callerToken residentToken\n`);
    expect(await startInstalledHook(fixture, harmful(fixture)).done).toMatchObject({ status: 0, verdict: "deny" });
  });

  test("a stranger on its old port learns nothing and decides nothing", async () => {
    const fixture = guarded();
    const old = await warm(fixture);
    process.kill(old.pid, "SIGKILL");
    await gone(old);
    configure(fixture, { resident: { enabled: false } });
    // As if the process id had been given to the stranger too.
    fs.writeFileSync(
      runtimeFile(fixture, "resident"),
      `${process.pid} ${old.port} ${old.callerToken} ${old.residentToken}\n`,
    );
    let heard = "";
    const stranger = (socket) =>
      socket.on("data", (chunk) => {
        heard += chunk;
        socket.write("0 \n0 \n0 \n");
      });
    await eventually(() => listen(old.port, stranger)); // a killed process keeps its port for a moment
    expect(await startInstalledHook(fixture, harmful(fixture)).done).toMatchObject({ status: 0, verdict: "deny" });
    expect(heard).toBe(`${old.callerToken}\n`);
  });

  test("a caller without its token is told nothing", async () => {
    const fixture = guarded();
    const { port, callerToken, residentToken } = await warm(fixture);
    const say = (words) => text(net.connect(port, "127.0.0.1").end(words)).catch(() => "");
    const call = ["", "claude-code", "block", tempDir(), "{}", ""].join("\0");
    expect(
      await Promise.all([`${"0".repeat(32)}\n`, `${residentToken}\n${call}`, "GET / HTTP/1.1\r\n\r\n"].map(say)),
    ).toEqual(["", "", ""]);
    expect(await say(`${callerToken}\n`)).toBe(`${residentToken}\n`);
  });
});

test("the resident sends as calls happen, and catches up after an outage", async () => {
  const { endpoint, bodies, server } = await startCollector();
  const fixture = guarded();
  await warm(fixture);
  const call = (command) => startInstalledHook(fixture, bashCall(fixture, command)).done;
  configure(fixture, { export: { endpoint } });
  await call("echo before");
  await eventually(() => expect(bodies()).toContain("echo before"));

  server.close().closeAllConnections();
  expect((await call("echo during")).verdict).toBe("pass");
  await eventually(() =>
    expect(fs.readFileSync(path.join(fixture.state, "failures.jsonl"), "utf8")).toContain(endpoint),
  );
  server.listen(new URL(endpoint).port, "127.0.0.1");
  await eventually(() => expect(bodies().filter((body) => body !== "ls")).toEqual(["echo before", "echo during"]));
});

test("large, cut-off and oversized input get the answers that they get cold", async () => {
  const fixture = guarded();
  await warm(fixture);
  const send = (payload) => installedHook(fixture, payload, { event: "PreToolUse" });
  for (const size of [2000, 100_000, 2 ** 21]) {
    expect(send(bashCall(fixture, `echo ${"字".repeat(size)}; cat .env`))).toMatchObject({
      status: 0,
      verdict: "deny",
    });
  }
  expect(send("")).toMatchObject({ status: 2, stderr: expect.stringContaining("is empty") });
  expect(send('{"hook_event_name":')).toMatchObject({ status: 2, stderr: expect.stringContaining("cut off") });
  expect(send(bashCall(fixture, "#".repeat(17 * 2 ** 20))).stderr).toContain("16 MB");
});
