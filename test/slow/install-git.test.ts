// Which git Pawl runs, and with whose global settings.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findOnPath } from "../../src/system/self.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { bashCall, hook, init, installedHook, pawl } from "../support/product.ts";
import { warm, withoutColdPath } from "../support/resident.ts";

/** `git clean -f` takes draft.md, unless the ignore file in ~/settings is in force. */
const CLEAN = "git clean -f";

function project() {
  const fixture = emptyHome();
  fixture.git("init", "-qb", "main");
  fixture.commit({ "README.md": "# Shop\n" });
  fixture.write({ "draft.md": "The only copy.\n" });
  writeFiles(fixture.home, { "settings/git/ignore": "draft.md\n" });
  const inHome = (name) => path.join(fixture.home, name);
  const realGit = findOnPath("git", fixture.env);
  onTestFinished(() => pawl(fixture, ["uninstall", "--yes"]));
  return {
    ...fixture,
    inHome,
    /** Puts a program into a folder of the home, and gives a PATH that starts there. It notes each run in ~/ran. */
    plant(folder, name = "git", then = `exec ${realGit} "$@"`) {
      writeFiles(inHome(folder), { [name]: `#!/bin/sh\necho ${folder} >> ${inHome("ran")}\n${then}\n` });
      return `${inHome(folder)}:${fixture.env.PATH}`;
    },
    /** The folders whose programs have run since the last time that this was asked. */
    ran() {
      const text = fs.readFileSync(inHome("ran"), { encoding: "utf8", flag: "a+" });
      fs.rmSync(inHome("ran"));
      return [...new Set(text.split("\n").filter(Boolean))];
    },
  };
}

const verdict = (fixture, env) => installedHook(fixture, bashCall(fixture, CLEAN), { env }).verdict;

const finding = (fixture) =>
  JSON.parse(pawl(fixture, ["doctor", "--json"]).stdout).findings.find(({ check }) => check === "git");

test("the global ignore file that init saw holds for the hook and the command, and the resident follows a new init", async () => {
  const fixture = init(project());
  const env = { XDG_CONFIG_HOME: fixture.inHome("settings") };
  const { pid } = await warm(fixture);
  expect(withoutColdPath(fixture, () => verdict(fixture, env))).toBe("ask");

  expect(pawl(fixture, ["init", "--yes"], { env }).stdout).toContain("with your settings in ~/settings");
  expect(withoutColdPath(fixture, () => verdict(fixture))).toBe("pass");
  expect(await warm(fixture)).toMatchObject({ pid });
  expect(hook(fixture, bashCall(fixture, CLEAN)).verdict).toBe("pass");
  expect(JSON.parse(pawl(fixture, ["check", "--json", CLEAN]).stdout).verdict).toBe("pass");
  expect(pawl(fixture, ["init", "--yes"], { env }).stdout).toContain("already installed");
});

test("a wrapper on the PATH of init is the git that runs, with that PATH and not a repository's", () => {
  const fixture = project();
  const PATH = fixture.plant("bin", "git", 'exec real-git "$@"');
  fixture.plant("bin", "real-git");
  init(fixture, { env: { PATH } });
  fixture.plant("project/tools", "real-git");
  fixture.ran();
  expect(verdict(fixture, { PATH: fixture.plant("project/tools") })).toBe("ask");
  expect(fixture.ran()).toEqual(["bin"]);
  expect(finding(fixture)).toMatchObject({ level: "ok", message: "Pawl runs ~/bin/git." });
});

test("init takes nothing that a project supplies, even from a folder inside it", () => {
  const fixture = project();
  const { inHome } = fixture;
  for (const folder of ["project/tools", "other/node_modules/.bin", "elsewhere"]) fixture.plant(folder);
  fixture.write({ "settings/git/ignore": "draft.md\n", "app/.pawl/config.json": "{}" });
  fs.symlinkSync(inHome("project/tools"), inHome("linked"));
  fs.symlinkSync(inHome("elsewhere"), inHome("project/out"));
  fs.mkdirSync(inHome("bin"));
  fs.symlinkSync(inHome("project/tools/git"), inHome("bin/git"));
  const folders = ["project/tools", "other/node_modules/.bin", "linked", "project/out", "bin"].map(inHome);
  const env = {
    PATH: ["../tools", ...folders, fixture.env.PATH].join(":"),
    XDG_CONFIG_HOME: inHome("project/settings"),
  };
  init(fixture, { env, cwd: inHome("project/app") });
  expect(verdict(fixture, env)).toBe("ask");
  expect(fixture.ran()).toEqual([]);
});

test("a home that is a work tree is still the person's own", () => {
  const fixture = project();
  fixture.git("init", "-q", fixture.home);
  init(fixture, { cwd: fixture.home, env: { PATH: fixture.plant("bin") } });
  expect(finding(fixture).message).toBe("Pawl runs ~/bin/git.");
});

test("init passes over a git that would ignore the settings which make it inert", () => {
  const fixture = project();
  const old = `unset GIT_CONFIG_COUNT; exec ${findOnPath("git", fixture.env)} "$@"`;
  init(fixture, { env: { PATH: fixture.plant("old", "git", old) } });
  expect(fixture.ran()).toEqual(["old"]);
  expect(verdict(fixture)).toBe("ask");
  expect(fixture.ran()).toEqual([]);
});

test("when the pinned git fails or has gone, doctor warns, and no repository's git takes its place", () => {
  const fixture = project();
  init(fixture, { env: { PATH: fixture.plant("bin"), XDG_CONFIG_HOME: fixture.inHome("settings") } });
  fixture.plant("bin", "git", "exit 1");
  expect(finding(fixture)).toMatchObject({ level: "warning", message: expect.stringContaining("~/bin/git fails") });

  fs.rmSync(fixture.inHome("bin/git"));
  fixture.ran();
  expect(finding(fixture)).toMatchObject({ level: "warning", message: expect.stringContaining("no longer at ~/bin") });
  const PATH = fixture.plant("project/.git/tools");
  expect(verdict(fixture, { PATH })).toBe("pass");
  expect(fixture.ran()).toEqual([]);
  expect(finding(init(fixture)).level).toBe("ok");
});

test("with no install, a call's PATH and XDG_CONFIG_HOME count for nothing", () => {
  const fixture = project();
  const env = { PATH: fixture.plant("bin"), XDG_CONFIG_HOME: fixture.inHome("settings") };
  expect(hook(fixture, bashCall(fixture, CLEAN), { env }).verdict).toBe("ask");
  expect(fixture.ran()).toEqual([]);
});
