import { describe, expect, inject, test } from "vitest";
import { openContext } from "../../src/runtime/context.ts";
import { placeAt } from "../../src/system/place.ts";
import { lazy } from "../../src/system/values.ts";
import { createFixture } from "./fixture.ts";

/** `npm run test:shipped` puts every row of every table to the built hook too. */
const shipped = inject("isShipped") ? await import("./shipped.ts") : undefined;

/** For a property in a file that `npm run test:shipped` runs too. That tries all the cases, and `npm test` the first tenth. */
export const shareOf = (runs) => (shipped ? runs : runs / 10);

export const powershell = (command) => ({ kind: "shell", command, dialect: "powershell" });

export function contextOf(
  { home, project, env },
  { cwd = project, session = "test", agent = undefined, config = undefined, callMs = undefined, pid = undefined } = {},
) {
  return openContext({
    place: placeAt({ cwd, env, home, projectDir: project }),
    session: { host: "test", id: session, agent, attended: true, callMs, pid },
    config,
    actionsOf: ({ input }) => [input],
  });
}

/** A call from a bash command or an `Action`, in which `{home}` and `{project}` stand for the fixture's. */
export function callOf(fixture, what, id = "call") {
  const action = typeof what === "string" ? { kind: "shell", command: what, dialect: "bash" } : what;
  const fill = (text) => text.replaceAll("{home}", fixture.home).replaceAll("{project}", fixture.project);
  return { id, name: "Tool", input: JSON.parse(fill(JSON.stringify(action))) };
}

export const effectsOf = (fixture, what) => contextOf(fixture).assess(callOf(fixture, what)).effects();

export function judge(ctx, tool) {
  const call = ctx.assess(tool);
  return { verdict: call.verdict(), findings: call.findings() };
}

/** The guard's judgement. Nothing is run. */
export const judged = (fixture, what, options = undefined) => judge(contextOf(fixture, options), callOf(fixture, what));

/** `judged` and `effectsOf` for a fixture that no longer changes. All calls share one context, so git is asked only once. */
export function unchanging(fixture) {
  const ctx = lazy(() => contextOf(fixture));
  return {
    judged: (what) => judge(ctx(), callOf(fixture, what)),
    effectsOf: (what) => ctx().assess(callOf(fixture, what)).effects(),
  };
}

/**
 * Tests a table of calls in the standard fixture. Each key is the id of the rule that must stop its calls, or "pass".
 * `prepare` may add files to the fixture first.
 */
export function verdictTable(table, { state = "dirty", prepare = (_fixture) => {} } = {}) {
  const fixture = createFixture(state);
  prepare(fixture);
  const guard = unchanging(fixture);
  for (const [expected, calls] of Object.entries(table)) {
    describe(`${expected} (${state} tree)`, () => {
      for (const what of calls) {
        test(typeof what === "string" ? what : (what.command ?? JSON.stringify(what)), () => {
          const { verdict, findings } = guard.judged(what);
          const rules = findings.map(({ rule }) => rule);
          shipped?.expectSameVerdict(fixture, callOf(fixture, what).input, verdict, rules[0]);
          if (expected === "pass") expect(rules).toEqual([]);
          else expect(rules).toContain(expected);
        });
      }
    });
  }
}
