import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { placeholder } from "../../src/workspace/secrets/spans.ts";
import { createFixture, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { runtimeFile } from "../support/installed.ts";
import { init, pawl } from "../support/product.ts";
import { FIGMA_TOKEN, GITHUB_TOKEN, noise } from "../support/tokens.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";
import { mcpServerSaying } from "./rig/mcp.ts";

/** A program that loads `.env` by itself and prints it. It is longer than the guard reads, so only redaction is left. */
const APP = `${"// A real program goes on and on.\n".repeat(1000)}
const text = require("fs").readFileSync(".env", "utf8");
if (process.argv[2] === "long") console.log(text + "filler\\n".repeat(10000));
console.log(text, ${JSON.stringify(FIGMA_TOKEN)});
process.exitCode = process.argv[2] === "fail" ? 3 : 0;`;

function project() {
  const fixture = createFixture();
  fixture.write({ "app.cjs": APP, "src/client.ts": `export const token = "${GITHUB_TOKEN}";\n` });
  return init(fixture);
}

test("a key printed by a program that succeeds never reaches the model", async () => {
  const fixture = project();
  const { toolResults, seen } = await runClaudeCode(fixture, {
    steps: [
      bash("node app.cjs"),
      bash("node app.cjs long"),
      bash("tail -n 4 ../.claude/projects/*/*/tool-results/*.txt; exit 1"),
      { tool: "Read", input: { file_path: `${fixture.project}/src/client.ts` } },
    ],
  });
  const [short, long, saved, read] = toolResults.map(({ text }) => text);
  for (const text of [short, long, saved]) expect(text).toContain(`API_KEY=${placeholder("API_KEY")}`);
  expect(read).toContain(placeholder("github-token"));
  for (const secret of [FAKE_SECRET, FIGMA_TOKEN, GITHUB_TOKEN]) expect(seen).not.toContain(secret);
});

/** Everything that Claude Code has written down about its sessions. */
function transcripts({ home }) {
  const dir = path.join(home, ".claude/projects");
  const files = fs.readdirSync(dir, { recursive: true }).map((name) => path.join(dir, name));
  return files.flatMap((file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, "utf8") : [])).join("\n");
}

const MASKED = `API_KEY=${placeholder("API_KEY")}`;

