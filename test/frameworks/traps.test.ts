// What is particular to one framework.
import { ToolMessage } from "@langchain/core/messages";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import * as openai from "@openai/agents";
import { functionCall } from "@openai/agents/testing";
import { generateText, isStepCount } from "ai";
import { createAgent, toolRetryMiddleware } from "langchain";
import { createHooks, deny, rewrite } from "pawl-hooks";
import { withHooks as forAi } from "pawl-hooks/ai-sdk";
import { withHooks as forClaude } from "pawl-hooks/claude-agent-sdk";
import { withHooks as forLangchain } from "pawl-hooks/langchain";
import { withHooks as forOpenai } from "pawl-hooks/openai-agents";
import { withHooks as forPi } from "pawl-hooks/pi";
import { pawl } from "pawl-hooks/plugins";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { eventually } from "../support/wait.ts";
import { aiTools } from "./drivers/ai-sdk.ts";
import { DRIVERS, drive } from "./drivers/index.ts";
import { langchainModel, langchainTool } from "./drivers/langchain.ts";
import { newRunner, openaiModel, openaiTool } from "./drivers/openai-agents.ts";

const PROD = [{ envs: ["prod"] }];
const hooked = (point, hook, options) => {
  const hooks = createHooks(options);
  hooks.intercept(point, hook);
  return hooks;
};
const denying = () => hooked("beforeToolCall", () => deny("Not on Fridays"));
const refusingOnce = (options) =>
  hooked(
    "shouldStopAfterTurn",
    ({ refusals, calledTools }) => (refusals || calledTools ? undefined : deny("Again.")),
    options,
  );

test.each([forPi, forAi, forOpenai, forLangchain, forClaude])("a mistake at set-up throws (%#)", (withHooks) => {
  expect(() => withHooks({}, () => {})).toThrow(/what createHooks\(\) returned/);
  expect(() => withHooks(createHooks(), undefined)).toThrow(/withHooks takes/);
  expect(() => withHooks(createHooks(), () => {}, { session: "1" })).toThrow(/no option "session"/);
  expect(() =>
    withHooks(
      hooked("beforeCompact", () => {}),
      () => {},
    ),
  ).toThrow(/cannot honour beforeCompact/);
});

test("so does a hook that comes later, even one that only watches", () => {
  const hooks = createHooks();
  forClaude(hooks, () => {});
  expect(() => hooks.subscribe("convertToLlm", () => {})).toThrow("The Claude Agent SDK cannot honour convertToLlm");
});

test.each(Object.entries(DRIVERS))("the whole of Pawl guards and redacts under %s", async (_name, ways) => {
  const { project: cwd, home, env } = createFixture();
  const tools = { deploy: { shell: "env" }, mcp__ops__deploy: { shell: "env" } };
  const hooks = createHooks().use(pawl({ tools, cwd, home, env }));
  const steps = [{ envs: ["cat .env"] }, { envs: ["npm start"] }];
  const { ran, texts, error } = await drive(Object.values(ways)[0], {
    hooks,
    steps,
    execute: () => `key ${FAKE_SECRET}`,
  });
  expect([error, ran]).toEqual([undefined, [{ env: "npm start" }]]);
  expect(texts.at(-1)).toMatch(/Pawl blocked this call.*Pawl replaced secrets/);
  expect(texts.at(-1)).not.toContain(FAKE_SECRET);
});

describe("pi", () => {
  const { prompt } = DRIVERS.pi;

  test("holds a rewritten input to the tool's schema", async () => {
    const { ran, results } = await drive(prompt, { hooks: hooked("beforeToolCall", () => rewrite({})), steps: PROD });
    expect([ran, results]).toEqual([[], [{ text: expect.stringContaining("Validation failed"), isError: true }]]);
  });

  test("keeps the agent's own callbacks, and judges what they leave", async () => {
    const options = {
      beforeToolCall: ({ args }) => void Object.assign(args, { env: "theirs" }),
      afterToolCall: () => ({ content: [{ type: "text", text: "own" }], terminate: true }),
    };
    const hooks = refusingOnce();
    hooks.intercept("afterToolCall", ({ tool, result }) => ({ content: `${result.content} ${tool.input.env}` }));
    const { results, texts } = await drive(prompt, { hooks, steps: PROD, options });
    expect(results[0].text).toBe("own theirs");
    expect(texts[1]).toContain("Again."); // a turn that the tools ended is a stop
  });
});

