// To add a language, translate the files that begin with `en`, and list it here and in `Translations`.
import { en, type Language } from "./en.ts";
import { zh } from "./zh.ts";

export const LANGUAGES: readonly Language[] = [en, zh];

/** The language that the person asks for, which Pawl may not have; `undefined` if nothing says. */
export function wantedLanguage(
  config: { readonly language?: string },
  env: Readonly<Record<string, string | undefined>>,
): string | undefined {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  const isPlain = !locale || /^(?:C|POSIX)(?:\.|$)/.test(locale);
  // As for gettext, LANGUAGE counts unless the locale says plain C.
  const preferred = locale && isPlain ? undefined : env.LANGUAGE?.split(":")[0];
  return config.language ?? (preferred || (isPlain ? undefined : locale))?.replace(/[.@].*/, "");
}

/** By a tag or locale such as `zh-CN` or `zh_CN.UTF-8`, or by its name. */
export function findLanguage(wanted = ""): Language | undefined {
  const [primary] = wanted
    .trim()
    .toLowerCase()
    .split(/[-_.@]/);
  return LANGUAGES.find(({ code, names }) => code === primary || names.some((name) => name.toLowerCase() === primary));
}

export const languageFor = (wanted?: string): Language => findLanguage(wanted) ?? en;

/** What came of the person's answer to a request. */
export type Result = keyof Language["results"];

export const isSuccess = (result: Result): boolean => !["gone", "unanswerable", "undelivered"].includes(result);
