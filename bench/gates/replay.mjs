// Usage: node bench/gates/replay.mjs <clone> <gate command> [commits] [path to cli.cjs]
// Replays a project's latest commits that touch tests, each as one agent's turn, behind a gate that runs its real suite.
// The clone needs its dependencies installed. It is copied first, and stays as it is. This runs the project's code.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const built = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const [clone, run, commits = "50", cli = built] = process.argv.slice(2);
if (!run) throw new Error("Give a clone and the command that runs its tests.");

const home = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), "pawl-replay-")));
const project = join(home, "project");
const env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home };
const git = (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8" }).trim();

function turnOf(commit) {
  const send = (name, fields) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: commit, cwd: project, ...fields });
    const reply = execFileSync(process.execPath, [resolve(cli), "hook", "claude-code"], { cwd: project, env, input });
    return JSON.parse(reply.toString() || "{}");
  };
  const call = { tool_name: "Bash", tool_input: { command: "./work" }, tool_use_id: "toolu_1" };
  git("checkout", "-qf", "--detach", `${commit}^`);
  git("clean", "-qfd");
  send("UserPromptSubmit", { prompt: "Go on." });
  send("PreToolUse", call);
  git("read-tree", "-u", "--reset", commit);
  send("PostToolUse", { ...call, tool_response: {} });
  return send("Stop", {});
}

function outcomeOf({ reason, systemMessage = "" }) {
  if (reason) return /The gate .* failed/.test(reason) ? "refused, red" : "refused, weakened";
  if (systemMessage.startsWith("Pawl: gates passed")) return "passed";
  if (systemMessage.includes("as it already did")) return "red before";
  return /fails on the new code/.test(systemMessage) ? "shown" : "unverified";
}

try {
  fs.cpSync(clone, project, { recursive: true, verbatimSymlinks: true });
  fs.mkdirSync(join(home, ".pawl"));
  const config = { gates: [{ name: "tests", run }], memory: { enabled: false } };
  fs.writeFileSync(join(home, ".pawl/config.json"), JSON.stringify(config));
  const tests = ["*_test.*", "*.test.*", "test/", "tests/"];
  const counts = {};
  for (const commit of git("log", "--no-merges", "--format=%h", `-${commits}`, "--", ...tests).split("\n")) {
    const reply = turnOf(commit);
    const outcome = outcomeOf(reply);
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    console.log(`## ${outcome}: ${git("log", "-1", "--format=%h %s", commit)}`);
    if (outcome !== "passed") console.log(reply.reason ?? reply.systemMessage);
  }
  console.log(counts);
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
