// What the person is told about a config file, or a project's code, that is not in force as it stands.
import { BETWEEN_SENTENCES, joined, type Phrase, sentence } from "../language.ts";

export interface Mistake {
  readonly line: number;
  /** A sentence without its full stop, or a question. */
  readonly cause: Phrase;
  /** The file's further mistakes, if it has any. */
  readonly others?: readonly Mistake[];
}

export const NOT_A_FILE: Phrase = { en: "this is not a regular file", zh: "不是普通文件" };
export const TOO_LARGE: Phrase = { en: "the file is larger than 1 MB", zh: "文件超过了 1 MB" };

export const EMPTY: Phrase = {
  en: "the file is empty; to have no settings, write {}",
  zh: "文件是空的；如果不需要任何设置，请写 {}",
};

export const NO_OBJECT: Phrase = {
  en: "the file must hold an object, in { }",
  zh: "文件内容必须是一个用 { } 括起来的对象",
};

export const unreadable = (why: string): Phrase => ({ en: `it cannot be read (${why})`, zh: `无法读取（${why}）` });

export const invalidJson = (why: string): Phrase => ({
  en: `this is not valid JSON (${why})`,
  zh: `不是有效的 JSON（${why}）`,
});

export const tooDeep = (levels: number): Phrase => ({
  en: `it is nested more than ${levels} levels deep`,
  zh: `嵌套超过了 ${levels} 层`,
});

export const givenTwice = (key: string): Phrase => ({
  en: `the key "${key}" is given twice`,
  zh: `配置项“${key}”出现了两次`,
});

const suggesting = ({ en, zh }: Phrase, meant: string | undefined): Phrase =>
  meant ? { en: `${en}; did you mean "${meant}"?`, zh: `${zh}，是想写“${meant}”吗？` } : { en, zh };

export const unknownKey = (key: string, meant: string | undefined): Phrase =>
  suggesting({ en: `unknown key "${key}"`, zh: `没有“${key}”这个配置项` }, meant);

export const unknownRule = (id: string, meant: string | undefined): Phrase =>
  suggesting({ en: `there is no rule "${id}"`, zh: `没有“${id}”这条规则` }, meant);

export const missing = (key: string): Phrase => ({ en: `${key} is missing`, zh: `缺少 ${key}` });

export const wrongType = (key: string, expected: string, received: string): Phrase => ({
  en: `${key} must be ${expected}, not ${received}`,
  zh: `${key} 必须是 ${expected}，而不是 ${received}`,
});

const sentenceOf = (cause: Phrase): Phrase => (cause.en.endsWith("?") ? cause : sentence(cause));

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
