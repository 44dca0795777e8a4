// Holds a rule to its own examples. Nothing is run.
import { resolve } from "node:path";
import * as v from "valibot";
import { matchesWildcards } from "../../engine/wildcards.ts";
import {
  type CommandRule,
  commandRule,
  type FileRule,
  fileRule,
  type OwnRule,
  ownRulesIn,
} from "../../system/config/own-rules.ts";
import { oneLine, shellQuote } from "../../system/text.ts";
import type { EventContext } from "../assessment.ts";
import { describeRule, idOf } from "./describe.ts";
import { pathsOf, phraseAdded } from "./files.ts";
import { breachesOf } from "./objections.ts";

/** An example is a command, a tool's name, or a path. For a rule on added text it is `path: text`. */
export function matchesExample(rule: OwnRule, example: string, ctx: EventContext): boolean {
  const { place } = ctx;
  if ("name" in rule) return matchesWildcards(rule.name, example);
  if ("paths" in rule) {
    const [path = "", text = ""] = rule.adds ? example.split(/: (.*)/s) : [example];
    const isCovered = pathsOf(
      rule,
      place,
    )(
      resolve(
        place.project,
        path.replace(/^~(?=\/)/, () => place.home),
      ),
    );
    return isCovered && (!rule.adds || phraseAdded(rule.adds, () => "", text) !== undefined);
  }
  const command = `cd ${shellQuote(resolve(place.project, rule.folder ?? "."))}\n${example}`;
  const call = ctx.assess({ id: "", name: "example", input: {} }, [{ kind: "shell", command, dialect: "bash" }]);
  return breachesOf([rule], call).some(({ source }) => !source.startsWith("cd ") || example.includes(source));
}

/** A phrase for each example that comes out wrong. */
function wrongExamples(rule: OwnRule, ctx: EventContext): string[] {
  const { stops = [], passes = [] } = rule.examples ?? {};
  return [
    ...stops.filter((example) => !matchesExample(rule, example, ctx)).map((example) => `does not stop \`${example}\``),
    ...passes.filter((example) => matchesExample(rule, example, ctx)).map((example) => `stops \`${example}\``),
  ];
}

/** Whether a config would take a rule, and its own examples come out right. */
export const isSound = (rule: CommandRule | FileRule, ctx: EventContext): boolean =>
  v.is("paths" in rule ? fileRule : commandRule, rule) && wrongExamples(rule, ctx).length === 0;

/** A sentence for each rule in force that does not do what its examples say. */
export const exampleProblems = (ctx: EventContext): string[] =>
  ownRulesIn(ctx.config.rules).flatMap((rule) => {
    const wrong = oneLine(wrongExamples(rule, ctx).join(", and "), 300);
    return wrong ? `The rule ${idOf(rule)} (${oneLine(describeRule(rule))}) ${wrong}, against its own examples.` : [];
  });
