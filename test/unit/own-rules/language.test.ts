import { describe, expect, test } from "vitest";
import { reasonFor } from "../../../src/assess/message.ts";
import { exampleProblems } from "../../../src/assess/own-rules/examples.ts";
import { guard } from "../../../src/library/plugins.ts";
import { DEFAULTS } from "../../../src/system/config/schema.ts";
import { createFixture } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";
import { ALL_RIGHT, read, under, write, wronglyJudged } from "../../support/rules.ts";

const fixture = createFixture();
fixture.write({
  "scripts/ship.sh": "git push origin main\n",
  "scripts/setup.sh": "npm install\necho done > gen/a.ts\n",
  "gen/a.ts": "console.log(1);\n",
  "message.txt": "Fix\n\nCo-Authored-By: A <a@example.com>\n",
});
fixture.git("add", "scripts", "gen");
fixture.git("commit", "-qm", "Scripts");

describe("a rule on commands", () => {
  test.each([
    [
      { program: "git push" },
      ["git push", "git -C src -c a=b push", "sh scripts/ship.sh", "env A=1 bash -c 'git push'"],
      ["git stash push", "git log --grep push", "echo git push", "git push --help"],
    ],
    [{ program: "git", args: ["push"] }, ["git push origin"], ["git stash push", "git log --grep push"]],
    [
      { program: "git push", args: ["--force"] },
      ["git push -f", "git push origin main --force"],
      ["git push", "git push --force-with-lease"],
    ],
    [{ program: "git commit", args: ["--no-verify"] }, ["git commit -nm x"], ["git commit -m --no-verify"]],
    [{ program: "npm install" }, ["npm i", "npm --prefix web add x"], ["npm run install", "npm view install"]],
    [{ program: "npm run build" }, ["npm run-script build"], ["npm run build:docs", "npm test"]],
    [{ program: "kubectl delete" }, ["kubectl -n shop delete pod a"], ["kubectl get pod delete"]],
    [{ program: "make clean" }, ["make -j4 all clean"], ["make all"]],
    [{ program: "docker compose down" }, ["docker-compose down"], ["docker compose up"]],
    [{ program: "deploy", args: ["prod"] }, ["deploy --env=prod", "./deploy web prod"], ["deploy staging"]],
    [{ program: "go test", unless: [{ args: ["-race"] }] }, ["go test ./..."], ["go test -race ./...", "go vet"]],
    [{ program: "pytest", unless: [{ program: "uv run" }] }, ["pytest", "python -m pytest"], ["uv run pytest -x"]],
    [
      { program: "npm", direct: true },
      ["npm install", "echo 'npm ci' > mine.sh && sh mine.sh"],
      ["sh scripts/setup.sh"],
    ],
    [{ program: "npm", folder: "src" }, ["cd src && npm test"], ["npm test", "cd docs && npm test"]],
    [
      { does: "commit", branch: ["main"] },
      ["git commit -m x", "git switch -c a && git switch main && git commit -m x"],
      ["git switch -c a && git commit -m x", "git commit --dry-run", "cd /tmp/trial && git init && git commit -m x"],
    ],
    [
      { does: "push", branch: ["main", "release/*"] },
      ["git push", "git push origin HEAD:release/1", "git push --all", "cd /tmp/clone && git push origin main"],
      ["git push origin main:topic", "git switch -c a && git push -u origin HEAD"],
    ],
    [{ does: "open-pull-request", branch: ["main"] }, ["gh pr create --base main"], ["gh pr create --base next"]],
    [
      { message: ["co-authored-by"] },
      ["git commit -F message.txt", "git commit -m x --trailer Co-Authored-By=A", "gh pr create -b Co-Authored-By"],
      ["git commit -m x", "git log --grep Co-Authored-By"],
    ],
    [
      { does: "commit", unless: [{ message: ["/^\\w+: /"] }] },
      ["git commit -m Fix"],
      ["git commit -m 'fix: a'", "git commit --amend --no-edit"],
    ],
    [
      { does: "add-dependency" },
      ["pnpm add zod", "pip install rich", "cargo add serde"],
      ["npm install", "pip install -r a.txt"],
    ],
    [
      { does: "test-all" },
      ["npm test", "go test ./...", "pytest -x"],
      ["pytest a.py", "go test -run A ./...", "npm run lint"],
    ],
    [{ does: "migrate" }, ["rails db:migrate", "npx prisma migrate dev"], ["rails db:migrate:status"]],
  ])("%j", (rule, stops, passes) => {
    const findingsOn = under(fixture, { commands: [{ ...rule, verdict: "deny" }] });
    expect(wronglyJudged(findingsOn, stops, passes)).toEqual(ALL_RIGHT);
  });
});

