// Usage: npm run bench [-- ordinary|rules|failure|repository|recorder|growth|memory ...]
// Builds Pawl and measures whole processes by the clock, in throwaway homes. Exits 1 if a target is missed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const peerFolder = fileURLToPath(new URL("../peer", import.meta.url));
const peer = path.join(peerFolder, "node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
if (!fs.existsSync(peer)) execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: peerFolder, stdio: "inherit" });

// Where it can, the run starts again with no network but loopback, so the peer is offline.
const OFFLINE = ["-rn", "sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"];
const isOffline = Object.keys(os.networkInterfaces()).length === 1;
if (!isOffline && spawnSync("unshare", [...OFFLINE, "true"]).status === 0) {
  process.exit(spawnSync("unshare", [...OFFLINE, ...process.argv], { stdio: "inherit" }).status ?? 1);
}

const { check, ms, paired, show } = await import("./measure.mjs");
const { cli, Stage } = await import("./stage.mjs");

const COLD = { resident: { enabled: false } };
const ORDINARY = "git status && git log --oneline 2>&1 | tail -20";
const RECORDED = "git status && npm test 2>&1 | tail -20";

const passes = (stage, event) => () => assert.doesNotMatch(stage.send(event), /permissionDecision|"block"/);

async function ordinary() {
  const [warm, cold, other] = [new Stage(), new Stage(COLD), new Stage(COLD)];
  await warm.warm();
  const node = (args, command = ORDINARY) => other.run(process.execPath, args, JSON.stringify(other.bash(command)));
  const peerArgs = [peer, "hook", "--coding-cli"];
  assert.match(node(peerArgs, "git push --force"), /deny/);
  assert.match(warm.send(warm.bash("cat .env")), /deny/);

  const tasks = {
    "A bare Node": () => node(["-e", "0"]),
    "cc-safety-net 2.4.5": () => assert.equal(node(peerArgs), ""),
    "sh and bash with nothing to do": () => other.run("/bin/sh", ["-c", "/bin/bash -p /dev/null; exit 0"]),
    "Installed hook": passes(warm, warm.bash(ORDINARY)),
    "Installed hook, resident off": passes(cold, cold.bash(ORDINARY)),
    "pawl hook claude-code": () => node([cli, "hook", "claude-code"]),
    "Installed hook, before a call that is recorded": passes(warm, warm.bash(RECORDED)),
    "Installed hook, after it": passes(warm, warm.after(RECORDED)),
  };
  const times = await paired(tasks, 300, 10);
  for (const [name, { median, p99 }] of Object.entries(times)) show(name, `${ms(median)}, 99th percentile ${ms(p99)}`);
  const [, peerTime, floor, installed, withoutResident, direct, before, after] = Object.values(times);
  const share = ({ median }) => median / peerTime.median;
  check("A call that only reads, installed / peer", share(installed), 0.1);
  check("Before a recorded call / peer", share(before), 0.2);
  check("pawl hook, cold / peer", share(direct), 0.8);
  show("After a recorded call / peer", `${share(after).toFixed(2)}x`);
  show("Installed, with the resident off / peer", `${share(withoutResident).toFixed(2)}x`);
  show("sh and bash with nothing to do / peer", `${share(floor).toFixed(2)}x`);
}

/** Rules of each kind, as an import leaves them in a project's config. */
function withRules(stage, count) {
  const sentences = [
    (n) => `Never run \`make task${n}\`.`,
    (n) => `Do not use \`git log --option${n}\`.`,
    (n) => `Never push to \`release/${n}\`.`,
    (n) => `Do not edit \`lib/generated${n}/\`.`,
    (n) => `Do not use \`legacy.call${n}()\`.`,
  ];
  stage.write({ "AGENTS.md": Array.from({ length: count }, (_, n) => `- ${sentences[n % 5](n)}\n`).join("") });
  stage.write({ "../.pawl/model-consent.json": JSON.stringify({ v: 1, agreed: false }) });
  const { added } = JSON.parse(stage.run(process.execPath, [cli, "rules", "import", "--yes", "--json"]));
  assert.equal(added.length, count);
  assert.match(stage.send(stage.bash("make task0")), /"deny"/);
  return stage;
}

