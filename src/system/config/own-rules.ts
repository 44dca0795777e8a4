// The rules that people write, import or speak. `assess/own-rules/` holds them against a call's effects.
import * as v from "valibot";
import { ACTS, FILE_ACTIONS } from "../../engine/effects.ts";
import { regexOf } from "../expected.ts";
import { optionalKey, pathPatterns, requiredKey, text, texts } from "./fields.ts";

/** The source and flags of a phrase that is written as `/source/flags`. */
export const regexIn = (phrase: string): [string, string] | undefined =>
  /^\/(.+)\/([imsu]*)$/s.exec(phrase)?.slice(1) as [string, string] | undefined;

const compiles = (phrase: string): boolean => regexOf(...(regexIn(phrase) ?? ["", ""])) !== undefined;

const phrases = v.array(v.pipe(text, v.check(compiles, "is not a valid regular expression")));

const condition = {
  program: optionalKey(
    "The command runs this program with these verbs, such as `git push`, however it is wrapped.",
    text,
  ),
  does: optionalKey("The command does this, by whichever program.", v.picklist(ACTS)),
  args: optionalKey("The command has all of these arguments, in any order.", texts),
  branch: optionalKey(
    "The branch that is pushed to, created or switched to, or else the current branch, is one of these.",
    texts,
  ),
  message: optionalKey(
    "The message of the commit, tag, pull request or issue holds one of these texts or `/patterns/`.",
    phrases,
  ),
  folder: optionalKey("The command runs in this folder of the project, or below it.", text),
};

/** What is said about a rule. None of it decides which calls the rule stops. */
export const remarks = {
  reason: optionalKey("What the agent is told, which for an imported rule is the sentence that it came from.", text),
  instead: optionalKey("What the agent should do instead.", text),
  source: optionalKey("The file that the rule was imported from.", text),
  examples: optionalKey(
    "Examples that Pawl tries the rule on, so that it can tell you when one comes out wrong.",
    v.strictObject({
      stops: optionalKey("The commands, paths or tool names that the rule must stop.", texts),
      passes: optionalKey("The commands, paths or tool names that the rule must let pass.", texts),
    }),
  ),
};

const verdict = requiredKey(
  "Whether Pawl asks you about a call that breaks the rule, or denies it.",
  v.picklist(["ask", "deny"]),
);
const direct = optionalKey(
  "The rule lets the project's committed scripts and tasks do what it forbids. Default: `false`.",
  v.boolean(),
);

export type Condition = v.InferOutput<v.ObjectSchema<typeof condition, undefined>>;

export const selectsCommands = ({ program, does, args, message }: Condition): boolean =>
  Boolean(program?.trim() || does || args?.length || message?.length);

export const commandRule = v.pipe(
  v.strictObject({
    ...condition,
    unless: optionalKey(
      "The rule does not apply if the command, or what started it, matches one of these exceptions.",
      v.array(v.strictObject(condition)),
    ),
    direct,
    verdict,
    ...remarks,
  }),
  v.check((rule) => selectsCommands(rule), "needs one of program, does, args and message"),
);

export const fileRule = v.strictObject({
  paths: requiredKey("The paths that the rule is about.", pathPatterns),
  except: optionalKey("The paths among those that the rule is not about.", pathPatterns),
  actions: optionalKey(
    "What may not be done to those paths. Default: `edit`, `create` and `delete`.",
    v.array(v.picklist(FILE_ACTIONS)),
  ),
  adds: optionalKey("The rule stops only a change that adds one of these texts or `/patterns/`.", phrases),
  direct,
  verdict,
  ...remarks,
});

export const toolRule = v.strictObject({
  name: requiredKey("The tool's name, in which `*` matches any text.", text),
  verdict,
  ...remarks,
});

export type CommandRule = v.InferOutput<typeof commandRule>;
export type FileRule = v.InferOutput<typeof fileRule>;
export type ToolRule = v.InferOutput<typeof toolRule>;
export type OwnRule = CommandRule | FileRule | ToolRule;

const OWN_LISTS = ["commands", "files", "tools"] as const;

type OwnList = (typeof OWN_LISTS)[number];

/** The list in `rules` that a rule belongs in. */
export const listOf = (rule: OwnRule): OwnList => ("paths" in rule ? "files" : "name" in rule ? "tools" : "commands");

export const ownRulesIn = (rules: Partial<Record<OwnList, readonly OwnRule[]>> = {}): OwnRule[] =>
  OWN_LISTS.flatMap((list) => rules[list] ?? []);
