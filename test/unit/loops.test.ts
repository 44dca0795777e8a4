import fc from "fast-check";
import { expect, test } from "vitest";
import { createHooks } from "../../src/engine/hooks.ts";
import { loops } from "../../src/features/loops/loops.ts";
import { cycleIn } from "../../src/features/loops/steps.ts";
import { emptyHome } from "../support/fixture.ts";
import { callOf, contextOf } from "../support/guard.ts";

function newAgent() {
  const fixture = emptyHome();
  fixture.write({ "a.txt": "a" });
  const dispatch = (point, event) =>
    createHooks()
      .use(loops(contextOf(fixture)))
      .dispatch(point, event);
  /** What became of a call: "." if nothing did, "T" if the model was told, and "B" if it was blocked. */
  async function tries(what, content = "1 test failed", name = "Tool") {
    const tool = { ...callOf(fixture, what), name };
    if ((await dispatch("beforeToolCall", { tool })).outcome.decision.kind === "deny") return "B";
    const { outcome } = await dispatch("afterToolCall", { tool, result: { content, isError: false } });
    return outcome.context.length > 0 ? "T" : ".";
  }
  async function repeats(times, step) {
    let outcomes = "";
    for (let at = 0; at < times; at++) outcomes += await tries(...step(at));
    return outcomes;
  }
  return { fixture, dispatch, tries, repeats };
}

const opaque = { kind: "opaque", name: "tool", input: {} };

test.each([
  ["the same call", () => ["npm test"]],
  [
    "a call whose output differs only by its clocks",
    (at) => ["npm test", `failed in ${at}.5s\nsee 2026-01-01T10_00_0${at}_1Z.log`],
  ],
  ["a search for the word wait", () => ["grep -rn wait src"]],
  ["a tool whose server has watch in its name", () => [opaque, "none", "mcp__cloudwatch__get_alarms"]],
])("%s is told at the third time and blocked at the tenth", async (_name, step) => {
  expect(await newAgent().repeats(10, step)).toBe("..T......B");
});

test.each([
  [2, `.....T${".".repeat(12)}B`],
  [3, `........T${".".repeat(18)}B`],
])("so is a cycle of %i calls", async (length, expected) => {
  expect(await newAgent().repeats(expected.length, (at) => [`cat ${at % length}.txt`])).toBe(expected);
});

test.each([
  ["a result that changes", (at) => ["npm test", `${9 - at} tests failed`]],
  ["a number that changes", (at) => [opaque, { remaining: 9 - at }]],
  ["a benchmark", (at) => ["npm run bench", `took 10${at} ms`]],
  ["polling with a pause", () => ["sleep 30; gh pr checks"]],
  ["a pause in code", () => ['python3 -c "import time; time.sleep(30)"']],
  ["a pause between two calls", (at) => [at % 2 ? "sleep 30" : "gh pr checks"]],
  ["a tool that waits", () => [opaque, "running", "BashOutput"]],
  ["a key that is pressed again and again", () => [opaque, "ok", "mcp__playwright__browser_press_key"]],
])("%s is no loop", async (_name, step) => {
  expect(await newAgent().repeats(10, step)).toBe("..........");
});

test("a change to a file, or a word from the person, starts the count again", async () => {
  const { fixture, dispatch, tries, repeats } = newAgent();
  expect(await repeats(10, () => ["npm test"])).toMatch(/B$/);
  fixture.write({ "a.txt": "changed" });
  expect(await tries("npm test")).toBe(".");
  expect(await repeats(9, () => ["npm test"])).toMatch(/B$/);
  await dispatch("beforePrompt", { text: "Try again.", byPerson: true });
  expect(await tries("npm test")).toBe(".");
});

test("any short cycle is found, whatever came before it", () => {
  const stepsOf = (calls) => calls.map((call) => ({ call, result: "" }));
  const cycles = fc.uniqueArray(fc.constantFrom("a", "b", "c"), { minLength: 1 });
  const property = fc.property(
    fc.array(fc.constantFrom("x", "y")),
    cycles,
    fc.integer({ min: 2, max: 9 }),
    (before, cycle, rounds) => {
      const steps = stepsOf([...before, ...Array(rounds).fill(cycle).flat()]);
      expect(cycleIn(steps)).toEqual({ length: cycle.length, rounds, isAtEnd: true });
    },
  );
  fc.assert(property, { seed: 19 });
});
