import { mapStrings, textsIn } from "../../system/values.ts";

/** A table may be keyed by tokens. Shorter keys are names of fields, which would only cost time to scan. */
const MIN_SECRET_KEY = 20;

/** Every string in a value, and every key that could be a secret. */
export const stringsIn = (value: unknown): string[] => textsIn(value, (key) => key.length >= MIN_SECRET_KEY);

/** A copy with those strings replaced. Replaced keys are numbered, since two may come out alike. */
export function withStrings(value: unknown, replacements: ReadonlyMap<string, string>): unknown {
  const replace = (text: string): string => replacements.get(text) ?? text;
  let hidden = 0;
  return mapStrings(value, replace, (key) => {
    return key.length < MIN_SECRET_KEY || replace(key) === key ? key : `${replace(key)} ${++hidden}`;
  });
}
