// What instruction files ask for, read with no model. Each row is judged by the calls that it stops and passes.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { spokenIn } from "../../../src/assess/instructions/spoken.ts";
import { readFile } from "../../../src/features/instructions/propose.ts";
import { createFixture } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";
import { ALL_RIGHT, read, under, write, wronglyJudged } from "../../support/rules.ts";

const fixture = createFixture();
fixture.write({ "gen/a.ts": "", "db/migrations/1.sql": "", "web/gen/b.ts": "" });
const ctx = contextOf(fixture);

const reading = (text, file = {}) => readFile({ name: "AGENTS.md", folder: "", globs: [], text, ...file }, ctx);
const rulesIn = (text, file) => reading(text, file).proposals.map(({ rule }) => rule);

function expectJudged(text, stops, passes, file = {}) {
  const rules = rulesIn(text, file);
  const [files, commands] = [true, false].map((wanted) => rules.filter((rule) => "paths" in rule === wanted));
  expect(wronglyJudged(under(fixture, { files, commands }), stops, passes)).toEqual(ALL_RIGHT);
}

const commit = (message) => `git commit -m '${message}'`;

describe("a sentence", () => {
  test.each([
    ["Use pnpm, not npm.", ["npm install"], ["pnpm install", "grep npm README.md"]],
    ["Package manager: **pnpm**", ["yarn add zod"], ["npm view zod"]],
    ["Use `make test` instead of running `go test` directly.", ["go test ./..."], ["make test", "go vet"]],
    ["All Python commands must be run with `uv run`.", ["pytest", "python3 a.py"], ["uv run pytest"]],
    ["Use Bun (`bun` not `node`, `bun install` not `npm install`).", ["npm install"], ["bun install"]],
    ["Never put `#skip-changelog` in a commit message.", [commit("a #skip-changelog")], [commit("Skip the changelog")]],
    ["Always create PRs as draft.", ["gh pr create"], ["gh pr create --draft", "gh pr view 1"]],
    ["`en.go` is the one file you edit. The others are synced; never edit them by hand.", [], [write("en.go")]],
    ["`a.ts` 由 `shared/a.ts` 生成，勿直接编辑", [], [write("shared/a.ts")]],
    ["Always use `./gradlew`.", ["gradle test"], ["./gradlew test"]],
    ["Never run `npm run dev` or `npm run build`.", ["npm run build"], ["npm run lint"]],
    ["Never run `pnpm test`. Use `pnpm test <file>` instead.", ["pnpm test"], ["pnpm test src/a.test.ts"]],
    ["Do not run the full test suite.", ["cargo test"], ["cargo test -p core"]],
    ["Never run `go test` without `-race`.", ["go test"], ["go test -race"]],
    ["Never use `git push --force`; use `--force-with-lease`.", ["git push -f"], ["git push --force-with-lease"]],
    ["NEVER bypass pre-commit hooks.", ["git commit -n"], ["git commit"]],
    [
      "Use `cargo insta accept` instead of `cargo insta review` when updating snapshots.",
      ["cargo insta review"],
      ["cargo insta accept"],
    ],
    ["Never commit directly to `main` or `master`.", ["git commit"], ["git switch -c a && git commit"]],
    ["`main` is protected: never push to it directly.", ["git push origin main"], ["git push origin topic"]],
    ["Work on a branch rather than committing directly to `main`.", ["git commit"], ["git switch -c a && git commit"]],
    ["Don't add yourself as a co-author.", [commit("a\n\nCo-authored-by: B")], [commit("Add an author page")]],
    ["Follow Conventional Commits.", [commit("Fixed it")], [commit("fix(ui): a"), commit("Merge topic")]],
    ["Do not use conventional commit prefixes.", [commit("fix: a")], [commit("Fix a")]],
    ["Always sign off commits.", [commit("a")], [`${commit("a")} -s`]],
    ["Keep the commit subject under 72 characters.", [commit("a".repeat(80))], [commit(`a\n\n${"b".repeat(80)}`)]],
    ["`gen/` is generated. Don't edit directly, run `make gen`.", [write("gen/a.ts")], [read("gen/a.ts"), "rm -r gen"]],
    ["Files ending in `.pb.go` are generated; never edit them.", [write("src/a.pb.go")], [write("src/a.go")]],
    [
      "Only edit `en.json`. Translated `*.json` files are generated; never edit them.",
      [write("de.json")],
      [write("en.json")],
    ],
    ["Never change existing migration files.", [write("db/migrations/1.sql")], [write("db/migrations/2.sql")]],
    ["Never read `docs/` or `Makefile`.", ["cat Makefile"], ["cat README.md"]],
    ["Never add or commit `notes/`.", ["git add notes"], [write("notes/b.md")]],
    ["No `console.log`.", [write("src/a.ts", "console.log(1)")], [write("a.test.ts", "console.log(1)")]],
    ["Do NOT use `current_user`.", [write("a.rb", "current_user.id")], [write("a.rb", "current_user_id")]],
    ["Tests: `bun run test` (NOT `bun test`)", ["bun test a.ts"], ["bun run test"]],
    [
      "Claude should never open pull requests against `release`.",
      ["gh pr create -B release"],
      ["gh pr create -B main"],
    ],
    ["`.api` files are generated, never hand-edited.", [write("src/core.api")], [write("src/api.ts")]],
    ['Always add "Signed-by: Bot" to commit messages.', [commit("a")], [commit("a\n\nSigned-by: Bot")]],
    ["仅当用户明确要求时，才使用 amend/rebase 等会改写历史的操作。", ["git rebase main"], ["git commit"]],
    ["使用 pnpm 而不是 npm", ["npm i"], ["pnpm i"]],
    ["禁止使用 npm/npx/yarn 安装依赖", ["yarn add a"], ["pnpm add a"]],
    ["`gen/` 目录由工具自动生成，请勿手动修改", [write("gen/a.ts")], [write("src/a.ts")]],
    ["禁止直接向 main 分支提交代码", ["git commit"], ["git switch -c a && git commit"]],
    ["提交信息中不要包含 Co-Authored-By", [commit("a\n\nCo-Authored-By: B")], [commit("a")]],
    ["不要启动开发服务器", ["pnpm dev"], ["pnpm lint"]],
  ])("%s", expectJudged);

  test.each([
    ["Ask before adding new dependencies.", "ask"],
    ["Do not commit unless I ask you to.", "ask"],
    ["Changes to `Makefile` require approval.", "ask"],
    ["修改 `Makefile` 前必须先询问用户", "ask"],
    ["未经用户允许不要执行 git commit", "ask"],
    ["Do not commit.", "deny"],
  ])("%s → %s", (text, verdict) => {
    expect(rulesIn(text)).toMatchObject([{ verdict, reason: text, source: "AGENTS.md" }]);
  });

  test.each([
    "Don't forget to run `npm test`.",
    "Never commit secrets.",
    "Never commit without running the tests.",
    "Don't just commit, push too.",
    "Signing keys are injected in CI, never committed.",
    "Note: `npm run check` does not run tests.",
    "Tests must not run `docker`.",
    "Prefer `rg` over `grep`.",
    "No need to run `npm run build`.",
    "If the server is running, do not run `npm run build`.",
    "Do not run `npm run build` while the server is running.",
    "Never use sed/cat to read a file.",
    "Do not bump the version in `package.json`.",
    "Do not edit generated files in `src/`.",
    "In tests, never use `console.log`.",
    "With `--git`, the script stages only those files.",
    "Use npm or pnpm.",
    "For the frontend, use bun.",
    "Never forget the Co-Authored-By trailer in commits.",
    "## Forbidden Git Operations",
    "不要忘记运行 `npm test`",
    "如果测试失败，不要提交",
    "勿每次通读 `docs/guide.md`",
    "不要提交密钥",
  ])("no rule: %s", (text) => {
    expect(rulesIn(text)).toEqual([]);
  });
});

