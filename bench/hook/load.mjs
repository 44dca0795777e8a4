// Usage: node bench/hook/load.mjs [calls]
// 32 agents call the installed hook at once, while the resident is killed, config is rewritten and the runtime is upgraded.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { cli, root, Stage } from "./stage.mjs";

const AGENTS = 32;
const CALLS = Number(process.argv[2] ?? 20_000);
const CALLS_PER_FAULT = Math.floor(CALLS / 21);

const configOf = (n) => ({ rules: { commands: [{ program: "deploy", verdict: "deny", reason: `Version ${n}` }] } });
const stage = new Stage(configOf(0));
const [{ command: hookCommand }] = stage.hooks.PreToolUse[0].hooks;
const run = promisify(execFile);

const processes = () =>
  execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: 2 ** 26 })
    .split("\n")
    .filter((line) => line.includes(root));
const residents = () => processes().filter((line) => line.includes("start.cjs resident"));

/** The same command means something else to each agent, so an answer from another's folder or environment shows. */
function callsOf(agent) {
  const isEven = agent % 2 === 0;
  const cwd = path.join(stage.project, `agent ${agent}`);
  stage.write({ [`agent ${agent}/${isEven ? "draft.md" : "other.md"}`]: `Agent ${agent}'s only copy.\n` });
  const calls = [
    ["git status && ls", "pass"],
    ['cat "$FILE"', isEven ? "pass" : "deny"],
    ["grep -rn TODO . | head", "pass"],
    ["deploy", "deny"],
    ["echo 'rm -rf ~'", "pass"],
    ["rm -f draft.md", isEven ? "ask" : "pass"],
    ["cat ../.env", "deny"],
  ];
  return { cwd, env: { ...stage.env, FILE: isEven ? "draft.md" : "../.env" }, calls };
}

let started = 0;
const answered = new Set();
const tally = { pass: 0, ask: 0, deny: 0, "blocked by a failure": 0 };

async function act(agent) {
  const { cwd, env, calls } = callsOf(agent);
  while (started < CALLS) {
    const id = `call-${started++}-end`;
    const [command, expected] = calls[started % calls.length];
    const event = { ...stage.bash(`${command} ${id}`), cwd, session_id: `agent-${agent}`, tool_use_id: id };
    const running = run("/bin/sh", ["-c", hookCommand], { cwd, env });
    running.child.stdin.on("error", () => {}).end(JSON.stringify(event));
    const { stdout, stderr, code = 0 } = await running.catch((error) => error);
    if (code !== 0) {
      assert.equal(code, 2, `${id} failed open: ${stderr}`);
      tally["blocked by a failure"]++;
      continue;
    }
    const { permissionDecision: verdict = "pass" } = JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
    assert.equal(verdict, expected, `${command} ${id}, by agent ${agent}: ${stdout}`);
    const named = new Set(stdout.match(/call-\d+-end/g));
    assert.deepEqual(
      [...named],
      verdict === "pass" && named.size === 0 ? [] : [id],
      "an answer went to the wrong caller",
    );
    answered.add(id);
    tally[verdict]++;
  }
}

/** A build that differs from the last by one comment. */
async function upgrade(n) {
  const dist = path.join(root, `dist-${n}`);
  fs.cpSync(path.dirname(cli), dist, { recursive: true });
  fs.appendFileSync(path.join(dist, "hook.cjs"), `\n// ${n}\n`);
  const manifest = JSON.parse(fs.readFileSync(path.join(dist, "build.json"), "utf8"));
  manifest.files["hook.cjs"] = createHash("sha256")
    .update(fs.readFileSync(path.join(dist, "hook.cjs")))
    .digest("hex");
  fs.writeFileSync(path.join(dist, "build.json"), JSON.stringify({ ...manifest, id: `${manifest.id}.${n}` }));
  const args = [path.join(dist, "cli.cjs"), "init", "--host", "claude-code", "--yes"];
  await run(process.execPath, args, { cwd: stage.project, env: stage.env });
}

/** In place and in two halves, as a slow editor would. */
async function rewriteConfig(n) {
  const text = JSON.stringify(configOf(n));
  const file = await fs.promises.open(path.join(stage.state, "config.json"), "w");
  for (const half of [text.slice(0, 20), text.slice(20)]) await sleep(20).then(() => file.write(half));
  await file.close();
}

function killResident() {
  const pids = residents().map((line) => Number.parseInt(line, 10));
  execFileSync("sh", ["-c", 'for pid; do kill -9 "$pid" 2>/dev/null; done; true', "sh", ...pids.map(String)]);
  return pids.length;
}

const faults = { kills: 0, "config rewrites": 0, upgrades: 0 };

async function disturb() {
  for (let n = 1; n * CALLS_PER_FAULT < CALLS; n++) {
    while (started < n * CALLS_PER_FAULT) await sleep(20);
    await rewriteConfig(n);
    faults["config rewrites"]++;
    if (n % 5 === 0) await upgrade(n).then(() => faults.upgrades++);
    else if (n % 2 === 1) faults.kills += killResident();
  }
}

await stage.warm();
const start = performance.now();
await Promise.all([disturb(), ...Array.from({ length: AGENTS }, (_, agent) => act(agent))]);
const seconds = (performance.now() - start) / 1000;

const journal = JSON.parse(stage.run(process.execPath, [cli, "log", "--json", "--limit", String(CALLS * 2)]));
const recorded = new Set(journal.map(({ call }) => call));
const lost = [...answered].filter((id) => !recorded.has(id));
// Residents that were replaced leave by themselves.
for (const deadline = Date.now() + 60_000; residents().length > 1 && Date.now() < deadline; ) await sleep(100);
const residentsAtEnd = residents().length;
stage.run(process.execPath, [cli, "uninstall", "--yes"]);
const left = processes();

const listed = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");
console.log(`${CALLS} calls by ${AGENTS} agents in ${seconds.toFixed(0)} s, with ${listed(faults)}`);
console.log(`Each answer was right and its caller's own: ${listed(tally)}`);
console.log(
  `${lost.length} records lost, ${residentsAtEnd} resident at the end, ${left.length} processes left after uninstall`,
);
assert.deepEqual([lost, left], [[], []]);
assert.ok(residentsAtEnd <= 1 && faults.kills > 0 && faults.upgrades > 0);
