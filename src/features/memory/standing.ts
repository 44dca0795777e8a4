// Tells an instruction that is meant to last from an order for the task at hand.
import { anyOf } from "../../system/patterns.ts";

export const either = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

export const OPENING = either(
  /(?:please|pls|also|and|but|oh|ok(?:ay)?|hey|btw|by the way|just|so|now|actually|always|thanks|no|yes|one more thing|important)\b[\s,:!]*/,
  /(?:i (?:want|need|would like) you to|i['’]d like you to|you (?:should|must|need to)|(?:make|be) sure (?:to|(?:that )?you)|(?:can|could|will|would) you)\s+/,
  /(?:请|請|麻烦|能不能|能否|帮我|给我|另外|还有|对了|好的|顺便|一定要?|务必|千万|我?希望|下次|把[这以][个点条下]|你要?|要)[\s，,：:]*/,
);

/** These say in so many words that they last. */
const FROM_NOW_ON = either(
  /(?:from now on|going forward|in (?:the )?future,? (?=always|never|use|please|don['’]?t|do not)).{4,}/,
  /(?:always|never|use|don['’]?t|do not)\b.{4,} (?:from now on|going forward|in (?:the )?future)[.!]*/,
  /(?:从现在(?:起|开始)|从今以?后|今后|以后(?!再|可能|也许)(?=[，,用别请]|[^，,]{0,12}(?:都|一律|不要|统一))).{4,}/,
);

const HERE = /(?:in|for|on) (?:this|our) (?:repo(?:sitory)?|project|codebase|team)/.source;
const AT_EACH =
  /(?:every ?time|each time|whenever|any ?time) you\b(?! are ready|['’]re ready| (?:want|like|can)\b|[^,]*\b(?:they|it|i get|there)\b)|(?:before|after) (?:each|every|any) (?:commit|push|change|edit|pr)\b/
    .source;

/** "Always run the linter", "we use pnpm here", "I prefer small commits", "stop adding comments". */
const HABIT = either(
  /(?:always|never|(?:don['’]?t|do not) ever) (?!mind\b|thought\b|seen\b|been\b|\w+ed\b|\w+[^su]s\b)/,
  /(?:(?:you|we) (?:should|must|need to|have to)|we(?!.*\b(?:so|anywhere)\b)) (?:always|never) (?!\w+ed\b|(?:get|got|see|saw|did|had|ran|end|seem|forget|said)\b)/,
  /we (?:use|prefer|(?:don['’]?t|do not) use) (?=.*(?:\bhere\b|\bnot\b|\binstead\b|\bfor (?:all|every)|\bover\b|\bin this\b))/,
  /i (?:(?:always|generally|usually|really|much) )?(?:prefer(?! to (?:keep|leave)| (?:option|the (?:first|second|former|latter|previous|old|new|original|last|\w+ one)|[a-d\d])\b)|hate it when|(?:don['’]?t|do not) like it when|never want|always want) /,
  /(?:prefer (?=.* (?:over|to) )|stop (?:adding|using|writing|asking|putting|creating|making|running|committing|pushing|saying)\b|(?:don['’]?t|do not) keep \w+ing)/,
  /(?:as a (?:general )?rule|in general|by convention),? (?:please |we |you |use |don['’]?t|do not|prefer|always|never)/,
  /(?:we should|let['’]s|make sure|use|prefer)\b(?=.*(?:where?ver (?:we can|you can|possible)|whenever possible|everywhere|as a rule))/,
  /our (?:convention|policy|rule|standard) is /,
  new RegExp(`${HERE},? (?:we|you|always|never|use|don['’]?t|do not)\\b|(?:we |use |don['’]?t |do not )(?=.*${HERE})`),
  new RegExp(`${AT_EACH}|(?:run|use|update|add|ask|check|make sure)\\b(?=.*(?:${AT_EACH}))`),
  /(?:永远|始终|一律|任何时候|绝不|禁止|严禁|每次(?=.*(?:都要|都得|都先|都用|之?前[先要请]|必须|记得)))/,
  /(?:(?:不要|别)再(?![^，,。]了)|我(?:更|比较)?(?:喜欢|偏好|习惯)(?!这|那))/,
  /(?:我们|咱们|这个项目|本项目|这个仓库|项目里)[^，,]{0,6}(?:统一|一律|只用|都用|不用|用的是|的?(?:规范|约定)是)/,
  /[^，,。]{2,12}(?:一律|统一)(?:使?用|写|放)/,
);

/** These tie an order to the task at hand, or make a complaint of it. */
const FOR_NOW = anyOf(
  /\b(?:for now|this time|today|yet|right now|for the moment|(?:for|in) this (?:one|task|pr|change|case|session|test|file|function))\b/,
  /\b(?:it|this(?! repo| project| codebase)|that one|these|those|them|the other|line \d+)\b(?<!(?:hate|like) it)(?<!(?:before|after|when) \w+ it)/,
  /这次|暂时|先不|先别|今天|报错|失败|无法|不对|看看|都会|这个(?!项目|仓库)/,
);

const LASTING = new RegExp(`^${OPENING}{0,4}(${FROM_NOW_ON})$`, "is");
const HABITUAL = new RegExp(`^${OPENING}{0,4}?(${HABIT}.{4,300})$`, "is");

/** The instruction in a sentence, if it is meant to last. A habit counts only in an order, as pasted text is full of them. */
export const standingIn = (sentence: string, isOrder: boolean): string | undefined =>
  LASTING.exec(sentence)?.[1] ?? (isOrder && !FOR_NOW.test(sentence) ? HABITUAL.exec(sentence)?.[1] : undefined);
