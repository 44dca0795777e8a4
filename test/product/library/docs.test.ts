// The library as a user gets it: built, and imported by name.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { beforeAll, expect, test } from "vitest";
import { createFixture, tempDir, writeFiles } from "../../support/fixture.ts";
import { installBuild, root } from "../../support/package.ts";
import { dist, run } from "../../support/product.ts";
import { librarySnippets, typeCheck, writeScript } from "../../support/snippets.ts";

const app = tempDir();
const fixture = createFixture();
const node = (...args) => run(fixture, process.execPath, args);
const read = (name) => fs.readFileSync(path.join(root, name), "utf8");
const snippets = librarySnippets();

beforeAll(() => {
  installBuild(dist, app);
  writeFiles(app, { "package.json": '{ "type": "module" }', "api.ts": read("test/types/api.ts") });
  for (const { line, code } of snippets) writeScript(app, `line-${line}`, code);
  writeScript(app, "agent-loop", read("examples/agent-loop.ts"));
});

test("the page has snippets, and they say what they print", () => {
  expect(snippets.length).toBeGreaterThan(2);
  expect(snippets.filter(({ prints }) => prints.length === 0)).toEqual([]);
});

test.each(snippets)("the snippet at line $line of docs/library.md runs", ({ line, prints }) => {
  const { status, stdout, stderr } = node(path.join(app, `line-${line}.js`));
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout.split("\n").slice(0, prints.length)).toEqual(prints);
});

test("the shortest use needs nothing but a call, a function and a signal", () => {
  const code = `const [id, name, input, signal] = ["1", process.argv[2], { env: "prod" }, new AbortController().signal];
    const execute = async ({ env }) => env;
    import { createHooks, deny } from "pawl-hooks";

    const hooks = createHooks();
    hooks.intercept("beforeToolCall", ({ tool }, { signal }) => (tool.name === "deploy" ? deny("Not on Fridays") : undefined));
    hooks.subscribe("afterToolCall", (event) => console.log(event));
    const { content, isError } = await hooks.runTool({ id, name, input }, (input) => execute(input), { signal });
    console.log(content, isError);`;
  const script = writeScript(app, "shortest/use", code);
  expect(node(script, "deploy").stdout).toBe("Not on Fridays true\n");
  expect(node(script, "build").stdout).toMatch(/^prod false\n.*result: \{ content: 'prod', isError: false \}/s);
});

test("the example loop uses all eight points", () => {
  expect(node(path.join(app, "agent-loop.js")).stdout).toMatchInlineSnapshot(`
    "turn 1
      small model reads: Today is Friday.
    turn 2
      small model reads: Not to prod on Fridays.
    turn 3
      large model reads: Run the tests first.
    turn 4
      large model reads: 12 passed, with token [hidden]
      the person is asked: Deploy to staging? Yes.
    session stopped
    11 messages, of which 1 is a note
    Deployed {"env":"staging"}
    "
  `);
});

test("the type tests, the snippets and the example pass a strict check, with no types of Node's", () => {
  const files = fs.readdirSync(app).filter((name) => name.endsWith(".ts"));
  expect(run(fixture, process.execPath, typeCheck(...files), { cwd: app })).toMatchObject({ status: 0, stdout: "" });
});

test("import and require give the same few names, and their hooks and plugins mix", () => {
  const code = `import { createRequire } from "node:module";
    const require = createRequire(import.meta.url);
    const names = {};
    for (const entry of ["", "/plugins", "/terminal", "/openai-agents", "/claude-agent-sdk"]) {
      const both = [await import("pawl-hooks" + entry), require("pawl-hooks" + entry)];
      names[entry] = [...new Set(both.map((module) => Object.keys(module).sort().join(" ")))];
    }
    const hooks = require("pawl-hooks").createHooks().use((await import("pawl-hooks/plugins")).guard({ tools: "claude-code" }));
    const { isError } = await hooks.runTool({ id: "1", name: "Bash", input: { command: "cat .env" } }, () => "");
    console.log(JSON.stringify({ names, isError }));`;
  expect(JSON.parse(node(writeScript(app, "both/names", code)).stdout)).toEqual({
    isError: true,
    names: {
      "": ["ask createHooks deny rewrite stop"],
      "/plugins": ["claudeHooks gates guard journal memory pawl redaction"],
      "/terminal": ["terminalConfirm"],
      "/openai-agents": ["withHooks"],
      "/claude-agent-sdk": ["withHooks"],
    },
  });
});

test("the core is small, and runs with nothing but the web's globals", async () => {
  const source = fs.readFileSync(path.join(dist, "index.js"), "utf8");
  expect(source).not.toMatch(/^import |\b(?:import|require)\(/m);
  expect(source.length).toBeLessThan(40_000);
  const module = {};
  const globals = { module, setTimeout, clearTimeout, queueMicrotask, AbortController };
  vm.runInNewContext(fs.readFileSync(path.join(dist, "cjs/index.js"), "utf8"), globals);
  const hooks = module.exports.createHooks();
  hooks.intercept("beforeToolCall", async () => module.exports.deny("No"), { matcher: /deploy/ });
  const result = await hooks.session((session) => session.runTool({ id: "1", name: "deploy", input: {} }, () => ""));
  expect({ ...result }).toEqual({ content: "No", isError: true });
});
