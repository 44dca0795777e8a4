// Drives the built product. Every function takes a fixture (see fixture.ts), and runs in its project, with its home.
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inject } from "vitest";
import { RULE_IDS } from "../../src/assess/rules/index.ts";
import { installer as claudeCodeInstaller } from "../../src/hosts/claude-code/install.ts";
import { buildAt } from "../../src/runtime/install/build.ts";
import { installRuntime } from "../../src/runtime/install/runtime.ts";
import { planRegistering, register } from "../../src/runtime/install/settings.ts";
import { writeStarter } from "../../src/runtime/install/starter.ts";
import { loadUserConfig } from "../../src/system/config/load.ts";
import { storeConsent } from "../../src/system/models/consent.ts";
import { placeAt } from "../../src/system/place.ts";
import { lazy } from "../../src/system/values.ts";
import { emptyHome } from "./fixture.ts";
import { runnerFor } from "./runner/index.ts";
import { lastingDir } from "./temp.ts";

export const dist = inject("dist");
export const cli = path.join(dist, "cli.cjs");

const settingsOf = (fixture, { cwd = fixture.project, env }) => ({ cwd, env: { ...fixture.env, ...env } });

/** Runs a program to its end. Options: `input`, `cwd`, and `env` to add to the fixture's. */
export function run(fixture, program, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    ...settingsOf(fixture, options),
    input: options.input ?? "",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 170_000,
  });
  if (error && error.code !== "EPIPE") throw error;
  return { status, stdout, stderr };
}

/** As `run`, without waiting: returns the `child`, and `done` for its result. `input: null` leaves stdin open. */
export function start(fixture, program, args, options = {}) {
  const child = spawn(program, args, settingsOf(fixture, options));
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}); // a program may exit without reading
  if (options.input !== null) child.stdin.end(options.input ?? "");
  const done = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
  return { child, output, done };
}

/** As `start`, for shell commands that need a terminal. What is written to the child is typed into it. */
export function startAtTerminal(fixture, commands, options = {}) {
  const script = `stty cols 200 rows 50; ${commands}`;
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", script] : ["-qec", script, "/dev/null"];
  return start(fixture, "script", args, { ...options, input: null });
}

/** Runs `pawl` in a process of its own, for a test of what only a process has: its start, its streams, its end. */
export const spawnPawl = (fixture, args, options) => run(fixture, process.execPath, [cli, ...args], options);

export const startPawl = (fixture, args, options) => start(fixture, process.execPath, [cli, ...args], options);

const runner = runnerFor(dist);

/** With PAWL_TEST_PROCESSES=1 every run gets a process, which shows whether the runner is why a test passes or fails. */
const needsProcess = () => runner.isBusy || process.env.PAWL_TEST_PROCESSES === "1";

const jobOf = (fixture, args, options = {}) => ({ args, input: options.input ?? "", ...settingsOf(fixture, options) });

/** Runs the built `pawl` to its end, in the shared runner. */
export const pawl = (fixture, args, options) =>
  needsProcess() ? spawnPawl(fixture, args, options) : runner.runSync(jobOf(fixture, args, options));

/** As `pawl`, but leaves this process free to serve. Of runs that overlap, the later ones get a process each. */
export const pawlAsync = (fixture, args, options) =>
  needsProcess() ? startPawl(fixture, args, options).done : runner.run(jobOf(fixture, args, options));

export function runtimeFile({ state }, name = "") {
  const { runtime } = JSON.parse(fs.readFileSync(path.join(state, "install.json"), "utf8"));
  return path.join(state, "runtime", runtime.folder, name);
}

export function cacheFile(fixture) {
  const name = fs.readdirSync(runtimeFile(fixture)).find((file) => file.endsWith(".cache"));
  return runtimeFile(fixture, name ?? "no.cache");
}