async function rules() {
  for (const [name, config] of [
    ["Installed hook", {}],
    ["Resident off", COLD],
  ]) {
    // The second home without rules shows how far two that are alike can differ.
    const stages = { none: new Stage(config), twin: new Stage(config), many: withRules(new Stage(config), 200) };
    if (config !== COLD) await Promise.all(Object.values(stages).map((stage) => stage.warm()));
    const editIn = (stage) =>
      stage.event("PreToolUse", {
        tool_name: "Write",
        tool_input: { file_path: "lib/new.js", content: "export {};\n".repeat(100) },
        tool_use_id: "t",
      });
    for (const [call, eventIn] of [
      ["a command", (stage) => stage.bash(ORDINARY)],
      ["an edit", editIn],
    ]) {
      const tasks = Object.entries(stages).map(([key, stage]) => [key, passes(stage, eventIn(stage))]);
      const { none, twin, many } = await paired(Object.fromEntries(tasks), config === COLD ? 100 : 300, 10);
      check(
        `${name}, ${call}: ${ms(none.median)} and ${ms(twin.median)}, then ${ms(many.median)}`,
        many.median / none.median,
        1.05,
      );
    }
  }
}

/** A command as Claude Code runs it: after the session's script, and with its output in a file. */
async function failure() {
  const rows = await Promise.all(
    [{}, COLD].map(async (config) => {
      const stage = new Stage(config);
      if (config !== COLD) await stage.warm();
      const [script, output] = ["session.sh", "tasks/a.output"].map((name) => path.join(stage.home, name));
      fs.mkdirSync(path.dirname(output));
      stage.env.CLAUDE_ENV_FILE = script;
      stage.send(stage.event("SessionStart", { source: "startup" }));
      stage.write({ "server.log": `${"A line of a server's log.\n".repeat(200)}postgres://app:Zq7x81Kd0w@db/shop\n` });
      const running = (start, command) => () => {
        const file = fs.openSync(output, "w");
        const options = { cwd: stage.project, env: stage.env, stdio: ["ignore", file, file] };
        spawnSync("/bin/bash", ["-c", `${start}\n: && eval '${command}' && pwd -P >/dev/null`], options);
        fs.closeSync(file);
        assert.equal(
          fs.readFileSync(output, "utf8").includes("pawl:redacted"),
          start !== "" && command.endsWith("false"),
        );
      };
      return (command) =>
        paired({ without: running("", command), trapped: running(fs.readFileSync(script, "utf8"), command) }, 200, 10);
    }),
  );
  const added = async (row, command) => {
    const { without, trapped } = await rows[row](command);
    return trapped.median - without.median;
  };
  show("Added to a command that succeeds, by its subshell", ms(await added(0, "cat server.log")));
  check("Added to a command that fails", await added(0, "cat server.log; false"), 100, " ms");
  show("The same with the resident off", ms(await added(1, "cat server.log; false")));
}

async function repository() {
  const stage = new Stage();
  for (let n = 0; n < 50_000; n++) stage.write({ [`src/m${n % 50}/p${n % 1000}/f${n}.js`]: `export default ${n};\n` });
  stage.commit();
  stage.write({ "src/m1/p1/f1.js": "changed\n", "notes/draft.md": "The only copy.\n" });
  await stage.warm();
  const medianOf = async (tasks) => {
    const { status, ...others } = await paired({ status: () => stage.git("status"), ...tasks }, 21);
    show("git status", ms(status.median));
    return Object.entries(others).map(([name, { median }]) => [`${name}, ${ms(median)}`, median / status.median]);
  };
  const silent = (event) => () => assert.equal(stage.send(event), "");
  const looks = await medianOf({
    "A look before an unknown program": silent(stage.bash("frobnicate")),
    "A look after it": silent(stage.after("frobnicate")),
    "A look at a prompt": silent(stage.event("UserPromptSubmit", { prompt: "Go" })),
  });
  for (const [name, ratio] of looks) check(name, ratio, 1.5);

  // Nobody attends, so no watcher shares the processor with what is timed.
  stage.env.CLAUDE_CODE_SESSION_ATTENDED = "0";
  const stopped = (command) => () => assert.match(stage.send(stage.bash(command)), /"deny"/);
  const commands = ["git reset --hard", "rm -rf notes", "rm -rf src"];
  for (const [name, ratio] of await medianOf(Object.fromEntries(commands.map((each) => [each, stopped(each)]))))
    check(name, ratio, 2);
}

