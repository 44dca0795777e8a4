import fs from "node:fs";
import { expect, test } from "vitest";
import { explain } from "../../src/assess/explain/explain.ts";
import { en } from "../../src/assess/explain/languages/en.ts";
import { zh } from "../../src/assess/explain/languages/zh.ts";
import { TABLES } from "../../src/assess/explain/purposes/programs.ts";
import { effectLines, forDialog } from "../../src/assess/explain/render.ts";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { callOf, contextOf } from "../support/guard.ts";

const fixture = createFixture();
const scripts = { pretest: "tsc --noEmit", test: "vitest run", hello: "echo hi", long: "cd .; a; echo 1; b; c; d; e" };
fixture.write({
  "package.json": JSON.stringify({ scripts }),
  justfile: "check:\n  cargo clippy\n  cargo test\n",
  "mise.toml": '[tasks.fmt]\nrun = "gofmt -s -w ."\n',
  "mise-tasks/lint/_default": '#!/bin/sh\n#MISE depends=["lint:go", "lint:sh"]\n',
  "scripts/pytest": "#!/bin/sh\nmystery\n",
});

function explained(what) {
  const call = contextOf(fixture).assess(callOf(fixture, what));
  return explain(call, call.findings());
}

const purposes = (what) => explained(what).touches.filter(({ kind }) => kind === "purpose");
const mcp = (name, input) => ({ kind: "opaque", name: `mcp__${name}`, input });

// biome-ignore format: a table
test.each([
  ["go test -count 1 -run TestA ./cmd/... | tail", "Runs the Go tests in ./cmd/... that match “TestA”", "运行 ./cmd/... 中的 Go 测试，只含匹配“TestA”的"],
  ["cd docs && go build", "Compiles the Go code (in docs)", "编译 Go 代码（目录：docs）"],
  ["go run ./cmd --help", "Compiles and runs the Go program ./cmd (with --help)", "编译并运行 Go 程序 ./cmd（带 --help）"],
  ["gofmt -l .", "Checks the formatting of . with gofmt", "用 gofmt 检查 . 的代码格式"],
  ["cargo +nightly test -p core -- --skip slow", "Runs the Rust tests, in the package core", "运行 Rust 测试，限于包 core"],
  ["cargo fmt --all -- --check", "Checks the formatting with cargo", "用 cargo 检查代码格式"],
  ["mvn -q clean test -Dtest=A", "Runs the project's tests with Maven (clean test)", "用 Maven 运行项目的测试（clean test）"],
  ["./gradlew test bootRun", "Runs the project's program with Gradle (test bootRun)", "用 Gradle 运行项目的程序（test bootRun）"],
  ["python3.12 -m pytest tests --maxfail 3", "Runs the Python tests in tests", "运行 tests 中的 Python 测试"],
  ["python -m shop.cli", "Runs the Python module shop.cli", "运行 Python 模块 shop.cli"],
  ["python - a <<< 'print(1)'", "Runs Python code from the command line or its input", "运行来自命令行或输入的 Python 代码"],
  [".venv/bin/ruff check --fix src", "Lints the code in src with ruff, and rewrites files to fix it", "用 ruff 检查 src 中的代码，并改写文件以修复问题"],
  ["npx prettier --write docs", "Formats the files in docs with prettier, in place", "用 prettier 就地格式化 docs 中的文件"],
  ["scripts/pytest tests", "Runs the code in scripts/pytest", "运行 scripts/pytest 中的代码"],
  ["npm run absent", "Runs the task absent with npm", "用 npm 运行任务 absent"],
  ["mystery --version", "Asks mystery for its version", "查询 mystery 的版本"],
  ["gh api repos/a/b/pulls", "Reads repos/a/b/pulls from GitHub's API", "从 GitHub 的 API 读取 repos/a/b/pulls"],
  ["gh api repos/a/b/forks -f name=c", "Sends a POST request to repos/a/b/forks on GitHub: name=c", "向 GitHub 的 repos/a/b/forks 发送 POST 请求：name=c"],
  ["gh api repos/a/b/issues/1/comments --input -", "Posts a comment on GitHub, at repos/a/b/issues/1/comments: -", "在 GitHub 的 repos/a/b/issues/1/comments 发表评论：-"],
  ["gh api -X PUT repos/a/b/topics", "Sends a PUT request to repos/a/b/topics on GitHub", "向 GitHub 的 repos/a/b/topics 发送 PUT 请求"],
  ["pytest -k '[{@}] $&'", "Runs the Python tests that match “[{@}] $&”", "运行 Python 测试，只含匹配“[{@}] $&”的"],
  [mcp("github__create_issue", { page: 1, body: "b", owner: "a", repo: "r", title: "t" }), "Asks the MCP server github to “create issue” (owner: a, repo: r, title: t, body: b, …)", "请求 MCP 服务器 github 执行“创建 issue”（owner: a, repo: r, title: t, body: b, …）"],
  [mcp("github__issue_read", {}), "Asks the MCP server github to “read issue”", "请求 MCP 服务器 github 执行“读取 issue”"],
  [mcp("crm__frobnicate", { params: { id: 7, api_key: "k" } }), "Calls the tool frobnicate of the MCP server crm (id: 7, api_key: …)", "调用 MCP 服务器 crm 的工具 frobnicate（id: 7, api_key: …）"],
])("%j has a purpose, and its effects stay unknown", (what, english, chinese) => {
  const explanation = explained(what);
  expect(effectLines(explanation, en).slice(0, 2)).toEqual([`• ${english}`, expect.stringMatching(/^• Other effects unknown/)]);
  expect(effectLines(explanation, zh)[0]).toBe(`• ${chinese}`);
  expect(explanation.undo).toBe("unknown");
});

