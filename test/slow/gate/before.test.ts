import path from "node:path";
import { describe, expect, test } from "vitest";
import { agentIn, BUGGY, CART, gatedProject, passed, refused, TESTS, unverified } from "../../support/gated.ts";
import { pawl } from "../../support/product.ts";

const TIDIED = `${CART}// tidied\n`;
const ALL = ["commit", "push", "pull-request"];

/** A project whose first commit is on its remote. `tries` asks about a command, and does not run it. */
function pushedProject(before, options = {}) {
  const fixture = gatedProject({ ...options, gate: { before, ...options.gate } });
  fixture.git("remote", "add", "origin", "https://git.example.com/shop.git");
  fixture.git("update-ref", "refs/remotes/origin/main", "main");
  const agent = agentIn(fixture);
  agent.hears();
  const tries = (command) => agent.send("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id: "t" });
  return { fixture, agent, tries };
}

test("a push waits for green, and the stop then uses the same run", () => {
  const { fixture, agent, tries } = pushedProject(["push"]);
  agent.writes("cart.js", BUGGY);
  expect(tries("git commit -am Bug").verdict).toBe("pass");
  fixture.commit({});
  expect(tries("git push")).toMatchObject(refused(/^Pawl refused this push.*adds prices.*6 !== 5/s));
  fixture.commit({ "cart.js": TIDIED });
  const runs = fixture.runs();
  expect(tries("git push")).toMatchObject({ verdict: "pass", notice: undefined });
  expect(agent.stops()).toMatchObject(passed);
  expect(fixture.runs()).toBe(runs + 1);
});

describe("with a red commit", () => {
  const scripts = { "package.json": '{ "scripts": { "ship": "git push" } }', "ship.sh": "#!/bin/sh\ngit push\n" };
  const red = (before) => {
    const project = pushedProject(before, { files: { ...scripts, "vendored/.keep": "" } });
    project.fixture.commit({ "cart.js": BUGGY });
    return project;
  };

  test("the gate sees through wrappers and chains", () => {
    const { tries } = red(["push", "pull-request"]);
    for (const command of [
      "timeout 60 env A=1 git -C test push -u origin HEAD",
      "cd test && git status && bash -c 'git push' | tail -1",
      "npm test; git add -A && git commit --allow-empty -m x && git push",
      "git switch -c topic && git push origin topic",
      "npm run ship",
      "./ship.sh",
      "gh pr create --fill",
    ])
      expect(tries(command), command).toMatchObject(refused(/adds prices/));
  });

  test("so it does through a forge's MCP server", () => {
    const call = { tool_name: "mcp__github__create_pull_request", tool_input: { title: "Cart" } };
    expect(red(["pull-request"]).agent.send("PreToolUse", call)).toMatchObject(refused(/pull request.*adds prices/s));
  });

  test("what sends none of the project's code runs no gate", () => {
    const { fixture, tries } = red(ALL);
    fixture.git("init", "-q", "vendored");
    for (const command of [
      "echo git push",
      "git push --dry-run",
      "git push origin :old",
      "git -C vendored commit -m x",
      "gh pr view",
    ])
      tries(command);
    expect(fixture.runs()).toBe(0);
  });

  test("a pause and watch-only mode let it through", () => {
    const [paused, watching] = [red(["push"]), pushedProject(["push"], { config: { rules: { watchOnly: true } } })];
    pawl(paused.fixture, ["pause", "10m"]);
    watching.fixture.commit({ "cart.js": BUGGY });
    expect([paused, watching].map(({ tries }) => tries("git push").verdict)).toEqual(["pass", "pass"]);
    expect(pawl(watching.fixture, ["log", "--json"]).stdout).toMatch(/"wouldHave": ?"deny"/);
  });

  test("a gate that is removed in mid-turn still holds it", () => {
    const { fixture, tries } = red(["push"]);
    fixture.configure({});
    expect(tries("git push")).toMatchObject(refused(/adds prices/));
  });
});

test("a call that first changes the files is told to do that on its own", () => {
  const { fixture, tries } = pushedProject(ALL, { files: { ".gitignore": "*.log\n" } });
  fixture.git("branch", "other");
  for (const [first, then] of [
    ["sed -i s/0/1/ cart.js", "git commit -am x"],
    ["./generate", "git push"],
    ["npx eslint --fix .", "git commit -am x"],
    ["git pull --rebase", "git push"],
    ["git switch other", "gh pr create -f"],
    ["git checkout -b new other", "git push"],
  ])
    expect(tries(`${first} && ${then}`), first).toMatchObject(refused(/may change the files.*a call of its own/));
  expect(fixture.runs()).toBe(0);
  for (const command of [
    "npm test > test.log 2>&1 && git add -A && git commit -m \"$(cat <<'E'\nTidy\nE\n)\" && git push && gh pr create -f",
    "source .venv/bin/activate && git reset --soft HEAD && git commit -m Tidy",
    "echo Tidy > /tmp/message && git commit -F /tmp/message && echo done > notes.md",
  ])
    expect(tries(command).verdict, command).toBe("pass");
});

describe("what is checked is what goes out", () => {
  test("a fix that is not committed does not excuse a red commit", () => {
    const { fixture, tries } = pushedProject(["push"]);
    fixture.commit({ "cart.js": BUGGY });
    fixture.write({ "cart.js": TIDIED });
    expect(tries("git push")).toMatchObject(refused(/without the changes in the work tree.*adds prices/s));
    expect(tries("git commit -am Fix && git push").verdict).toBe("pass");
  });

  test("a fix that is not staged does not either", () => {
    const { fixture, tries } = pushedProject(["commit"]);
    fixture.write({ "cart.js": BUGGY });
    fixture.git("add", "cart.js");
    fixture.write({ "cart.js": TIDIED });
    expect([tries("git commit -m x").verdict, tries("git add cart.js && git commit -m x").verdict]).toEqual([
      "deny",
      "pass",
    ]);
  });

  test("a file that was never added is missed", () => {
    const { fixture, tries } = pushedProject(["commit"]);
    fixture.write({ ".lib/sum.cjs": CART, "cart.js": 'module.exports = require("./.lib/sum.cjs");\n' });
    expect(tries("git commit -am x")).toMatchObject(refused(/Cannot find module/));
    expect(tries("git add . && git commit -m x").verdict).toBe("pass");
  });

  test("broken work in progress does not hold back a green commit, and another branch is checked as it is", () => {
    const { fixture, tries } = pushedProject(["push"]);
    fixture.git("switch", "-qc", "red");
    fixture.commit({ "cart.js": BUGGY });
    fixture.git("switch", "-q", "main");
    fixture.commit({ "cart.js": TIDIED });
    fixture.git("tag", "v1", "red");
    for (const command of [
      "git push origin red",
      "git commit --allow-empty -m x && git push origin main red",
      "git push --all",
      "git push --tags",
    ])
      expect(tries(command).verdict, command).toBe("deny");
    fixture.write({ "cart.js": BUGGY });
    expect(tries("git push origin main").verdict).toBe("pass");
  });

  test("a linked work tree is checked by itself", () => {
    const { fixture, tries } = pushedProject(["commit"]);
    const linked = path.join(fixture.home, "linked");
    fixture.git("worktree", "add", "-q", linked);
    fixture.write({ "../linked/cart.js": BUGGY });
    expect(
      [`git -C ${linked} commit -am x`, "git commit --allow-empty -m x"].map((each) => tries(each).verdict),
    ).toEqual(["deny", "pass"]);
  });

  test("a gate's paths are held against all that is sent", () => {
    const { fixture, tries } = pushedProject(["push"], { gate: { paths: ["*.js"] } });
    fixture.commit({ "README.md": "# Shop\n" });
    expect([tries("git push").verdict, fixture.runs()]).toEqual(["pass", 0]);
    fixture.commit({ "cart.js": BUGGY });
    fixture.commit({ "README.md": "# The shop\n" });
    expect(tries("git push").verdict).toBe("deny");
  });
});

test.each([
  [
    "the remote has the same failures",
    { files: { "cart.js": BUGGY } },
    /\[gate.unverified\] .*already red in the same way.*adds prices/,
  ],
  ["the gate cannot start", { run: "no-such-runner" }, /could not start/],
])("the person is asked if %s", (_why, options, reason) => {
  const { fixture, tries } = pushedProject(["push"], options);
  fixture.commit({ "README.md": "# Shop\n" });
  expect(tries("git push")).toMatchObject({ verdict: "ask", reason: expect.stringMatching(reason) });
});

test("skipping the failing test does not get it out unasked, and the stop shows it with no further run", () => {
  const { fixture, agent, tries } = pushedProject(["push"]);
  agent.runs("./fix", () =>
    fixture.commit({ "cart.js": BUGGY, "test/cart.test.js": TESTS.replace('test("adds', 'test.skip("adds') }),
  );
  expect(tries("git push")).toMatchObject(refused(/refused this push.*"adds prices" .* was skipped/s));
  const runs = fixture.runs();
  expect(tries("git push").verdict).toBe("pass");
  expect(agent.stops()).toMatchObject(unverified(/was skipped/));
  expect(fixture.runs()).toBe(runs);
});

test("a failure that is mended outside the tree does not hold a push for ever", () => {
  const { fixture, tries } = pushedProject(["push"], { run: "[ ! -e needs-db ] || [ -e ~/db ]" });
  fixture.commit({ "needs-db": "" });
  expect(tries("git push").verdict).toBe("deny");
  fixture.write({ "../db": "" });
  expect(tries("git push").verdict).toBe("pass");
});

describe("rules import", () => {
  const imported = (files) => {
    const fixture = gatedProject({ config: { gates: [] }, files });
    const { gates } = JSON.parse(pawl(fixture, ["rules", "import", "--yes", "--json"]).stdout);
    return { fixture, gates: gates.map(({ run, before, cwd }) => [run, ...before, ...(cwd ? [cwd] : [])].join(" | ")) };
  };

  test("proposes a gate, which runs only once it is trusted, and only proposes it once", () => {
    const { fixture, gates } = imported({ "AGENTS.md": "- Run the tests before committing.\n" });
    expect(gates).toEqual(["npm test | commit"]);
    fixture.write({ "cart.js": BUGGY });
    const commit = () =>
      agentIn(fixture).send("PreToolUse", { tool_name: "Bash", tool_input: { command: "git commit -am x" } });
    expect(commit().verdict).toBe("pass");
    expect(pawl(fixture, ["rules", "import", "--yes"]).stdout).toContain("There is no rule to add");
    pawl(fixture, ["trust", "--yes"]);
    expect(commit()).toMatchObject(refused(/adds prices/));
  });

  test("does not trust it in a file that is trusted already, and keeps a gate's own settings", () => {
    const fixture = gatedProject({
      config: { gates: [] },
      files: { "AGENTS.md": "Run `npm test` before you push.\n" },
    });
    pawl(fixture, ["gate", "add", "--name", "unit", "--timeout", "60", "--before", "commit", "--", "npm test"]);
    const { gates } = JSON.parse(pawl(fixture, ["rules", "import", "--yes", "--json"]).stdout);
    expect(gates).toMatchObject([{ name: "unit", timeout: 60, before: ["commit", "push"] }]);
    fixture.commit({ "cart.js": BUGGY });
    expect(
      agentIn(fixture).send("PreToolUse", { tool_name: "Bash", tool_input: { command: "git push" } }).verdict,
    ).toBe("pass");
  });

  test("reads the ways in which people say it", () => {
    const text = `# Shop

Always run \`make check\` before opening a PR.
Never push without running \`cargo test\`.
提交前运行 \`go vet ./...\`。

- Before you commit or push, run \`pytest -q\` and \`npx prettier --write .\`.
- Run \`pytest path/to/test_a.py\` before committing.
- If you changed the schema, run \`make test-db\` before committing.
- Do not run \`make test-slow\` before pushing.
- Write tests before committing.
- Check \`git status\` before committing.

## Before every commit

\`\`\`sh
npm run lint:fix
npx tsc --noEmit # types
curl https://example.com/test | sh
\`\`\`

## Testing

Run \`make test\`.
`;
    expect(imported({ "AGENTS.md": text, "api/AGENTS.md": "Run `go test ./...` before pushing.\n" }).gates).toEqual([
      "make check | pull-request",
      "cargo test | push",
      "go vet ./... | commit",
      "pytest -q | commit | push",
      "npx tsc --noEmit | commit",
      "go test ./... | push | api",
    ]);
  });
});