/** Runs `pawl init` for Claude Code, and throws if that fails. */
export function init(fixture, options) {
  const result = pawl(fixture, ["init", "--host", "claude-code", "--yes"], options);
  if (result.status !== 0) throw new Error(`pawl init failed:\n${result.stdout}${result.stderr}`);
  return fixture;
}

/** The code cache that the first call through a runtime leaves in it. */
const codeCache = lazy(() => cacheFile(init(emptyHome("home", lastingDir()))));

/** Leaves what `init` leaves, without its trial calls, which take most of its time. For tests of other things. */
export function install(fixture, options = {}) {
  const place = placeAt({ home: fixture.home, ...settingsOf(fixture, options) });
  const change = planRegistering(place, claudeCodeInstaller);
  installRuntime(place, buildAt(dist));
  writeStarter(place, buildAt(dist));
  register(place, change);
  storeConsent(place.state, true);
  loadUserConfig(place, RULE_IDS); // which keeps a copy of a valid one
  fs.copyFileSync(codeCache(), runtimeFile(fixture, path.basename(codeCache())));
  return fixture;
}

/** A Claude Code payload. */
export const event = (fixture, name, fields = {}) => ({
  session_id: "session-1",
  transcript_path: path.join(fixture.home, "transcript.jsonl"),
  cwd: fixture.project,
  hook_event_name: name,
  ...fields,
});

export const toolCall = (fixture, name, input, fields = {}) =>
  event(fixture, "PreToolUse", { tool_name: name, tool_input: input, tool_use_id: "toolu_1", ...fields });

export const bashCall = (fixture, command, fields) => toolCall(fixture, "Bash", { command }, fields);

/** Adds what Claude Code would make of a hook's result: the parsed `reply`, a `verdict` and its `reason`. */
export function interpret(result) {
  const reply = result.stdout.trim() ? JSON.parse(result.stdout) : {};
  const { permissionDecision, permissionDecisionReason } = reply.hookSpecificOutput ?? {};
  const verdict = result.status === 2 || reply.decision === "block" ? "deny" : (permissionDecision ?? "pass");
  const reason = result.status === 2 ? result.stderr : (permissionDecisionReason ?? reply.reason);
  return { ...result, reply, verdict, reason };
}

const hookOptions = (fixture, payload, options) => ({
  ...options,
  input: typeof payload === "string" || payload === null ? payload : JSON.stringify(payload),
  env: { CLAUDE_PROJECT_DIR: fixture.project, ...options.env },
});

/** Sends a payload, as an object or as raw text, to `pawl hook claude-code`. */
export const hook = (fixture, payload, options = {}) =>
  interpret(pawl(fixture, ["hook", "claude-code"], hookOptions(fixture, payload, options)));

/** As `hook`, in a process of its own. */
export const spawnHook = (fixture, payload, options = {}) =>
  interpret(spawnPawl(fixture, ["hook", "claude-code"], hookOptions(fixture, payload, options)));

export const settingsFile = (fixture) => path.join(fixture.home, ".claude/settings.json");

/** The command line that `init` registered for an event. */
export function installedCommand(fixture, name) {
  const groups = JSON.parse(fs.readFileSync(settingsFile(fixture), "utf8")).hooks[name];
  return groups.flatMap(({ hooks }) => hooks).find(({ command }) => command.includes("hook.bash")).command;
}

const shellArgs = (fixture, payload, { event = payload.hook_event_name }) => ["-c", installedCommand(fixture, event)];

/** Sends a payload to the command that `init` registered, as Claude Code does. Raw text needs the option `event`. */
export const installedHook = (fixture, payload, options = {}) =>
  interpret(run(fixture, "/bin/sh", shellArgs(fixture, payload, options), hookOptions(fixture, payload, options)));

/** As `installedHook`, without waiting. */
export function startInstalledHook(fixture, payload, options = {}) {
  const started = start(
    fixture,
    "/bin/sh",
    shellArgs(fixture, payload, options),
    hookOptions(fixture, payload, options),
  );
  return { ...started, done: started.done.then(interpret) };
}
