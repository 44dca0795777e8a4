import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { configOf } from "../../src/workspace/git/config.ts";
import { createFixture, writeFiles } from "../support/fixture.ts";
import { contextOf } from "../support/guard.ts";

const FILTER = '[filter "late"]\n\tclean = cat\n';

afterEach(() => void vi.useRealTimers());

/** A fixture whose config is being remembered, and the way to ask for it. */
function remembering(settings: string) {
  const fixture = createFixture();
  const gitDir = path.join(fixture.project, ".git");
  fs.appendFileSync(path.join(gitDir, "config"), settings);
  const { place } = contextOf(fixture);
  const config = () => configOf(fixture.project, gitDir, place);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 }); // so every file has settled
  config();
  return { fixture, config };
}

test.each([
  ["project/.git/config", ""],
  ["project/.git/config.worktree", "[extensions]\n\tworktreeConfig = true\n"],
  ["project/shared.inc", "[include]\n\tpath = ../shared.inc\n"],
  ["home/own.inc", '[includeIf "gitdir:/"]\n\tpath = ~/own.inc\n'],
  ["home/.gitconfig", ""],
  ["home/.config/git/config", ""],
])("git is not asked for its config again, until a filter is added to %s", (name, settings) => {
  const { fixture, config } = remembering(settings);
  expect(config()).toBe(config());
  const file = name.replace(/^\w+/, (folder) => fixture[folder]);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, FILTER);
  expect(config().get("filter.late.clean")).toBe("cat");
});

test("an include that hangs on the branch counts as soon as that is checked out", () => {
  const { fixture, config } = remembering('[includeIf "onbranch:other"]\n\tpath = ../shared.inc\n');
  writeFiles(fixture.project, { "shared.inc": FILTER });
  expect([config(), config()].map((each) => each.has("filter.late.clean"))).toEqual([false, false]);
  execFileSync("git", ["symbolic-ref", "HEAD", "refs/heads/other"], { cwd: fixture.project });
  expect(config().has("filter.late.clean")).toBe(true);
});
