import path from "node:path";
import { expect, test } from "vitest";
import { reachOf } from "../../src/effects/reach.ts";
import { createFixture } from "../support/fixture.ts";
import { callOf, contextOf, effectsOf } from "../support/guard.ts";

const fixture = createFixture();
const linked = path.join(fixture.home, "linked");
fixture.git("worktree", "add", "-q", linked, "feature/done");

function written(what, cwd = fixture.project) {
  const ctx = contextOf(fixture, { cwd });
  return reachOf(ctx.assess(callOf(fixture, what)).effects(), ctx.workspace).roots;
}

test.each([
  "git status && git diff HEAD~1 | head -20",
  "git -C src log --oneline; git stash list",
  "cd src && ls -la && grep -rn retries . 2>/dev/null | sort | uniq -c",
  "find . -name '*.ts' | xargs wc -l",
  "sed -n 1,20p src/app.ts; awk '{print $1}' README.md; tree src",
  "bash -c 'cat README.md'",
  "gh pr view 12",
  "pawl log",
  "ls > /tmp/listing.txt",
  { kind: "read", path: "README.md" },
  { kind: "search", path: ".", pattern: "retries" },
  { kind: "write", path: "{home}/other-project/notes.md", content: "" },
])("%j writes nothing in the project", (what) => expect(written(what)).toEqual([]));

test.each([
  "git commit -am Fix",
  "git apply fix.patch",
  "git stash pop",
  "git pull",
  "npm install",
  "npm test",
  "echo x >> README.md",
  'echo x > "$(./pick)"',
  'echo x > "$(git rev-parse --show-cdup)$(date).txt"',
  "git diff --name-only | xargs sed -i s/a/b/",
  "find . -name '*.md' -delete",
  "python3 -c 'import fix'",
  "sh scripts/missing.sh",
  "./scripts/unheard-of",
  "gh pr checkout 12",
  { kind: "edit", path: "README.md", replacements: [{ before: "Shop", after: "Store" }] },
  { kind: "opaque", name: "mcp__files__patch", input: {} },
])("%j could write", (what) => expect(written(what)).toEqual([fixture.project]));

test("a call counts in the work tree that it touches", () => {
  expect(written("npm install", path.join(fixture.project, "src"))).toEqual([fixture.project]);
  expect(written("npm install", linked)).toEqual([linked]);
  expect(written({ kind: "write", path: `${linked}/a.ts`, content: "" })).toEqual([linked]);
  expect(written("cd ../linked && npm install")).toContain(linked);
});

test.each([
  ['pawl handoff "no database here"', "no database here"],
  ["cd src; ~/.pawl/bin/pawl handoff no database", "no database"],
  ["npx pawl-hooks handoff stuck", "stuck"],
  ["echo pawl handoff stuck", undefined],
  ["pawl handoff --help", undefined],
  ["pawl handoff ''", undefined],
])("the handoff in %s", (command, reason) =>
  expect(effectsOf(fixture, command).find(({ kind }) => kind === "handoff")?.reason).toBe(reason),
);
