// A rule in a few words, and what tells it from the others.

import type { Act } from "../../engine/effects.ts";
import type { CommandRule, Condition, FileRule, OwnRule } from "../../system/config/own-rules.ts";
import type { Phrase } from "../../system/language.ts";
import { shortId } from "../allowing.ts";
import { describeInChinese } from "./describe-zh.ts";

/** The same for rules that stop the same calls in the same way, whatever is said about them. */
export const idOf = ({ reason, instead, source, examples, ...substance }: OwnRule): string => shortId(substance);

const IN_WORDS: Partial<Record<Act, string>> = {
  "force-push": "force-push",
  "stage-all": "stage everything",
  test: "run tests",
  "test-all": "run all the tests",
  serve: "start a server",
};

const withOr = (items: readonly string[]): string => items.join(" or ");

const someOf = (items: readonly string[]): string =>
  items.length > 4 ? `${items.slice(0, 2).join(", ")} and ${items.length - 2} more` : items.join(", ");

function describeCondition({ program, does, args = [], branch, message, folder }: Condition): string {
  const words = [program, ...args].filter(Boolean).join(" ");
  const parts = [
    does && (IN_WORDS[does] ?? does.replaceAll("-", " ")),
    words && `${does ? "with " : ""}\`${words}\``,
    branch && `on ${withOr(branch)}`,
    message &&
      `${does || words ? "with " : ""}a message with ${withOr(message.map((phrase) => (phrase.startsWith("/") ? phrase : `"${phrase}"`)))}`,
    folder && `in ${folder}`,
  ];
  return parts.filter(Boolean).join(" ");
}

function describeCommands(rule: CommandRule): string {
  const unless = rule.unless?.length ? `, except ${withOr(rule.unless.map(describeCondition))}` : "";
  return `${describeCondition(rule)}${unless}`;
}

function describeFiles({ paths, except, actions, adds, direct }: FileRule): string {
  const what = adds ? `add ${withOr(adds)} to` : actions ? withOr(actions) : "change";
  return `${what} ${paths.join(", ")}${direct ? " by hand" : ""}${except?.length ? `, except ${someOf(except)}` : ""}`;
}

/** What a rule stops, such as "push on main". It holds the rule's own text, so make it visible before showing it. */
export const describeRule = (rule: OwnRule): string =>
  "paths" in rule ? describeFiles(rule) : "name" in rule ? `the tool ${rule.name}` : describeCommands(rule);

export const ruleInWords = (rule: OwnRule): Phrase => ({ en: describeRule(rule), zh: describeInChinese(rule) });
