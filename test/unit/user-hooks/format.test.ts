import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { nameOf } from "../../../src/features/user-hooks/entries.ts";
import { lint } from "../../../src/features/user-hooks/lint.ts";
import { readReply } from "../../../src/features/user-hooks/reply.ts";
import { decode } from "../../../src/hosts/claude-code/decode.ts";
import { EVENTS } from "../../../src/protocol/events.ts";
import { USER } from "../../../src/system/config/hook-types.ts";
import { parseConfig } from "../../../src/system/config/parse.ts";
import { placeAt } from "../../../src/system/place.ts";
import { emptyHome } from "../../support/fixture.ts";
import { on, sh, specific } from "../../support/user-hooks.ts";

const SEEDED = { seed: 5, numRuns: 500 };

test("every captured payload decodes, and has the fields that the table gives its event", () => {
  const folder = new URL("../../fixtures/claude-code/", import.meta.url);
  const files = fs.readdirSync(folder).filter((name) => name.endsWith(".json"));
  const seen = new Set();
  for (const file of files) {
    const { name, payload } = decode(JSON.parse(fs.readFileSync(new URL(file, folder), "utf8")), {});
    seen.add(name);
    for (const [field, example] of Object.entries(EVENTS.get(name).input)) {
      if (payload[field] !== null) expect(typeof payload[field], `${file}: ${field}`).toBe(typeof example);
    }
  }
  expect([...EVENTS.keys()].filter((name) => !seen.has(name))).toEqual(["TeammateIdle"]);
  expect(EVENTS.size).toBe(35);
});

const read = (stdout, event = "PreToolUse", code = 0) =>
  readReply({ kind: "exit", code, stdout, stderr: "Said." }, event, sh("x"));

test("a deny that is cut off anywhere, or has text around it, is never read as no opinion", () => {
  const deny = JSON.stringify(specific("PreToolUse", { permissionDecision: "deny" }));
  for (let length = 1; length < deny.length; length++) expect(() => read(deny.slice(0, length))).toThrow("cut off");
  const noise = fc.stringMatching(/^[!-~]{1,20}$/);
  fc.assert(
    fc.property(noise, fc.boolean(), (text, first) => {
      expect(() => read(first ? `${text}\n${deny}` : `${deny}\n${text}`)).toThrow(/JSON/);
    }),
    SEEDED,
  );
});

test("exit code 2 blocks, whatever was printed", () => {
  const allow = JSON.stringify(specific("PreToolUse", { permissionDecision: "allow" }));
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), fc.constant(allow)), (stdout) => {
      expect(read(stdout, "PreToolUse", 2)).toEqual({ specific: {}, block: "Said." });
    }),
    SEEDED,
  );
});

test("older and looser replies are understood", () => {
  expect(read('{"decision":"block","reason":"No.","extra":1}', "PreToolUse", 1).block).toBe("No.");
  expect(read('{"decision":"approve"}').specific).toEqual({ permissionDecision: "allow" });
  expect(read('\uFEFF{"decision":null}\r\n')).toEqual({ specific: {} });
  expect(read("{ some notes", "SessionStart").specific).toEqual({ additionalContext: "{ some notes" });
  expect(read('{"async":true}\n{"decision":"block"}').block).toBeUndefined();
});

test("a model's no blocks, and ends the turn unless the handler says otherwise", () => {
  const no = (event, options) =>
    readReply({ kind: "verdict", ok: false, reason: "No." }, event, { type: "prompt", ...options });
  expect(no("PreToolUse")).toMatchObject({ block: "No.", continue: false });
  expect([no("PreToolUse", { continueOnBlock: true }), no("Stop")]).toEqual(
    Array(2).fill({ specific: {}, block: "No." }),
  );
  expect(no("PermissionRequest")).toEqual({ specific: {} });
});

test.each([
  [{ hooksFile: "hooks.json" }, "hooks.hooksFile is no event"],
  [{ Stop: [sh("true")] }, "hooks.Stop.0.hooks is missing"],
  [on("Stop", { type: "shell" }), "hooks.Stop.0.hooks.0.type must be"],
  [on("Stop", { type: "command" }), "hooks.Stop.0.hooks.0.command is missing"],
  [on("Stop", sh("true", { timeout: "5" })), "timeout must be number"],
  [on("Stop", { type: "http", url: "unix:/a" }), "must start with http"],
  [[{ hooks: [] }], "hooks.0 is no event"],
])("%j is refused: %s", (hooks, cause) => {
  expect(parseConfig(JSON.stringify({ hooks }), []).mistake?.cause.en).toContain(cause);
});

