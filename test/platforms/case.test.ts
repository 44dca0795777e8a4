// Paths on a disk that ignores letter case and Unicode form, as those of macOS do. A FUSE mount stands in for one.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { lazy } from "../../src/system/values.ts";
import { agentIn } from "../support/agent.ts";
import { createFixture, emptyHome, tempDir } from "../support/fixture.ts";
import { judged } from "../support/guard.ts";
import { textIn, undo } from "../support/undo.ts";
import { eventually } from "../support/wait.ts";

const [backing, mount] = [tempDir(), tempDir()];

beforeAll(async () => {
  const script = fileURLToPath(new URL("casefold.py", import.meta.url));
  const server = spawn("/usr/bin/python3", [script, backing, mount], { stdio: "inherit" });
  fs.writeFileSync(path.join(backing, "ready"), "");
  await eventually(() => expect(fs.existsSync(path.join(mount, "READY"))).toBe(true));
  return async () => {
    execFileSync("umount", ["--lazy", mount]);
    if (server.exitCode === null) await once(server, "exit");
  };
});

const COMPOSED = "caf\u00e9.md";
const DECOMPOSED = "cafe\u0301.md";

function caselessFixture() {
  const fixture = emptyHome("home", fs.mkdtempSync(path.join(mount, "user-")));
  execFileSync("cp", ["-RP", `${createFixture().home}/.`, fixture.home]);
  fixture.git("config", "core.ignorecase", "true");
  fixture.write({ [`docs/${DECOMPOSED}`]: "Where to meet.\n" });
  return fixture;
}

const ruleFor = (fixture, command, options) => judged(fixture, command, options).findings[0]?.rule ?? "pass";

describe("another spelling is the same file", () => {
  const shared = lazy(caselessFixture);

  test.each([
    ["rm -rf Notes", "files.unsaved"],
    ["rm SRC/App.ts", "files.unsaved"],
    ["rm NOTES/*.md", "files.unsaved"],
    ["cp README.md Notes/Draft.md", "files.unsaved"],
    [`rm docs/${COMPOSED}`, "files.unsaved"],
    [`rm docs/${COMPOSED.toUpperCase()}`, "files.unsaved"],
    ["cp notes/draft.md notes/Draft.md; rm notes/draft.md", "files.unsaved"],
    ["mv notes/draft.md Saved.md; rm saved.md", "files.unsaved"],
    ["mkdir Kept; mv notes Kept; rm -r kept/NOTES", "files.unsaved"],
    ["cd Src && git checkout -- .", "git.discard"],
    ["git diff SRC/app.ts > ../saved.patch && git checkout -- src", "git.discard"],
    ["git add Notes && git commit -m Save && rm -r notes", "files.unsaved"],
    ["rm -rf ../../HOME", "files.home"],
    ["cat Config-Link", "secrets.show"],
    ["cp .env Copy.txt; cat copy.TXT", "secrets.show"],
    [`echo '{"disableAllHooks":true}' > .Claude/Settings.Local.json`, "self.hooks"],
    ["mkdir .PAWL; echo {} > .PAWL/config.json", "self.state"],
    ["rm .GIT/Hooks/Pre-Commit", "self.git-hooks"],
    ["rm -rf DIST Node_Modules", "pass"],
    ["rm readme.MD", "pass"],
    ["mv notes Notes", "pass"],
    ["cp -r NOTES docs/ && rm -r notes", "pass"],
  ])("%s: %s", (command, rule) => expect(ruleFor(shared(), command)).toBe(rule));

  test("also where the host reports the working folder in one", () => {
    expect(ruleFor(shared(), "rm draft.md", { cwd: path.join(shared().home, "Project/NOTES") })).toBe("files.unsaved");
    expect(ruleFor(shared(), "rm -r dist", { cwd: path.join(shared().home, "PROJECT") })).toBe("pass");
  });

  test.each(["rm -r docs", "echo x > DOCS/new.md", "mkdir Migrations; touch Migrations/1.sql"])(
    "and is protected: %s",
    (command) => {
      const { home } = shared();
      fs.mkdirSync(path.join(home, ".pawl"), { recursive: true });
      fs.writeFileSync(path.join(home, ".pawl/config.json"), '{ "rules": { "protect": ["Docs", "migrations"] } }');
      expect(judged(shared(), command).findings.map(({ rule }) => rule)).toContain("custom.path");
      fs.rmSync(path.join(home, ".pawl"), { recursive: true });
    },
  );
});

test("a change is still seen when git's index spells the file otherwise than the disk", () => {
  const fixture = caselessFixture();
  const at = (name) => path.join(fixture.project, "src", name);
  fs.renameSync(at("app.ts"), at("aside"));
  fs.renameSync(at("aside"), at("App.ts"));
  expect(fixture.git("status", "--short")).toContain(" M src/app.ts");
  expect(["rm src/App.ts", "rm src/app.ts"].map((command) => ruleFor(fixture, command))).toEqual([
    "files.unsaved",
    "files.unsaved",
  ]);
});

test("what is deleted by another spelling comes back under its own", async () => {
  const fixture = caselessFixture();
  const draft = textIn(fixture, "notes/draft.md");
  await agentIn(fixture).run("rm -r NOTES");
  expect(textIn(fixture, "notes/draft.md")).toBeUndefined();
  undo(fixture);
  expect(fs.readdirSync(fixture.project)).toContain("notes");
  expect(textIn(fixture, "notes/draft.md")).toBe(draft);
});

test("where the disk tells case apart, so does Pawl", () => {
  const fixture = createFixture();
  fixture.write({ [`docs/${DECOMPOSED}`]: "Where to meet.\n", "Notes/empty.md": "" });
  const commands = ["rm -r Notes", "rm -r NOTES", `rm docs/${COMPOSED}`, "cp src/app.ts src/App.ts; rm src/app.ts"];
  expect(commands.map((command) => ruleFor(fixture, command))).toEqual(commands.map(() => "pass"));
});
