import fs from "node:fs";
import { expect, test } from "vitest";
import { placeholder } from "../../src/workspace/secrets/spans.ts";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { init } from "../support/product.ts";
import { FIGMA_TOKEN, GITHUB_TOKEN } from "../support/tokens.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";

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

test("a key printed by a program that fails does reach it, with a warning", async () => {
  const { toolResults, seen } = await runClaudeCode(project(), { steps: [bash("node app.cjs fail")] });
  expect(toolResults[0].text).toContain(FAKE_SECRET);
  expect(seen).toContain("Do not repeat, store or send it");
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
