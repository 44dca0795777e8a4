// What the person is told about a config file, or a project's code, that is not in force as it stands.
import { causeInWords } from "../causes.ts";
import { BETWEEN_SENTENCES, joined, type Phrase } from "../language.ts";
import type { Mistake } from "./parse.ts";

function sentenceOf(cause: string): Phrase {
  const { en, zh } = causeInWords(cause);
  return cause.endsWith("?") ? { en, zh } : { en: `${en}.`, zh: `${zh}。` };
}

export function mistakeIn(file: string, { line, cause, others = [] }: Mistake): Phrase {
  const first = sentenceOf(cause);
  const further = others.map((other): Phrase => {
    const { en, zh } = sentenceOf(other.cause);
    return { en: `Line ${other.line}: ${en}`, zh: `第 ${other.line} 行：${zh}` };
  });
  const lead = { en: `${file}, line ${line}: ${first.en}`, zh: `${file} 第 ${line} 行有误：${first.zh}` };
  return joined([lead, ...further], BETWEEN_SENTENCES);
}

export const LAST_VALID_STAYS: Phrase = {
  en: "The last valid version stays in force.",
  zh: "上一个有效的版本继续生效。",
};

export const LAST_TRUSTED_STAYS: Phrase = {
  en: "The last trusted version stays in force.",
  zh: "上次信任的版本继续生效。",
};

export const CALLS_BLOCKED: Phrase = {
  en: "Tool calls are blocked until it is fixed.",
  zh: "修正之前，工具调用都会被拦下。",
};

export const ONLY_RESTRICTIONS: Phrase = {
  en: "Until that is fixed, only its valid restrictions count.",
  zh: "修正之前，只有其中有效的限制会生效。",
};

export const notifyIgnored = (file: string, userFile: string): Phrase => ({
  en: `${file} sets notify, which is ignored there. Put it in ${userFile}.`,
  zh: `${file} 中的 notify 设置不会生效，请把它写到 ${userFile} 中。`,
});

const toReview = ({ en, zh }: Phrase): Phrase => ({
  en: `${en} Review it with \`pawl trust\`.`,
  zh: `${zh}请用 \`pawl trust\` 审阅。`,
});

export const changedSinceTrusted = (file: string): Phrase =>
  toReview({ en: `${file} has changed. ${LAST_TRUSTED_STAYS.en}`, zh: `${file} 已更改。${LAST_TRUSTED_STAYS.zh}` });

export const untrustedConfig = (file: string): Phrase =>
  toReview({
    en: `${file} is not trusted, so it can only tighten rules and runs nothing.`,
    zh: `${file} 尚未获得信任，因此只能收紧规则，不能运行任何东西。`,
  });

export const untrustedCode = (file: string): Phrase =>
  toReview({ en: `${file} is not trusted, so it does not run.`, zh: `${file} 尚未获得信任，因此不会运行。` });
