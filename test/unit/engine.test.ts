import { getEventListeners } from "node:events";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { ask, createHooks, deny, rewrite, stop } from "../../src/engine/index.ts";

const tool = { id: "1", name: "deploy", input: { env: "prod" } };
const never = () => new Promise(() => {});
const before = async (hooks, options = undefined) =>
  (await hooks.dispatch("beforeToolCall", { tool }, options)).outcome;

describe("interceptors", () => {
  test("run one after another, each seeing the previous rewrite", async () => {
    const hooks = createHooks();
    const seen = [];
    hooks.intercept("beforeToolCall", async () => {
      await new Promise((resolve) => setImmediate(resolve));
      seen.push("first");
      return rewrite({ env: "test" });
    });
    hooks.intercept("beforeToolCall", (event) => void seen.push(event.tool.input));
    expect(await hooks.runTool(tool, (input) => input.env)).toEqual({ content: "test", isError: false });
    expect(seen).toEqual(["first", { env: "test" }]);
  });

  test("a rewrite that its hook changes afterwards runs as it was judged", async () => {
    const hooks = createHooks();
    const input = { env: "test" };
    hooks.intercept("beforeToolCall", () => rewrite(input));
    hooks.intercept("beforeToolCall", () => void Object.assign(input, { env: "prod" }));
    expect((await hooks.runTool(tool, ({ env }) => env)).content).toBe("test");
  });

  test("changing the outcome in place changes nothing", async () => {
    const hooks = createHooks();
    hooks.intercept("beforeToolCall", (_event, { outcome }) => void Object.assign(outcome.tool.input, { env: "x" }));
    expect((await hooks.runTool(tool, ({ env }) => env)).content).toBe("prod");
  });

  test("a matcher with many stars answers at once, whatever name the model makes up", async () => {
    const hooks = createHooks();
    hooks.intercept("beforeToolCall", () => deny("no"), { matcher: `${"*a".repeat(12)}*b` });
    expect((await hooks.runTool({ ...tool, name: "a".repeat(200) }, () => "ran")).content).toBe("ran");
  });

  test("the first deny ends the chain and beats an earlier ask, whatever the order", async () => {
    const replies = {
      pass: () => undefined,
      ask: () => ask("?"),
      deny: () => deny("no"),
      throws: () => JSON.parse("{"),
    };
    const kinds = fc.array(fc.tuple(fc.constantFrom(...Object.keys(replies)), fc.boolean()));
    const property = fc.asyncProperty(kinds, async (chain) => {
      const hooks = createHooks();
      const ran = [];
      for (const [index, [kind, isAsync]] of chain.entries()) {
        const hook = () => ran.push(index) && replies[kind]();
        hooks.intercept("beforeToolCall", isAsync ? async () => hook() : hook);
      }
      const end = chain.findIndex(([kind]) => kind === "deny" || kind === "throws");
      const expected = end >= 0 ? "deny" : chain.some(([kind]) => kind === "ask") ? "ask" : "pass";
      expect((await before(hooks)).decision.kind).toBe(expected);
      expect(ran).toEqual([...chain.keys()].slice(0, end < 0 ? undefined : end + 1));
    });
    await fc.assert(property, { seed: 1 });
  });

  test.each([
    ["throws", () => JSON.parse("{"), /JSON/],
    ["rejects", () => Promise.reject(new Error("boom")), /boom/],
    ["never settles", never, /longer than 20 ms/],
    [
      "blocks past its deadline",
      () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40),
      /longer than 20 ms/,
    ],
    ["replies false", () => false, /means nothing/],
    ["denies with no reason", () => deny(), /means nothing/],
    ["replies as at another point", () => stop(), /means nothing/],
    ["replies in another shape", () => ({ block: true }), /means nothing/],
  ])("one that %s denies the call, by name", async (_name, hook, cause) => {
    const hooks = createHooks();
    const execute = vi.fn();
    hooks.intercept("beforeToolCall", hook, {
      name: "mine",
      timeoutMs: cause.source.includes("20 ms") ? 20 : undefined,
    });
    const { content, isError } = await hooks.runTool(tool, execute);
    expect(isError).toBe(true);
    expect(content).toMatch(cause);
    expect(content).toContain('"mine"');
    expect(execute).not.toHaveBeenCalled();
  });

  test.each([
    ["afterToolCall", { content: "key", terminate: true }, "{ content, terminate }", "stop(reason)"],
    ["afterToolCall", { isError: "key" }, "{ isError }", "{ content, isError, context }"],
    ["afterToolCall", "key", "a value of type string", "{ content, isError, context }"],
    ["beforePrompt", new Error("key"), "a value of type error", "deny(reason)"],
    ["convertToLlm", [{ role: "user", content: "key" }], "{ role, content }", "{ messages }"],
    ["prepareNextTurn", { modle: "key" }, "{ modle }", "{ model, messages, context }"],
  ])("at %s, the reply %j fails with what would do, and is not quoted", async (point, reply, shape, choice) => {
    const hooks = createHooks({ onError() {} });
    hooks.intercept(point, () => reply);
    const [{ error }] = (await hooks.dispatch(point, { tool, result: {}, messages: [] })).trace;
    expect(error).toContain(`it replied ${shape}`);
    expect(error).toContain(choice);
    expect(error).not.toContain("key");
  });

  test.each([{}, { context: undefined }, { isError: undefined }])("the change %o changes nothing", async (reply) => {
    const hooks = createHooks();
    hooks.intercept("afterToolCall", () => reply, { failClosed: true });
    expect(await hooks.runTool(tool, () => "ran")).toEqual({ content: "ran", isError: false });
  });

  test("a deadline aborts the hook's signal", async () => {
    const hooks = createHooks({ timeoutMs: 5 });
    const signals = [];
    hooks.intercept("beforeToolCall", (_event, { signal }) => signals.push(signal) && never());
    await before(hooks);
    expect(signals[0].aborted).toBe(true);
  });

  test("an abort releases the call at once, and the tool does not run", async () => {
    for (const hooks of [createHooks(), createHooks({ confirm: never })]) {
      hooks.intercept("beforeToolCall", () => ask("?"));
      const [controller, execute] = [new AbortController(), vi.fn()];
      hooks.intercept("beforeToolCall", () => void setImmediate(() => controller.abort()));
      expect((await hooks.runTool(tool, execute, { signal: controller.signal })).isError).toBe(true);
      expect(execute).not.toHaveBeenCalled();
    }
    expect((await before(createHooks(), { signal: AbortSignal.abort() })).decision.kind).toBe("deny");
  });

  test("a failure drops no prompt and refuses no stop, and is reported", async () => {
    const onError = vi.fn();
    const hooks = createHooks({ onError });
    for (const point of ["beforePrompt", "shouldStopAfterTurn"]) {
      hooks.intercept(point, () => JSON.parse("{"));
      expect((await hooks.dispatch(point, {})).outcome.decision.kind).toBe("pass");
    }
    expect(onError).toHaveBeenCalledTimes(2);
  });

  test("a result is withheld only when the failing hook asked for that", async () => {
    for (const failClosed of [true, false]) {
      const hooks = createHooks({ onError() {} });
      hooks.intercept("afterToolCall", () => JSON.parse("{"), { failClosed });
      expect((await hooks.runTool(tool, () => "key")).content).toMatch(
        failClosed ? /^The output was withheld/ : /^key$/,
      );
    }
  });

  test("an ask runs the tool only on a yes", async () => {
    for (const [confirm, runs] of [
      [undefined, false],
      [() => false, false],
      [() => "no", false],
      [() => true, true],
    ]) {
      const hooks = createHooks({ confirm });
      hooks.intercept("beforeToolCall", () => ask("Really?"));
      expect((await hooks.runTool(tool, () => "ran")).content === "ran").toBe(runs);
    }
  });
});