const fixture = emptyHome();
fixture.write({
  "plain.sh": "exit 2",
  "fine.sh": "#!/bin/sh\n",
  "windows.sh": "#!/bin/sh\r\n",
  "windows.py": "pass\r\n",
});
fs.writeFileSync(`${fixture.project}/marked.sh`, "\uFEFF#!/bin/bash\n", { mode: 0o755 });
const lintOf = (block) => lint([{ origin: USER, block }], placeAt({ ...fixture, cwd: fixture.project }), String);
const matching = (matcher, event = "PreToolUse") => ({ [event]: [{ matcher, hooks: [sh("true")] }] });

test.each([
  [matching("bash"), 'the tool is written "Bash"'],
  [matching("Bash(git commit*)"), 'Put that in "if"'],
  [matching("Bash(git commit*)|Bash(git push*)"), 'Put that in "if"'],
  [matching("Read|Write(*.ts)"), 'Put that in "if"'],
  [matching("Edit:*.ts"), 'Put that in "if"'],
  [matching('tool == "Bash" && tool_input.command matches "(a|b)"'), 'Put that in "if"'],
  [matching("Edit, mcp__.*"), "spaces and commas count"],
  [matching("Read Bash"), "separated by"],
  [matching("mcp__demo"), "mcp__demo__.*"],
  [matching("*.ts"), "no valid regular expression"],
  [matching("start", "SessionStart"), "has only startup"],
  [matching("Bash", "Stop"), "ignores its matcher"],
  [{ Stop: [{ matchers: "a", hooks: [] }] }, 'did you mean "matcher"'],
  [on("PreTooluse", sh("true")), 'did you mean "PreToolUse"'],
  [on("Stop", sh("true", { timout: 5 })), 'did you mean "timeout"'],
  [on("Stop", sh("true", { timeout: 5000 })), "write 5"],
  [on("Stop", sh("true", { if: "Bash" })), "only on tool events"],
  [on("PreToolUse", sh("true", { if: "Bash(a)|Bash(b)" })), "must be one rule"],
  [on("Stop", sh("node gone.js")), "gone.js does not exist"],
  [on("Stop", sh("./plain.sh")), "is not executable"],
  [on("Stop", sh("./windows.sh")), "Windows line endings"],
  [on("Stop", sh("bash windows.sh")), "Windows line endings"],
  [on("Stop", sh("./marked.sh")), "byte-order mark"],
  [on("PostToolUse", sh("prettier -w $CLAUDE_FILE_PATHS")), "nothing sets $CLAUDE_FILE_PATHS"],
  [on("Stop", sh("${CLAUDE_PLUGIN_ROOT}/a.sh")), "only for a plugin"],
  [on("SessionEnd", sh("true", { timeout: 30 })), "together get 10 s"],
  [on("SessionStart", sh("sh plain.sh")), "SessionStart cannot block"],
  [on("PreToolUse", sh("exit 2", { async: true })), "an async handler cannot block"],
  [on("PermissionRequest", sh("exit 2")), 'only a "decision"'],
  [on("Notification", { type: "prompt", prompt: "Safe?" }), "Notification cannot block"],
  [on("Stop", sh("true", { onFailure: "block" })), "is ignored on Stop"],
  [on("SessionStart", { type: "http", url: "http://localhost" }), "never called"],
])("lint of %j: %s", (block, mistake) => {
  expect(lintOf(block)).toEqual([expect.stringContaining(mistake)]);
});

test("lint has nothing to say about a sound block", () => {
  const hooks = [sh("./fine.sh", { timeout: 1800, description: "Checks" }), sh("sh plain.sh", { if: "Bash(git *)" })];
  expect(lintOf({ PreToolUse: [{ matcher: "Edit|MultiEdit|mcp__a__b", id: "x", hooks }] })).toEqual([]);
  expect(lintOf(on("Stop", sh("python3 windows.py"), sh('echo "${CLAUDE_TOOL_NAME:-none}"')))).toEqual([]);
  expect(lintOf(on("PermissionRequest", { type: "prompt", prompt: "Explain: $ARGUMENTS" }))).toEqual([]);
  for (const matcher of [
    "^(Edit|Write)$",
    "Task(Create|Update)|Bash",
    "Bash(Output)?",
    "Bash(?!Output)",
    "mcp__.*__[^/]+",
  ]) {
    expect(lintOf(matching(matcher)), matcher).toEqual([]);
  }
});

test("a handler's name leaves out the project's folder", () => {
  const named = (command) => nameOf({ event: "Stop", position: 1, handler: sh(command) }, String);
  expect(['"$CLAUDE_PROJECT_DIR"/a.sh', 'node "${CLAUDE_PROJECT_DIR}/a.js"'].map(named)).toEqual([
    "Stop#1 a.sh",
    'Stop#1 node "a.js"',
  ]);
});
