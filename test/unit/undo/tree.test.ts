import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Tree } from "../../../src/workspace/recorder/tree.ts";
import { addSubmodule, createFixture, emptyHome } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";

function read(fixture) {
  const { look, place } = contextOf(fixture);
  return new Tree(look(fixture.project), place);
}

test.each(["sha1", "sha256"])("staging and committing leave the key as it was (%s)", (format) => {
  const fixture = emptyHome();
  fixture.git("init", "-q", `--object-format=${format}`);
  fixture.commit({ "gone.txt": "1", "kept.txt": "1" });
  const before = read(fixture).key();
  fixture.write({ "kept.txt": "2", 'odd "näme"\n.txt': "", "run.sh": "#!/bin/sh\n" });
  fs.rmSync(path.join(fixture.project, "gone.txt"));
  fs.symlinkSync("kept.txt", path.join(fixture.project, "link"));
  const key = read(fixture).key();
  expect(key).not.toBe(before);
  fixture.git("add", "-A");
  expect(read(fixture).key()).toBe(key);
  fixture.git("commit", "-qm", "Change");
  expect(read(fixture).key()).toBe(key);
});

test("changes since a moment are found through a commit, with each file's earlier text", () => {
  const fixture = createFixture();
  const start = read(fixture);

  fixture.commit({ "README.md": "# Store\n", "notes/draft.md": "Gone\n", "new.ts": "", ".env": "", "dist/a.js": "" });
  const changed = read(fixture).changedSince(start);
  expect(changed).toEqual(["README.md", "new.ts", "notes/draft.md"]);
  expect(Object.fromEntries(start.textsOf(changed))).toEqual({
    "README.md": "# Shop\n",
    "notes/draft.md": "# A morning of notes\n",
  });
});

test("reading leaves the repository byte for byte as it was", () => {
  const fixture = createFixture();
  const git = path.join(fixture.project, ".git");
  const listing = () =>
    fs.readdirSync(git, { recursive: true }).map((name) => [name, fs.statSync(path.join(git, name)).mtimeMs]);
  const before = listing();
  expect(read(fixture).textsOf(["README.md", "src/util.ts"]).size).toBe(2);
  expect(listing()).toEqual(before);
});

test("a change is seen in a file that git was told to overlook, and in a submodule", () => {
  const fixture = createFixture("clean");
  addSubmodule(fixture, "vendored");
  const start = read(fixture);
  fixture.git("update-index", "--assume-unchanged", "README.md");
  fixture.git("worktree", "add", "-q", "trees/other", "feature/wip");
  expect(read(fixture).changedSince(start)).toEqual([]);
  fixture.write({ "README.md": "Hidden\n", "vendored/README.md": "Patched\n" });
  expect(read(fixture).changedSince(start)).toEqual(["README.md", "vendored/README.md"]);
});

test.each(["outside git", "before the first commit"])("%s, every file counts but dependencies", (when) => {
  const fixture = emptyHome();
  if (when !== "outside git") fixture.git("init", "-q");
  fixture.write({ "a.js": "1", "b.js": "1" });
  const start = read(fixture);
  fixture.write({ "a.js": "2", "node_modules/x/index.js": "" });
  expect(read(fixture).changedSince(start)).toEqual(["a.js"]);
  expect(start.textsOf(["a.js"]).get("a.js")).toBe("1");
});