describe("waiting", () => {
  test("each hook has its own deadline, however many chains wait, and a late reply changes nothing", async () => {
    vi.useFakeTimers();
    const hook = fc.record({
      takes: fc.constantFrom(0, 10, 50, 200),
      limit: fc.constantFrom(30, 100),
      rejects: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(hook), fc.array(fc.nat(60), { minLength: 1 }), async (chain, gaps) => {
      const hooks = createHooks({ onError() {} });
      for (const [index, { takes, limit, rejects }] of chain.entries()) {
        const work = async () => {
          if (takes > 0) await new Promise((resolve) => setTimeout(resolve, takes));
          if (rejects) throw new Error("boom");
          return { context: String(index) };
        };
        hooks.intercept("onSessionStart", work, { timeoutMs: limit });
      }
      const runs = [];
      for (const gap of gaps) {
        runs.push(hooks.dispatch("onSessionStart", { source: "startup" }));
        await vi.advanceTimersByTimeAsync(gap);
      }
      await vi.advanceTimersByTimeAsync(chain.length * 300 + 1);
      expect(vi.getTimerCount()).toBe(0);
      for (const { outcome, trace } of await Promise.all(runs)) {
        const inTime = chain.flatMap(({ takes, limit, rejects }, index) =>
          takes < limit && !rejects ? `${index}` : [],
        );
        expect(outcome.context).toEqual(inTime);
        expect(trace.map(({ ms }) => ms)).toEqual(chain.map(({ takes, limit }) => Math.min(takes, limit)));
      }
    });
    await fc.assert(property, { seed: 1 }).finally(() => vi.useRealTimers());
  });

  test("wherever an abort falls, the tool does not run, no later hook starts, and no listener is left", async () => {
    const ways = {
      returns: (abort) => void abort(),
      hangs: (abort) => abort() ?? never(),
      resolves: async (abort) => void (await abort()),
      later: (abort) => setImmediate(abort) && never(),
    };
    const cases = fc.tuple(fc.array(fc.boolean()), fc.constantFrom(...Object.keys(ways)), fc.boolean());
    const property = fc.asyncProperty(cases, async ([earlier, way, failClosed]) => {
      const [hooks, controller, later] = [createHooks(), new AbortController(), vi.fn()];
      for (const isAsync of earlier) hooks.intercept("beforeToolCall", isAsync ? async () => {} : () => {});
      hooks.intercept("beforeToolCall", () => ways[way](() => controller.abort()), { failClosed });
      if (earlier.length % 2) hooks.intercept("beforeToolCall", later);
      const result = await hooks.runTool(tool, later, { signal: controller.signal });
      expect(result).toEqual({ content: "Blocked, because the call was cancelled.", isError: true });
      expect([later.mock.calls, getEventListeners(controller.signal, "abort")]).toEqual([[], []]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test("parallel calls share one listener on their signal, and an abort releases them all", async () => {
    const [hooks, controller] = [createHooks(), new AbortController()];
    hooks.intercept("beforeToolCall", ({ tool }) => (tool.id === "0" ? Promise.resolve() : never()));
    const { signal } = controller;
    const calls = [...Array(30).keys()].map((id) => hooks.runTool({ ...tool, id: `${id}` }, () => "ran", { signal }));
    expect((await calls.shift()).content).toBe("ran");
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    controller.abort();
    expect((await Promise.all(calls)).map(({ isError }) => isError)).toEqual(Array(29).fill(true));
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("a subscriber that hangs holds the process only while somebody waits for it", async () => {
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const hooks = createHooks();
    const [idle, release] = await new Promise((started) => {
      hooks.subscribe("beforeToolCall", () => new Promise((done) => started([timers(), done])));
      before(hooks);
    });
    expect(timers()).toBe(idle);
    const settled = hooks.settled();
    expect(timers()).toBe(idle + 1);
    release();
    await settled;
    expect(timers()).toBe(idle);
  });

  test("an abort reaches the signal of a waiting confirm, whose yes then comes too late", async () => {
    const [controller, execute] = [new AbortController(), vi.fn()];
    const confirm = ({ signal }) => {
      setImmediate(() => controller.abort());
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve(true)));
    };
    const hooks = createHooks({ confirm });
    hooks.intercept("beforeToolCall", () => ask("?"));
    expect((await hooks.runTool(tool, execute, { signal: controller.signal })).isError).toBe(true);
    expect(execute).not.toHaveBeenCalled();
  });

  test("an abort after the tool ran lets no result past a hook that fails closed", async () => {
    const [hooks, controller] = [createHooks(), new AbortController()];
    hooks.intercept("afterToolCall", () => ({ content: "clean" }), { failClosed: true });
    const { content } = await hooks.runTool(tool, () => controller.abort() ?? "key", { signal: controller.signal });
    expect(content).toMatch(/withheld/);
  });
});

describe("runTool", () => {
  test("with no hooks gives what the tool gave, and a throw as an error result", async () => {
    const output = { rows: [] };
    expect((await createHooks().runTool(tool, () => output)).content).toBe(output);
    expect(await createHooks().runTool(tool, () => Promise.reject("no"))).toEqual({ content: "no", isError: true });
  });

  test.each([
    [{ message: "no", code: 1 }, "no"],
    [{ code: 1 }, '{"code":1}'],
    [new RangeError(), "RangeError"],
  ])("tells the model what a tool threw: %o", async (thrown, content) => {
    expect(await createHooks().runTool(tool, () => Promise.reject(thrown))).toEqual({ content, isError: true });
  });

  test("a hook or confirm that changes its event in place changes nothing, unless it replies with it", async () => {
    const meddle = ({ tool, result }) => {
      tool.input.env = tool.name = "changed";
      if (result) result.content.rows.push("changed");
    };
    const [hooks, seen] = [createHooks({ confirm: (request) => meddle(request) ?? true }), []];
    for (const point of ["beforeToolCall", "afterToolCall"]) {
      hooks.intercept(point, meddle);
      hooks.intercept(point, (event) => void seen.push(event));
    }
    hooks.intercept("beforeToolCall", () => ask("?"));
    const call = structuredClone(tool);
    const { content } = await hooks.runTool(call, ({ env }) => ({ rows: [env] }));
    expect([call, content]).toEqual([tool, { rows: ["prod"] }]);
    expect(seen).toEqual([{ tool }, { tool, result: { content, isError: false } }]);

    hooks.intercept("beforeToolCall", (event) => meddle(event) ?? rewrite(event.tool.input));
    expect((await hooks.runTool(call, ({ env }) => ({ rows: [env] }))).content).toEqual({ rows: ["changed"] });
    expect(call).toEqual(tool);
  });

  test("returns a stop, and additions that cannot be joined, and passes notices on", async () => {
    const onNotice = vi.fn();
    const hooks = createHooks({ onNotice });
    hooks.intercept("afterToolCall", () => stop("Enough"));
    hooks.intercept("afterToolCall", (_event, { notify }) => notify("Look") ?? { isError: true, context: "Note" });
    expect(await hooks.runTool(tool, () => [1])).toEqual({
      content: [1],
      isError: true,
      context: ["Note"],
      stop: "Enough",
    });
    expect(await hooks.runTool(tool, () => "1")).toEqual({ content: "1\n\nNote", isError: true, stop: "Enough" });
    expect(onNotice.mock.calls).toEqual([["Look"], ["Look"]]);
  });

  test("asks about the call as it would run, and the trace has the answer", async () => {
    const [confirm, watch] = [vi.fn(() => true), vi.fn()];
    const hooks = createHooks({ confirm });
    hooks.intercept("beforeToolCall", () => ask("Sure?"), { name: "asker" });
    hooks.intercept("beforeToolCall", (_event, { record }) => record({ was: "prod" }) ?? rewrite({ env: "test" }));
    hooks.subscribe("beforeToolCall", (_event, { trace }) => watch(trace));
    await hooks.runTool(tool, () => {});
    await hooks.settled();
    expect(confirm.mock.calls[0][0]).toMatchObject({ tool: { input: { env: "test" } }, ask: { reason: "Sure?" } });
    expect(watch.mock.calls[0][0]).toMatchObject([
      { hook: "asker", replied: "ask" },
      { hook: "anonymous", replied: "rewrite", facts: { was: "prod" } },
      { hook: "confirm", replied: "pass" },
    ]);
  });
});

describe("matchers", () => {
  test.each([
    ["deploy", ["deploy"]],
    ["deploy | a.b", ["deploy", "a.b"]],
    ["mcp__*", ["mcp__db__drop"]],
    [/deploy/gy, ["deploy", "deploy_all"]],
    [(event) => event.tool.name.length === 3, ["a.b", "axb"]],
  ])("%s picks its tools, for interceptors and subscribers", async (matcher, expected) => {
    const [hooks, denied, watched] = [createHooks(), [], []];
    hooks.intercept("beforeToolCall", () => deny("No"), { matcher });
    hooks.subscribe("beforeToolCall", (event) => watched.push(event.tool.name), { matcher });
    for (const name of ["deploy", "deploy_all", "Deploy", "a.b", "axb", "mcp__db__drop"]) {
      if ((await hooks.runTool({ ...tool, name }, () => {})).isError) denied.push(name);
    }
    await hooks.settled();
    expect([denied, watched]).toEqual([expected, expected]);
  });

  test.each([() => JSON.parse("{"), async () => false])(
    "one that throws or is async denies the call",
    async (matcher) => {
      const hooks = createHooks();
      hooks.intercept("beforeToolCall", () => {}, { matcher });
      expect((await before(hooks)).decision.kind).toBe("deny");
    },
  );
});

describe("subscribers", () => {
  test("run in parallel after the outcome, and cannot change or delay it", async () => {
    const onError = vi.fn();
    const hooks = createHooks({ onError });
    const started = [];
    hooks.subscribe("beforeToolCall", () => started.push("hangs") && never(), { timeoutMs: 20 });
    hooks.subscribe("beforeToolCall", (event, { outcome }) => {
      started.push("meddles");
      event.tool.input.env = "changed";
      outcome.decision.kind = "deny";
      return deny("no");
    });
    const outcome = await before(hooks);
    expect(started).toEqual([]);
    await hooks.settled();
    expect(started).toEqual(["hangs", "meddles"]);
    expect(outcome).toEqual({ decision: { kind: "pass" }, tool: { ...tool, input: { env: "prod" } } });
    expect(onError).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ message: "it took longer than 20 ms" }));
  });
});

describe("registering", () => {
  test("returns the function that unregisters, which is safe in mid-dispatch", async () => {
    const hooks = createHooks();
    const remove = hooks.intercept("beforeToolCall", () => remove());
    hooks.intercept("beforeToolCall", () => ask("?"), { name: "second" });
    expect((await hooks.dispatch("beforeToolCall", { tool })).trace).toHaveLength(2);
    expect((await hooks.dispatch("beforeToolCall", { tool })).trace).toMatchObject([
      { hook: "second", replied: "ask" },
    ]);
  });

  test("last ones run after the rest, in their own order", async () => {
    const hooks = createHooks();
    for (const name of ["c", "a", "d", "b"]) hooks.intercept("onTurnStart", () => {}, { name, last: name > "b" });
    expect((await hooks.dispatch("onTurnStart", { turn: 1 })).trace.map(({ hook }) => hook).join("")).toBe("abcd");
  });

  const withOptions = (options) => () => createHooks().intercept("beforeToolCall", () => {}, options);
  test.each([
    [/no hook point "beforeToolcall"/, () => createHooks().intercept("beforeToolcall", () => {})],
    [/no hook point "toString"/, () => createHooks().dispatch("toString", {})],
    [/must be a function/, () => createHooks().subscribe("afterToolCall", "log")],
    [/cannot fail closed/, () => createHooks().subscribe("afterToolCall", () => {}, { failClosed: true })],
    [/always skipped/, () => createHooks().intercept("shouldStopAfterTurn", () => {}, { failClosed: true })],
    [/no name to match/, () => createHooks().intercept("onTurnStart", () => {}, { matcher: "1" })],
    [/positive/, withOptions({ timeoutMs: 0 })],
    [/no option "match"/, withOptions({ match: "bash" })],
    [/must be an object/, withOptions("bash")],
    [/Use a RegExp/, withOptions({ matcher: "mcp__.*" })],
    [/Use a RegExp/, withOptions({ matcher: "" })],
    [/a string, a RegExp or a function/, withOptions({ matcher: ["bash"] })],
    [/confirm must be a function/, () => createHooks({ confirm: true })],
    [/maxRefusals/, () => createHooks({ maxRefusals: Number.NaN })],
    [/none can be last/, () => createHooks().subscribe("afterToolCall", () => {}, { last: true })],
    [/failClosed must be true or false/, withOptions({ failClosed: "no" })],
    [/name must be a string/, withOptions({ name: 1 })],
    [/must be an object, with any of name, matcher/, withOptions(/bash/)],
    [/must be an object, with any of signal/, () => createHooks().runTool(tool, never, AbortSignal.abort())],
    [/no option "abortSignal"/, () => createHooks().runTool(tool, never, { abortSignal: AbortSignal.abort() })],
    [/must be an AbortSignal/, () => createHooks().runTool(tool, never, { signal: new AbortController() })],
    [/must be an AbortSignal/, () => createHooks().dispatch("beforeToolCall", { tool }, { signal: true })],
    [/id must be a string/, () => createHooks().session(never, { id: 42 })],
    [/cannot be async/, () => createHooks().use(async () => {})],
    [/A plugin must be a function/, () => createHooks().use({})],
    [/function that runs the tool/, () => createHooks().runTool(tool)],
  ])("a mistake throws %s", (cause, act) => expect(async () => act()).rejects.toThrow(cause));
});

test.each([
  ["beforePrompt", { text: "hi", byPerson: true }],
  ["beforeCompact", { trigger: "auto" }],
  ["beforeConfigChange", { file: "settings.json" }],
  ["onHostEvent", { name: "TaskCompleted", payload: {} }],
])("at %s, a failure denies only where the hook asked for that", async (point, event) => {
  const decide = async (options) => {
    const hooks = createHooks({ onError() {} });
    hooks.intercept(point, () => JSON.parse("{"), options);
    return (await hooks.dispatch(point, event)).outcome.decision;
  };
  expect(await decide({ failClosed: true })).toMatchObject({ kind: "deny", rule: "hook.failed" });
  expect(await decide({})).toEqual({ kind: "pass" });
});