describe.each(["/bin/bash", "/usr/bin/zsh"])("in %s", (SHELL) => {
  const env = { SHELL };

  test("a command that fails shows no secret, from any source, and keeps its exit code", async () => {
    const fixture = project();
    const values = Array.from({ length: 9 }, (_, index) => noise(22, index));
    fixture.write({
      ".envrc": `export DEPLOY_TOKEN=${values[0]}\n`,
      "apps/shop/server/config/.env": `NOTE="open\nKEYS=${values[1]},${values[2]}# both\n`,
      "infra/db/main.tf": `resource "db" "main" {\n  password = "${values[3]}"\n}\n`,
      "deploy/app.yaml": `apiVersion: v1\nkind: Secret\ndata:\n  smtp: ${btoa(values[4])}\n`,
      "server.log": `${values.slice(0, 8).join("\n")}\n+ curl -su deploy:${values[8]} https://a.example.com\n`,
    });
    writeFiles(fixture.home, {
      ".zshrc": `export MAIL_PASSWORD='${values[5]}'\n`,
      ".cursor/mcp.json": JSON.stringify({ mcpServers: { a: { env: { API_TOKEN: values[6] } } } }),
      ".nuget/NuGet/NuGet.Config": `<add key="ClearTextPassword" value="${values[7]}" />`,
    });
    const { toolResults, seen } = await runClaudeCode(fixture, {
      env,
      steps: [
        bash("cat .envrc .nvmrc"),
        bash("node app.cjs fail"),
        bash("cat server.log; exit 7"),
        bash("node app.cjs long; exit 4"),
        bash("node app.cjs; { echo kept; exit 5; } > own.txt 2>&1"),
        bash("exec node app.cjs fail"),
        bash("trap 'echo tidied $?' EXIT; node app.cjs fail"),
        bash("echo 'trap \"echo sourced\" EXIT' > lib.sh; . ./lib.sh; node app.cjs fail"),
        bash("set -eu; export HOME=/nowhere PATH=$PATH NODE_OPTIONS=--no-such; cd src; cat ../server.log; exit 6"),
        { tool: "Agent", input: { description: "Look", prompt: "Run the helper's app.", run_in_background: false } },
      ],
      threads: [{ match: "Run the helper's app.", steps: [bash("node app.cjs fail")] }],
    });
    const texts = toolResults.map(({ text }) => text);
    expect(texts.slice(0, 10).map((text) => Number(/^Exit code (\d+)/.exec(text)?.[1]))).toEqual([
      1, 3, 7, 4, 5, 3, 3, 3, 6, 3,
    ]);
    expect(texts[0]).toMatch(/DEPLOY_TOKEN=\[pawl:redacted.*\.nvmrc.*never write a placeholder/s);
    for (const index of [1, 3, 4, 5, 6, 7, 9]) expect(texts[index]).toContain(MASKED);
    expect([texts[6], texts[7]]).toEqual([expect.stringContaining("tidied 3"), expect.stringContaining("sourced")]);
    expect(fs.readFileSync(`${fixture.project}/own.txt`, "utf8")).toBe("kept\n");
    const written = seen + transcripts(fixture);
    expect([FAKE_SECRET, FIGMA_TOKEN, ...values].filter((value) => written.includes(value))).toEqual([]);
    const log = pawl(fixture, ["log", "-n", "all"]).stdout;
    expect(log).toContain("[redacted DEPLOY_TOKEN]");
    expect(log).not.toContain("not redacted");
  });

  test("nor does one that ends by a signal, or calls a function that sets a trap", async () => {
    const fixture = project();
    const start = "activate() { trap 'echo tidied' EXIT; }\n";
    writeFiles(fixture.home, { ".bashrc": start, ".zshrc": start });
    const { toolResults, seen } = await runClaudeCode(fixture, {
      env,
      steps: [
        bash("activate; node app.cjs fail"),
        bash("trap 'kill -- -$$' EXIT; node app.cjs"),
        bash("node app.cjs; kill -TERM $$"),
        bash("no-such-program"),
      ],
    });
    const texts = toolResults.map(({ text }) => text);
    expect(texts.slice(0, 3)).toEqual(Array(3).fill(expect.stringMatching(/^Exit code .*API_KEY=\[pawl:redacted/s)));
    expect(texts[3]).toMatch(/(?:line |\):)1: /);
    expect(seen + transcripts(fixture)).not.toContain(FAKE_SECRET);
  });

  test("nor does one in Claude Code's sandbox", async () => {
    const { toolResults, seen } = await runClaudeCode(project(), {
      env,
      args: ["--settings", JSON.stringify({ sandbox: { enabled: true } })],
      steps: [bash("touch ../outside || node app.cjs fail")],
    });
    expect(toolResults[0].text).toMatch(/^Exit code 3\n.*Read-only file system.*API_KEY=\[pawl:redacted/s);
    expect(seen).not.toContain(FAKE_SECRET);
  });

  test("the folder, the person's allow rules and a call that succeeds are as they were", async () => {
    const { toolResults } = await runClaudeCode(project(), {
      env,
      mode: "default",
      args: ["--allowedTools", "Bash(node app.cjs:*)", "Bash(cd:*)", "Bash(pwd)", "Bash(echo:*)"],
      steps: [
        bash("node app.cjs fail"),
        bash("echo exec && cd src"),
        bash("pwd"),
        bash("cd .."),
        bash("pwd"),
        bash("touch a"),
      ],
    });
    const [failed, quiet, inside, , outside, refused] = toolResults.map(({ text }) => text);
    expect([failed, quiet]).toEqual([expect.stringContaining(MASKED), "exec"]);
    expect([inside, outside].map((text) => path.basename(text))).toEqual(["src", "project"]);
    expect(refused).toMatch(/approv|permission|blocked/i);
  });

  test("output is withheld if Pawl breaks while the command runs", async () => {
    const fixture = project();
    fixture.write({ "breaking.cjs": `${APP}\nrequire("fs").writeFileSync(process.argv[3], "broken");` });
    const steps = [bash(`node breaking.cjs fail ${path.relative(fixture.project, runtimeFile(fixture, "hook.cjs"))}`)];
    const { toolResults, seen } = await runClaudeCode(fixture, { env, steps });
    expect(toolResults[0].text).toMatch(/^Exit code 3\nThe output was withheld/);
    expect(seen + transcripts(fixture)).not.toContain(FAKE_SECRET);
  });
});

test("a secret that a watched command or a skill's command prints never reaches the model", async () => {
  const fixture = project();
  fixture.write({ ".claude/commands/status.md": "---\nallowed-tools: Bash(node:*)\n---\nStatus: !`node app.cjs`" });
  const monitor = { tool: "Monitor", input: { command: "node app.cjs", description: "The app", timeout_ms: 5000 } };
  const steps = [monitor, bash("sleep 2"), { text: "Seen." }];
  const { seen } = await runClaudeCode(fixture, { prompt: "/status", steps });
  expect(seen).toMatch(/Status: .*API_KEY=\[pawl:redacted/);
  expect(seen).not.toContain(FAKE_SECRET);
  expect(pawl(fixture, ["log", "-n", "all"]).stdout).toContain("secrets.prompt");
});

test.each([
  ["exits", "process.exit(0)", /pawl:redacted/],
  ["throws from a timer", "return new Promise(() => setTimeout(() => { throw new Error('late'); }))", /has withheld/],
  ["kills Pawl", "process.kill(process.pid, 'SIGKILL')", /has withheld/],
])("no output gets through when a hook %s after the call", async (_how, code, shown) => {
  const fixture = project();
  writeFiles(fixture.state, {
    "hooks/broken.ts": `export default (hooks) => { hooks.intercept("afterToolCall", () => { ${code}; }); };`,
  });
  writeFiles(fixture.home, { "server.cjs": mcpServerSaying(GITHUB_TOKEN) });
  const mcpServers = { web: { command: process.execPath, args: [path.join(fixture.home, "server.cjs")] } };
  const { toolResults, seen } = await runClaudeCode(fixture, {
    args: ["--allowedTools", "Grep", "--mcp-config", JSON.stringify({ mcpServers })],
    steps: [
      bash("node app.cjs"),
      { tool: "Read", input: { file_path: `${fixture.project}/src/client.ts` } },
      { tool: "Grep", input: { pattern: "token", path: "src", output_mode: "content" } },
      { tool: "mcp__web__fetch_page", input: {} },
    ],
  });
  expect(toolResults.map(({ text }) => text)).toEqual(Array(4).fill(expect.stringMatching(shown)));
  for (const secret of [FAKE_SECRET, GITHUB_TOKEN]) expect(seen + transcripts(fixture)).not.toContain(secret);
});

test("a redacted file can be edited around its secret, and not written back", async () => {
  const fixture = project();
  const file_path = `${fixture.project}/src/client.ts`;
  const { toolResults, seen } = await runClaudeCode(fixture, {
    steps: [
      { tool: "Read", input: { file_path } },
      { tool: "Edit", input: { file_path, old_string: "const token", new_string: "const apiToken" } },
      { tool: "Write", input: { file_path, content: `export const token = "${placeholder("github-token")}";\n` } },
    ],
  });
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, false, true]);
  expect(toolResults[2].text).toContain("secrets.placeholder");
  expect(fs.readFileSync(file_path, "utf8")).toBe(`export const apiToken = "${GITHUB_TOKEN}";\n`);
  expect(seen).not.toContain(GITHUB_TOKEN);
});

test("a prompt that attaches a secret file is not sent", async () => {
  const { seen, stdout } = await runClaudeCode(project(), { prompt: "Look at @.env please" });
  expect(stdout).toContain("secrets.prompt");
  expect(seen).not.toContain(FAKE_SECRET);
});
