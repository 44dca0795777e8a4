import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import type { OwnRule } from "../../system/config/own-rules.ts";
import { oneLine } from "../../system/text.ts";
import { paint, paintVerdict } from "../style.ts";

export const ruleLine = (rule: OwnRule): string =>
  `${paintVerdict(rule.verdict)}  ${paint("dim", idOf(rule))}  ${oneLine(describeRule(rule), 300)}`;

export const ruleAsJson = (rule: OwnRule): object => ({ id: idOf(rule), ...rule });
