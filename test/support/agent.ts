import { execFileSync } from "node:child_process";
import { assemble } from "../../src/runtime/assemble.ts";
import { callOf, contextOf } from "./guard.ts";

let calls = 0;

/** An agent in this process, with all of Pawl's features. The commands that it runs must use relative paths. */
export function agentIn(fixture, options = {}) {
  const dispatch = async (point, event, extra = {}) => {
    const hooks = assemble(contextOf(fixture, { ...options, ...extra }));
    const done = await hooks.dispatch(point, event);
    await hooks.settled();
    return done;
  };
  const bash = (script) =>
    execFileSync("bash", ["-ec", script], {
      cwd: options.cwd ?? fixture.project,
      env: { ...fixture.env, GIT_CEILING_DIRECTORIES: fixture.home },
      stdio: "pipe",
    });

  /** Proposes a call. `end` reports that it has run, and gives all that the person and the model were told. */
  async function begin(what) {
    const tool = callOf(fixture, what, `call-${++calls}`);
    const { outcome, notices } = await dispatch("beforeToolCall", { tool });
    async function end(callMs = undefined) {
      const after = await dispatch("afterToolCall", { tool, result: { content: "", isError: false } }, { callMs });
      return { person: [...notices, ...after.notices].join("\n"), model: after.outcome.context.join("\n") };
    }
    return { decision: outcome.decision, notices, end };
  }

  return {
    begin,
    bash,
    propose: async (command) => (await begin(command)).decision,
    verdict: async (command) => (await begin(command)).decision.kind,
    hear: (text = "Go on.", byPerson = true) => dispatch("beforePrompt", { text, byPerson }),
    stop: (backgroundTasks = 0) => dispatch("shouldStopAfterTurn", { backgroundTasks }),
    /** Really runs a command, as if the person had agreed to any ask. */
    async run(command) {
      const { decision, end } = await begin(command);
      if (decision.kind === "deny") throw new Error(decision.reason);
      bash(command);
      return { verdict: decision.kind, ...(await end()) };
    },
    /** Has a program that Pawl knows nothing of do what a script or a function does. */
    async runUnknown(work) {
      const { end } = await begin("frobnicate");
      await (typeof work === "string" ? bash(work) : work());
      return end();
    },
  };
}
