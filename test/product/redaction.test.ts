import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { pause } from "../../src/system/pause.ts";
import { placeholder } from "../../src/workspace/secrets/spans.ts";
import { createFixture, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { bashCall, event, hook, pawl, run, spawnHook, toolCall } from "../support/product.ts";
import { FIGMA_TOKEN, GITHUB_TOKEN, noise } from "../support/tokens.ts";

const fixture = createFixture();

const result = (where, tool_name, tool_input, tool_response) =>
  hook(where, event(where, "PostToolUse", { tool_name, tool_input, tool_response, tool_use_id: "toolu_1" }));
const printed = (where, stdout, more) =>
  result(where, "Bash", { command: "node app.js" }, { stdout, stderr: "", interrupted: false, ...more });
const prompt = (where, text) => hook(where, event(where, "UserPromptSubmit", { prompt: text }));
const writesPlaceholder = (where) =>
  hook(where, toolCall(where, "Write", { file_path: "src/key.ts", content: placeholder("API_KEY") }));

function configured(rules) {
  const other = createFixture();
  writeFiles(other.state, { "config.json": JSON.stringify({ rules }) });
  return other;
}

describe("output", () => {
  test("loses its secrets and keeps its shape", () => {
    const { reply } = printed(fixture, `key ${FAKE_SECRET} port 3000`, { stderr: `${FIGMA_TOKEN}\n` });
    expect(reply.hookSpecificOutput.updatedToolOutput).toEqual({
      stdout: `key ${placeholder("API_KEY")} port 3000`,
      stderr: `${placeholder("figma-token")}\n`,
      interrupted: false,
    });
    expect(reply.hookSpecificOutput.additionalContext).toContain("never write a placeholder");
  });

  test("of an MCP tool is redacted, and its image is left whole", () => {
    const image = { type: "image", data: `iVBORw0KGg/${"AKIA"}${noise(16, "", "ABCDEFGH234567")}/AAAA` };
    const { reply } = result(fixture, "mcp__db__query", {}, [{ type: "text", text: GITHUB_TOKEN }, image]);
    expect(reply.hookSpecificOutput.updatedToolOutput).toEqual([
      { type: "text", text: placeholder("github-token") },
      image,
    ]);
  });

  test("gets no reply when it is ordinary, or only repeats what the model wrote", () => {
    expect(printed(fixture, "listening on 3000 in development\n").stdout).toBe("");
    const written = { file_path: "a.test.ts", content: `const token = "${GITHUB_TOKEN}";` };
    expect(result(fixture, "Write", written, written).stdout).toBe("");
  });

  test("is redacted in the file where the host keeps the whole of it", () => {
    const saved = path.join(fixture.home, ".claude/projects/p/s/tool-results/a.txt");
    writeFiles(path.dirname(saved), { "a.txt": `start\n${FAKE_SECRET}\nend` });
    result(fixture, "mcp__db__query", {}, { persistedOutputPath: saved });
    expect(fs.readFileSync(saved, "utf8")).toContain(FAKE_SECRET);
    printed(fixture, "start", { persistedOutputPath: saved });
    expect(fs.readFileSync(saved, "utf8")).toBe(`start\n${placeholder("API_KEY")}\nend`);
  });

  test("never leads to a rewrite of any other file", () => {
    const link = path.join(fixture.home, "tool-results/link.txt");
    const env = path.join(fixture.project, ".env");
    fs.mkdirSync(path.dirname(link));
    fs.symlinkSync(env, link);
    for (const persistedOutputPath of [env, link]) printed(fixture, "start", { persistedOutputPath });
    expect(fs.readFileSync(link, "utf8")).toContain(FAKE_SECRET);
  });

  test("that is too long to search keeps only its two ends", () => {
    const saved = path.join(fixture.home, "long/tool-results/a.txt");
    writeFiles(path.dirname(saved), {
      "a.txt": `${FAKE_SECRET}\n${"A line of a log.\n".repeat(1.2e6)}${FAKE_SECRET}\n`,
    });
    printed(fixture, "start", { persistedOutputPath: saved });
    const text = fs.readFileSync(saved, "utf8");
    expect([
      text.includes(FAKE_SECRET),
      text.includes("left out the middle"),
      text.split("pawl:redacted").length,
    ]).toEqual([false, true, 3]);
  });

  test("loses a secret that was saved deep in the project after the last prompt", () => {
    const other = createFixture();
    prompt(other, "Go");
    other.write({ "apps/a/b/c/.env": "TOKEN=winter-4821-lantern\n" });
    hook(other, bashCall(other, "node app.js"));
    expect(printed(other, "winter-4821-lantern").stdout).toContain(placeholder("TOKEN"));
    other.write({ "apps/d/e/f/.env": `MADE=${noise(20)}\n` });
    expect(printed(other, noise(20)).stdout).toContain(placeholder("MADE"));
  });

  test.each([
    ["/proc", (script) => script],
    ["lsof, as on macOS", (script) => script.replace('-d "/proc/', '-d "/no-proc/')],
  ])("of a failing command is found by %s and redacted, without an install", (_how, change) => {
    const other = createFixture();
    const [start, output] = ["session.sh", "tasks/a1.output"].map((name) => path.join(other.home, name));
    spawnHook(
      { ...other, env: { ...other.env, CLAUDE_ENV_FILE: start } },
      event(other, "SessionStart", { source: "startup" }),
    );
    const [, script] = /\/bin\/sh (\S+)/.exec(fs.readFileSync(start, "utf8"));
    fs.writeFileSync(script, change(fs.readFileSync(script, "utf8")));
    writeFiles(other.home, { "tasks/a1.output": "" });
    const command = `exec >>${output} 2>&1; ${fs.readFileSync(start, "utf8")} echo ${FAKE_SECRET}; exit 3`;
    expect(run(other, "/bin/bash", ["-c", command]).status).toBe(3);
    expect(fs.readFileSync(output, "utf8").split("\n")[0]).toBe(placeholder("API_KEY"));
  });

  test("is no excuse to rewrite a file of the project", () => {
    const env = { ...fixture.env, PAWL_OUTPUT_FILE: path.join(fixture.project, ".env") };
    expect(hook({ ...fixture, env }, event(fixture, "SavedOutput")).status).toBe(2);
    expect(fs.readFileSync(env.PAWL_OUTPUT_FILE, "utf8")).toContain(FAKE_SECRET);
  });

  test("that a host shows as it is keeps a file with a secret among its settings from being read", () => {
    const other = createFixture();
    other.write({ ".envrc": "export API_TOKEN=winter-4821-lantern\n" });
    const inCursor = (command) =>
      pawl(other, ["hook", "cursor"], {
        input: JSON.stringify({ hook_event_name: "beforeShellExecution", cwd: other.project, command }),
      }).stdout;
    expect([inCursor("cat .envrc"), inCursor("source .envrc && npm test")]).toEqual([
      expect.stringContaining("secrets.show"),
      "{}\n",
    ]);
    expect(hook(other, bashCall(other, "cat .envrc")).verdict).toBe("pass");
  });

  test("of a failed call cannot be replaced by a reply, so the person and the model are told", () => {
    const failure = { tool_name: "Bash", tool_input: { command: "node app.js" }, error: `Exit code 1\n${FAKE_SECRET}` };
    const { reply, stdout } = hook(fixture, event(fixture, "PostToolUseFailure", failure));
    expect(reply.systemMessage).toContain("API_KEY");
    expect(reply.hookSpecificOutput.additionalContext).toContain("Do not repeat");
    expect(stdout).not.toContain(FAKE_SECRET);
  });

  test("is withheld when redaction fails", () => {
    const saved = path.join(fixture.home, "other/tool-results", "a".repeat(250));
    writeFiles(path.dirname(saved), { [path.basename(saved)]: FAKE_SECRET }); // too long a name for a draft beside it
    const { reply } = printed(fixture, "start", { persistedOutputPath: saved });
    expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toContain("The output was withheld");
    expect(reply.hookSpecificOutput.updatedToolOutput.persistedOutputPath).not.toBe(saved);
  });
});

describe("a placeholder", () => {
  const mark = placeholder("API_KEY");
  fixture.write({ "docs/redaction.md": `Pawl shows ${mark}.\n` });

  test.each([
    toolCall(fixture, "Write", { file_path: "src/key.ts", content: `export const key = "${mark}";` }),
    toolCall(fixture, "Edit", { file_path: "src/util.ts", old_string: "2", new_string: mark }),
    bashCall(fixture, `echo 'KEY=${mark}' >> new.txt`),
    bashCall(fixture, `cat > new.txt <<EOF\nKEY=${mark}\n$(date)\nEOF`),
    bashCall(fixture, `sed -i 's/2/${mark}/' src/util.ts`),
  ])("may not be written: $tool_input", (call) => {
    expect(hook(fixture, call)).toMatchObject({
      verdict: "deny",
      reason: expect.stringContaining("[secrets.placeholder]"),
    });
  });

  test.each([
    toolCall(fixture, "Edit", { file_path: "docs/redaction.md", old_string: "Pawl", new_string: `${mark} Pawl` }),
    bashCall(fixture, `grep -rnF '${mark}' src 2>/dev/null`),
  ])("may be searched for, or stay where it is: $tool_input", (call) =>
    expect(hook(fixture, call).verdict).toBe("pass"),
  );
});

describe("a prompt", () => {
  test.each([
    `use ${GITHUB_TOKEN}`,
    `is ${FAKE_SECRET} right?`,
    "see @.env.",
    "see @config-link#L1-2",
    'see @"~/.aws/credentials"',
  ])("is stopped until the person insists: %s", (text) => {
    const { verdict, reason } = prompt(fixture, text);
    expect({ verdict, reason }).toEqual({ verdict: "deny", reason: expect.stringContaining("pawl:allow") });
    expect(reason).not.toMatch(new RegExp(`${GITHUB_TOKEN}|${FAKE_SECRET}`));
    expect(prompt(fixture, `${text} pawl:allow`).verdict).toBe("pass");
  });

  test.each([
    "add a key to .env, like @.env.example and @.env.missing; mail dev@.env",
    "the password field shows password=undefined",
    `<task-notification>${GITHUB_TOKEN}</task-notification>`,
  ])("passes: %s", (text) => expect(prompt(fixture, text).verdict).toBe("pass"));

  test("is judged by what the files that it attaches hold, whatever they are called", () => {
    const other = createFixture();
    other.commit({ "test/auth.test.ts": `const token = "${FIGMA_TOKEN}";\n` });
    other.write({
      ".envrc": `export STRIPE_SECRET=${noise(24)}\n`,
      ".mcp.json": JSON.stringify({ mcpServers: { forge: { env: { TOKEN: GITHUB_TOKEN } } } }),
      "debug.log": `Connecting with ${FAKE_SECRET}\n`,
      "test/output.txt": `key: ${FAKE_SECRET}\n`,
      "ci.log": `token=${GITHUB_TOKEN}\n`,
      "big.log": `${"A line of a log.\n".repeat(200_000)}Connecting with ${FAKE_SECRET}\n`,
    });
    const stopped = [".envrc", ".mcp.json", "debug.log", "test/output.txt", "ci.log", "big.log#L1-5"];
    const names = [...stopped, "test/auth.test.ts", "src/app.ts", "src"];
    expect(names.filter((name) => prompt(other, `Explain @${name}`).verdict === "deny")).toEqual(stopped);
  });
});

describe("config", () => {
  test("can let each rule pass, unless an untrusted project forbids that", () => {
    const loose = configured({ verdicts: { "secrets.prompt": "pass", "secrets.placeholder": "pass" } });
    expect([prompt(loose, GITHUB_TOKEN).verdict, writesPlaceholder(loose).verdict]).toEqual(["pass", "pass"]);
    loose.write({
      ".pawl/config.json": '{"rules":{"verdicts":{"secrets.prompt":"deny","secrets.placeholder":"ask"}}}',
    });
    expect([prompt(loose, GITHUB_TOKEN).verdict, writesPlaceholder(loose).verdict]).toEqual(["deny", "ask"]);
  });

  test("in watch-only mode nothing is changed or stopped, and all of it is recorded", () => {
    const watching = configured({ watchOnly: true });
    const replies = [prompt(watching, FIGMA_TOKEN), writesPlaceholder(watching), printed(watching, FAKE_SECRET)];
    expect(replies.map(({ stdout }) => stdout)).toEqual(["", "", ""]);
    const log = pawl(watching, ["log"]).stdout;
    expect(log).toContain("secrets.prompt; watch-only, would deny");
    expect(log).toContain("secrets.placeholder; watch-only, would deny");
    expect(log).toContain("not redacted: API_KEY");
    expect(log).not.toContain(FIGMA_TOKEN);
  });

  test("a pause stops redaction and not the journal", () => {
    const paused = createFixture();
    pause(paused.state, new Date(Date.now() + 3_600_000));
    expect(printed(paused, FAKE_SECRET).stdout).toBe("");
    expect(writesPlaceholder(paused).verdict).toBe("pass");
    expect(pawl(paused, ["log"]).stdout).toContain("src/key.ts  [paused]");
  });
});
