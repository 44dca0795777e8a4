import { DEFAULTS } from "../../src/system/config/schema.ts";
import { callOf, contextOf } from "./guard.ts";

export const write = (path, content = "x\n") => ({ kind: "write", path, content });
export const read = (path) => ({ kind: "read", path });

/** Judges calls under some `rules`, and gives the findings of those rules alone. */
export function under(fixture, rules) {
  const ctx = contextOf(fixture, { config: { ...DEFAULTS, rules: { ...DEFAULTS.rules, ...rules } } });
  return (what) =>
    ctx
      .assess(callOf(fixture, what))
      .findings()
      .filter(({ rule }) => rule.startsWith("custom."));
}

/** The calls that come out wrong. */
export const wronglyJudged = (findingsOn, stops, passes) => ({
  notStopped: stops.filter((what) => findingsOn(what).length === 0),
  stopped: passes.filter((what) => findingsOn(what).length > 0),
});

export const ALL_RIGHT = { notStopped: [], stopped: [] };
