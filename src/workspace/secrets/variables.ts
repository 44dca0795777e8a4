import type { Env } from "../../system/place.ts";
import { lazy, wordSet } from "../../system/values.ts";
import type { Variable } from "./dotenv.ts";
import { findTokens } from "./tokens.ts";
import { isStandIn, looksLikeName, looksLikePassword, looksRandom } from "./values.ts";

const PASSWORD_WORD =
  /(?:passwor[dt]|passwd|passphrase|passcode|kennwort|senha)s?$|^(?:pass|pw|pwd|pin|psk)$|^(?:ssh|db|pg|store|key)pass$/;
const SECRET_WORD = /(?:secrets?|token|credentials?|(?:api|access|secret|private|auth|master|app|license)key)$/;
const SECRET_WORDS = wordSet("key keys creds salt pepper mnemonic");
/** These name a secret only at the end: `NPM_AUTH` is one, and `AUTH_SCHEME` is not. */
const FINAL_WORDS = wordSet("auth authorization bearer pat jwt dsn webhook cookie");

/** A last word that makes the variable a fact about a secret, such as where it is or how long it lasts. */
const ABOUT = wordSet(`
  file files path dir directory folder home sock socket fd helper command cmd program provider backend store type kind mode
  method name names id ids arn ref header prefix field param length size count limit max min rounds ttl timeout expiry
  expires expiration lifetime age at in ms seconds minutes hours days version algorithm alg format enabled disabled required
  url uri endpoint host port domain region user username email issuer audience scope scopes policy stdin fingerprint secure
  budget usage strategy driver alias address vault var variable spec encryption`);

/** A word before `key` that makes it no credential. */
const OTHER_KEYS = wordSet(
  "primary foreign sort partition cache idempotency routing object gpg site host hot row hash range",
);
const PUBLIC = wordSet("public pub publishable anon");
const QUANTITIES = wordSet("max min num use enable disable skip require has is no always");

/** Values that settings take, and that nobody would choose as a secret. */
const ORDINARY = wordSet(`
  true false yes no on off none null nil undefined auto default always never enabled disabled required optional
  development dev production prod staging test testing local localhost debug info warn warning error trace verbose
  json text utf8 utf-8 http https`);

const URL_PASSWORD = /:\/\/[^\s:/@]{0,200}:([^\s/]{1,500})@/;
const URL_PASSWORD_WITH_SLASH = /:\/\/[^\s:/@]{0,200}:(?!\d{1,5}\/)([^\s@]{1,500})@/;
const INLINE_PASSWORD = /(?:^|[;?& ])(?:password|pwd|accountkey|sharedaccesskey|sig|token|api_?key|secret)=([^;&\s]+)/i;
const PATH =
  /^(?:(?:~|\.{1,2}|\$\w+|\$\{\w+\})?\/|[A-Za-z]:\\)[\w .@/\\:-]*$|^[\w./-]+\.(?:json|pem|key|p8|p12|txt|ya?ml)$|^id_[re][a-z\d]{2,6}$/;
const PUBLIC_VALUE = /^(?:ssh-(?:rsa|ed25519) |ecdsa-sha2-|pk_(?:live|test)_|-----BEGIN (?:PUBLIC KEY|CERTIFICATE)-)/;

/** The words of a name in any style, in lower case. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
}

export const isOrdinary = (value: string): boolean =>
  ORDINARY.has(value.toLowerCase()) || /^-?\d{1,5}(?:\.\d{1,3}){0,3}(?:ms|[smhd])?$/.test(value);

export const isFilled = (value: string): boolean => value !== "" && !isOrdinary(value) && !isStandIn(value);

/** The password inside a URL or a connection string. */
export function passwordIn(value: string): string | undefined {
  if (!value.includes("@") && !value.includes("=")) return undefined;
  const password = (URL_PASSWORD.exec(value) ??
    URL_PASSWORD_WITH_SLASH.exec(value) ??
    INLINE_PASSWORD.exec(value))?.[1];
  return password && !isStandIn(password) ? password : undefined;
}