test.each([
  ["git log -5 --oneline main..HEAD | head", "Lists commits: main..HEAD"],
  ["git -C docs diff --staged", "Shows the staged changes (in docs)"],
  ["gh pr list -R a/b", "Lists pull requests on GitHub, in a/b"],
  ["ls -la {home}/Documents", "Lists the files in ~/Documents"],
  ["find src -type f -name '*.ts'", "Looks for files named *.ts in src"],
  ["cat .git/HEAD", "Reads .git/HEAD"],
  ["npm run hello", "“npm run hello” runs “echo hi”"],
])("%s says what it reads, and that it changes nothing", (command, english) => {
  const explanation = explained(command);
  expect(effectLines(explanation, en).slice(0, -1)).toEqual([`• ${english}`, "• Changes nothing"]);
  expect(explanation.undo).toBe("needless");
});

// biome-ignore format: a table
test.each([
  ["npm test", ["“npm test” runs “tsc --noEmit”, “vitest run”", "Checks the types with tsc", "Runs the Vitest tests"]],
  ["npm run long", ["“npm run long” runs “a”, “b”, “c”, “d” and 3 more"]],
  ["make clean", ["“make clean” runs “rm -rf build”"]],
  ["just check", ["“just check” runs “cargo clippy”, “cargo test”", "Lints the Rust code with Clippy", "Runs the Rust tests"]],
  ["mise run fmt", ["“mise run fmt” runs “gofmt -s -w .”", "Formats the files in . with gofmt, in place"]],
  ["mise run lint", ["“mise run lint” runs “mise run lint:go”, “mise run lint:sh”"]],
  ["docker exec app pytest", ["Runs a command in the container app", "Runs the Python tests"]],
])("%s stands for its commands", (command, texts) => {
  expect(purposes(command).map(({ text }) => text)).toEqual(texts);
});

test.each([
  "git branch -D feature/wip",
  "find src -delete",
  "sed -i s/a/b/ README.md",
  "./out/go test",
  "./mystery",
  "cat README.md",
])("%s gets no words that would mislead or repeat", (command) => expect(purposes(command)).toEqual([]));

test("a dialog never drops a known change, or the unknown, for a purpose", () => {
  const text = forDialog(explained("go vet; go build; go test; cargo test; git push"), en);
  expect(text).toMatch(/^Pawl: Pushes main to origin\n.*Other effects unknown/s);
});

test("a purpose shows no secret, however it is cut, and no control character", () => {
  const calls = [
    `pytest -k ${"x".repeat(80)}${FAKE_SECRET}`,
    `npm test -- ${"x".repeat(48)}${FAKE_SECRET}`,
    "curl https://me:fixture-word@example.com",
    "pytest -k '\u001b[2J\u202e\nUndo: yes'",
    mcp("notes__add\u202e", { text: `${"x".repeat(63)}${FAKE_SECRET}`, password: "fixture-word" }),
  ];
  for (const call of calls) {
    const texts = purposes(call).flatMap(({ text, translations }) => [text, translations.zh]);
    expect(texts).not.toEqual([]);
    expect(texts.join()).not.toMatch(/fixture-|[\p{Cc}\u202e]/u);
  }
});

test("each program has one entry, and each sentence the same slots in both languages", () => {
  const names = TABLES.flatMap(Object.keys).flatMap((key) => key.split(" "));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  const slots = (text) => (text.match(/\{[^}]*\}/g) ?? []).sort().join();
  const sentences = TABLES.flatMap(Object.values).flatMap(({ says }) => Object.values(says));
  expect(
    sentences.filter(([english, chinese]) => slots(english) !== slots(chinese) || !/\p{Script=Han}/u.test(chinese)),
  ).toEqual([]);
});

test("the docs' examples are what Pawl says", () => {
  const page = fs.readFileSync(new URL("../../docs/guard.md", import.meta.url), "utf8");
  const rows = [
    ...page
      .split("## Explanations")[1]
      .split("\n## ")[0]
      .matchAll(/^\| `(.+)` \| (.+) \|$/gm),
  ];
  expect(rows.length).toBeGreaterThan(2);
  for (const [, command, text] of rows) expect(purposes(command)[0].text).toBe(text);
});