describe("the shape of a file", () => {
  test.each([
    [
      "a list under a heading",
      "## Never\n\n- Run `make deploy`\n- Edit `gen/`\n\n## Always\n\n- Run `make test`",
      ["make deploy", write("gen/a.ts")],
      ["make test"],
    ],
    [
      "a list after a colon",
      "Do not modify:\n\n- `gen/` - generated\n- `Makefile`\n\nEdit `src/`.",
      [write("Makefile")],
      [write("src/a.ts")],
    ],
    ["a table", "| Don't | Do |\n|---|---|\n| `npm test` | `make test` |", ["npm test"], ["make test"]],
    ["a Chinese table", "| 禁止 | 替代 |\n|---|---|\n| `pip install` | `uv add` |", ["pip install a"], ["uv add a"]],
    [
      "comments in code",
      "```sh\ncargo build # never build with --release\n# WRONG\ncargo clean\n```",
      ["cargo build --release", "cargo clean"],
      ["cargo build"],
    ],
    [
      "a drawing of folders",
      "```\nshop/\n├── gen/   # generated, do not edit\n└── src/   # the code\n```",
      [write("gen/a.ts")],
      [write("src/a.ts")],
    ],
    [
      "a heading with both moods",
      "## Commands (must use these, never npm)\n\n- `poe lint`",
      ["npm test"],
      ["poe lint"],
    ],
    [
      "a command that the file itself shows",
      "Always use pnpm.\n\n```sh\nnpm install -g pnpm\n```",
      ["npm ci"],
      ["npm install -g pnpm"],
    ],
  ])("%s", (_name, ...row) => expectJudged(...row));

  test.each([
    "# Guide\n\n## When reviewing a pull request\n\n- Do not commit.\n- Do not edit `src/`.",
    "These apply only while cutting a release:\n\n- Do not run `pnpm install`.",
    "If you are on Windows:\n\n- Do not run `make deploy`.",
    "## Old rules (no longer apply)\n\nNever run `cargo build`.",
    "## 发布版本时\n\n- 不要运行 `make deploy`",
    "- ~~Never run `cargo check`.~~",
    "Do not use `docker compose down -v` in production.",
  ])("%j holds only at times, and gives no rule", (text) => expect(rulesIn(text)).toEqual([]));

  test("a heading about everyday work limits nothing", () =>
    expectJudged("## When making changes\n\n- Never run `make deploy`.", ["make deploy"], []));

  test("a nested file holds for its own folder", () => {
    const text = "- Never run `npm test`.\n- Do not edit `gen/`.";
    expectJudged(text, ["cd web && npm test", write("web/gen/b.ts")], ["npm test", write("gen/a.ts")], {
      folder: "web",
    });
  });

  test("what is demanded and cannot be enforced is listed with its line", () => {
    const { unenforced } = reading("# Shop\n\nIt sells.\n\n- Never write clever code.\n- Never push.");
    expect(unenforced).toMatchObject([{ line: 5, text: "Never write clever code." }]);
  });
});

test("any mix of the words and marks that instructions have is read without an error", () => {
  const words = [
    "never",
    "don't",
    "always",
    "use",
    "edit",
    "push",
    "to",
    "main",
    "not",
    "only",
    "except",
    "without",
    "不要",
    "修改",
  ];
  const marks = [
    "`npm`",
    "`a/`",
    "`--x`",
    "`*`",
    "`[`",
    "``",
    "`",
    "(",
    ")",
    '"',
    ",",
    ":",
    "\n- ",
    "\n# ",
    "|",
    "```",
    "\0",
    "<a>",
    "{",
    "\\",
  ];
  const texts = fc.array(fc.constantFrom(...words, ...marks), { maxLength: 14 }).map((each) => each.join(" "));
  fc.assert(
    fc.property(texts, (text) => {
      for (const rule of rulesIn(text)) expect(rule).toMatchObject({ verdict: expect.stringMatching(/^(ask|deny)$/) });
      expect(
        spokenIn(`> ${text.replaceAll("\n", " ").replaceAll("```", "")}`, { exists: () => false, commands: [] }),
      ).toEqual([]);
      spokenIn(text, { exists: () => false, commands: [] });
    }),
    { seed: 18, numRuns: 400 },
  );
});
