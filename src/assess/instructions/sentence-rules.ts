import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import type { EventContext } from "../assessment.ts";
import { isSound } from "../own-rules/examples.ts";
import { settingIn } from "./code.ts";
import { read } from "./read.ts";

/** The rules that a sentence of the person's asks for in their project, where it stands in no file. */
export const rulesSaidBy = (text: string, ctx: EventContext): (CommandRule | FileRule)[] =>
  read({ text }, settingIn(ctx.place.project))
    .rules.map(({ rule }) => rule)
    .filter((rule) => isSound(rule, ctx));