/** Whether a name has any word for a secret in it, whatever the other words say. */
export const mentionsSecret = (name: string): boolean =>
  wordsOf(name).some((word) => isSecretWord(word) || FINAL_WORDS.has(word));

/** The commonest words for a secret, with one letter dropped, doubled or swapped with the next. */
const MISSPELT = lazy(() => {
  const slips = (word: string): string[] =>
    [...word].flatMap((letter, at) => {
      const [start, next, end] = [word.slice(0, at), word.charAt(at + 1), word.slice(at + 2)];
      return [start + next + end, start + letter + letter + next + end, start + next + letter + end];
    });
  return new Set(["password", "secret", "token"].flatMap(slips));
});

function isSecretWord(word: string): boolean {
  return PASSWORD_WORD.test(word) || SECRET_WORD.test(word) || SECRET_WORDS.has(word) || MISSPELT().has(word);
}

function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  if (["密码", "密碼", "密钥", "口令", "令牌"].some((word) => name.includes(word))) return true;
  if (name === "PWD" || /^GIT_CONFIG_KEY_|^XDG_SESSION_COOKIE$/.test(name)) return false;
  if (words.some((word) => PUBLIC.has(word)) && !words.includes("secret")) return false;
  if (words.length > 1 && QUANTITIES.has(words[0] ?? "")) return false;
  if (/webhook_?ur[il]$|secret_?id$|connection_?string$/i.test(name)) return true;
  if (ABOUT.has(words.at(-1) ?? "")) return false;
  if (FINAL_WORDS.has(words.at(-1) ?? "")) return true;
  return words.some((word, at) => isSecretWord(word) && !(word === "key" && OTHER_KEYS.has(words[at - 1] ?? "")));
}

