import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/fixture.ts";
import { agentIn, BUGGY, newTurn, passed, refused, unverified } from "../support/gated.ts";
import { isRunning } from "../support/installed.ts";
import { install, installedHook, pawl } from "../support/product.ts";
import { eventually } from "../support/wait.ts";

/** Hangs, ignores SIGTERM, and starts one child in its group and one in a session of its own. */
const HANG = `const { spawn } = require("node:child_process");
process.on("SIGTERM", () => {});
const pids = [false, true].map((detached) => spawn("sleep", ["600"], { detached }).pid);
require("node:fs").writeFileSync(process.env.HOME + "/pids", [process.pid, ...pids].join(" "));
setInterval(() => {}, 1000);
`;

const pidsOf = (fixture) => fixture.homeText("pids").split(" ").map(Number);

function hungTurn(gate) {
  const turn = newTurn({ run: "[ -e ~/mended ] || node hang.js", gate, files: { "hang.js": HANG } });
  turn.agent.writes("README.md", "# Shop\n");
  return turn;
}

async function midRun() {
  const { fixture, agent } = hungTurn();
  const stop = agent.startsToStop();
  await eventually(() => expect(pidsOf(fixture)).toHaveLength(3));
  return { fixture, agent, stop };
}

test("a hung suite times out as unverified, and leaves no process behind", () => {
  const { fixture, agent } = hungTurn({ timeout: 5 });
  expect(agent.stops()).toMatchObject(unverified(/timed out after 5 s/));
  expect(pidsOf(fixture).map(isRunning)).toEqual([false, false, false]);
});

test("SIGTERM to the hook ends the whole tree, and the next stop takes over its lock", async () => {
  const { fixture, agent, stop } = await midRun();
  stop.child.kill("SIGTERM");
  await stop.done;
  expect(pidsOf(fixture).filter(isRunning)).toEqual([]);
  writeFiles(fixture.home, { mended: "" });
  expect(agent.stops()).toMatchObject(passed);
});

test("SIGKILL to the hook still ends the gate's group, and an agent that was waiting runs the gate itself", async () => {
  const { fixture, agent, stop } = await midRun();
  const [suite, child, daemon] = pidsOf(fixture);
  const waiting = agent.startsToStop();
  writeFiles(fixture.home, { mended: "" });
  stop.child.kill("SIGKILL");
  process.kill(daemon);
  expect(await waiting.done).toMatchObject(passed);
  await eventually(() => expect([suite, child].filter(isRunning)).toEqual([]));
});

test("a pause ends a gate that is running", async () => {
  const { fixture, stop } = await midRun();
  pawl(fixture, ["pause", "1h"]);
  expect(await stop.done).toMatchObject(unverified(/paused/));
  expect(pidsOf(fixture).filter(isRunning)).toEqual([]);
});

test("parallel agents, and a hook that is registered twice, share one run", async () => {
  const { fixture, agent } = newTurn({ run: "until [ -e ~/go ]; do sleep 0.05; done; node --test" });
  const other = agentIn(fixture, { session_id: "session-2" });
  other.writes("README.md", "# Shop\n");
  agent.writes("cart.js", BUGGY);
  // Each hook says when it has found the run that another began.
  const noteWait = `const fs = require("node:fs"), write = fs.writeFileSync;
    fs.writeFileSync = (file, ...rest) => {
      try { write(file, ...rest); }
      catch (error) { if (/results.*lock$/.test(file)) write(process.env.HOME + "/waiting-" + process.pid, ""); throw error; }
    };`;
  writeFiles(fixture.home, { "note-wait.cjs": noteWait });
  const env = { NODE_OPTIONS: `--require ${fixture.home}/note-wait.cjs` };
  const started = [agent, agent, other].map((each) => each.startsToStop(env).done);
  await eventually(() =>
    expect(fs.readdirSync(fixture.home).filter((name) => name.startsWith("waiting-"))).toHaveLength(2),
  );
  writeFiles(fixture.home, { go: "" });
  const stops = await Promise.all(started);
  expect(stops).toMatchObject(Array(3).fill(refused(/attempt 1 of.*adds prices/s)));
  expect(fixture.runs()).toBe(2); // the second is on the starting tree
});

test("a gate may outlast the launcher's deadline", () => {
  const { fixture, agent } = newTurn({ run: "sleep 6; node --test" });
  const launcher = path.join(install(fixture).state, "hook.bash");
  const script = fs.readFileSync(launcher, "utf8");
  expect(script).toContain("pawl_deadline=15");
  fs.writeFileSync(launcher, script.replace("pawl_deadline=15", "pawl_deadline=4"));
  agent.writes("cart.js", BUGGY);
  expect(installedHook(fixture, agent.stopPayload)).toMatchObject(refused(/adds prices/));
});