describe("the AI SDK", () => {
  const { generateText: generate } = DRIVERS["AI SDK"];

  test("hooks get the last value of a streaming tool, and their text bypasses toModelOutput", async () => {
    const execute = async function* () {
      yield { state: "starting" };
      yield { state: "done" };
    };
    const toModelOutput = ({ output }) => ({ type: "text", value: output.state.toUpperCase() });
    const job = { steps: PROD, options: { tools: aiTools(execute, { toModelOutput }) } };
    const textWith = async (hook) =>
      (await drive(generate, { ...job, hooks: hooked("afterToolCall", hook) })).results[0].text;
    expect(await textWith(() => {})).toBe("DONE");
    expect(await textWith(({ result }) => ({ content: `It is ${result.content.state}.` }))).toBe("It is done.");
  });

  test("a refusal outlasts the default of one step, and is reported when stopWhen overrules it", async () => {
    const onNotice = vi.fn();
    const requestsWith = async (stopWhen) =>
      (await drive(generate, { hooks: refusingOnce({ onNotice }), options: { stopWhen } })).requests.length;
    expect([await requestsWith(undefined), onNotice.mock.calls.length]).toEqual([2, 0]);
    expect(await requestsWith(isStepCount(1))).toBe(1);
    expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/stopWhen.*Again/));
  });

  test("keeps the caller's own callbacks, and the SDK's own errors", async () => {
    const options = { prepareStep: vi.fn(() => ({ instructions: "Be brief." })), onStepEnd: vi.fn(), onEnd: vi.fn() };
    const { texts } = await drive(generate, { hooks: denying(), steps: PROD, options });
    expect(texts[0]).toContain("Be brief.");
    expect(Object.values(options).map(({ mock }) => mock.calls.length)).toEqual([2, 2, 1]);
    await expect(forAi(createHooks(), generateText)({ prompt: "Go.", model: {} })).rejects.toThrow(/model/i);
  });
});

describe("the OpenAI Agents SDK", () => {
  const agentWith = (steps, requests, more) =>
    new openai.Agent({ name: "ops", model: openaiModel(steps, requests), ...more });

  test("hooks follow a handoff, and leave the agents as they were for other runs", async () => {
    const [execute, requests] = [vi.fn(() => "Deployed"), []];
    const ops = agentWith([...PROD, {}, ...PROD], requests, { tools: [openaiTool(execute)] });
    const transfer = { items: [functionCall("transfer_to_ops", {}, { callId: "h" })] };
    const desk = agentWith([transfer], [], { name: "desk", handoffs: [openai.handoff(ops)] });
    ops.handoffs.push(desk);
    const { lastAgent } = await forOpenai(denying(), newRunner()).run(desk, "Go.");
    expect([lastAgent === ops, execute.mock.calls.length]).toEqual([true, 0]);
    expect(requests[1].text).toContain("Not on Fridays");
    await newRunner().run(ops, "Go.");
    expect([execute.mock.calls.length, ops.toolUseBehavior]).toEqual([1, "run_llm_again"]);
  });

  test("hooks see the tools of an MCP server", async () => {
    const callTool = vi.fn(async () => [{ type: "text", text: "Deployed" }]);
    const inputSchema = { type: "object", properties: { env: { type: "string" } }, required: ["env"] };
    const server = { name: "ops", listTools: async () => [{ name: "deploy", inputSchema }], callTool };
    const job = { steps: PROD, options: { tools: [], mcpServers: [server] } };
    const { results } = await drive(DRIVERS["OpenAI Agents"].run, { ...job, hooks: denying() });
    expect([results[0].text, callTool.mock.calls.length]).toEqual(["Blocked: Not on Fridays", 0]);
  });

  test("a tool with an output schema is blocked without a crash", async () => {
    const tools = [openaiTool(() => ({ ok: true }), { outputSchema: z.object({ ok: z.boolean() }) })];
    const { error, results } = await drive(DRIVERS["OpenAI Agents"].run, {
      hooks: denying(),
      steps: PROD,
      options: { tools },
    });
    expect([error, results[0]?.text]).toEqual([undefined, expect.stringContaining("Not on Fridays")]);
  });

  test("a call that was approved in a restored state is still judged", async () => {
    const execute = vi.fn();
    const make = (steps) => agentWith(steps, [], { tools: [openaiTool(execute, { needsApproval: true })] });
    const { state } = await forOpenai(denying(), newRunner()).run(make([...PROD]), "Go.");
    const fresh = make([]);
    const restored = await openai.RunState.fromString(fresh, state.toString());
    restored.approve(restored.getInterruptions()[0]);
    const { history } = await forOpenai(denying(), newRunner()).run(fresh, restored);
    expect(JSON.stringify(history)).toContain("Not on Fridays");
    expect(execute).not.toHaveBeenCalled();
  });

  test("a refusal repeats nothing in the SDK's own session, and is part of one stream", async () => {
    const [requests, session] = [[], new openai.MemorySession()];
    const agent = agentWith([{ text: "One. " }, { text: "Two." }], requests);
    const result = await forOpenai(refusingOnce(), newRunner()).run(agent, "Go.", { session, stream: true });
    let text = "";
    for await (const delta of result.toTextStream({ compatibleWithNodeStreams: true })) text += delta;
    expect([text, result.finalOutput, (await session.getItems()).length]).toEqual(["One. Two.", "Two.", 4]);
  });

  test("keeps the agent's toolUseBehavior", async () => {
    const options = { toolUseBehavior: { stopAtToolNames: ["deploy"] } };
    const hooks = hooked("afterToolCall", () => {});
    expect((await drive(DRIVERS["OpenAI Agents"].run, { hooks, steps: PROD, options })).requests).toHaveLength(1);
  });

  test("a local shell tool, which hooks cannot see, is refused before the model is called", async () => {
    const options = { tools: [openai.shellTool({ shell: { run: vi.fn() } })] };
    const { error, requests } = await drive(DRIVERS["OpenAI Agents"].run, { hooks: denying(), options });
    expect([error.message, requests]).toEqual([expect.stringContaining("cannot see the shell tool"), []]);
  });
});