describe("a rule on files", () => {
  test.each([
    [
      { paths: ["gen"] },
      [
        write("gen/a.ts"),
        write("gen/b.ts"),
        "sed -i s/1/2/ gen/a.ts",
        "rm -r gen",
        "mv gen/a.ts b.ts",
        "sh scripts/setup.sh",
      ],
      [read("gen/a.ts"), "cp gen/a.ts b.ts", write("src/generate.ts")],
    ],
    [{ paths: ["gen"], actions: ["edit"] }, [write("gen/a.ts")], [write("gen/b.ts"), "rm gen/a.ts"]],
    [
      { paths: ["*.md"], actions: ["create"], except: ["docs"] },
      ["touch NOTES.md"],
      [write("README.md"), "touch docs/a.md"],
    ],
    [
      { paths: ["docs"], actions: ["read"] },
      [read("docs/guide.md"), "head docs/guide.md"],
      ["ls docs", write("docs/a.md")],
    ],
    [
      { paths: ["notes"], actions: ["commit"] },
      ["git add -A", "git add notes/draft.md"],
      ["git add src", write("notes/a.md")],
    ],
    [{ paths: ["gen"], direct: true }, ["echo x > gen/a.ts"], ["sh scripts/setup.sh", "protoc a.proto > gen/a.ts"]],
    [
      { paths: ["*.ts"], adds: ["console.log"] },
      [write("src/a.ts", "console.log(1)"), "echo 'console.log(2)' >> gen/a.ts"],
      [write("gen/a.ts", "console.log(3);\n"), write("a.md", "console.log"), write("src/a.ts", "log(1)")],
    ],
  ])("%j", (rule, stops, passes) => {
    const findingsOn = under(fixture, { files: [{ ...rule, verdict: "deny" }] });
    expect(wronglyJudged(findingsOn, stops, passes)).toEqual(ALL_RIGHT);
  });

  test("a pattern that runs away ends in an error, which blocks the call", () => {
    const findingsOn = under(fixture, { files: [{ paths: ["*"], adds: ["/(a+)+$/"], verdict: "deny" }] });
    expect(() => findingsOn(write("a.txt", `${"a".repeat(60)}!`))).toThrow(/timed out/);
  });
});

test("the agent is told the sentence, its file and the way that is preferred", () => {
  const rule = {
    program: "npm",
    verdict: "deny",
    reason: "Use pnpm, not npm.",
    instead: "Use `pnpm`.",
    source: "AGENTS.md",
  };
  expect(reasonFor(under(fixture, { commands: [rule] })("npm ci"), contextOf(fixture))).toBe(
    'Pawl blocked this call.\n[custom.command] `npm ci` breaks a rule in AGENTS.md: "Use pnpm, not npm."\nInstead: Use `pnpm`.',
  );
});

describe("a rule's examples", () => {
  const commands = [
    { program: "git push", verdict: "deny", examples: { stops: ["git psuh"], passes: ["git push -n"] } },
  ];

  test("are named when they come out wrong", () => {
    const files = [
      {
        paths: ["*.py"],
        adds: ["print("],
        verdict: "ask",
        examples: { stops: ["a.py: print(1)"], passes: ["a.py: x"] },
      },
    ];
    const ctx = contextOf(fixture, { config: { ...DEFAULTS, rules: { ...DEFAULTS.rules, commands, files } } });
    expect(exampleProblems(ctx)).toEqual([expect.stringMatching(/does not stop `git psuh`, and stops `git push -n`/)]);
  });

  test("keep the library's guard from being made", () => {
    const options = { tools: "claude-code", cwd: fixture.project, home: fixture.home, env: fixture.env };
    expect(() => guard({ ...options, rules: { commands } })).toThrow(/git psuh/);
  });
});
