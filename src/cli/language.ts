import type { Language } from "../assess/explain/languages/en.ts";
import { findLanguage, LANGUAGES, languageFor, wantedLanguage } from "../assess/explain/languages/index.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import { loadConfig } from "../system/config/load.ts";
import type { Place } from "../system/place.ts";
import { oneLine } from "../system/text.ts";
import { warn } from "./command.ts";

const CODES = LANGUAGES.map(({ code }) => code).join(", ");

export const LANG_OPTION = [
  "--lang <language>",
  `explain in this language, one of ${CODES}; the default is that of the config or the locale`,
] as const;

/** The language that a flag, the config or the locale asks for. It works when the config does not. */
export function languageHere(place: Place, flag?: string): Language {
  if (flag !== undefined && !findLanguage(flag))
    warn(`There are no texts in "${oneLine(flag, 40)}", so this is in English. Pawl has ${CODES}.`);
  return languageFor(flag ?? wantedLanguage(loadConfig(place, RULE_IDS).config, place.env));
}
