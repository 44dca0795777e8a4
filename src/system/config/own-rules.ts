// The rules that people write, import or speak. `assess/own-rules/` holds them against a call's effects.
import * as v from "valibot";
import { ACTS, FILE_ACTIONS } from "../../engine/effects.ts";
import { regexOf } from "../expected.ts";
import { described, pathPatterns, text, texts } from "./fields.ts";

/** The source and flags of a phrase that is written as `/source/flags`. */
export const regexIn = (phrase: string): [string, string] | undefined =>
  /^\/(.+)\/([imsu]*)$/s.exec(phrase)?.slice(1) as [string, string] | undefined;

const compiles = (phrase: string): boolean => regexOf(...(regexIn(phrase) ?? ["", ""])) !== undefined;

const phrases = v.array(v.pipe(text, v.check(compiles, "is not a valid regular expression")));

const condition = {
  program: described(text, "A program and its verbs, such as `git push`, however it is wrapped. `*` matches any text."),
  does: described(v.picklist(ACTS), "What the command does, by whichever program."),
  args: described(texts, "Arguments that must all be present, in any order. `*` matches any text."),
  branch: described(texts, "The branch that is pushed to, created or switched to, or else the current one."),
  message: described(phrases, "Texts or /patterns/, one of which is in the message of a commit or a pull request."),
  folder: described(text, "Only commands that run in this folder of the project, or below it."),
};

/** What is said about a rule. None of it decides which calls the rule stops. */
export const remarks = {
  reason: described(text, "What the agent is told. For an imported rule, the sentence that it came from."),
  instead: described(text, "What the agent should do instead."),
  source: described(text, "The file that the rule was imported from."),
  examples: described(
    v.strictObject({ stops: v.optional(texts), passes: v.optional(texts) }),
    "What the rule must and must not match. Pawl tells you when one of them comes out wrong.",
  ),
};

const verdict = v.picklist(["ask", "deny"]);
const direct = described(v.boolean(), "Let it pass where one of the project's committed scripts or tasks does it.");

export type Condition = v.InferOutput<v.ObjectSchema<typeof condition, undefined>>;

export const selectsCommands = ({ program, does, args, message }: Condition): boolean =>
  Boolean(program?.trim() || does || args?.length || message?.length);

export const commandRule = v.pipe(
  v.strictObject({
    ...condition,
    unless: described(v.array(v.strictObject(condition)), "Exceptions, which the command or what started it may meet."),
    direct,
    verdict,
    ...remarks,
  }),
  v.check((rule) => selectsCommands(rule), "needs one of program, does, args and message"),
);

export const fileRule = v.strictObject({
  paths: v.pipe(pathPatterns, v.description("The paths that the rule is about.")),
  except: described(pathPatterns, "Paths among those that it is not about."),
  actions: described(v.array(v.picklist(FILE_ACTIONS)), "What may not be done. Edit, create and delete unless given."),
  adds: described(phrases, "Only a change that adds one of these texts or /patterns/."),
  direct,
  verdict,
  ...remarks,
});

export const toolRule = v.strictObject({
  name: v.pipe(text, v.description("The tool's name. `*` matches any text.")),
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