/** Whether printing a variable would disclose a secret. Without a value, the name alone decides. */
export function isSecretVariable(name: string, value?: string): boolean {
  if (value === undefined) {
    return isSecretName(name) || /(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?|REDIS|AMQP)_UR[LI]$/.test(name);
  }
  if (passwordIn(value) !== undefined) return true;
  if (findTokens(value).length > 0) return !wordsOf(name).some((word) => PUBLIC.has(word)) || !value.startsWith("AIza");
  if (value.trim() === "" || !isSecretName(name) || isStandIn(value) || PUBLIC_VALUE.test(value)) return false;
  if (PATH.test(value) && !looksRandom(value.slice(value.lastIndexOf("/")))) return isBase64Path(value);
  if (/^[a-z][\w+.-]{0,30}:\/\//.test(value)) return looksRandom(value) || /^[^/]*\/\/[^/:]+@/.test(value);
  const isPin = /^\d{4,}$/.test(value) && wordsOf(name).some((word) => PASSWORD_WORD.test(word));
  return isPin || !isOrdinary(value);
}

/** The variables of an environment that are secret. One search of all their values spares most of them their own. */
export function secretVariablesIn(env: Env): Variable[] {
  const hasToken = findTokens(Object.values(env).join(" ")).length > 0;
  return Object.entries(env).flatMap(([name, value]) => {
    const isSuspect = value && (hasToken || passwordIn(value) !== undefined || isSecretName(name));
    return isSuspect && isSecretVariable(name, value) ? { name, value } : [];
  });
}

/** One generated key in 64 starts with a slash. */
const isBase64Path = (value: string): boolean => /^\/[A-Za-z0-9/]{31,}$/.test(value) && looksRandom(value);

/** The last word of a name whose value tells which thing is meant, and so may be spelt in any way. */
const IDENTIFIERS = wordSet(`
  bucket image tag branch model database db schema table project cluster namespace instance account channel color colour
  charset collation encoding connection dialect adapter engine runtime python platform arch target`);

const lastWordOf = (name: string): string => wordsOf(name).at(-1) ?? "";

/** Whether a name says that its value describes a setup, as `DB_HOST` and `username` do. */
export const describesSetup = (name: string): boolean =>
  !isSecretName(name) && (ABOUT.has(lastWordOf(name)) || IDENTIFIERS.has(lastWordOf(name)));

function isPublic(name: string, value: string): boolean {
  const isPublicWord = (word: string): boolean =>
    PUBLIC.has(word) || /^(?:sha|hash|digest|commit|checksum|authority)$/.test(word);
  return wordsOf(name).some(isPublicWord) || isStandIn(value) || PUBLIC_VALUE.test(value);
}

/** In a file that is kept for secrets, a value that is spelt like one is one under nearly any name. */
export function isSecretField(name: string, value: string): boolean {
  if (isSecretVariable(name, value)) return true;
  if (isPublic(name, value)) return false;
  const [, afterHost] = /^https?:\/\/[^/]*?([/?].*|@.*)?$/.exec(value) ?? [];
  if (/^https?:\/\//.test(value)) return looksRandom(afterHost?.startsWith("@") ? value : (afterHost ?? ""));
  return looksRandom(value) ? !ABOUT.has(lastWordOf(name)) : looksLikePassword(value) && !describesSetup(name);
}

/** Whether a secret variable's value may well stand in code for what it says, as that of `JIRA_PROJECT_KEY=PLATFORM2` does. */
export function isPlainName(name: string, value: string): boolean {
  if (!looksLikeName(value)) return false;
  const isCredential = /(?:api|access|private|auth|master|app|license|encryption|signing)[_.-]?keys?$/i.test(name);
  return !(isCredential || isSecretName(name.replace(/keys?|cookie/gi, "")) || /secret|pass/i.test(value));
}

/** Whether a variable in such a file is beyond doubt. A word run together with digits, as in `hunter22`, is not. */
export function isHarmless(name: string, value: string): boolean {
  if (isSecretField(name, value)) return false;
  const isExplained = describesSetup(name) || isPublic(name, value) || PATH.test(value) || /:\/\/|@\w.*\./.test(value);
  return isExplained || !/(?=[A-Za-z\d]{7})(?:[A-Za-z]+\d|\d+[A-Za-z])/.test(value.slice(0, 4096));
}

/** A quick first look at a line. Tokens are found without it. */
export const mayHoldSecret = (text: string): boolean =>
  /pas|pw|sec|tok|key|auth|cred|salt|pat\b|dsn|jwt|hook|cookie|bearer|mnemonic|connection|:\/\/|[=\s]["']?[\w+/-]{20}/i.test(
    text,
  );

/** A variable for the environment that holds a generated word and nothing else, whatever it is called. */
const isBareKey = (name: string, value: string): boolean =>
  /^(?!.*GPG)[A-Z][A-Z\d_]+$/.test(name) &&
  /^\w[\w+-]{19,200}=*$/.test(value) &&
  looksRandom(value) &&
  isSecretField(name, value);

/** In a file of settings or code, `key` and `secret` mostly name something, so there the value must look the part too. */
export function isSecretSetting(name: string, value: string): boolean {
  if (isBareKey(name, value)) return true;
  if (!mayHoldSecret(`${name} ${value.slice(0, 200)}`) || !isSecretVariable(name, value)) return false;
  if (passwordIn(value) !== undefined || looksRandom(value) || /^[A-Z\d_]+$/.test(name)) return !/\$[{(]/.test(value);
  if (/\$[{(]|\/|^[A-Z_]+$/.test(value) || /^keys?$/i.test(name)) return false;
  const isNumbered = /^(?:Bearer |Basic )?\S*\d\S*$/.test(value) && !(/[_.-]/.test(value) && looksLikeName(value));
  return wordsOf(name).some((word) => PASSWORD_WORD.test(word)) || isNumbered;
}
