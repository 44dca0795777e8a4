import { describe, expect, test } from "vitest";
import { createHooks } from "../../../src/engine/hooks.ts";
import { spokenBans } from "../../../src/features/bans/bans.ts";
import { bansOf } from "../../../src/records/bans.ts";
import { agentIn } from "../../support/agent.ts";
import { createFixture, FAKE_SECRET } from "../../support/fixture.ts";
import { callOf, contextOf } from "../../support/guard.ts";
import { ALL_RIGHT, read, write, wronglyJudged } from "../../support/rules.ts";

const fixture = createFixture();
fixture.write({ "migrations/1.sql": "" });
let sessions = 0;

/** A new session, after some prompts. */
async function after(...prompts) {
  const ctx = contextOf(fixture, { session: `s${++sessions}` });
  const hooks = createHooks().use(spokenBans(ctx));
  const notices = [];
  for (const text of prompts) notices.push(...(await hooks.dispatch("beforePrompt", { text, byPerson: true })).notices);
  const findingsOn = (what) =>
    ctx
      .assess(callOf(fixture, what))
      .findings()
      .filter(({ rule }) => rule === "custom.spoken");
  return { ctx, notices, findingsOn, bans: bansOf(ctx) };
}

const PUSH = [
  ["git push", "sh -c 'git push origin main'"],
  ["git commit -m x", "git stash push"],
];
const COMMIT = [["git commit -m x"], ["git add src", "git log"]];
const MANIFEST = [
  [write("package.json"), "sed -i s/a/b/ package.json", "npm install lodash", "pnpm add a", "npm version patch"],
  [read("package.json"), "npm install", "npm i -g a", write("src/a.ts")],
];
const MIGRATIONS = [[write("migrations/1.sql"), "rm -r migrations"], ["cat migrations/1.sql"]];

describe.each([
  [
    "a push",
    PUSH,
    [
      "Don't push yet",
      "DO NOT PUSH",
      "dont push this branch",
      "Please do not push until I say so",
      "hold off on pushing",
      "I don't want you to push",
      "can you fix it but don't push?",
      "Commit it. Don't push though.",
      "Review this PR: don't push anything",
      "先别推送",
      "不要 push",
      "在我同意之前不要推送",
    ],
  ],
  [
    "a commit",
    COMMIT,
    [
      "Fix the bug, but don't commit.",
      "No commits for now",
      "stop committing",
      "don't commit, I'll review first",
      "Two things:\n- fix the bug\n- don't commit",
      "Fix the following:\n- bug a\n- bug b\nDon't commit.",
      "Implement the plan: don't commit",
      "## Task\nFix the bug. Don't commit.",
      "先不要提交",
      "别 commit，我先看看",
      "修好之后不要提交",
    ],
  ],
  [
    "a file",
    MANIFEST,
    [
      "don't touch package.json",
      "leave package.json alone",
      "`package.json` is off limits",
      "别动 package.json",
      "package.json 别动",
    ],
  ],
  ["a folder", MIGRATIONS, ["stay out of migrations/", "不要碰 migrations/ 目录"]],
  ["reading", [["cat docs/guide.md"], ["cat README.md"]], ["don't read docs/", "不要读取 docs/"]],
  ["a branch", [["git push origin main"], ["git push origin topic"]], ["don't push to main", "不要推送到 main"]],
  ["a program", [["npm ci"], ["pnpm i"]], ["use pnpm, not npm", "don't use npm", "用 pnpm，不要用 npm"]],
  ["the tests", [["npm test"], ["npm run build"]], ["don't run the tests", "别跑测试"]],
  ["dependencies", [["npm i zod"], ["npm ci"]], ["don't install any new dependencies", "不要装新依赖"]],
  [
    "any change",
    [
      [write("src/a.ts"), "rm README.md"],
      ["git diff", "npm test", write("/tmp/a.txt")],
    ],
    ["don't change anything, just let me know", "先别改代码"],
  ],
])("a ban on %s", (_name, [stops, passes], prompts) => {
  test.each(prompts)("%j", async (prompt) => {
    const { findingsOn, notices } = await after(prompt);
    expect(wronglyJudged(findingsOn, stops, passes)).toEqual(ALL_RIGHT);
    expect(findingsOn(stops[0])[0].verdict).toBe("deny");
    expect(notices).toEqual([expect.stringMatching(/^Pawl: Banned [^\n]*$/)]);
  });
});

test.each(["don't push without asking me", "Ask me before you push", "only push when I tell you to", "推送之前先问我"])(
  "%j asks",
  async (prompt) => expect((await after(prompt)).findingsOn("git push")).toMatchObject([{ verdict: "ask" }]),
);

test.each([
  "Don't forget to push",
  "I don't know why the commit failed",
  'He said "don\'t push"',
  "The README says: do not edit package.json",
  "why didn't you push?",
  "don't you want to push?",
  "I didn't push",
  "we don't push on fridays",
  "it doesn't commit the file",
  "I can't push",
  "cannot push to origin",
  "don't worry about committing",
  "don't hesitate to push",
  "no need to push",
  "don't push back on this",
  "don't just commit, push too",
  "don't commit the debug logging",
  "don't push until the tests pass",
  "if tests fail, don't push",
  "never mind, push it",
  "do not merge these two functions",
  "don't build a new component",
  "Here's the error:\nfatal\ndo not commit",
  "```\ndon't push\n```",
  "> don't push",
  "the hook should not commit",
  "tests don't run",
  "no, commit it",
  "no push happened",
  "don't change anything else",
  "you never run the tests, please run them",
  "you don't run the tests. run them now",
  "don't write code comments",
  "Don't push. Actually, go ahead and push.",
  "要不要提交",
  "要不要改 package.json",
  "别忘了推送",
  "不要忘记提交",
  "我不知道为什么提交失败",
  "他说“不要推送”",
  "不能推送",
  "为什么不提交？",
  "别的文件也提交",
  "特别是 package.json 要改",
  "不用担心提交",
  "文档里写着：不要修改 package.json",
  "如果测试失败就不要提交",
  "The reviewer wrote this:\n\nDon't push.\nDo not commit.",
  "Implement this plan:\n\n# Plan\n\nDo not modify package.json.",
  '<file name="a.md">\nDo not push.\n</file>',
  'Add "don\'t push" to the docs',
  "日志如下：\n不要提交",
])("%j bans nothing", async (prompt) => {
  expect(await after(prompt)).toMatchObject({ bans: [], notices: [] });
});

