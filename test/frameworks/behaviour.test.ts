// One suite for every framework. Each must do everything, apart from what the table in docs/library.md says.
import fs from "node:fs";
import { ask, createHooks, deny, rewrite, stop } from "pawl-hooks";
import { describe, expect, test, vi } from "vitest";
import { eventually } from "../support/wait.ts";
import { DRIVERS, drive } from "./drivers/index.ts";

const page = fs.readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8");
const [[, ...columns], , ...rows] = /^### Where they differ\n.*?((?:^\|[^\n]*\n)+)/ms
  .exec(page)[1]
  .trim()
  .split("\n")
  .map((line) =>
    line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

const PROD = [{ envs: ["prod"] }];
const never = () => new Promise(() => {});
const hooked = (point, hook, options) => {
  const hooks = createHooks(options);
  hooks.intercept(point, hook, { name: "mine" });
  return hooks;
};
const occurrences = (text, part) => text.split(part).length - 1;
const endings = (hooks) => {
  const reasons = [];
  hooks.subscribe("onSessionEnd", ({ reason }) => reasons.push(reason));
  return reasons;
};

/** Each takes a `run` that throws what the framework throws, a `attempt` that does not, and its cell of the table. */
const BEHAVIOURS = {
  async "Run as before with no hooks"({ run }) {
    const job = { steps: [{ envs: ["a", "b"] }, { envs: ["broken"] }] };
    job.execute = ({ env }) => (env === "broken" ? Promise.reject(new Error("no such env")) : `deployed to ${env}`);
    const [bare, idle] = [await run(job), await run({ ...job, hooks: createHooks() })];
    expect(bare.results).toHaveLength(3);
    expect(idle.requests.map(({ results }) => results)).toEqual(bare.requests.map(({ results }) => results));
    const silent = hooked("beforeToolCall", () => {});
    for (const point of ["afterToolCall", "shouldStopAfterTurn"]) silent.intercept(point, () => {});
    expect((await run({ ...job, hooks: silent })).results).toEqual(bare.results);
  },

  async "Block a call and tell the model"({ run }, cell) {
    const hooks = hooked("beforeToolCall", ({ tool }) =>
      tool.input.env === "prod" ? deny("Not on Fridays", "friday") : undefined,
    );
    const { ran, results } = await run({ hooks, steps: [{ envs: ["prod", "test"] }] });
    expect(ran).toEqual([{ env: "test" }]);
    const blocked = results.find(({ text }) => text.includes("Blocked [friday]: Not on Fridays"));
    expect(blocked.isError).toBe(cell === "yes");
    expect(results).toContainEqual({ text: expect.stringContaining("deployed to test"), isError: false });
  },

  async "Rewrite the input"({ run }) {
    const { ran } = await run({ hooks: hooked("beforeToolCall", () => rewrite({ env: "test" })), steps: PROD });
    expect(ran).toEqual([{ env: "test" }]);
  },

  async Confirm({ run }) {
    const confirm = vi.fn(async ({ tool }) => tool.input.env === "test");
    const steps = [{ envs: ["prod"] }, { envs: ["test"] }];
    const { ran, results } = await run({ hooks: hooked("beforeToolCall", () => ask("Sure?"), { confirm }), steps });
    expect(confirm).toHaveBeenCalledTimes(2);
    expect(ran).toEqual([{ env: "test" }]);
    expect(results[0].text).toContain("the person declined: Sure?");
    const unattended = await run({ hooks: hooked("beforeToolCall", () => ask("Sure?")), steps: PROD });
    expect(unattended.ran).toEqual([]);
    expect(unattended.results[0].text).toContain("Blocked until a person approves: Sure?");
  },

  async "Change a result"({ run }) {
    const hooks = hooked("afterToolCall", () => ({ content: "it went well", context: "Mind the cache." }));
    const { results, texts } = await run({ hooks, steps: PROD });
    expect(results[0].text).toContain("it went well");
    expect(texts[1]).toContain("Mind the cache.");
    expect(texts[1]).not.toContain("deployed to prod");
  },

  async "Change a failed call's result"({ run }, cell) {
    const onNotice = vi.fn();
    const hooks = hooked("afterToolCall", () => ({ content: "it went badly" }), { onNotice });
    const { texts } = await run({ hooks, steps: PROD, execute: () => Promise.reject(new Error("token hunter2")) });
    expect(texts[1].includes("it went badly")).toBe(cell === "yes");
    expect(texts[1].includes("hunter2")).toBe(cell === "no, with a notice");
    expect(onNotice).toHaveBeenCalledTimes(cell === "yes" ? 0 : 1);
  },

  async "Mark a result an error"({ run }, cell) {
    const { results, texts } = await run({ hooks: hooked("afterToolCall", () => ({ isError: true })), steps: PROD });
    expect(results[0].isError).toBe(cell === "yes");
    if (cell !== "yes") expect(texts[1]).toMatch(/Error: deployed|This call failed/);
  },

  async "End the run after a call"({ run }) {
    const hooks = hooked("afterToolCall", ({ tool }) => (tool.input.env === "a" ? stop("Shipped") : undefined));
    const reasons = endings(hooks);
    const { ran, requests } = await run({ hooks, steps: [{ envs: ["a", "b"] }, { envs: ["c"] }] });
    expect([ran.length, requests.length, reasons]).toEqual([2, 1, ["stopped"]]);
  },

  async "Stop after a turn"({ run }) {
    const hooks = hooked("shouldStopAfterTurn", ({ turn }) => (turn === 2 ? stop("Out of turns") : undefined));
    const { ran, requests } = await run({ hooks, steps: ["a", "b", "c"].map((env) => ({ envs: [env] })) });
    expect([ran, requests.length]).toEqual([[{ env: "a" }, { env: "b" }], 2]);
  },

  async "Refuse a stop"({ run }) {
    const heard = [];
    const hooks = hooked("shouldStopAfterTurn", ({ calledTools, text, refusals }) => {
      heard.push(calledTools || text);
      return calledTools || refusals > 0 ? undefined : deny("Deploy it first.");
    });
    const { texts, ran } = await run({ hooks, steps: [{ text: "Finished." }, ...PROD] });
    expect(texts.map((text) => text.includes("Deploy it first."))).toEqual([false, true, true]);
    expect([ran, heard]).toEqual([[{ env: "prod" }], ["Finished.", true, "Done."]]);
  },

  async "Bound the refusals"({ run }) {
    const onNotice = vi.fn();
    const hooks = hooked("shouldStopAfterTurn", () => deny("Again."), { maxRefusals: 2, onNotice });
    expect((await run({ hooks })).requests).toHaveLength(3);
    expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("maxRefusals (2)"));
  },

  async "Survive a throwing hook"({ run }) {
    const onError = vi.fn();
    const boom = () => Promise.reject(new Error("boom"));
    const hooks = hooked("beforeToolCall", ({ tool }) => (tool.input.env === "prod" ? boom() : undefined), { onError });
    hooks.intercept("afterToolCall", boom, { failClosed: true });
    for (const point of ["onSessionStart", "onTurnStart", "shouldStopAfterTurn", "onSessionEnd"])
      hooks.intercept(point, boom);
    const { ran, results, texts } = await run({ hooks, steps: [...PROD, { envs: ["test"] }] });
    expect(ran).toEqual([{ env: "test" }]);
    expect(results[0].text).toContain('the hook "mine" failed: boom');
    expect(results[1].text).toContain("withheld");
    expect(texts.at(-1)).not.toContain("deployed to");
    expect(new Set(onError.mock.calls.map(([{ point }]) => point)).size).toBe(6);
  },

  async "Abort while a hook or `confirm` waits"({ attempt }) {
    for (const waiter of ["hook", "confirm"]) {
      const controller = new AbortController();
      const hang = () => setTimeout(() => controller.abort(), 20) && never();
      const options = { confirm: hang, timeoutMs: Infinity };
      const hooks = hooked("beforeToolCall", waiter === "hook" ? hang : () => ask("Sure?"), options);
      const reasons = endings(hooks);
      const { ran, error } = await attempt({ hooks, steps: PROD, signal: controller.signal });
      expect([ran, Boolean(error), controller.signal.aborted]).toEqual([[], true, true]);
      await eventually(() => expect(reasons).toEqual(["aborted"]));
    }
  },

  async "`onSessionStart` with context, `onTurnStart`, `onSessionEnd`"({ run, attempt }) {
    const hooks = createHooks();
    const seen = [];
    hooks.intercept("onSessionStart", () => seen.push("start") && { context: "It is Friday." });
    hooks.intercept("onTurnStart", ({ turn }) => void seen.push(turn));
    hooks.intercept("onSessionEnd", ({ reason }) => void seen.push(reason));
    const { texts } = await run({ hooks, steps: PROD });
    expect(texts.map((text) => occurrences(text, "It is Friday."))).toEqual([1, 1]);
    expect(seen.splice(0)).toEqual(["start", 1, 2, "done"]);
    expect((await attempt({ hooks, steps: Array(30).fill({ fail: true }) })).error.message).toContain(
      "scripted failure",
    );
    await eventually(() => expect(seen).toEqual(["start", 1, "error"]));
  },

  async "`beforePrompt`"({ run, attempt }) {
    const { texts } = await run({ hooks: hooked("beforePrompt", ({ text }) => ({ context: `They said ${text}` })) });
    expect(texts[0]).toContain("They said Go.");
    const { requests, error, history } = await attempt({ hooks: hooked("beforePrompt", () => deny("Not that.")) });
    expect(requests).toEqual([]);
    expect(error?.message ?? history).toContain("Not that.");
  },

  async "`prepareNextTurn`"({ run }) {
    const models = {};
    const hooks = hooked("prepareNextTurn", ({ turn, messages }) => {
      const kept = messages.filter((message) => !JSON.stringify(message).includes("Go."));
      return turn === 2 ? { model: models.other, messages: kept, context: "Hurry." } : undefined;
    });
    const { requests } = await run({ hooks, models, steps: [...PROD, ...PROD] });
    const summary = ({ model, text, results }) => [
      model,
      text.includes("Go."),
      occurrences(text, "Hurry."),
      results.length,
    ];
    expect(requests.map(summary)).toEqual([
      ["first", true, 0, 0],
      ["other", false, 1, 1],
      ["other", false, 1, 2],
    ]);
  },

  async "`convertToLlm`"({ run }) {
    const scribble = (value) => {
      for (const [key, item] of Object.entries(value)) {
        if (item === "deployed to prod") value[key] = "(left out)";
        else if (typeof item === "object" && item) scribble(item);
      }
    };
    let calls = 0;
    // It changes the messages in place, and only for the second request.
    const hooks = hooked("convertToLlm", ({ messages }) =>
      ++calls === 2 ? (scribble(messages) ?? { messages }) : undefined,
    );
    const { requests, history } = await run({ hooks, steps: [...PROD, { envs: ["test"] }] });
    expect(requests.map(({ results }) => results[0]?.text)).toEqual([undefined, "(left out)", "deployed to prod"]);
    expect([history.includes("deployed to prod"), history.includes("(left out)")]).toEqual([true, false]);
  },
};