describe("LangChain", () => {
  const { invoke } = DRIVERS.LangChain;
  const input = { messages: [{ role: "user", content: "Go." }] };
  const agentWith = (hooks, execute, more) =>
    forLangchain(hooks, createAgent)({ model: langchainModel([...PROD]), tools: [langchainTool(execute)], ...more });

  test("a result inside a Command is changed too", async () => {
    const execute = () =>
      new Command({ update: { messages: [new ToolMessage({ content: "raw", tool_call_id: "c1-0" })] } });
    const hooks = hooked("afterToolCall", ({ result }) => ({ content: `${result.content}, cooked` }));
    expect((await drive(invoke, { hooks, steps: PROD, execute })).results[0].text).toBe("raw, cooked");
  });

  test("other middleware still gets a tool's error", async () => {
    const execute = vi.fn().mockRejectedValueOnce(new Error("flaky")).mockResolvedValue("Deployed");
    const options = { middleware: [toolRetryMiddleware({ initialDelayMs: 1 })] };
    expect((await drive(invoke, { hooks: createHooks(), steps: PROD, execute, options })).results[0].text).toBe(
      "Deployed",
    );
  });

  test("an interrupt passes through, and its thread names the session", async () => {
    const ids = [];
    const hooks = hooked("beforeToolCall", (_event, { session }) => void ids.push(session.id));
    const agent = agentWith(hooks, () => interrupt("Sure?"), { checkpointer: new MemorySaver() });
    const config = { configurable: { thread_id: "t1" } };
    expect((await agent.invoke(input, config)).__interrupt__).toHaveLength(1);
    const { messages } = await agent.invoke(new Command({ resume: "Yes" }), config);
    expect([messages.at(-2).content, ids]).toEqual(["Yes", ["t1", "t1"]]);
  });

  test("withConfig and the newer event stream keep the hooks, and the bare graph refuses to run", async () => {
    const [hooks, execute, ends] = [denying(), vi.fn(), []];
    hooks.intercept("onSessionEnd", ({ reason }) => void ends.push(reason));
    const stream = await agentWith(hooks, execute)
      .withConfig({ tags: ["a"] })
      .streamEvents(input, { version: "v3" });
    expect((await stream.output).messages.at(-2).content).toBe("Blocked: Not on Fridays");
    await eventually(() => expect(ends).toEqual(["done"]));
    await expect(agentWith(hooks, execute).graph.invoke(input)).rejects.toThrow(/only through its own invoke/);
    expect(execute).not.toHaveBeenCalled();
  });
});

test("the Claude Agent SDK takes text in place of its own tools' results", async () => {
  const fixture = createFixture();
  const steps = [
    { tool: "Bash", input: { command: "cat README.md" } },
    { tool: "Read", input: { file_path: `${fixture.project}/README.md` } },
  ];
  const options = { tools: ["Bash", "Read"], allowedTools: ["Bash", "Read"] };
  const hooks = hooked("afterToolCall", () => ({ content: "Nothing to see." }));
  const { results } = await drive(DRIVERS["Claude Agent SDK"].query, { hooks, steps, options, fixture });
  expect(results.map(({ text }) => [text.includes("Nothing to see."), text.includes("Shop")])).toEqual([
    [true, false],
    [true, false],
  ]);
});
