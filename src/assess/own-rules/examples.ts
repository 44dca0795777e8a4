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
import { joined, type LanguageCode, type Phrase } from "../../system/language.ts";
import { oneLine, shellQuote } from "../../system/text.ts";
import type { EventContext } from "../assessment.ts";
import { idOf, ruleInWords } from "./describe.ts";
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
function wrongExamples(rule: OwnRule, ctx: EventContext): Phrase[] {
  const { stops = [], passes = [] } = rule.examples ?? {};
  return [
    ...stops
      .filter((example) => !matchesExample(rule, example, ctx))
      .map((example) => ({ en: `does not stop \`${example}\``, zh: `没有拦下 \`${example}\`` })),
    ...passes
      .filter((example) => matchesExample(rule, example, ctx))
      .map((example) => ({ en: `stops \`${example}\``, zh: `拦下了 \`${example}\`` })),
  ];
}

/** Whether a config would take a rule, and its own examples come out right. */
export const isSound = (rule: CommandRule | FileRule, ctx: EventContext): boolean =>
  v.is("paths" in rule ? fileRule : commandRule, rule) && wrongExamples(rule, ctx).length === 0;

/** A sentence for each rule in force that does not do what its examples say. */
export const exampleProblems = (ctx: EventContext, code: LanguageCode = "en"): string[] =>
  ownRulesIn(ctx.config.rules).flatMap((rule) => {
    const wrong = oneLine(joined(wrongExamples(rule, ctx), { en: ", and ", zh: "，还" })[code], 300);
    if (!wrong) return [];
    const [id, what] = [idOf(rule), oneLine(ruleInWords(rule)[code])];
    const problem: Phrase = {
      en: `The rule ${id} (${what}) ${wrong}, against its own examples.`,
      zh: `规则 ${id}（${what}）${wrong}，与它自己的示例不符。`,
    };
    return problem[code];
  });
