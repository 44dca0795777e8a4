import { wordSet } from "../../../system/values.ts";
import { placeholder } from "../spans.ts";
import { findTokens } from "../tokens.ts";
import { looksRandom } from "../values.ts";
import { isOrdinary, isSecretVariable, mentionsSecret, wordsOf } from "../variables.ts";

// Nothing is shown unless a list here names it as harmless.

export const HIDDEN = placeholder();

/** The last word of a name whose value describes a setup. */
const DESCRIPTIVE = wordSet(`
  host hostname port region zone env environment mode level name user username login email domain url uri endpoint registry
  origin path dir directory file bucket schema type kind version format output driver provider connection locale timezone tz
  lang language namespace cluster context protocol model profile repository server project`);
/** These are descriptive only after another word: `db: x` alone may well be the database's password. */
const QUALIFIED = wordSet("db database id");
const MEASURES = wordSet(
  "port ttl timeout size count max min limit workers threads retries interval concurrency version serial seconds ms days debug enabled",
);

const isPlain = (text: string): boolean =>
  !looksRandom(text) && findTokens(text).length === 0 && !/[A-Za-z0-9]{25}|[0-9a-f]{8}-[0-9a-f]{4}-|\d{7}/i.test(text);

/** Whether a key reads as a name, and not as a piece of some secret that happens to contain `=` or `:`. */
export function isName(key: string): boolean {
  const isWords = (part: string): boolean =>
    /^(?:[A-Z\d]*|[A-Z]?[a-z]+\d{0,3}(?:[A-Z][a-z]+\d{0,3})*[A-Z]{0,4}|[a-z]\d+[a-z]?)$/.test(part);
  return (
    key.length <= 100 &&
    /^[\w.@/: $-]+$/.test(key) &&
    key.split(/[\W_]/).every(isWords) &&
    isPlain(key) &&
    !/:.*@/.test(key)
  );
}

export const showName = (key: string): string => (isName(key) ? key : HIDDEN);

/** Whether everything below a key of this name is secret, whatever it is called itself. */
export const hidesChildren = (key: string): boolean => mentionsSecret(key) || /tokens$|^(?:string)?data$/i.test(key);

function showUrl(value: string): string | undefined {
  const [, scheme, login, host = "", path = "", query] =
    /^([a-z][a-z\d+.:-]{0,30}:\/\/)(?:([^\s/]*)@)?([\w.-]+(?::\d{1,5})?)(\/[^\s?#@]*)?([?#][^\s@]*)?$/.exec(value) ??
    [];
  if (!scheme || !isPlain(host)) return undefined;
  const user = /^([a-z_-]{0,20}):(?!x-oauth-basic$)./.exec(login ?? "")?.[1];
  const shownLogin = login === undefined ? "" : `${user === undefined ? "" : `${user}:`}${HIDDEN}@`;
  const isPlainPath = /^(?:\/(?:[a-z_.-]{0,24}|v?\d{1,2})){0,3}$/.test(path);
  return `${scheme}${shownLogin}${host}${isPlainPath ? path : `/${HIDDEN}`}${query ? `?${HIDDEN}` : ""}`;
}

/** A value as it may be shown: itself, a URL without its secret parts, or the placeholder. */
export function showValue(name: string, value: string): string {
  if (value === "") return value;
  if (!isName(name)) return HIDDEN;
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  if (isOrdinary(value) && !isSecretVariable(name)) {
    if (!/\d/.test(value) || words.some((word) => MEASURES.has(word))) return value;
  }
  if (mentionsSecret(name) || !(DESCRIPTIVE.has(last) || (words.length > 1 && QUALIFIED.has(last)))) return HIDDEN;
  if (value.includes("://")) return showUrl(value) ?? HIDDEN;
  const isWord = /^[\w./~-]{1,80}(?::\d{1,5}|@[a-z\d.-]+\.[a-z]+)?$/.test(value);
  return isWord && isPlain(value) ? value : HIDDEN;
}

/** A comment may hold a retired secret in any form, so only the name in a commented-out variable is kept. */
export function showComment(comment: string): string {
  const [, mark = "", text = ""] = /^(\s*[#;]*\s?)(.*)$/s.exec(comment) ?? [];
  if (/^[\s#=*-]*$/.test(text)) return comment;
  const name = /^([A-Z][A-Z\d]*_[A-Z\d_]+)=[^=]/.exec(text)?.[1];
  return `${mark}${name && isName(name) ? `${name}=` : ""}${HIDDEN}`;
}
