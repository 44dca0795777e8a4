// Installs the package as a user would, outside the checkout. npm builds it, from its cache where it can.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lazy } from "../../src/system/values.ts";
import { createFixture, emptyHome, tempDir, writeFiles } from "../support/fixture.ts";
import { npm, repositoryOfSource } from "../support/npm.ts";
import { root } from "../support/package.ts";
import { bashCall, installedHook, run } from "../support/product.ts";

const SLOW = 600_000;

const source = lazy(repositoryOfSource);

/** Runs `init` from an installed package, deletes the package, and sends calls through the hook. */
function expectToGuard(command, packageDir) {
  const fixture = createFixture();
  expect(run(fixture, command, ["init", "--yes", "--host", "claude-code"])).toMatchObject({ status: 0, stderr: "" });
  fs.rmSync(packageDir, { recursive: true });
  const verdictOn = (line) => installedHook(fixture, bashCall(fixture, line)).verdict;
  expect(["cat .env", "rm -rf notes", "rm -rf dist"].map(verdictOn)).toEqual(["deny", "ask", "pass"]);
  expect(run(fixture, path.join(fixture.state, "bin/pawl"), ["doctor"]).status).toBe(0);
}

test("installed globally from a packed tarball, it guards", { timeout: SLOW }, () => {
  const prefix = tempDir();
  fs.symlinkSync(path.join(root, "node_modules"), path.join(source(), "node_modules"));
  npm(source(), "pack", "--pack-destination", prefix);
  npm(prefix, "install", "--global", "--prefix", prefix, "--offline", path.join(prefix, fs.readdirSync(prefix)[0]));

  const installed = path.join(prefix, "lib/node_modules/pawl-hooks");
  expect(fs.readdirSync(installed).filter((name) => !/^(?:README|LICENSE|CHANGELOG)/.test(name))).toEqual([
    "dist",
    "package.json",
  ]);
  const notices = fs.readFileSync(path.join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["commander", "unbash", "valibot", "ignore"]) expect(notices).toContain(`\n${name} `);
  expectToGuard(path.join(prefix, "bin/pawl"), installed);
});

test("a global install from a git URL, which npm cannot build, says what to run instead", { timeout: SLOW }, () => {
  const prefix = tempDir();
  expect(() => npm(prefix, "install", "--global", "--prefix", prefix, `git+file://${source()}`)).toThrow(/npm pack/);
});

test("installed from a git URL, it guards, and is a typed library", { timeout: SLOW }, () => {
  const app = tempDir();
  const use = `import { createHooks, deny } from "pawl-hooks";
    const hooks = createHooks();
    hooks.intercept("beforeToolCall", ({ tool }) => (tool.name === "deploy" ? deny("Not on Fridays") : undefined));
    const { content } = await hooks.runTool({ id: "1", name: "deploy", input: {} }, () => "deployed");
    console.log(content);`;
  const misuse = '// @ts-expect-error\nhooks.intercept("nowhere", () => {});';
  writeFiles(app, { "package.json": '{ "type": "module" }', "use.js": use, "use.ts": `${use}\n${misuse}` });
  npm(app, "install", `git+file://${source()}`);

  const node = (...args) => run(emptyHome(), process.execPath, args, { cwd: app });
  expect(node("use.js").stdout).toContain("Not on Fridays");
  const tsc = [path.join(root, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext"];
  expect(node(...tsc, "use.ts")).toMatchObject({ status: 0, stdout: "" });
  expect(fs.readdirSync(path.join(app, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
    "pawl-hooks",
  ]);
  expectToGuard(path.join(app, "node_modules/.bin/pawl"), path.join(app, "node_modules"));
});
