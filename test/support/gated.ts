// A small project with a real test suite behind a gate, and an agent's side of the hook protocol.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { emptyHome, writeFiles } from "./fixture.ts";
import { event, hook, interpret, startPawl } from "./product.ts";

export const CART = "exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n";
export const BUGGY = CART.replace(", 0)", ", 1)");
export const TESTS = `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { total } = require("../cart.js");
test("adds prices", () => { assert.equal(total([2, 3]), 5); });
test("is a function", () => { assert.equal(typeof total, "function"); });
`;

/** `config` is the user's own, which needs no trust. Each run of the default gate adds a line to ~/runs. */
export function gatedProject({
  run = "node */cart.test.js",
  gate = {},
  config = {},
  files = {},
  inGit = true,
  hasCart = true,
} = {}) {
  const fixture = emptyHome();
  const gates = [{ name: "tests", run: `echo >> ~/runs; ${run}`, ...gate }];
  const configure = (settings) => writeFiles(fixture.state, { "config.json": JSON.stringify(settings) });
  configure({ gates, ...config });
  const manifest = '{ "scripts": { "test": "node --test" } }\n';
  fixture.write({
    "package.json": manifest,
    ...(hasCart && { "cart.js": CART, "test/cart.test.js": TESTS }),
    ...files,
  });
  if (inGit) {
    fixture.git("init", "-qb", "main");
    fixture.commit({}, "Start");
  }
  const homeText = (name) => fs.readFileSync(path.join(fixture.home, name), { encoding: "utf8", flag: "a+" });
  return { ...fixture, configure, homeText, runs: () => homeText("runs").length };
}

const withNotice = (result) => ({ ...result, notice: result.reply.systemMessage });

/** `fields` go into each payload: `agent_id` makes a subagent, `session_id` another session, `cwd` moves it. */
export function agentIn(fixture, fields = {}) {
  const send = (name, more) => withNotice(hook(fixture, event(fixture, name, { ...fields, ...more })));
  const call = (name, input, perform = () => {}) => {
    const tool = { tool_name: name, tool_input: input, tool_use_id: "toolu_1" };
    send("PreToolUse", tool);
    perform();
    return send("PostToolUse", { ...tool, tool_response: {} });
  };
  const stopName = fields.agent_id ? "SubagentStop" : "Stop";
  const stopFields = { stop_hook_active: true, ...(fields.agent_id && { agent_type: "general-purpose" }) };
  const stopPayload = event(fixture, stopName, { ...fields, ...stopFields });
  return {
    send,
    call,
    stopPayload,
    hears: (prompt = "Go on.") => send("UserPromptSubmit", { prompt }),
    /** Tells the hooks of a command, and does `perform` in its place. */
    runs: (command, perform) => call("Bash", { command }, perform),
    writes(name, content, folder = fixture.project) {
      return call("Write", { file_path: path.resolve(folder, name), content }, () =>
        writeFiles(folder, { [name]: content }),
      );
    },
    stops: (more) => send(stopName, { ...stopFields, ...more }),
    startsToStop(env) {
      const { child, done } = startPawl(fixture, ["hook", "claude-code"], { input: JSON.stringify(stopPayload), env });
      return { child, done: done.then(interpret).then(withNotice) };
    },
  };
}

/** A gated project, and an agent to whom the person has just spoken. */
export function newTurn(options) {
  const fixture = gatedProject(options);
  const agent = agentIn(fixture);
  agent.hears();
  return { fixture, agent };
}

export const refused = (pattern) => ({ verdict: "deny", reason: expect.stringMatching(pattern) });
export const passed = { verdict: "pass", notice: expect.stringMatching(/^Pawl: gates passed/) };
export const silent = { verdict: "pass", stdout: "" };
export const unverified = (pattern) => ({
  verdict: "pass",
  notice: expect.stringMatching(new RegExp(`^Pawl: this work is UNVERIFIED\\..*${pattern.source}`, "s")),
});
