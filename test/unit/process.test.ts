import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { runShell } from "../../src/system/process.ts";
import { emptyHome } from "../support/fixture.ts";
import { eventually } from "../support/wait.ts";

const { project, env } = emptyHome();

/** A zombie is not alive: in a container, nothing may reap it. */
const isAlive = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "state=", "-p", pid], { encoding: "utf8" }).stdout.trim());

async function run(command, options = {}) {
  let output = "";
  const onOutput = (text) => {
    output += text;
    options.hear?.(output);
  };
  const ending = await runShell({ command, cwd: project, env, timeoutMs: 50_000, onOutput, ...options });
  return { ending, output, pids: output.match(/\d+/g) };
}

test("it gives input, and reports the exit code and both streams in order", async () => {
  const { ending, output } = await run("cat; echo two >&2; echo three; exit 3", { input: "one\n" });
  expect([ending, output]).toEqual([{ kind: "exited", code: 3 }, "one\ntwo\nthree\n"]);
});

test("standard error can be kept apart, and input that nobody reads does no harm", async () => {
  const errors = [];
  const { output } = await run("echo out; echo err >&2", {
    input: "x".repeat(2e6),
    onStderr: (text) => errors.push(text),
  });
  expect([output, errors]).toEqual(["out\n", ["err\n"]]);
});

test("what cannot start says why", async () => {
  expect((await run("true", { cwd: `${project}/gone` })).ending.cause).toMatch(/no folder .*gone/);
  expect((await run("echo \0")).ending.kind).toBe("not-started");
  expect(await run("echo ran", { signal: AbortSignal.abort() })).toMatchObject({
    ending: { kind: "cancelled" },
    output: "",
  });
});

test("a deadline ends a command that ignores SIGTERM", async () => {
  expect((await run("trap '' TERM; sleep 600", { timeoutMs: 200 })).ending).toEqual({ kind: "timed-out" });
});

test("an abort ends children in the group, in their own session, orphaned, or with no environment", async () => {
  const detached = (options) =>
    `node -e 'const c = child_process.spawn("/bin/sleep", ["600"], { detached: true, stdio: "ignore", ${options} }); console.log(String(c.pid));`;
  const command = `sleep 600 & echo $!; ${detached("")} c.unref()'; ${detached("env: {}")}' & wait`;
  const controller = new AbortController();
  const hear = (output) => output.match(/\d+\n/g)?.length === 3 && controller.abort();
  const { ending, pids } = await run(command, { signal: controller.signal, hear });
  expect([ending.kind, pids.length, pids.filter(isAlive)]).toEqual(["cancelled", 3, []]);
});

test("what a command leaves in the background holds nothing up, and is ended on request", async () => {
  const [spared] = (await run("sleep 600 & echo $!")).pids;
  expect(isAlive(spared)).toBe(true);
  process.kill(Number(spared));
  const [ended] = (await run("sleep 600 & echo $!", { endLeftovers: true })).pids;
  await eventually(() => expect(isAlive(ended)).toBe(false));
});

test("a listener that throws ends the command, and the error comes through", async () => {
  const hear = (pid) => {
    throw new Error(pid.trim());
  };
  const { message } = await run("echo $$; exec sleep 600", { hear }).catch((error) => error);
  expect([/^\d+$/.test(message), isAlive(message)]).toEqual([true, false]);
});
