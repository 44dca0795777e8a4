import { expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { memories, proposing, runs, sessionsIn } from "../support/memory.ts";
import { init } from "../support/product.ts";
import { bash, pathWithClaudeCode, runClaudeCode, thread } from "./rig/claude-code.ts";

test("a fact taught in one run is in the first request of the next, and learning it sets off no session", async () => {
  const fixture = init(emptyHome());
  const fact = { text: "Deploys go to the Oslo cluster.", quote: "we deploy to the Oslo cluster" };
  const first = await runClaudeCode(fixture, {
    prompt: "By the way, we deploy to the Oslo cluster these days.",
    steps: [bash("echo output-of-$((6 * 7))"), { text: "Understood." }],
    side: [{ match: "long-term memory", text: JSON.stringify(proposing(fact)) }],
    env: { PATH: pathWithClaudeCode(fixture) },
  });
  const [distilling, ...others] = thread(first, "side");
  expect(others).toEqual([]);
  expect(distilling.body.model).toContain("haiku");
  expect(JSON.stringify(distilling.body)).not.toContain("output-of-42");
  expect(memories(fixture)).toMatchObject([{ ...fact, origin: "distilled", source: { host: "claude-code" } }]);
  expect(runs(fixture)).toMatchObject([{ outcome: "saved", usage: { input: 100, output: 10 } }]);
  expect(sessionsIn(fixture).size).toBe(1);

  const second = await runClaudeCode(fixture, { prompt: "Hello!", env: { PATH: pathWithClaudeCode(fixture) } });
  expect(JSON.stringify(second.requests[0].body)).toContain(fact.text);
  expect(thread(second, "side")).toEqual([]);
});

test("a real compaction brings the working set back", async () => {
  const fixture = init(configure(createFixture(), { model: { provider: "none" } }));
  fixture.write({ "test.sh": "echo 'FAIL: expected 4'2; exit 1\n" });
  const write = { tool: "Write", input: { file_path: `${fixture.project}/src/coupon.ts`, content: "export {};\n" } };
  const task = (subject) => ({ tool: "TaskCreate", input: { subject, description: subject } });
  const finish = { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } };
  const env = { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };
  const steps = [task("Sketch the module"), task("Handle expired coupons"), write, finish, bash("sh test.sh")];
  await runClaudeCode(fixture, { prompt: "Add coupons to the basket.", steps, env });

  const side = [{ match: "summary", text: "<summary>Some work was done.</summary>" }];
  await runClaudeCode(fixture, { prompt: "/compact", args: ["--continue"], side, env });
  const { requests } = await runClaudeCode(fixture, { prompt: "Carry on.", args: ["--continue"], env });
  const sent = JSON.stringify(requests[0].body.messages);
  const restored = /Pawl saved this before.*?Open to-dos.{0,60}/.exec(sent)?.[0];
  expect(sent).toContain("Some work was done.");
  expect(restored).toMatch(
    /Add coupons to the basket.*src\/coupon\.ts.*sh test\.sh.*FAIL: expected 42.*Handle expired/,
  );
  expect(restored).not.toContain("Sketch the module");
});
