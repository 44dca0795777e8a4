import { execFileSync } from "node:child_process";
import { assemble } from "../../src/runtime/assemble.ts";
import { callOf, contextOf } from "./guard.ts";

let calls = 0;

/** An agent in this process, with all of Pawl's features. The commands that it runs must use relative paths. */
export function agentIn(fixture, options = {}) {
  const dispatch = async (point, event) => {
    const hooks = assemble(contextOf(fixture, options));
    const done = await hooks.dispatch(point, event);
    await hooks.settled();
    return done;
  };
  const propose = async (command, tool = callOf(fixture, command, `call-${++calls}`)) =>
    (await dispatch("beforeToolCall", { tool })).outcome.decision;
  return {
    propose,
    verdict: async (command) => (await propose(command)).kind,
    hear: (text = "Go on.", byPerson = true) => dispatch("beforePrompt", { text, byPerson }),
    /** Really runs a command, as if the person had agreed to any ask. */
    async run(command) {
      const tool = callOf(fixture, command, `call-${++calls}`);
      const decision = await propose(command, tool);
      if (decision.kind === "deny") throw new Error(decision.reason);
      execFileSync("bash", ["-c", command], { cwd: options.cwd ?? fixture.project, env: fixture.env, stdio: "pipe" });
      await dispatch("afterToolCall", { tool, result: { content: "", isError: false } });
      return decision.kind;
    },
  };
}
