import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { recordFailure } from "../../../src/system/failures.ts";
import { pause } from "../../../src/system/pause.ts";
import { expectChinese, ZH } from "../../support/chinese.ts";
import { configure } from "../../support/endpoint.ts";
import { createFixture, FAKE_SECRET, writeFiles } from "../../support/fixture.ts";
import { agentIn } from "../../support/gated.ts";
import { pawl } from "../../support/product.ts";
import { on, sh } from "../../support/user-hooks.ts";

function chinese(config) {
  const fixture = configure(createFixture(), { ...ZH, ...config });
  return { fixture, agent: agentIn(fixture) };
}

test("a loss is told to the person in Chinese and to the model in English, and is in the report", () => {
  const { fixture, agent } = chinese();
  agent.hears();
  const { notice, reply } = agent.runs("tidy-up", () => fs.rmSync(path.join(fixture.project, "notes/draft.md")));
  expectChinese(notice, /尚未提交的工作被毁掉了：notes\/draft\.md。运行 `.*pawl undo \w+` 可以找回/);
  expect(reply.hookSpecificOutput.additionalContext).toMatch(/^Pawl: Work that was in no commit was destroyed/);
  expectChinese(pawl(fixture, ["report"]).stdout, /\*\*有工作丢失\*\*.*文件：`notes\/draft\.md`/s);
});

test("a file that undo has no copy of", () => {
  const { fixture, agent } = chinese({ undo: { snapshotMegabytes: 1 } });
  fixture.write({ "big.csv": "1,2\n".repeat(600_000) });
  expectChinese(agent.hears().notice, /没有这些文件的副本.*big\.csv（大小超过了/);
});

test("a secret in output that cannot be redacted", () => {
  const call = { tool_name: "Bash", tool_input: { command: "deploy" }, tool_use_id: "t", error: FAKE_SECRET };
  const { notice } = chinese().agent.send("PostToolUseFailure", call);
  expectChinese(notice.replace(/（[A-Z_]+）/, ""), /失败的调用输出了密钥/);
});

test.each([
  [`Use ${FAKE_SECRET}`, /拦下了这条指令.*真实的密钥.*pawl:allow/],
  ["Look at @.env", /拦下了这条指令.*@\.env 会把/],
  [`<task-notification><event>${FAKE_SECRET}</event>`, /后台命令最新的几行输出含有密钥/],
])("the prompt %j is stopped", (prompt, pattern) => {
  expectChinese(
    chinese()
      .agent.hears(prompt)
      .reason.replace(/（[A-Z_]+）/, ""),
    pattern,
    ["pawl:allow"],
  );
});

test("settings that are kept out of a session", () => {
  const { fixture, agent } = chinese();
  fixture.write({ ".claude/settings.local.json": '{"disableAllHooks":true}' });
  const file_path = path.join(fixture.project, ".claude/settings.local.json");
  expectChinese(agent.send("ConfigChange", { file_path }).notice, /现在会关闭所有钩子/);
});

test("a memory that could be a rule", () => {
  const { fixture, agent } = chinese();
  pawl(fixture, ["memory", "add", "Never push to main."]);
  const [offer, command] = agent.send("SessionStart", { source: "startup" }).notice.split("请运行：");
  expectChinese(offer, /也可以强制执行/);
  expect(command).toMatch(/pawl rules add/);
});

test.each([
  [sh("exit 1"), /钩子“.*”出错，已跳过：以退出码 1 结束。/],
  [sh("kill -9 $$"), /被信号 SIGKILL 终止/],
  [sh("sleep 60", { timeout: 0.2 }), /运行超过了 200 毫秒/],
])("a hook that fails: %j", (handler, pattern) => {
  const { agent } = chinese({ hooks: on("SessionStart", handler) });
  expectChinese(agent.send("SessionStart", { source: "startup" }).notice, pattern, ["SIGKILL"]);
});

test.each([
  ["a pause", ({ state }) => pause(state, new Date(Date.now() + 60_000)), /Pawl 已暂停，将于 .* 恢复/],
  ["a failure", ({ state }) => recordFailure(state, "gate", "it was paused"), /1 次故障.*gate：Pawl 已被暂停/],
  [
    "a project's config that is not trusted",
    (fixture) => fixture.write({ ".pawl/config.json": '{ "gates": [{ "name": "a", "run": "true" }] }' }),
    /尚未获得信任，因此只能收紧规则/,
  ],
  ["a hook that is not trusted", (fixture) => fixture.write({ ".pawl/hooks/a.ts": "" }), /尚未获得信任，因此不会运行/],
  [
    "a mistake in a project's config",
    (fixture) => fixture.write({ ".pawl/config.json": '{ "gate": [] }' }),
    /第 1 行有误：没有“gate”这个配置项，是想写“gates”吗？修正之前/,
  ],
  [
    "a mistake in the user's config",
    ({ state }) => writeFiles(state, { "config.json": "[]" }),
    /第 1 行有误：文件内容必须是.*上一个有效的版本继续生效。/,
  ],
])("a session starts with word of %s", (_name, arrange, pattern) => {
  const { fixture, agent } = chinese();
  agent.hears();
  arrange(fixture);
  expectChinese(agent.send("SessionStart", { source: "startup" }).notice, pattern, ["gate"]);
});
