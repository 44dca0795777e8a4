// The package as it is published: its metadata, and its docs against the frameworks' own types.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { setTracingDisabled } from "@openai/agents";
import { afterAll, describe, expect, test, vi } from "vitest";
import { tempDir, writeFiles } from "../support/fixture.ts";
import { frameworkSnippets, typeCheck, writeScript } from "../support/snippets.ts";
import { denied } from "./app.ts";

const here = fileURLToPath(new URL(".", import.meta.url));
const run = (cwd, program, ...args) => spawnSync(program, args, { cwd, encoding: "utf8" });

test("the packed package passes publint and Are The Types Wrong", () => {
  const dir = tempDir();
  const folder = path.join(dir, "package");
  fs.cpSync(path.join(here, "node_modules/pawl-hooks"), folder, { recursive: true });
  // It is built already, and npm would run `prepare` even when told to ignore scripts.
  const { scripts, ...manifest } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  writeFiles(folder, { "package.json": JSON.stringify(manifest) });
  const tarball = path.join(folder, run(folder, "npm", "pack", "--silent").stdout.trim());
  for (const [tool, ...args] of [
    ["publint", "run", tarball, "--strict"],
    ["attw", tarball, "--format", "ascii"],
  ]) {
    const { status, stdout, stderr } = run(dir, path.join(here, "node_modules/.bin", tool), ...args);
    expect(status, stdout + stderr).toBe(0);
  }
});

test("each adapter loads with require too", () => {
  const names = ["pi", "ai-sdk", "openai-agents", "langchain", "claude-agent-sdk"];
  const code = `${JSON.stringify(names)}.map((name) => typeof require("pawl-hooks/" + name).withHooks).join()`;
  const { stdout, stderr } = run(here, process.execPath, "--input-type=commonjs", "-p", code);
  expect(stdout.trim(), stderr).toBe(names.map(() => "function").join());
});

describe("the adapters' snippets in docs/library.md", () => {
  const snippets = frameworkSnippets();
  // Inside this folder, where they find the frameworks.
  const dir = fs.mkdtempSync(path.join(here, "snippets-"));
  afterAll(() => fs.rmSync(dir, { recursive: true }));
  setTracingDisabled(true);

  test("there is one for each adapter", () => expect(snippets).toHaveLength(5));

  test.each(snippets)("the one at line $line runs, and its hook is heard", async ({ line, code }) => {
    vi.spyOn(console, "log").mockImplementation(() => {});
    writeFiles(dir, { "app.js": 'export * from "../app.ts";' });
    await import(writeScript(dir, `line-${line}`, code));
    expect(denied.splice(0)).toHaveLength(1);
  });

  test("they pass a strict check, and keep the frameworks' own types", () => {
    writeFiles(dir, {
      "typed/app.ts": `
        export declare const hooks: import("pawl-hooks").Hooks<{ role: string }, string>;
        export declare const piOptions: import("@earendil-works/pi-agent-core").AgentOptions;
        export declare const aiModel: import("ai").LanguageModel;
        export declare const aiTools: import("ai").ToolSet;
        export declare const openaiAgent: import("@openai/agents").Agent;
        export declare const langchainModel: string;
        export declare const langchainTools: import("@langchain/core/tools").StructuredTool[];
        export declare const claudeOptions: import("@anthropic-ai/claude-agent-sdk").Options;`,
      "typed/others.ts": `
        import { Runner } from "@openai/agents";
        import { streamText, ToolLoopAgent } from "ai";
        import { withHooks as ai } from "pawl-hooks/ai-sdk";
        import { withHooks as openai } from "pawl-hooks/openai-agents";
        import { aiModel as model, hooks } from "./app.js";
        ai(hooks, new ToolLoopAgent({ model })) satisfies ToolLoopAgent;
        openai(hooks, new Runner()) satisfies Runner;
        // @ts-expect-error
        ai(hooks, streamText)({ model, prompt: 1 });`,
      ...Object.fromEntries(snippets.map(({ line, code }) => [`typed/line-${line}.ts`, code])),
    });
    const typed = path.join(dir, "typed");
    const result = run(typed, process.execPath, ...typeCheck("--skipLibCheck", ...fs.readdirSync(typed)));
    expect(result).toMatchObject({ status: 0, stdout: "" });
  });
});
