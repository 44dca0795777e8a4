// "Run the tests before committing": which checks a statement wants, and before what.
import { GATE_MOMENTS, type GateMoment } from "../../system/config/schema.ts";
import { anyOf } from "../../system/patterns.ts";
import { sentencesOf } from "./own-words.ts";
import type { Statement } from "./statement.ts";

export interface CheckDemand {
  readonly before: readonly GateMoment[];
  /** What it gives in backticks, whether or not that is a command. */
  readonly code: readonly string[];
  /** The checks that it names only in words. */
  readonly roles: readonly string[];
}

const MOMENTS: Readonly<Record<GateMoment, RegExp>> = {
  commit: /\bcommit|提交(?! ?PR)/i,
  push: /\bpush|推送/i,
  "pull-request": /\b(?:[PM]Rs?\b|(?:pull|merge) request|submitting\b)|合并请求/i,
};

const NO_MORE_THAN_A_CLAUSE = String.raw`[^.,:;\x60()]{0,50}`;

/** The words that name the moment. */
const BEFORE = new RegExp(
  anyOf(
    /\b(?:before|prior to) (?:(?!\b(?:run|make sure|ensure)\b)[^.,:;\x60()]){1,50}/, // before you commit or push
    new RegExp(
      String.raw`\b(?:never|do not|don't) (?:commit|push|open)${NO_MORE_THAN_A_CLAUSE}? (?:without|unless|until)\b`,
    ),
    /\bpre-(?:commit|push|PR) (?:check|process|step)/, // Pre-commit checklist
    /(?:提交|推送)[^，。：]{0,8}前/, // 提交代码前
  ).source,
  "i",
);

/** What limits a demand to some changes or some tests, takes it back, or only tells what a hook does. */
const HEDGE = anyOf(
  /\b(?:do not|don't|never|no need|not (?:need|requir)\w*|skip|avoid)\b/,
  /\b(?:if|when(?:ever)?|optional\w*|consider|may|relevant|related|targeted|smallest|affected|hooks?|automatically)\b/,
  /如果|不要|无需|可选|自动|相关/,
);

const ROLES = { tests: /\btests?\b|测试/i, lint: /\blint/i, types: /\btype[- ]?check|\btyping\b|类型检查/i };
const ORDER = /\b(?:run(?:ning)?|pass(?:es)?|green|clean)\b|运行|执行|通过|跑/i;

function momentsIn(text: string): GateMoment[] {
  const words = BEFORE.exec(text)?.[0] ?? "";
  return GATE_MOMENTS.filter((moment) => MOMENTS[moment].test(words));
}

const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, "`");

const isHedged = (text: string): boolean => HEDGE.test(withoutCode(text).replace(BEFORE, ""));

/** `above` are the headings and lead-ins over the statement, the nearest last. */
export function checksDemandedBy(
  { text, isOccasional, leads = [] }: Statement,
  above: readonly string[],
): CheckDemand[] {
  const lead = above.findLastIndex((each) => momentsIn(each).length > 0);
  const isInherited = lead >= 0 && ![...above.slice(lead), ...leads.slice(0, 1)].some(isHedged);
  const inherited = isInherited ? momentsIn(above[lead] ?? "") : [];
  return (isOccasional ? [] : sentencesOf(text.replaceAll("\n", " "))).flatMap((sentence) => {
    const own = momentsIn(withoutCode(sentence));
    const before = own.length > 0 ? own : inherited;
    if (before.length === 0 || isHedged(sentence)) return [];
    // One word in passing, as in "must pass `tsc`", names a tool and does not say how to run it.
    const isSpeltOut = (each: string): boolean => /[ /]/.test(each) || /^\W*(?:always )?(?:run )?`/i.test(sentence);
    const code = [...sentence.matchAll(/`([^`]+)`/g)].map(([, each = ""]) => each.trim()).filter(isSpeltOut);
    const isInWords = !sentence.includes("`") && ORDER.test(sentence);
    return {
      before,
      code,
      roles: Object.entries(ROLES).flatMap(([role, words]) => (isInWords && words.test(sentence) ? role : [])),
    };
  });
}