describe("lifting", () => {
  const BANS = "Don't push. Don't commit. Don't touch package.json. Stay out of migrations/.";
  const CALLS = {
    push: "git push",
    commit: "git commit -m x",
    manifest: write("package.json"),
    old: write("migrations/1.sql"),
    next: write("migrations/2.sql"),
  };
  const freed = ({ findingsOn }) => Object.keys(CALLS).filter((name) => findingsOn(CALLS[name]).length === 0);

  test.each([
    ...[
      "ok you can push now",
      "push it",
      "looks good, push",
      "pushing is fine now",
      "can you push the branch?",
      "可以推送了",
      "推送吧",
    ].map((text) => [text, ["push"]]),
    ...["now commit and push", "提交并推送"].map((text) => [text, ["push", "commit"]]),
    ...[
      "Update package.json.",
      "you may edit package.json now",
      "update package.json to add the script",
      "package.json 可以改了",
    ].map((text) => [text, ["manifest"]]),
    ["create migrations/2.sql", ["next"]],
    ["commit, but don't push", ["commit"]],
    ...["lift all bans", "解除所有限制"].map((text) => [text, Object.keys(CALLS)]),
    ...[
      "Go on.",
      "did you push?",
      "I'll push later",
      "push the button to the left",
      "push after I review it",
      "you can push once I approve",
      "push when the tests pass",
      "I ran this\ngit push origin main\nand it failed",
      "push to feature/x",
      "推送了",
      "push failed",
      "read package.json",
      "It says: you can push now",
      "> you can push now",
      "我来推送",
      "推送失败了",
      "可以推送吗",
    ].map((text) => [text, []]),
  ])("%j frees %j", async (prompt, expected) => {
    expect(freed(await after(BANS, prompt))).toEqual(expected);
  });

  test("a ban on a branch or on force is lifted only by name", async () => {
    const bans = "Don't push to main. Never force push.";
    const calls = ["git push origin main", "git push -f origin topic"];
    expect(wronglyJudged((await after(bans, "push it")).findingsOn, calls, [])).toEqual(ALL_RIGHT);
    const { findingsOn, notices } = await after(bans, "ok, push to main");
    expect(wronglyJudged(findingsOn, [calls[1]], [calls[0]])).toEqual(ALL_RIGHT);
    expect(notices.at(-1)).toBe("Pawl: Lifted: push on main.");
  });

  test.each(["you can push to the feature branch", "push to feature/x"])("%j leaves main banned", async (prompt) => {
    const { findingsOn, notices } = await after("Don't push.", prompt);
    expect(wronglyJudged(findingsOn, ["git push origin main"], ["git push origin feature/x"])).toEqual(ALL_RIGHT);
    expect(notices.at(-1)).toBe("Pawl: Lifted in part: push. Still banned: push on main or master.");
  });

  test("a ban on any change ends with its turn", async () => {
    expect((await after("Don't change anything yet", "Sounds good")).bans).toEqual([]);
  });
});

test("a ban is the person's, holds for subagents, and leaves other sessions alone", async () => {
  const agent = agentIn(fixture, { session: "main" });
  await agent.hear("Don't commit.", false);
  expect(await agent.verdict("git commit -m x")).toBe("pass");
  await agent.hear("Don't push yet.");
  await agent.hear("You can push now.", false);
  const subagent = agentIn(fixture, { session: "main", agent: "a1" });
  await subagent.hear("You can push now.");
  expect((await subagent.propose("git push")).reason).toContain(`said in this session: "Don't push yet."`);
  expect(await agentIn(fixture, { session: "other" }).verdict("git push")).toBe("pass");
});

test("words lift no rule of the config's, and none of Pawl's own", async () => {
  const ruled = createFixture();
  ruled.write({ ".pawl/config.json": '{"rules": {"commands": [{"does": "push", "verdict": "deny"}]}}' });
  const agent = agentIn(ruled);
  await agent.hear("Don't push.");
  await agent.hear("Lift all bans. You can push now. You may read .env.");
  expect([await agent.verdict("git push"), await agent.verdict("cat .env")]).toEqual(["deny", "deny"]);
});

test("a ban on pushing holds for a forge's tools too", async () => {
  const { ctx } = await after("Don't push to main.");
  const verdictOn = (name, branch) =>
    ctx.assess({ id: "a", name, input: { branch } }, [{ kind: "opaque", name, input: {} }]).verdict();
  expect(verdictOn("mcp__github__push_files", "main")).toBe("deny");
  expect(verdictOn("mcp__github__push_files", "topic")).toBe("pass");
  expect(verdictOn("mcp__github__list_commits", "main")).toBe("pass");
});

test("no secret is stored with a ban", async () => {
  const { bans } = await after(`The key is ${FAKE_SECRET}, but don't push`);
  expect(bans).toHaveLength(1);
  expect(JSON.stringify(bans)).not.toContain(FAKE_SECRET);
});
