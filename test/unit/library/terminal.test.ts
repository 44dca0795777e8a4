import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { ask, createHooks } from "../../../src/engine/index.ts";
import { terminalConfirm } from "../../../src/library/terminal.ts";
import { eventually } from "../../support/wait.ts";

function terminal(isTTY = true) {
  const input = Object.assign(new PassThrough(), { isTTY });
  const questions = [];
  const hooks = createHooks({ confirm: terminalConfirm({ input, output: { write: (text) => questions.push(text) } }) });
  hooks.intercept("beforeToolCall", () => ask("This goes to production."));
  const call = async (name, options) =>
    (await hooks.runTool({ id: "1", name, input: "\u009b2J" }, () => "ran", options)).content;
  const asked = (count) => eventually(() => expect(questions).toHaveLength(count));
  return { input, questions, call, asked };
}

test.each([
  ["y\n", true],
  [" YES \r\n", true],
  ["\n", false],
  ["yep\n", false],
  ["", false],
])("the answer %j runs the call: %s", async (typed, runs) => {
  const { input, call, asked } = terminal();
  const result = call("deploy");
  await asked(1);
  input.end(typed);
  expect(await result).toMatch(runs ? /^ran$/ : /declined/);
});

test("calls are asked about one at a time, what was typed ahead answers none, and their text stays text", async () => {
  const { input, questions, call, asked } = terminal();
  input.write("y\n");
  const results = [call("first\u001b[2K"), call("second")];
  await asked(1);
  expect(questions[0]).toMatch(/^\nThis goes to production\.\n {2}first[ -~]+\nRun it\? \[y\/N\] $/);
  input.write("n\n");
  await asked(2);
  input.write("y\n");
  expect(await Promise.all(results)).toEqual([expect.stringContaining("declined"), "ran"]);
});

test("an abort gives the terminal to the next question, and back to whoever was reading it", async () => {
  const { input, call, asked } = terminal();
  const controller = new AbortController();
  input.resume();
  const results = [call("first", { signal: controller.signal }), call("second")];
  await asked(1);
  controller.abort();
  await asked(2);
  input.write("y\n");
  expect(await Promise.all(results)).toEqual([expect.stringContaining("cancelled"), "ran"]);
  expect(input.readableFlowing).toBe(true);
});

test("a pipe is nobody's answer", async () => {
  const { input, call } = terminal(false);
  input.write("y\n");
  expect(await call("deploy")).toMatch(/there is no terminal to ask in/);
});
