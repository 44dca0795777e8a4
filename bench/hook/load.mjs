// Usage: node bench/hook/load.mjs [calls of the hook]
// 32 agents call the installed hook at once, four of them in one work tree, while the resident is killed, config is
// rewritten and the runtime is upgraded. It needs Linux.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, run } from "./agent.mjs";
import { check, show } from "./measure.mjs";
import { cli, root, Stage } from "./stage.mjs";

const AGENTS = 32;
const SHARING = 4;
const CALLS = Number(process.argv[2] ?? 20_000);

/** They all come in the first two fifths of the run, so that one resident lives long enough to show a leak. */
const FAULTS = Math.min(Math.ceil(CALLS / 700), 20);
const CALLS_PER_FAULT = (CALLS * 0.4) / FAULTS;

/** In a shorter run, V8 is still compiling and sizing its heap. */
const CALLS_TO_SETTLE = 50_000;

const configOf = (n) => ({ rules: { commands: [{ program: "deploy", verdict: "deny", reason: `Version ${n}` }] } });
const stage = new Stage(configOf(0));
const pawl = (cwd, ...args) =>
  run(process.execPath, [cli, ...args], { cwd, env: { ...stage.env, CLAUDE_PROJECT_DIR: cwd }, maxBuffer: 2 ** 28 });

const bin = path.join(root, "bin");
fs.mkdirSync(bin);
fs.writeFileSync(path.join(bin, "frobnicate"), '#!/bin/sh\nrm "./$1" && echo "$2" > report.txt\n', { mode: 0o755 });
stage.env.PATH += `:${bin}`;

function ownTree(number) {
  const tree = path.join(stage.home, `tree-${number}`);
  stage.git("worktree", "add", "-q", "--detach", tree);
  fs.copyFileSync(path.join(stage.project, ".env"), path.join(tree, ".env"));
  return tree;
}

const agents = Array.from({ length: AGENTS }, (_, n) => new Agent(stage, n, n < SHARING ? stage.project : ownTree(n)));
const sum = (count) => agents.reduce((total, agent) => total + count(agent), 0);
const sent = () => sum(({ events }) => events);

const processes = () =>
  execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: 2 ** 26 })
    .split("\n")
    .filter((line) => line.includes(root));
const residents = () => processes().filter((line) => line.includes("start.cjs resident"));

