// Which language the person reads. Every hook loads this, and so does the inbox's page, so it holds no texts and uses no Node.

const NAMES = { en: ["english"], zh: ["中文", "简体中文", "chinese"] };

export type LanguageCode = keyof typeof NAMES;

/** One text in every language. An agent is given `en`, and the person their own. */
export type Phrase = Readonly<Record<LanguageCode, string>>;

type Env = Readonly<Record<string, string | undefined>>;

/** The language that the person asks for, which Pawl may not have; `undefined` if nothing says. */
export function wantedLanguage(config: { readonly language?: string }, env: Env): string | undefined {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  const isPlain = !locale || /^(?:C|POSIX)(?:\.|$)/.test(locale);
  // As for gettext, LANGUAGE counts unless the locale says plain C.
  const preferred = locale && isPlain ? undefined : env.LANGUAGE?.split(":")[0];
  return config.language ?? (preferred || (isPlain ? undefined : locale))?.replace(/[.@].*/, "");
}

/** By a tag or locale such as `zh-CN` or `zh_CN.UTF-8`, or by the language's name. */
export function findLanguageCode(wanted = ""): LanguageCode | undefined {
  const [primary = ""] = wanted
    .trim()
    .toLowerCase()
    .split(/[-_.@]/);
  return (Object.keys(NAMES) as LanguageCode[]).find((code) => code === primary || NAMES[code].includes(primary));
}

export interface Reader {
  readonly config: { readonly language?: string };
  readonly place: { readonly env: Env };
}

export const languageCodeOf = ({ config, place }: Reader): LanguageCode =>
  findLanguageCode(wantedLanguage(config, place.env)) ?? "en";

export const forPerson = (phrase: Phrase, reader: Reader): string => phrase[languageCodeOf(reader)];

export const inEachLanguage = (say: (code: LanguageCode) => string): Phrase => ({ en: say("en"), zh: say("zh") });

/** Text that is not Pawl's own, such as a command or a file's name. */
export const verbatim = (text: string): Phrase => inEachLanguage(() => text);

export const joined = (phrases: readonly Phrase[], separator: Phrase): Phrase =>
  inEachLanguage((code) => phrases.map((phrase) => phrase[code]).join(separator[code]));

export const COMMA: Phrase = { en: ", ", zh: "、" };
export const COLON: Phrase = { en: ": ", zh: "：" };
export const BETWEEN_SENTENCES: Phrase = { en: " ", zh: "" };

export const sentence = ({ en, zh }: Phrase): Phrase => ({ en: `${en}.`, zh: `${zh}。` });

/** A notice that does not begin with Pawl's name by itself. */
export const fromPawl = (phrase: Phrase): Phrase => joined([verbatim("Pawl"), phrase], COLON);