test("the table has only known behaviours, a column for each framework, and no other kind of cell", () => {
  expect(Object.keys(BEHAVIOURS)).toEqual(expect.arrayContaining(rows.map(([name]) => name)));
  expect(columns).toEqual(Object.keys(DRIVERS));
  const partial = ["Block a call and tell the model", "Mark a result an error"];
  for (const [name, ...cells] of rows) {
    const other = partial.includes(name)
      ? "in the text"
      : name.includes("failed call")
        ? "no, with a notice"
        : "throws";
    expect(cells.filter((cell) => cell !== "yes" && cell !== other)).toEqual([]);
  }
});

for (const [column, framework] of columns.entries()) {
  describe.each(Object.entries(DRIVERS[framework]))(`${framework}, %s`, (_way, driver) => {
    const attempt = (job) => drive(driver, job);
    const run = async (job) => {
      const report = await attempt(job);
      if (report.error) throw report.error;
      return report;
    };
    for (const name of Object.keys(BEHAVIOURS)) {
      const cell = rows.find(([behaviour]) => behaviour === name)?.[column + 1] ?? "yes";
      test(`${name}: ${cell}`, async () => {
        const behaviour = BEHAVIOURS[name]({ run, attempt }, cell);
        if (cell === "throws") await expect(behaviour).rejects.toThrow(`cannot honour ${name.replaceAll("`", "")}`);
        else await behaviour;
      });
    }
  });
}
