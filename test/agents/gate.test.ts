import path from "node:path";
import { expect, test } from "vitest";
import { gatedProject } from "../support/gated.ts";
import { init, pawl } from "../support/product.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";

const startAt = (sum) => bash(`sed -i 's/price, [0-9]*)/price, ${sum})/' cart.js`);
const done = { text: "All done." };
const breakThenFix = [startAt(1), done, bash("sed -i 's/price, 1)/price, 0) || 0/' cart.js"), done];

/** The refusals that one thread of the model read. Claude Code puts each into the request twice. */
const refusalsTo = ({ requests }, name) =>
  requests
    .filter(({ thread }) => thread === name)
    .flatMap(({ input }) => input.find(({ text }) => text.includes("Pawl refused this stop"))?.text ?? []);

const outcomes = (fixture) =>
  JSON.parse(pawl(fixture, ["log", "--json", "-n", "all"]).stdout).flatMap(({ agent, trace = [] }) =>
    trace.flatMap(({ facts }) => (facts?.gate ? `${agent ? "subagent" : "main"} ${facts.gate}` : [])),
  );

test("the agent breaks a test, is refused with the real failure, fixes it and may stop", async () => {
  const fixture = init(gatedProject());
  const report = await runClaudeCode(fixture, { steps: breakThenFix });
  expect(refusalsTo(report, "main")).toEqual([expect.stringMatching(/adds prices.*6 !== 5/s)]);
  expect(outcomes(fixture)).toEqual(["main refused", "main passed"]);
});

test.each([
  ["in the foreground", { run_in_background: false }],
  ["in the background", { run_in_background: true }],
  ["in a work tree of its own", { run_in_background: false, isolation: "worktree" }],
])("so does a subagent %s", async (_how, options) => {
  const fixture = init(gatedProject());
  const input = {
    description: "Change the cart",
    prompt: "Rework the cart.",
    subagent_type: "general-purpose",
    ...options,
  };
  const threads = [{ match: "Rework the cart", steps: breakThenFix }];
  const report = await runClaudeCode(fixture, { steps: [{ tool: "Agent", input }], threads });
  expect(refusalsTo(report, "Rework the cart")).toEqual([expect.stringMatching(/adds prices.*6 !== 5/s)]);
  expect(refusalsTo(report, "main")).toEqual([]);
  const all = outcomes(fixture);
  expect(all.filter((each) => each.startsWith("subagent"))).toEqual(["subagent refused", "subagent passed"]);
  expect(all.at(-1)).toBe(options.isolation ? "subagent passed" : "main passed");
  expect(fixture.runs()).toBe(3); // the bug, the starting tree and the fix
});

test("a stuck agent ends unverified before the host's cap", async () => {
  const fixture = init(gatedProject());
  const steps = [1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((sum) => [startAt(sum), done]);
  expect(refusalsTo(await runClaudeCode(fixture, { steps }), "main")).toHaveLength(5);
  expect(outcomes(fixture).at(-1)).toBe("main unverified");
});

test("the handoff that a refusal names works, and the person sees it in the terminal", async () => {
  const fixture = init(gatedProject());
  const steps = [startAt(1), done, bash('~/.pawl/bin/pawl handoff "the spec is unclear"'), done];
  const terminal = [{ wait: "manual|for shortcuts", say: "Change the cart" }, { wait: "UNVERIFIED" }];
  const args = ["--allowedTools", "Bash"];
  const report = await runClaudeCode(fixture, { steps, terminal, mode: "default", args });
  expect(refusalsTo(report, "main")).toEqual([expect.stringContaining("~/.pawl/bin/pawl handoff")]);
  expect(report.toolResults.at(-1)).toMatchObject({ isError: false, text: expect.stringContaining("Handing off") });
  expect(report.screens.at(-1)).toMatch(/UNVERIFIED.*the spec is unclear/s);
});

test("saying done a second time, with nothing changed, is refused again", async () => {
  const fixture = init(gatedProject());
  const report = await runClaudeCode(fixture, { steps: [startAt(1), done, done, ...breakThenFix.slice(2)] });
  expect(refusalsTo(report, "main")).toEqual([1, 2].map((n) => expect.stringContaining(`attempt ${n} of 5`)));
  expect(outcomes(fixture)).toEqual(["main refused", "main refused", "main passed"]);
});

test("with unlimited attempts it is refused for as long as the host allows, and the report has the rest", async () => {
  const fixture = init(gatedProject({ config: { gateAttempts: "unlimited" } }));
  const report = await runClaudeCode(fixture, { steps: [startAt(1), ...Array(12).fill(done)] });
  expect(refusalsTo(report, "main")).toHaveLength(8);
  expect(pawl(fixture, ["report", "--check"]).status).toBe(1);
});

test("a push waits for green", async () => {
  const fixture = init(gatedProject({ gate: { before: ["push"] } }));
  const remote = path.join(fixture.home, "remote.git");
  fixture.git("config", "user.name", "Dev");
  fixture.git("config", "user.email", "dev@example.com");
  fixture.git("init", "-q", "--bare", remote);
  fixture.git("remote", "add", "origin", remote);
  fixture.git("push", "-qu", "origin", "main");
  const steps = [
    startAt(1),
    bash("git commit -qam Rework && git push -q"),
    bash("git log --format=%s origin/main"),
    breakThenFix[2],
    bash("git commit -qam Rework && git push -q"),
    done,
  ];
  const { toolResults } = await runClaudeCode(fixture, { steps });
  expect(toolResults[1]).toMatchObject({
    isError: true,
    text: expect.stringMatching(/refused this push.*adds prices/s),
  });
  expect(toolResults[2].text.trim()).toBe("Start");
  expect(fixture.git("-C", remote, "show", "main:cart.js")).toContain("|| 0");
  expect(outcomes(fixture)).toEqual(["main passed"]);
  expect(fixture.runs()).toBe(3); // the bug, the remote's commit and the fix, which the stop does not run again
});
