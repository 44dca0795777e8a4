import path from "node:path";
import { expect, test } from "vitest";
import { expectChinese, ZH } from "../../support/chinese.ts";
import { configure } from "../../support/endpoint.ts";
import { createFixture, FAKE_SECRET } from "../../support/fixture.ts";
import { bashCall, event, hook, pawl, toolCall } from "../../support/product.ts";
import { pending, UNATTENDED } from "../../support/requests.ts";

const ASKER = ["Claude Code", "project", "main", "origin"];

const under = (rules) => configure(createFixture(), { ...ZH, rules });
const say = (fixture, prompt) => hook(fixture, event(fixture, "UserPromptSubmit", { prompt })).reply.systemMessage;
const PUSH = { does: "push", verdict: "ask" };

test.each([
  [{ commands: [{ ...PUSH, reason: "先问我" }] }, "git push", /\] 这违反了你在 Pawl 配置中设的规则：先问我。\n/],
  [
    { commands: [{ ...PUSH, source: "AGENTS.md", reason: "Ask before pushing." }] },
    "ls && git push",
    /`git push`：这违反了 AGENTS\.md 中的规则：“Ask before pushing”。/,
  ],
  [{ protect: ["*.lock"] }, "touch a.lock", /这会新建 a\.lock，违反了.*该路径受保护/],
  [{ files: [{ paths: ["*.js"], adds: ["eval"], verdict: "ask" }] }, "echo eval > a.js", /这会向 a\.js 加入 `eval`/],
])("the ask under %j", (rules, command, pattern) => {
  const fixture = under(rules);
  const { reason } = hook(fixture, bashCall(fixture, command));
  expectChinese(reason, pattern, ASKER);
  expect(reason).toMatch(/以后不再询问：.*pawl allow \w+$/);
});

test("a parked call's card and the report are Chinese and masked, and the agent hears English", () => {
  const fixture = under({ commands: [{ ...PUSH, reason: `别用 ${FAKE_SECRET}` }] });
  expect(hook(fixture, bashCall(fixture, "git push"), UNATTENDED).reason).toMatch(/breaks a rule in Pawl's config/);
  for (const text of [pending(fixture)[0].explanation, pawl(fixture, ["report"]).stdout]) {
    expect(text).toContain("这违反了你在 Pawl 配置中设的规则：别用");
    expect(text).not.toMatch(new RegExp(`breaks|${FAKE_SECRET}`));
  }
});

test.each([
  ["先别推送。", /^Pawl：在你解除之前禁止：推送。$/],
  ["Don't push to main.", /禁止：在 main 分支上推送。/],
  ["Don't edit src/app.ts.", /禁止：改动 \S*src\/app\.ts/],
  ["Never run `npm publish`.", /禁止：运行 `npm publish`/],
  ["Don't commit without asking.", /禁止：未经询问就提交/],
])("what was understood of %j", (prompt, pattern) => {
  expectChinese(say(under({}), prompt), pattern, ["main"]);
});

test("a spoken ban asks in Chinese, denies in English, and is lifted in Chinese", () => {
  const fixture = under({});
  say(fixture, "Don't push. Don't commit without asking.");
  const { reason } = hook(fixture, bashCall(fixture, "git commit -m x"));
  expectChinese(reason, /违反了你在本次会话中说过的话：“Don't commit without asking”。/, ASKER);
  expect(hook(fixture, bashCall(fixture, "git push")).reason).toMatch(/breaks what the person said in this session/);
  expectChinese(say(fixture, "You can push now."), /^Pawl：已解除禁令：推送。$/);
});

test("a rule that goes against its own examples", () => {
  const fixture = under({ commands: [{ ...PUSH, examples: { stops: ["ls"], passes: ["git push"] } }] });
  const notice = say(fixture, "Go on.").replace(/规则 \w+/, "规则");
  expectChinese(notice, /（推送）没有拦下 `ls`，还拦下了 `git push`/);
});

test("a tool's rule", () => {
  const fixture = under({ tools: [{ name: "Read", verdict: "ask" }] });
  const { reason } = hook(fixture, toolCall(fixture, "Read", { file_path: path.join(fixture.project, "src/app.ts") }));
  expectChinese(reason, /\[custom\.tool\] 这违反了你在 Pawl 配置中设的规则。/, ASKER);
});
