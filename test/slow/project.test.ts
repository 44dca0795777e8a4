// `pawl init --project`, with real npm and git, and the commands that it registers.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { firstRelease } from "../support/first-release.ts";
import { emptyHome, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { journalOf, payloadOf } from "../support/hosts.ts";
import { flipBit, isRunning } from "../support/installed.ts";
import { bashCall, event, hook, init, pawl, run, start, toolCall } from "../support/product.ts";
import { cloned, localPawl, npmCi, sendToAll, TEAM_CONFIG, withDependency } from "../support/team.ts";
import { eventually } from "../support/wait.ts";

const INIT = ["init", "--project", "--yes"];
const at = (fixture, name) => path.join(fixture.project, name);
const read = (fixture, name) => fs.readFileSync(at(fixture, name), "utf8");
const copyFile = ({ state }, name) => path.join(state, "project-runtimes/latest", name);

function send(fixture, payload, options) {
  const [result, ...others] = sendToAll(fixture, payload, options);
  expect(others).toEqual([]);
  return result;
}

const verdictOn = (fixture, command, options) => send(fixture, bashCall(fixture, command), options).verdict;
const noticeAt = (fixture, name, fields) => send(fixture, event(fixture, name, fields)).reply.systemMessage;
const callsIn = (fixture) => journalOf(fixture).filter(({ point }) => point === "beforeToolCall");
const findings = (fixture) => JSON.parse(localPawl(fixture, ["doctor", "--json"]).stdout).findings;
const troubles = (fixture) =>
  findings(fixture).flatMap(({ level, check, message }) => (level === "ok" || check === "model" ? [] : message));

describe("init --project", () => {
  test("writes each host's file with no path of this machine, and uninstall --project gives every byte back", () => {
    const author = withDependency(emptyHome("名 字"));
    const theirs = '\uFEFF{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}\r\n}\r\n';
    author.commit({ ".claude/settings.json": theirs, ".gemini/settings.json": '// Ours\n{ "ui": {} }\n' });
    expect(localPawl(author, INIT)).toMatchObject({ status: 0, stderr: "" });

    const changed = author.git("status", "--porcelain", "-uall").match(/(?<=^...).+/gm);
    expect(changed.sort()).toEqual([
      ".claude/settings.json",
      ".codex/hooks.json",
      ".cursor/hooks.json",
      ".gemini/settings.json",
      ".github/hooks/pawl.json",
      ".opencode/plugins/pawl-project.js",
      ".pawl/.gitattributes",
      ".pawl/hook.bash",
      ".pi/extensions/pawl-project.js",
    ]);
    for (const name of changed) {
      for (const local of [path.dirname(author.home), process.execPath])
        expect(read(author, name)).not.toContain(local);
      expect(fs.statSync(at(author, name)).mode & 0o004).toBe(0o004);
    }
    expect(fs.existsSync(path.join(author.home, ".claude"))).toBe(false);
    expect(localPawl(author, INIT).stdout).toContain("already registered");
    expect(localPawl(author, ["hooks", "import", "--project", "--yes", "--json"]).stdout).not.toContain("hook.bash");
    expect(read(author, ".claude/settings.json")).toContain("hook.bash claude-code Stop");

    expect(localPawl(author, ["uninstall", "--yes"]).stdout).toContain("`pawl uninstall --project`");
    expect(localPawl(author, ["uninstall", "--project", "--yes"]).status).toBe(0);
    expect(author.git("status", "--porcelain", "-uall")).toBe("");
    expect(fs.readdirSync(author.project).filter((name) => /^\.(?:co|cu|gith|op|pi)/.test(name))).toEqual([]);
  });

  test("keeps to the hosts that were named, registers the events of the project's hooks, and names what git ignores", () => {
    const author = withDependency(emptyHome());
    const hooks = { Notification: [{ hooks: [{ type: "command", command: "true" }] }] };
    author.write({ ".gitignore": "node_modules/\n.claude/\n", ".pawl/config.json": JSON.stringify({ hooks }) });
    expect(localPawl(author, [...INIT, "--host", "claude-code"]).stdout).toContain("Git ignores .claude/settings.json");
    expect(localPawl(author, INIT).stdout).toContain("already registered");
    expect(fs.existsSync(at(author, ".codex"))).toBe(false);
    expect(read(author, ".claude/settings.json")).toContain("claude-code Notification notify");
  });

  test("finds the package in a folder below the repository's", () => {
    const author = withDependency(emptyHome(), "web app");
    expect(localPawl(author, INIT, { cwd: at(author, "web app") }).status).toBe(0);
    author.write({ ".env": `API_KEY=${FAKE_SECRET}\n` });
    expect(verdictOn(author, "cat .env")).toBe("deny");
    fs.rmSync(at(author, "web app/node_modules"), { recursive: true });
    fs.renameSync(author.state, `${author.state}-away`); // a resident may be starting in it, which would upset a delete
    expect(noticeAt(author, "SessionStart")).toContain("`cd 'web app' && npm ci --include=dev`");
    expect(["cd 'web app' && npm ci", "ls"].map((line) => verdictOn(author, line))).toEqual(["pass", "deny"]);
  });

  test.each([
    ["package.json is broken", { "package.json": "{,}" }, "package.json is not valid JSON"],
    ["Pawl is no dependency", { "package.json": "{}" }, "not among this project's dependencies"],
    [
      "it is not installed",
      { "package.json": '{"devDependencies":{"pawl-hooks":"*"}}', "yarn.lock": "" },
      "`yarn install`",
    ],
  ])("refuses where %s", (_name, files, cause) => {
    const fixture = emptyHome();
    fixture.write(files);
    expect(pawl(fixture, INIT)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(fs.readdirSync(fixture.project).sort()).toEqual(Object.keys(files));
  });

  test("changes nothing if one file is broken, or leads out of the project", () => {
    const author = withDependency(emptyHome());
    author.commit({ ".cursor/hooks.json": "{ broken" });
    expect(localPawl(author, INIT).stderr).toMatch(/\.cursor\/hooks\.json: line 1/);
    writeFiles(author.home, { ".claude/settings.json": "{}" });
    fs.symlinkSync("../.claude", at(author, ".claude"));
    expect(localPawl(author, [...INIT, "--host", "claude-code"]).stderr).toContain("outside the project");
    expect(author.git("status", "--porcelain")).toBe("?? .claude\n");
  });
});

describe("a teammate", () => {
  test("is told what to run, and until then can run nothing else", () => {
    const mate = cloned();
    expect(noticeAt(mate, "SessionStart")).toContain("Run `npm ci --include=dev`");
    expect(send(mate, event(mate, "Stop"))).toMatchObject({ status: 0, stdout: "" });
    expect(send(mate, toolCall(mate, "Read", { file_path: ".env" })).reason).toContain("Run `npm ci --include=dev`");
    const installs = [
      "npm ci",
      "npm install --no-audit 2>&1 | tail -5",
      `cd "${mate.project}" && pnpm install`,
      "npm ci --include=dev",
    ];
    const others = [
      "npm ci; cat .env",
      "npm ci\ncat .env",
      "npm install left-pad",
      "npm install --global",
      "cd $(cat .env) && npm ci",
      'echo \'"command":"npm ci"\'',
      "ls",
    ];
    expect(installs.filter((line) => verdictOn(mate, line) !== "pass")).toEqual([]);
    expect(others.filter((line) => verdictOn(mate, line) !== "deny")).toEqual([]);
    expect(send(mate, toolCall(mate, "mcp__db__drop", { command: "npm ci" })).verdict).toBe("deny");
    expect(pawl(mate, ["doctor"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Run `npm ci --include=dev`"),
    });
  });

  test("is guarded by the project's rules once the dependencies are there, and soon on the warm path", async () => {
    const mate = npmCi(cloned(emptyHome("名 字")));
    const lines = [
      "cat .env",
      "make deploy",
      "ls",
      "npx pawl trust --yes",
      "echo > node_modules/pawl-hooks/dist/cli.cjs",
    ];
    expect(lines.map((line) => verdictOn(mate, line))).toEqual(["deny", "deny", "pass", "deny", "deny"]);
    const unhooking = [
      "rm .pawl/hook.bash",
      "rm -r .claude",
      "rm -r .pi",
      "rm -r .opencode",
      "rm -r .github",
      "claude -p go --setting-sources user",
    ];
    expect(unhooking.filter((line) => verdictOn(mate, line) !== "deny")).toEqual([]);
    expect(troubles(mate).join()).toMatch(/^\.pawl\/config\.json is not trusted[^,]*,[^,]*$/);

    await eventually(() => fs.accessSync(copyFile(mate, "resident")));
    const pid = Number(fs.readFileSync(copyFile(mate, "resident"), "utf8").split(" ")[0]);
    fs.rmSync(copyFile(mate, "start.cjs")); // so that no cold process can start
    expect(["cat .env", "ls"].map((line) => verdictOn(mate, line, { cwd: at(mate, "src") }))).toEqual(["deny", "pass"]);
    expect(callsIn(mate).at(-1)).toMatchObject({ project: mate.project });

    expect(localPawl(mate, ["uninstall", "--yes"]).status).toBe(0);
    expect([isRunning(pid), fs.existsSync(copyFile(mate, ""))]).toEqual([false, false]);
  });

  test("hears from doctor that Claude Code would miss the project's hooks if it started in a folder below", () => {
    const mate = npmCi(cloned());
    fs.mkdirSync(path.join(mate.home, ".claude"));
    expect(pawl(mate, ["doctor"]).status).toBe(0);
    const below = pawl(mate, ["doctor"], { cwd: at(mate, "src") });
    expect(below).toMatchObject({ status: 1, stdout: expect.stringContaining("only if it starts in ~/project") });
  });

  test("whose first calls come at once has each of them judged", async () => {
    const mate = npmCi(cloned());
    const { command } = JSON.parse(read(mate, ".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
    const options = { input: JSON.stringify(bashCall(mate, "cat .env")), env: { CLAUDE_PROJECT_DIR: mate.project } };
    const results = await Promise.all([1, 2, 3, 4].map(() => start(mate, "/bin/sh", ["-c", command], options).done));
    for (const { stdout } of results) expect(stdout).toContain("secrets.show");
    expect(fs.readdirSync(path.join(mate.state, "project-runtimes"))).toHaveLength(3);
  });

  test("is told once that the gates wait for trust, and the report does not call the work verified", () => {
    const mate = npmCi(cloned());
    expect(noticeAt(mate, "SessionStart")).toContain("`~/.pawl/bin/pawl trust`");
    expect(noticeAt(mate, "UserPromptSubmit", { prompt: "Go", cwd: at(mate, "src") })).toBeUndefined();
    expect(noticeAt(mate, "SessionStart", { session_id: "next" })).toBeUndefined();
    const breakIt = () => {
      const call = bashCall(mate, "date >> broken");
      send(mate, call);
      fs.appendFileSync(at(mate, "broken"), "now\n");
      send(mate, { ...call, hook_event_name: "PostToolUse", tool_response: { stdout: "" } });
      return send(mate, event(mate, "Stop")).verdict;
    };
    expect(breakIt()).toBe("pass");
    expect(localPawl(mate, ["report", "--check"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("not trusted"),
    });

    mate.write({ ".pawl/config.json": JSON.stringify({ ...TEAM_CONFIG, gateAttempts: 5 }) });
    expect(noticeAt(mate, "UserPromptSubmit", { prompt: "Go" })).toContain("is not trusted");
    expect(run(mate, path.join(mate.state, "bin/pawl"), ["trust", "--yes"]).status).toBe(0);
    fs.rmSync(at(mate, "broken"));
    send(mate, event(mate, "UserPromptSubmit", { prompt: "Again" }));
    expect(breakIt()).toBe("deny");
  });

  test("stays guarded without node_modules, on a branch without the hook, and after Node has moved", () => {
    const mate = npmCi(cloned());
    const { command } = JSON.parse(read(mate, ".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
    const judged = (line) => {
      const options = { input: JSON.stringify(bashCall(mate, line)), env: { CLAUDE_PROJECT_DIR: mate.project } };
      const { status, stdout } = run(mate, "/bin/sh", ["-c", command], options);
      return [status, stdout.includes("secrets.show")];
    };
    const expectGuarded = () => expect([judged("cat .env"), judged("ls")].flat()).toEqual([0, true, 0, false]);
    expect(verdictOn(mate, "rm -rf node_modules")).toBe("pass");
    fs.rmSync(copyFile(mate, "node"));
    fs.symlinkSync("/gone/node", copyFile(mate, "node"));
    expectGuarded();
    expect(fs.readlinkSync(copyFile(mate, "node"))).not.toBe("/gone/node");
    for (const name of ["node_modules", ".pawl"]) {
      fs.rmSync(at(mate, name), { recursive: true });
      expectGuarded();
    }
  });

  test("hears when the copy of an earlier install stands in for the project's own", () => {
    const mate = npmCi(cloned());
    expect(noticeAt(mate, "SessionStart")).not.toContain("not installed");
    fs.rmSync(at(mate, "node_modules"), { recursive: true });
    expect(noticeAt(mate, "SessionStart")).toContain("an earlier copy guards it for now. Run `npm ci");
  });

  test("whose agent has no Node on its PATH is told so", () => {
    const mate = npmCi(cloned());
    writeFiles(mate.home, { "bin/bash": '#!/bin/sh\nexec /bin/bash "$@"\n' });
    const result = send(mate, bashCall(mate, "ls"), { env: { PATH: path.join(mate.home, "bin") } });
    expect(result).toMatchObject({ status: 2, reason: expect.stringContaining("Pawl needs Node.js") });
  });

  test("whose home cannot hold a copy is guarded by the package itself", () => {
    const mate = npmCi(cloned());
    writeFiles(mate.state, { "project-runtimes": "A file is in the way." });
    expect(["cat .env", "ls"].map((line) => verdictOn(mate, line))).toEqual(["deny", "pass"]);
  });

  test("whose copy is damaged is blocked, and doctor says how to repair it", () => {
    const mate = npmCi(cloned());
    writeFiles(mate.state, { "config.json": '{ "resident": { "enabled": false } }' });
    expect(verdictOn(mate, "ls")).toBe("pass");
    flipBit(copyFile(mate, "hook.cjs"));
    expect(send(mate, bashCall(mate, "ls"))).toMatchObject({
      status: 2,
      reason: expect.stringContaining("pawl doctor"),
    });
    expect(troubles(mate).join()).toContain("hook.cjs is missing or damaged. Run `pawl init --project`");
    expect(localPawl(mate, INIT).status).toBe(0);
    expect([verdictOn(mate, "ls"), mate.git("status", "--porcelain")]).toEqual(["pass", ""]);
  });

  test("keeps the hooks when something that could not be foreseen empties the project's settings", () => {
    const mate = npmCi(cloned());
    mate.write({ ".claude/settings.json": "{}" });
    const change = { source: "project_settings", file_path: at(mate, ".claude/settings.json") };
    expect(hook(mate, event(mate, "ConfigChange", change)).verdict).toBe("deny");
  });

  test("in Cursor, which also runs Claude Code's hooks, has each call judged once and never gets an empty reply", () => {
    const mate = cloned();
    const commands = [
      JSON.parse(read(mate, ".cursor/hooks.json")).hooks.beforeShellExecution[0].command,
      JSON.parse(read(mate, ".claude/settings.json")).hooks.PreToolUse[0].hooks[0].command,
    ];
    const replies = (command) =>
      ["beforeShellExecution", "preToolUse.Shell"].map((name, index) => {
        const input = JSON.stringify(
          payloadOf(mate, "cursor", `${name}.synthetic`, { command, tool_input: { command }, cwd: mate.project }),
        );
        const env = { CURSOR_PROJECT_DIR: mate.project, CLAUDE_PROJECT_DIR: mate.project };
        return run(mate, "/bin/sh", ["-c", commands[index]], { input, env }).stdout;
      });
    expect(replies("npm ci")[0]).toBe("{}\n");
    expect(JSON.parse(replies("ls")[0]).permission).toBe("deny");
    npmCi(mate);
    expect(replies("cat .env").map((reply) => reply.includes("secrets.show"))).toEqual([true, false]);
  });
});

describe("someone who also has Pawl for themselves", () => {
  const verdicts = (fixture, options) =>
    sendToAll(fixture, bashCall(fixture, "cat .env"), options).map(({ verdict }) => verdict);

  test("has each event handled once, by their own, with the dependencies or without", () => {
    const mate = init(cloned());
    expect(verdicts(mate)).toEqual(["deny", "pass"]);
    expect(sendToAll(mate, event(mate, "SessionStart"))[1].stdout).toBe("");
    npmCi(mate);
    expect(verdicts(mate)).toEqual(["deny", "pass"]);
    expect(sendToAll(mate, event(mate, "SessionStart"))[1].stdout).toBe("");
    expect(callsIn(mate)).toHaveLength(2);
    expect(
      findings(mate)
        .map(({ message }) => message)
        .join(),
    ).toContain("the project's stands aside");
    expect(troubles(mate)).toEqual([expect.stringContaining("is not trusted")]);

    expect(pawl(mate, ["uninstall", "--yes"]).status).toBe(0);
    expect(verdicts(mate)).toEqual(["deny"]);
  });

  test("is not blocked when a running agent switches to a branch from before Pawl", () => {
    const mate = init(cloned());
    expect(verdicts(mate)).toEqual(["deny", "pass"]);
    fs.rmSync(at(mate, ".pawl"), { recursive: true });
    expect(verdicts(mate)).toEqual(["deny", "pass"]);
  });

  test("keeps release 0.1.0 in charge, and hears that it is the older", { timeout: 600_000 }, () => {
    const mate = npmCi(cloned());
    expect(run(mate, process.execPath, [firstRelease(), "init", "--host", "claude-code", "--yes"]).status).toBe(0);
    const launcher = fs.readFileSync(path.join(mate.state, "hook.bash"), "utf8");
    expect(sendToAll(mate, event(mate, "SessionStart"))[1].reply.systemMessage).toContain("Your own Pawl 0.1.0 guards");
    expect(verdicts(mate)).toEqual(["deny", "pass"]);
    expect(callsIn(mate)).toHaveLength(1);
    expect(fs.readFileSync(path.join(mate.state, "hook.bash"), "utf8")).toBe(launcher);
  });

  test("is guarded by the project's where Claude Code does not read their settings", () => {
    const mate = init(npmCi(cloned()));
    const startedWith = (...args) => {
      const host = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)", "--", ...args]);
      onTestFinished(() => void host.kill());
      return verdicts(mate, { files: ["project/.claude"], env: { CLAUDE_PID: String(host.pid) } });
    };
    expect(startedWith("--setting-sources", "project", "-p", "Ask the user")).toEqual(["deny"]);
    expect(startedWith("--setting-sources=project,local")).toEqual(["deny"]);
    expect(startedWith("--setting-sources", "project,user")).toEqual(["pass"]);
    expect(verdicts(mate, { files: ["project/.claude"], env: { CLAUDE_CONFIG_DIR: `${mate.project}-work` } })).toEqual([
      "deny",
    ]);
  });

  test("hears at the start if the host skips their settings", () => {
    const mate = init(npmCi(cloned()));
    fs.appendFileSync(path.join(mate.home, ".claude/settings.json"), ",");
    const [{ reply }] = sendToAll(mate, event(mate, "SessionStart"), { files: ["project/.claude"] });
    expect(reply.systemMessage).toContain("your own Pawl, which is not working");
  });
});
