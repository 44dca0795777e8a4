// To add a language, translate the files that begin with `en`, and list it here, in `Translations` and in `system/language.ts`.
import { findLanguageCode } from "../../../system/language.ts";
import { en, type Language } from "./en.ts";
import { zh } from "./zh.ts";

export { wantedLanguage } from "../../../system/language.ts";

export const LANGUAGES: readonly Language[] = [en, zh];

export const findLanguage = (wanted?: string): Language | undefined =>
  LANGUAGES.find(({ code }) => code === findLanguageCode(wanted));

export const languageFor = (wanted?: string): Language => findLanguage(wanted) ?? en;

/** What came of the person's answer to a request. */
export type Result = keyof Language["results"];

export const isSuccess = (result: Result): boolean => !["gone", "unanswerable", "undelivered"].includes(result);
