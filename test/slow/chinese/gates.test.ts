import { describe, expect, test } from "vitest";
import { expectChinese, ZH } from "../../support/chinese.ts";
import { agentIn, BUGGY, CART, gatedProject, newTurn, refused, TESTS } from "../../support/gated.ts";
import { bashCall, hook, pawl } from "../../support/product.ts";
import { pending, UNATTENDED } from "../../support/requests.ts";

const TIDIED = { "cart.js": `${CART}// tidied\n` };
const FILE = "test/cart.test.js";
const NAMES = ["tests", "adds prices"];

function turnWith(files, { config, ...options } = {}) {
  const { fixture, agent } = newTurn({ ...options, config: { ...ZH, ...config } });
  for (const [name, text] of Object.entries(files)) agent.writes(name, text);
  return { fixture, agent };
}

test.each([
  ["passes", TIDIED, {}, /^Pawl：关卡检查通过（tests）。$/],
  ["no gate covers", TIDIED, { gate: { paths: ["docs/**"] } }, /无需检查即通过/],
  ["was red before", TIDIED, { run: "exit 3" }, /^Pawl：这项工作未经验证。\n.*本轮之前就已存在：以退出码 3 结束/],
  ["times out", TIDIED, { run: "sleep 60", gate: { timeout: 1 } }, /关卡“tests”运行 1 秒后超时（日志：/],
  ["cannot start", TIDIED, { run: "exit 127" }, /无法启动：退出码 127/],
  ["has no folder", TIDIED, { gate: { cwd: "gone" } }, /无法启动：目录 .*gone 不存在/],
  ["is only watched", { "cart.js": BUGGY }, { config: { rules: { watchOnly: true } } }, /仅观察模式.*adds prices/s],
  [
    "changed what the tests expect",
    { "cart.js": BUGGY, [FILE]: TESTS.replace(", 5)", ", 6)") },
    {},
    /改变了测试的预期.*原来的测试“adds prices”.*在新代码上不通过。/s,
  ],
  [
    "cannot run the old tests",
    { [FILE]: `${TESTS}// more\n` },
    { run: "case $PWD in */copies/*) exit 1;; esac" },
    /原来的测试无法运行.*换用新的测试也不通过/,
  ],
])("the notice of a turn that %s", (_name, files, options, pattern) => {
  expectChinese(turnWith(files, options).agent.stops().notice, pattern, NAMES);
});

describe("the agent is refused in English, and the person then told in Chinese", () => {
  const manifest = { "package.json": '{ "scripts": { "test": "node --test || true" } }\n' };
  const skipping = { "cart.js": BUGGY, [FILE]: TESTS.replace('test("adds', 'test.skip("adds') };

  test.each([
    ["a failure", { "cart.js": BUGGY }, { config: { gateAttempts: 1 } }, /已用完 1 次.*未通过：adds prices/s],
    ["a flaky gate", TIDIED, { run: "if grep -q tidied cart.js; then ! mkdir ~/once; fi" }, /不稳定/],
    ["a skipped test", skipping, {}, /测试“adds prices”.*而且被跳过了。/],
    ["a gutted script", manifest, { run: "npm test" }, /package\.json 中的“test”被改得不会再失败/],
  ])("of %s", (_name, files, options, pattern) => {
    const { agent } = turnWith(files, options);
    const refusal = agent.stops();
    expect(refusal).toMatchObject(refused(/^Pawl refused this stop/));
    expect(refusal.reason).not.toMatch(/\p{Script=Han}/u);
    expectChinese(agent.stops().notice, pattern, NAMES);
  });

  test("of a gate that was removed", () => {
    const { fixture, agent } = turnWith(TIDIED);
    fixture.configure(ZH);
    expect(agent.stops()).toMatchObject(refused(/the gate "tests" was removed from/));
    expectChinese(agent.stops().notice, /关卡“tests”被移除了/);
  });
});

test("a handoff keeps the agent's words, in the notice, on its card and in the report", () => {
  const { fixture, agent } = turnWith({ "cart.js": BUGGY });
  agent.runs('pawl handoff "The API is down"');
  const { notice } = agent.stops();
  expectChinese(notice, /交还给你，并说：“The API is down”/);
  expect(pawl(fixture, ["pending"]).stdout).toContain(notice.split("\n")[1]);
  const report = pawl(fixture, ["report"]).stdout;
  expectChinese(report, /\*\*未经验证\*\*.*：`智能体把工作交还给你.*改动的文件：`cart\.js`（修改）/s);
});

test("the report words a refusal and an unchecked turn, and its JSON does not", () => {
  const { fixture, agent } = turnWith({ "cart.js": BUGGY });
  expectChinese(pawl(fixture, ["report"]).stdout, /还没有停下来让关卡检查/);
  agent.stops();
  expectChinese(pawl(fixture, ["report"]).stdout, /未通过，已退回：`Pawl 没有允许本轮结束（第 1 次尝试/);
  expect(JSON.parse(pawl(fixture, ["report", "--json"]).stdout).needs[0].text).toMatch(/^Pawl refused this stop/);
});

test("a Chinese locale does as well as the config", () => {
  const { fixture, agent } = newTurn();
  agent.writes("cart.js", TIDIED["cart.js"]);
  expectChinese(hook(fixture, agent.stopPayload, { env: { LANG: "zh_CN.UTF-8" } }).reply.systemMessage, /通过/, NAMES);
});

describe("a gate's ask before a push", () => {
  function redBefore(run, config) {
    const fixture = gatedProject({ run, gate: { before: ["push"] }, config });
    fixture.git("remote", "add", "origin", "https://git.example.com/shop.git");
    fixture.git("update-ref", "refs/remotes/origin/main", "main");
    agentIn(fixture).hears();
    fixture.commit(TIDIED);
    return fixture;
  }

  test.each([
    ["exit 1", /推送之前必须通过关卡“tests”。它没有通过.*以退出码 1 结束（日志：.*）。\n/],
    ["exit 127", /推送之前必须通过关卡“tests”，但它无法启动/],
  ])("is Chinese in the dialog, after `%s`", (run, pattern) => {
    const fixture = redBefore(run, ZH);
    expectChinese(hook(fixture, bashCall(fixture, "git push")).reason, pattern, [
      "Claude Code",
      "project",
      "main",
      "origin",
    ]);
  });

  test("is English for the agent when it is parked, and its card has both", () => {
    const fixture = redBefore("exit 1", ZH);
    expect(hook(fixture, bashCall(fixture, "git push"), UNATTENDED)).toMatchObject(refused(/must pass before a push/));
    expect(pending(fixture)[0].explanation).toContain("推送之前必须通过关卡");
    expect(pending(fixture, "--lang", "en")[0].explanation).toContain("must pass before a push");
  });
});
