// Throwaway homes with Pawl installed in them, and the ways to send them a call.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-")));
export const cli = path.join(root, "dist/cli.cjs");

process.on("exit", () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
process.on("SIGINT", () => process.exit(130));
execFileSync(process.execPath, [here("../../scripts/build.mjs"), path.dirname(cli)], { stdio: "inherit" });

/** About as many variables as a developer's shell has. */
const VARIABLES = Object.fromEntries(
  Array.from({ length: 50 }, (_, n) => [`SETTING_${n}`, `/opt/tool-${n}/share/lib`]),
);

/** Empty for a file that has gone, or whose process has. */
function textOf(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ESRCH"].includes(error.code)) return "";
    throw error;
  }
}

export class Stage {
  constructor(config = {}) {
    this.home = fs.mkdtempSync(path.join(root, "home-"));
    this.project = path.join(this.home, "project");
    this.state = path.join(this.home, ".pawl");
    const PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin`;
    this.env = { ...VARIABLES, HOME: this.home, PATH, LANG: "C.UTF-8", CLAUDE_PROJECT_DIR: this.project };
    this.write({
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`lib/part${n % 20}/file${n}.js`, ""])),
      ".gitignore": ".env\n",
      "../.gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n",
      "../.pawl/config.json": JSON.stringify(config),
    });
    this.git("init", "-q");
    this.commit();
    this.write({ ".env": "API_KEY=not-real-51c09e7ab3d4\n" });
    this.run(process.execPath, [cli, "init", "--host", "claude-code", "--yes"]);
    this.hooks = JSON.parse(fs.readFileSync(path.join(this.home, ".claude/settings.json"), "utf8")).hooks;
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.project, name)), { recursive: true });
      fs.writeFileSync(path.join(this.project, name), text);
    }
  }

  /** Returns what the program printed, and throws unless it exits 0. */
  run(program, args, input = "") {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: this.project,
      env: this.env,
      input,
      maxBuffer: 2 ** 26,
    });
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
    return stdout.toString();
  }

  git = (...args) => this.run("git", args);

  remember(texts) {
    const probe = path.join(root, "probe.cjs");
    const bundling = { bundle: true, platform: "node", mainFields: ["module", "main"] };
    buildSync({ ...bundling, entryPoints: [here("../memory/probe.ts")], outfile: probe });
    this.run(process.execPath, [probe, "fill"], JSON.stringify(texts));
  }

  commit() {
    this.git("add", "-A");
    this.git("commit", "-qm", "Change");
  }

  event(name, fields) {
    const transcript_path = path.join(this.home, "transcript.jsonl");
    const common = { session_id: "bench", transcript_path, cwd: this.project, permission_mode: "default" };
    return { ...common, hook_event_name: name, ...fields };
  }

  bash = (command) =>
    this.event("PreToolUse", { tool_name: "Bash", tool_input: { command, description: "Check" }, tool_use_id: "t" });

  #results = 0;

  /** The output is new each time that the event is sent, or the calls would be stopped as a loop. */
  after = (command) => ({
    ...this.bash(command),
    hook_event_name: "PostToolUse",
    tool_response: { stdout: { toJSON: () => `run ${++this.#results}` } },
  });

  commandFor = (event) => this.hooks[event][0].hooks[0].command;

  /** Sends an event to the command that `init` registered, as Claude Code does. */
  send = (event) => this.run("/bin/sh", ["-c", this.commandFor(event.hook_event_name)], JSON.stringify(event));

  /** The residents that are listening: each one's address, and on Linux its size in `megabytes` and its `peak`. */
  residents() {
    const runtimes = path.join(this.state, "runtime");
    return fs.readdirSync(runtimes).flatMap((name) => {
      const [pid, port, callerToken] = textOf(path.join(runtimes, name, "resident")).split(" ");
      // One that was killed leaves its address behind, and its process id may be given to another.
      const status =
        pid && textOf(`/proc/${pid}/cmdline`).endsWith(`\0resident\0${this.home}\0`)
          ? textOf(`/proc/${pid}/status`)
          : "";
      const [megabytes, peak] = [/VmRSS:\s*(\d+)/, /VmHWM:\s*(\d+)/].map((field) => field.exec(status)?.[1] / 1024);
      return (process.platform === "linux" ? megabytes : pid)
        ? { pid, port: Number(port), callerToken, megabytes, peak }
        : [];
    });
  }

  /** Starts the resident. */
  async warm() {
    this.send(this.bash("ls"));
    for (let waited = 0; this.residents().length === 0; waited += 50) {
      if (waited > 20_000) throw new Error("No resident started.");
      await sleep(50);
    }
  }
}