async function recorder() {
  const megabytesIn = ({ state }) =>
    Number.parseInt(execFileSync("du", ["-sk", "--exclude=runtime", state]), 10) / 1024;
  const calling = (stage, work) => {
    const notice = stage.send(stage.bash("frobnicate"));
    work();
    return notice + stage.send(stage.after("frobnicate"));
  };

  const beside = new Stage();
  await beside.warm();
  const sql = (statement) =>
    beside.run("python3", [
      "-c",
      "import sqlite3, sys; sqlite3.connect('app.db').executescript(sys.argv[1])",
      statement,
    ]);
  const rows = (count) =>
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count}) INSERT INTO t SELECT randomblob(1000) FROM n;`;
  beside.write({ ".git/info/exclude": "app.db*\n" });
  sql(`CREATE TABLE t(x); ${rows(19_400)}`);
  show("The database", `${(fs.statSync(path.join(beside.project, "app.db")).size / 2 ** 20).toFixed(0)} MB`);
  for (let turn = 0; turn < 30; turn++) {
    beside.send(beside.event("UserPromptSubmit", { prompt: "Go" }));
    assert.equal(
      calling(beside, () => sql(`${rows(20)} UPDATE t SET x = randomblob(1000) WHERE rowid % 970 = ${turn};`)),
      "",
    );
  }
  check("Kept after 30 turns that each change 40 rows", megabytesIn(beside), 100, " MB");

  const large = new Stage();
  await large.warm();
  const fill = (name, megabytes) => {
    for (let n = 0; n < megabytes; n++) fs.appendFileSync(path.join(large.project, name), randomBytes(2 ** 20));
  };
  fill("huge.bin", 1024);
  fill("model.bin", 150);
  assert.match(large.send(large.event("UserPromptSubmit", { prompt: "Go" })), /no copy.*huge\.bin/);
  for (let call = 0; call < 10; call++) calling(large, () => ["huge.bin", "model.bin"].map((name) => fill(name, 1)));
  check("The resident's peak beside files of 1 GB and 150 MB", large.residents()[0].peak, 150, " MB");

  const images = new Stage();
  await images.warm();
  images.write({ ".git/info/exclude": "images/\n" });
  for (let n = 0; n < 20_000; n++) images.write({ [`images/${n}.png`]: randomBytes(2000) });
  const { look } = await paired({ look: () => images.send(images.event("UserPromptSubmit", { prompt: "Go" })) }, 11);
  show("A look beside 20,000 ignored images", ms(look.median));
}

function fillJournal(stage, records) {
  stage.send(stage.bash(ORDINARY));
  const dir = path.join(stage.state, "journal");
  const [name] = fs.readdirSync(dir);
  const line = `${fs.readFileSync(path.join(dir, name), "utf8").trim().split("\n").at(-1)}\n`;
  for (let part = 1; part <= records / 20_000; part++) {
    fs.writeFileSync(path.join(dir, name.replace(/\d{6}/, String(part).padStart(6, "0"))), line.repeat(20_000));
  }
}

async function growth() {
  const { memoryTexts } = await import("../memory/data.mjs");
  const [small, large] = [new Stage(), new Stage()];
  await Promise.all([small.warm(), large.warm()]);
  const compare = async (name, limit, task, rounds = 31) => {
    const { one, ten } = await paired({ one: task(small, 1), ten: task(large, 10) }, rounds);
    check(`${name}: ${ms(one.median)}, then ${ms(ten.median)}`, ten.median / one.median, limit);
  };
  const script = (line, count) => Array.from({ length: count }, (_, n) => line.replaceAll("#", n)).join("\n");
  const heredoc = (lines) => `cat > notes.txt <<'EOF'\n${script("Line # of a long document, with words.", lines)}\nEOF`;
  await compare("100 commands", 11, (stage, by) => passes(stage, stage.bash(script("grep -c x# a.js | wc", 100 * by))));
  await compare("A 100 KB heredoc", 11, (stage, by) => passes(stage, stage.bash(heredoc(2400 * by))));

  for (const [stage, by] of [
    [small, 1],
    [large, 10],
  ]) {
    fillJournal(stage, 20_000 * by);
    stage.remember(memoryTexts(1000 * by));
  }
  const command =
    (...args) =>
    (stage) =>
    () =>
      stage.run(process.execPath, [cli, ...args]);
  await compare("Searching 20,000 records", 11, command("log", "--verdict", "deny"), 7);
  await compare("Searching 1,000 memories", 11, command("memory", "search", "cache deploy"), 7);
  await compare("A call, with those", 1.1, (stage) => passes(stage, stage.bash(ORDINARY)), 201);
  await compare("A prompt, with those", 11, (stage) =>
    passes(stage, stage.event("UserPromptSubmit", { prompt: "Fix the cache" })),
  );
}

/** Speaks the resident's protocol directly, because 100,000 shells would only measure bash. */
function ask({ port, callerToken }, stage, event) {
  const exports = Object.entries(stage.env).map(([name, value]) => `declare -x ${name}="${value}"\n`);
  const call = [exports.join(""), "claude-code", "block", stage.project, JSON.stringify(event), ""].join("\0");
  return new Promise((resolve, reject) => {
    let heard = "";
    const socket = net.connect(port, "127.0.0.1", () => socket.write(`${callerToken}\n`));
    socket.once("data", () => socket.write(call)).on("data", (chunk) => (heard += chunk));
    socket.on("error", reject).on("end", () => resolve(heard.trimEnd().split("\n").at(-1)));
  });
}

async function memory() {
  const stage = new Stage();
  await stage.warm();
  const [address] = stage.residents();
  const output = (n) => `Result ${n}: ${n % 100 === 1 ? `postgres://app:Zq${n}x81Kd0w@db/shop` : "fine"}\n`.repeat(20);
  const eventOf = (n) => {
    const call = {
      ...stage.bash(n % 50 ? `grep -rn name${n} src | head -${n}` : "cat .env"),
      session_id: `s${n >> 10}`,
    };
    return n % 2 ? { ...call, hook_event_name: "PostToolUse", tool_response: { stdout: output(n) } } : call;
  };
  const megabytes = () => Number(stage.run("ps", ["-o", "rss=", "-p", address.pid])) / 1024;
  const samples = [];
  for (let n = 1; n <= 100_000; n++) {
    assert.match(await ask(address, stage, eventOf(n)), /^0/);
    if (n % 1000 === 0) samples.push(megabytes());
  }
  const peakOf = (from, to) => Math.max(...samples.slice(from, to));
  show(
    "Its peak in each 20,000 calls",
    [0, 20, 40, 60, 80].map((n) => `${peakOf(n, n + 20).toFixed(0)} MB`).join(", "),
  );
  check("The resident's peak", peakOf(0, 100), 120, " MB");
  check("The last 20,000 calls / the second", peakOf(80, 100) / peakOf(20, 40), 1.05);
}

const PARTS = {
  ordinary: ["An ordinary command", ordinary],
  rules: ["No rules, then 200", rules],
  failure: ["The trap that redacts a failing command", failure],
  repository: ["A repository of 50,000 files, against git status", repository],
  recorder: ["The recorder beside large files", recorder],
  growth: ["Ten times as much", growth],
  memory: ["100,000 calls that only read", memory],
};

const machine = `${os.availableParallelism()} x ${os.cpus()[0].model}, load ${os.loadavg()[0]}`;
console.log(`Node ${process.version}, ${machine}, ${isOffline ? "offline" : "NOT offline"}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  assert.ok(PARTS[name], `There is no part "${name}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  console.log(`\n${PARTS[name][0]}`);
  await PARTS[name][1]();
}
