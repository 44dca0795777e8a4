// Usage: node bench/report/run.mjs [records]    After `npm run build`.
// Times `pawl report`, whole process. One real turn is recorded, and its records and snapshots are copied to fill a night.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const [ROUNDS, TARGET_MS, SESSIONS, CALLS_A_TURN] = [5, 2000, 32, 10];
const count = Number(process.argv[2] ?? 100_000);
const cli = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-")));
const [project, journal, snapshots] = ["shop", ".pawl/journal", ".pawl/snapshots"].map((name) => path.join(home, name));

const pawl = (args, input = "") =>
  execFileSync(process.execPath, [cli, ...args], {
    cwd: project,
    env: { HOME: home, PATH: process.env.PATH },
    input,
    maxBuffer: 2 ** 28,
  });

/** A prompt, ten calls of which two write a file, and a stop. */
function recordTurn() {
  const send = (name, fields) =>
    pawl(
      ["hook", "claude-code"],
      JSON.stringify({ session_id: "SESSION", cwd: project, hook_event_name: name, ...fields }),
    );
  fs.mkdirSync(project);
  execFileSync("git", ["init", "-q", project]);
  send("UserPromptSubmit", { prompt: "Make the cart faster" });
  for (let at = 0; at < CALLS_A_TURN; at++) {
    const writes = at % 5 === 0;
    const call = {
      tool_name: "Bash",
      tool_input: { command: writes ? `echo a > ${at}-NAME.txt` : `grep -rn ${at} .` },
      tool_use_id: `${at}`,
    };
    send("PreToolUse", call);
    if (writes) fs.writeFileSync(path.join(project, `${at}-NAME.txt`), "a\n");
    send("PostToolUse", { ...call, tool_response: {} });
  }
  send("Stop");
}

function fillNight() {
  const file = path.join(
    journal,
    fs.readdirSync(journal).find((name) => name.endsWith(".jsonl")),
  );
  const turn = fs.readFileSync(file, "utf8");
  const taken = fs.readdirSync(snapshots).filter((name) => name.endsWith(".json"));
  const texts = taken.map((name) => fs.readFileSync(path.join(snapshots, name), "utf8"));
  const ids = new RegExp(texts.map((text) => JSON.parse(text).id).join("|"), "g");
  const turns = Math.ceil(count / turn.split("\n").filter(Boolean).length);
  for (let at = 1; at < turns; at++) {
    const renamed = (text) =>
      text
        .replace(ids, (id) => id.slice(0, 3) + at.toString(16).padStart(5, "0"))
        .replaceAll("SESSION", `s${at % SESSIONS}`)
        .replaceAll("NAME", at);
    fs.appendFileSync(file, renamed(turn));
    for (const [index, name] of taken.entries())
      fs.writeFileSync(path.join(snapshots, renamed(name)), renamed(texts[index]));
  }
}

try {
  recordTurn();
  fillNight();
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    pawl(["report"]);
    return performance.now() - start;
  });
  const median = times.sort((a, b) => a - b)[ROUNDS >> 1];
  const { agents } = JSON.parse(pawl(["report", "--json"]));
  const files = agents.reduce((sum, agent) => sum + agent.files.length, 0);
  console.log(
    `${count} records, ${fs.readdirSync(snapshots).length} snapshots, ${agents.length} agents, ${files} files changed`,
  );
  console.log(
    `${median.toFixed(0)} ms, median of ${ROUNDS}, against ${TARGET_MS} ms; ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`,
  );
  if (median > TARGET_MS) process.exitCode = 1;
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
