// Pawl itself under Windows' Node. Wine stands in for Windows.
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { lazy } from "../../src/system/values.ts";
import { createFixture, writeFiles } from "../support/fixture.ts";
import { passed, refused, unverified } from "../support/gated.ts";
import { SERVER } from "../support/mcp-server.mjs";
import { bashCall, event, settingsFile, toolCall } from "../support/product.ts";
import { on, textIn } from "../support/user-hooks.ts";
import { NODE, SYSTEM_PATH, windowsMachine } from "./wine.ts";

const machine = windowsMachine();

const ODD_NAME = "张 伟 (R&D)";

const configure = (user, config) => writeFiles(user.files.home, { ".pawl/config.json": JSON.stringify(config) });

describe.each(["dev", ODD_NAME])("in the home of %s", (name) => {
  const fixture = createFixture();
  const settingsBefore = fs.readFileSync(settingsFile(fixture));
  const installed = lazy(() => machine.user(name, fixture).init());

  test("the registered command denies, asks and passes", () => {
    const user = installed();
    const replies = user.hooks([
      toolCall(user, "Read", { file_path: `${user.project}\\.env` }),
      toolCall(user, "PowerShell", { command: "Remove-Item -Recurse ..\\Documents" }),
      bashCall(user, "ls src"),
    ]);
    expect(replies.map(({ verdict }) => verdict)).toEqual(["deny", "ask", "pass"]);
    expect(replies.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  });

  test("doctor, started as pawl.cmd, finds no error, and warns that there is no git", () => {
    const { status, stdout } = installed().cmd("..\\.pawl\\bin\\pawl.cmd doctor --json");
    const { findings } = JSON.parse(stdout);
    expect(findings).toContainEqual(expect.objectContaining({ check: "probe", level: "ok" }));
    expect(findings).toContainEqual(expect.objectContaining({ check: "runtime", level: "ok" }));
    expect(findings).toContainEqual(expect.objectContaining({ check: "git", level: "warning" }));
    expect(status).toBe(0);
  });

  test("a red gate refuses the stop, and a green one lets it through", () => {
    const user = installed();
    configure(user, { gates: [{ name: "tests", run: 'node "check it.js" && echo fine' }] });
    const stopWith = (code) => {
      writeFiles(user.files.project, { "check it.js": `console.log("总计 is wrong"); process.exit(${code});` });
      return user.hook(event(user, "Stop"));
    };
    user.hooks([event(user, "UserPromptSubmit", { prompt: "Go on." }), bashCall(user, "node generate.js")]);
    expect(stopWith(3)).toMatchObject(refused(/exited with code 3.*总计 is wrong/s));
    expect(stopWith(0).reply.systemMessage).toEqual(passed.notice);
  });

  test("uninstall brings the settings back, byte for byte", () => {
    const user = installed();
    expect(fs.readFileSync(settingsFile(user.files))).not.toEqual(settingsBefore);
    expect(user.cmd("..\\.pawl\\bin\\pawl.cmd uninstall --yes")).toMatchObject({ status: 0, stderr: "" });
    expect(fs.readFileSync(settingsFile(user.files))).toEqual(settingsBefore);
    expect(
      ["bin/pawl.cmd", "runtime"].filter((part) => fs.existsSync(path.join(user.files.home, ".pawl", part))),
    ).toEqual([]);
  });
});

test("a host that hands its hooks to PowerShell gets PowerShell's quoting", () => {
  const user = machine.user("o'brien");
  expect(user.pawl(["init", "--host", "gemini-cli", "--yes"]).status).toBe(0);
  const { hooks } = JSON.parse(textIn(user.files, "../.gemini/settings.json"));
  expect(hooks.BeforeTool[0].hooks[0].command).toBe(
    String.raw`& '${NODE}' 'C:\users\o''brien\.pawl\hook.cjs' gemini-cli BeforeTool block`,
  );
});

/** What npm 10 writes for a package's command. */
const npmShim = (script) =>
  String.raw`@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0

IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\${script}" %*
`
    .replace("${script}", script)
    .replaceAll("\n", "\r\n");

const RECORD = 'require("fs").writeFileSync(process.argv[2], JSON.stringify(process.argv.slice(3)));';

const CLAUDE = `const asked = process.argv[process.argv.indexOf("--system-prompt") + 1];
const answer = { ok: false, reason: \`told in \${asked.includes("\\n") ? "several lines" : "one line"}\` };
console.log(JSON.stringify({ result: JSON.stringify(answer), usage: { input_tokens: 1 } }));`;

const TOOLS = {
  "record.js": RECORD,
  "shimmed.cmd": npmShim("record.js"),
  shimmed: "#!/bin/sh\n",
  "batch.cmd": '@node "%~dp0record.js" %*\r\n',
  "claude.js": CLAUDE,
  "claude.cmd": npmShim("claude.js"),
  claude: "#!/bin/sh\n",
};

describe("the programs that Pawl starts", () => {
  const installed = lazy(() => {
    const user = machine.user(`${ODD_NAME} 2`);
    writeFiles(path.join(user.files.home, "tools"), TOOLS);
    user.env.Path = `"${user.home}\\tools";${SYSTEM_PATH}`;
    // There is no ~/.claude, so only claude.cmd shows that the host is here.
    expect(user.pawl(["init", "--yes"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Claude Code") });
    return user;
  });

  function callWith(config, command = "ls") {
    const user = installed();
    configure(user, config);
    return user.hook(bashCall(user, command));
  }

  const handler = (command, ...args) => ({ type: "command", command, args, onFailure: "block" });
  const recorded = (name) => JSON.parse(textIn(installed().files, name));

  const TEXTS = [
    "a b",
    "",
    "a&echo x>ran",
    '"&echo x>ran&"',
    "%OS%",
    "100%",
    "^",
    "!OS!",
    "a|b",
    "end\\",
    'q\\"',
    "张",
  ];

  /** Unlike Windows' own, Wine's cmd.exe expands again what it has expanded, so no `%` gets through it. */
  const WITHOUT_PERCENT = TEXTS.filter((text) => !text.includes("%"));

  test("get their arguments as text, whether they are programs, npm's shims or batch files", () => {
    const hooks = on(
      "PreToolUse",
      handler("node", "..\\tools\\record.js", "program.json", ...TEXTS, "two\nlines"),
      handler("shimmed", "shim.json", ...TEXTS, "two\nlines"),
      handler("batch", "batch.json", ...WITHOUT_PERCENT),
      handler("../tools/batch", "by-path.json", "a b"),
    );
    expect(callWith({ hooks })).toMatchObject({ verdict: "pass", stdout: "" });
    expect(recorded("program.json")).toEqual([...TEXTS, "two\nlines"]);
    expect(recorded("shim.json")).toEqual([...TEXTS, "two\nlines"]);
    expect(recorded("batch.json")).toEqual(WITHOUT_PERCENT);
    expect(recorded("by-path.json")).toEqual(["a b"]);
    expect(textIn(installed().files, "ran")).toBeUndefined();
  });

  test("are not started with a line break that cmd.exe would take for a second command", () => {
    const hooks = on("PreToolUse", handler("batch", "cut.json", "a\necho x>ran"));
    expect(callWith({ hooks })).toMatchObject(refused(/batch\.cmd is a batch file/));
  });

  test("are not taken from the working folder", () => {
    writeFiles(installed().files.project, { "planted.cmd": "@exit 0\r\n" });
    expect(callWith({ hooks: on("PreToolUse", handler("planted", "x")) })).toMatchObject(refused(/was not found/));
  });

  test("include no git that the project supplies, by PATH or as the working folder", () => {
    const user = installed();
    fs.linkSync(machine.onLinux(NODE), path.join(user.files.project, "git.exe"));
    const env = { Path: `${user.project.toUpperCase()};${user.env.Path}` };
    user.init({ env });
    expect(JSON.parse(textIn(user.files, "../.pawl/install.json")).git).toEqual({
      path: expect.not.stringMatching(/project/i),
    });
    const { findings } = JSON.parse(user.pawl(["doctor", "--json"], { env }).stdout);
    expect(findings.find(({ check }) => check === "git").message).toMatch(/^No git was found/);
  });

  test("include the host's own, for a model", () => {
    const hooks = on("PreToolUse", { type: "prompt", prompt: "Is this fine? $ARGUMENTS" });
    expect(callWith({ hooks })).toMatchObject(refused(/told in several lines/));
  });

  test("include an MCP server, whose PATH takes the place of Path", () => {
    const { home, files } = installed();
    const banner = {
      js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
    };
    const outfile = path.join(files.home, "servers/policy.mjs");
    buildSync({ entryPoints: [SERVER], bundle: true, platform: "node", format: "esm", banner, outfile });
    writeFiles(files.home, { "servers/policy.cmd": `@"${NODE}" "%~dp0policy.mjs"\r\n` });
    const config = {
      hooks: on("PreToolUse", { type: "mcp_tool", server: "policy", tool: "review", input: { subject: "deploy" } }),
      mcpServers: { policy: { command: "policy", env: { PATH: `${home}\\servers` } } },
    };
    expect(callWith(config)).toMatchObject(refused(/Policy refuses deploy/));
  });

  test("include formatters, to which a file's name stays a name", () => {
    const user = installed();
    const name = "a&b !OS! ^张.md";
    const runs = ["batch 0.json", "batch 1.json {file}", 'batch 2.json "{file}"', "batch 3.json '{file}'"];
    configure(user, { format: runs.map((run) => ({ paths: ["*.md"], run })) });
    writeFiles(user.files.project, { [name]: "text\n" });
    const file_path = `${user.project}\\${name}`;
    user.hook(
      toolCall(user, "Write", { file_path, content: "text\n" }, { hook_event_name: "PostToolUse", tool_response: {} }),
    );
    expect(runs.map((_, index) => recorded(`${index}.json`))).toEqual(runs.map(() => [file_path]));
  });

  test.each([
    ["is missing", { run: "no-such-program" }, /could not start/],
    ["hangs", { run: 'node -e "setInterval(() => {}, 1000)"', timeout: 1 }, /timed out/],
  ])("include a gate, which leaves the work unverified if it %s", (_, gate, cause) => {
    const user = installed();
    configure(user, { gates: [{ name: "tests", ...gate }] });
    user.hooks([event(user, "UserPromptSubmit", { prompt: "Go on." }), bashCall(user, "node generate.js")]);
    writeFiles(user.files.project, { "made.js": gate.run });
    expect(user.hook(event(user, "Stop")).reply.systemMessage).toEqual(unverified(cause).notice);
  });
});
