import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { init, pawl } from "../support/product.ts";
import { pending } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";
import { giveTo, NOBODY } from "./rig/isolate.ts";

const has = ({ project }, name) => fs.existsSync(path.join(project, name));
const READY = "manual|for shortcuts";

const installed = (config) => init(configure(createFixture(), { model: { provider: "none" }, ...config }));

/** The agent has no network, and needs none: its hooks meet the inbox in the state folder, as the same user. */
function inboxFor(fixture) {
  giveTo(NOBODY, path.dirname(fixture.home));
  return startInbox(fixture, process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {});
}

const inboxPage = async (fixture) => openPage((await inboxFor(fixture)).address);

const signalled = ({ home }, name) => eventually(() => expect(fs.readdirSync(home)).toContain(name));

test("the dialog shows the Chinese explanation, and approving in the page closes it and runs the call", async () => {
  const fixture = installed({ language: "zh" });
  const page = await inboxPage(fixture);
  const run = runClaudeCode(fixture, {
    mode: "default",
    steps: [
      { tool: "Bash", input: { command: "rm -rf notes", description: "Remove scratch files" } },
      { text: "All tidy." },
    ],
    terminal: [
      { wait: READY, say: "整理一下旧的笔记目录" },
      { wait: "Do you want", signal: "asked" },
      { wait: "All tidy" },
    ],
  });
  await signalled(fixture, "asked");
  const card = page.getByRole("article");
  expect(await card.innerText()).toMatch(/rm -rf notes.*1 个尚未提交.*整理一下旧的笔记目录.*Remove scratch files/s);
  expect(has(fixture, "notes/draft.md")).toBe(true);
  await card.getByRole("button", { name: "批准" }).click();

  const { screens, toolResults } = await run;
  expect(screens[1]).toMatch(/删除 notes\/：共 1 个文件，其中 1 个尚未提交.*能否撤销：可以.*智能体声称/s);
  expect(screens[2]).not.toContain("Do you want");
  expect([toolResults[0].isError, has(fixture, "notes")]).toEqual([false, false]);
});

test("a passing command's dialog has the summary and all its options, and cards answered there retire", async () => {
  // The standard fixture has another tool's hook for Bash, which would rule the summary out.
  const fixture = init(configure(emptyHome(), { model: { provider: "none" }, explain: { edits: true } }));
  const page = await inboxPage(fixture);
  const write = { tool: "Write", input: { file_path: path.join(fixture.project, "plan.md"), content: "# Plan\n" } };
  const run = runClaudeCode(fixture, {
    mode: "default",
    steps: [{ tool: "Bash", input: { command: "touch marker", description: "Leave a marker" } }, write],
    terminal: [
      { wait: READY, say: "Write down the release plan" },
      { wait: "Do you want to proceed", key: "1" },
      { wait: "Do you want to create", signal: "second" },
      { until: "seen", key: "Escape" },
      { wait: "Rejected", signal: "refused" },
      { until: "checked" },
    ],
  });
  await signalled(fixture, "second");
  await page.getByRole("article").getByText("+# Plan").waitFor();
  expect(await page.getByRole("article").count()).toBe(1);
  fs.writeFileSync(path.join(fixture.home, "seen"), "");
  await signalled(fixture, "refused");
  await countOf(page.getByRole("article"), 0);
  fs.writeFileSync(path.join(fixture.home, "checked"), "");

  const { screens } = await run;
  expect(screens[1]).toMatch(/Pawl: Creates marker \| Leave a marker.*always allow/s);
  expect(screens[2]).toMatch(/Creates plan\.md \(\+1 −0\).*release plan/s);
  expect([has(fixture, "marker"), has(fixture, "plan.md")]).toEqual([true, false]);
});

test.each([
  ["foreground", { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" }, "held"],
  ["background", {}, "terminal"],
])("with no page open, a %s subagent's dialog appears at once", async (_name, env, kind) => {
  const fixture = installed();
  await inboxFor(fixture);
  const input = {
    description: "Mark",
    prompt: "SUBTASK",
    subagent_type: "general-purpose",
  };
  const run = runClaudeCode(fixture, {
    mode: "default",
    env,
    steps: [{ tool: "Agent", input }],
    threads: [{ match: "SUBTASK", steps: [bash("touch marker")] }],
    terminal: [
      { wait: READY, say: "Have a helper leave a marker" },
      { wait: "Do you want", signal: "asked" },
      { until: "checked" },
    ],
  });
  await signalled(fixture, "asked");
  const explanation = expect.stringContaining("subagent general-purpose");
  await eventually(() => expect(pending(fixture)).toMatchObject([{ kind, explanation }]));
  fs.writeFileSync(path.join(fixture.home, "checked"), "");
  await run;
});

test.each(["default", "dontAsk"])("headless in %s mode, a parked call runs once in the next run", async (mode) => {
  const fixture = installed();
  const first = await runClaudeCode(fixture, { mode, steps: [bash("rm -rf notes")] });
  expect([first.toolResults[0].isError, has(fixture, "notes")]).toEqual([true, true]);
  expect(pawl(fixture, ["approve", pending(fixture)[0].id]).status).toBe(0);
  // A rule that asks outranks a hook's allow, so the host makes a permission request of its own.
  const args = mode === "default" ? ["--settings", '{"permissions":{"ask":["Bash(rm *)"]}}'] : [];
  const second = await runClaudeCode(fixture, { mode, args, steps: [bash("rm -rf notes")] });
  expect([second.toolResults[0].isError, has(fixture, "notes")]).toEqual([false, false]);
  fixture.write({ "notes/draft.md": "Written again.\n" });
  await runClaudeCode(fixture, { mode, steps: [bash("rm -rf notes")] });
  expect(has(fixture, "notes")).toBe(true);
});
