// Which sentences of a prompt are the person's own orders, and not something that they report, quote or paste.
import { isQuestion, LIST_ITEM, piecesOf } from "./own-words.ts";

/** What hosts and people wrap other text in, such as `<file name="a">…</file>`. */
const TAGGED = /<([a-z][\w-]{1,40})(?: [^<>]{0,300})?>(?:.*?<\/\1>|(?<=\n<[^<>]*>)\n.*)/gis;

const SAYING = String.raw`\b(?:sa(?:ys|id|ying)|wr(?:ites|ote)|reads|told|tells|suggest(?:s|ed)|repl(?:y|ied))\b|说|写着|写道|提示|报错|显示`;
const MACHINE_TEXT = "errors?|warning|hint|output|logs?|transcript|prompt";
const PEOPLES_TEXT = "note|comments?|messages?|e-?mail|feedback|review(?:er)?|readme|docs?|plan|ticket|issue|quote";
const TEXT = String.raw`\b(?:${MACHINE_TEXT}|${PEOPLES_TEXT})\b`;
const 文本 = "输出|日志|评论|消息|邮件|文档|计划";
const POINTS_AHEAD = /\b(?:this|these|here|following|below|got|getting|from)\b|如下|以下|下面|这[段是个]/i;
const RULES_AHEAD =
  /\b(?:rules?|constraints?|instructions?|requirements?|things?|remember|important)\b|^note:$|规则|要求|注意|记住/i;

/** "The error:" and "from the README:" label a text. "Implement the plan:" does not. */
const LABEL = String.raw`(?:^|\b(?:from|in|is|got|see|here's) )(?:(?:the|an?|this|my) )?(?:\w+ )?(?!note:)${TEXT}(?: from [^:]{1,30})?`;

/** "The log says:", which makes what follows somebody else's. */
const REPORTING = new RegExp(`(?:(?:${SAYING}|${文本})[^:：]{0,40}|${LABEL})[:：]`, "i");
const NAMES_A_TEXT = new RegExp(`${SAYING}|${TEXT}|${文本}`, "i");

/** "Fix the following:" brings in a pasted text, unless a list of the person's own comes next. */
function announces(text: string, next = ""): boolean {
  const end = text.slice(-70);
  if (!/[:：]$/.test(text) || RULES_AHEAD.test(text)) return false;
  return NAMES_A_TEXT.test(end) || (POINTS_AHEAD.test(end) && !LIST_ITEM.test(next));
}

/** Nobody types a document's heading, a rule across the page, a diff or a comment in code. */
const DOCUMENT = /^(?:#{1,6} |[-=─]{3,}|diff --git|@@ |\/[/*]|[⏺⎿❯$] )/;

/** Except that some people give a short prompt headings, from its first line on. */
const HEADING = /^#{1,6} /;
const SHORT_PROMPT = 20;

/** The middle of a longer prompt is pasted. */
const SENTENCES_AT_EACH_END = 60;
const LONGEST_ORDER = 400;

/** Announced text runs to the last paragraph, which is the person's again unless it is all that there is. */
function ownParagraphs(paragraphs: readonly string[][]): string[] {
  const whole = paragraphs.flat();
  const isHeaded = HEADING.test(whole[0] ?? "") && whole.length <= SHORT_PROMPT;
  const all = isHeaded ? whole.map((text) => text.replace(HEADING, "")) : whole;
  const at = all.findIndex((text, index) => DOCUMENT.test(text) || announces(text, all[index + 1]));
  if (at < 0) return all;
  const last = paragraphs.at(-1) ?? [];
  const isAfterwards =
    all.length - last.length > at + 1 && last.length <= 3 && !all.some((text) => DOCUMENT.test(text));
  return [...all.slice(0, DOCUMENT.test(all[at] ?? "") ? at : at + 1), ...(isAfterwards ? last : [])];
}

export function ordersIn(prompt: string): string[] {
  const paragraphs: string[][] = [[]];
  for (const { text, isOwn, opensParagraph } of piecesOf(
    prompt.replace(TAGGED, "\n> …\n").replace(/["“][^"“”]*\n[^"“”]*["”]/g, "\n> …\n"),
  )) {
    if (opensParagraph) paragraphs.push([]);
    paragraphs.at(-1)?.push(isOwn ? text : "");
  }
  const own = ownParagraphs(paragraphs.filter((each) => each.length > 0));
  return own
    .toSpliced(SENTENCES_AT_EACH_END, Math.max(own.length - 2 * SENTENCES_AT_EACH_END, 0))
    .map((sentence) => sentence.replace(LIST_ITEM, ""))
    .map((sentence) => sentence.slice(0, REPORTING.exec(sentence)?.index))
    .filter((sentence) => sentence !== "" && sentence.length <= LONGEST_ORDER && !isQuestion(sentence));
}