/** A build that differs from the last by one comment. */
async function upgrade(n) {
  const dist = path.join(root, `dist-${n}`);
  await fs.promises.cp(path.dirname(cli), dist, { recursive: true });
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

async function killResident() {
  for (const deadline = Date.now() + 120_000; stage.residents().length === 0; await sleep(50))
    assert.ok(Date.now() < deadline, "No resident started.");
  for (const { pid } of stage.residents()) await run("/bin/sh", ["-c", `kill -9 ${pid} || true`]);
}

/** Has the next call tidy the recorder's store, as one does every five minutes. */
const ageStore = () => fs.utimesSync(path.join(stage.state, "snapshots/.tidied"), 1, 1);

const faults = { kills: 0, "config rewrites": 0, upgrades: 0 };
let isDisturbed = true;

async function disturb() {
  for (let n = 1; n <= FAULTS; n++) {
    while (sent() < n * CALLS_PER_FAULT) await sleep(20);
    await rewriteConfig(n).then(() => faults["config rewrites"]++);
    ageStore();
    if (n % 4 === 2) await upgrade(n).then(() => faults.upgrades++);
    else await killResident().then(() => faults.kills++);
  }
  isDisturbed = false;
}

/** The resident's size in megabytes, now and at its highest. */
const samples = [];
const sample = () =>
  samples.push(...stage.residents().map((resident) => ({ ...resident, at: sent() / CALLS, time: performance.now() })));

stage.send(stage.event("SessionStart", { source: "startup" }));
await stage.warm();
const start = performance.now();
const sampling = setInterval(sample, 250);
await Promise.all([disturb(), ...agents.map((agent) => agent.work(() => sent() >= CALLS && !isDisturbed))]);
clearInterval(sampling);
const seconds = (performance.now() - start) / 1000;

const listed = (counts) => counts.map(([name, count]) => `${count} ${name}`).join(", ");
const verdicts = ["pass", "ask", "deny"].map((name) => [name, sum((agent) => agent.verdicts[name])]);
console.log(`${sent()} calls by ${AGENTS} agents in ${seconds.toFixed(0)} s, with ${listed(Object.entries(faults))}`);
show("Verdicts, each right and its caller's own", listed(verdicts));

const journal = path.join(stage.state, "journal");
const records = fs
  .readdirSync(journal)
  .filter((name) => name.endsWith(".jsonl"))
  .sort()
  .flatMap((name) => fs.readFileSync(path.join(journal, name), "utf8").match(/^\{.*\}$/gm) ?? [])
  .map((line) => JSON.parse(line));
const recorded = new Set(records.map(({ point, call }) => `${point} ${call}`));
const answered = agents.flatMap((agent) => agent.answered);
const unrecorded = answered.filter((event) => !recorded.has(event));
check(`Of ${answered.length} events of tool calls, not in the journal`, unrecorded.length, 0, "");
for (const event of unrecorded.slice(0, 10)) show("Missing", event);
const failures = path.join(stage.state, "failures.jsonl");
if (fs.existsSync(failures)) show("Pawl's own failures", fs.readFileSync(failures, "utf8"));

const isBack = ({ file, text }) => fs.existsSync(file) && fs.readFileSync(file, "utf8") === text;

/** All of an agent's losses at once, by the id of its first prompt. Where it had company, the first by the id that it was told. */
async function bringBack({ session, cwd, tree, losses: [first] }) {
  if (tree === stage.project) {
    await pawl(tree, "undo", first.snapshot, first.file, "--yes");
    assert.ok(isBack(first), `${first.file} did not come back.`);
  }
  const { trace } = records.find((record) => record.session === session && record.point === "beforePrompt");
  const checkpoint = trace.map(({ facts }) => facts?.snapshot).find(Boolean);
  await pawl(tree, "undo", checkpoint, path.join(cwd, "notes"), "--yes");
}

// Pawl refuses a restore while another is under way.
for (const agent of agents) await bringBack(agent);
const losses = agents.flatMap((agent) => agent.losses);
check(`Of ${losses.length} losses, all told, not brought back`, losses.length - losses.filter(isBack).length, 0, "");

const fifths = [0, 1, 2, 3, 4].map((n) => samples.filter(({ at }) => Math.min(Math.floor(at * 5), 4) === n));
const peaks = fifths.map((each) => Math.max(0, ...each.map(({ megabytes }) => megabytes)));
show("The resident's size in each fifth of the run", peaks.map((peak) => `${peak.toFixed(0)} MB`).join(", "));
check("Its peak", Math.max(...samples.map(({ peak }) => peak)), 150, " MB");
const [first, last] = [fifths[3][0], samples.at(-1)];
if (first)
  show(
    "Calls a second, once the faults were over",
    (((last.at - first.at) * CALLS * 1000) / (last.time - first.time)).toFixed(0),
  );
if (CALLS >= CALLS_TO_SETTLE) {
  check("The last fifth / the one before", peaks[4] / peaks[3], 1.05);
  check("Residents in those two", new Set([...fifths[3], ...fifths[4]].map(({ pid }) => pid)).size, 1, "");
}

// Residents that were replaced leave by themselves, and so do watchers whose call has ended.
for (const deadline = Date.now() + 60_000; processes().length > 1 && Date.now() < deadline; ) await sleep(100);
check("Residents at the end", residents().length, 1, "");
await pawl(stage.project, "uninstall", "--yes");
check("Processes left after uninstall", processes().length, 0, "");
