// What a value's own spelling says about it, with no name to go by.
import { wordSet } from "../../system/values.ts";

const STAND_IN =
  /example|sample|placeholder|change.?(?:me|this|it)|replace|your[_ -]|dummy|redacted|x{3}|\*{3}|\.{3}|…/i;

/** The ways to point at a value that is kept elsewhere. */
const REFERENCE = new RegExp(
  `^(?:${[
    /\$[{(]|\$[a-z]+_[a-z_]+$|\$[A-Z_][A-Z\d_]*$|\$env:/, // ${TOKEN}, $(pass show a), $TOKEN
    /\{\{|\{\w*\}$|#\{|<.*>$/, // {{ token }}, {token}, <token>
    /%(?:\w+%|s|\(\w+\)s)$/, // %TOKEN%, %s
    /ENC\[|op:\/\/|(?:var|local|process\.env)\./,
  ]
    .map(({ source }) => source)
    .join("|")})`,
);

/** What local services ship with. These words are all over ordinary code, and hiding them protects nothing. */
const DEFAULT_PASSWORDS = wordSet(`
  password password1 password123 passwd pass secret postgres postgresql mysql mariadb mongo redis root admin administrator
  guest user test testing dev development local minioadmin rabbitmq elastic 123456 12345678 123456789 1234567890`);

export const isDefaultPassword = (value: string): boolean => DEFAULT_PASSWORDS.has(value.toLowerCase());

export const isReference = (value: string): boolean => REFERENCE.test(value);

/** Whether a value only stands for a secret: `<token>`, `your-key-here`, `${TOKEN}`. */
export function isStandIn(value: string): boolean {
  if (isReference(value)) return true;
  if (value.length > 200) return false;
  if (/EXAMPLE|[xX]{12}|[_-]0{20}/.test(value)) return true;
  return STAND_IN.test(value.replace(/example\.(?:com|org|net)/g, "")) && !looksRandom(value);
}

/** Whether somebody has typed a value by running along the alphabet or holding a key down, as for a test. */
export const looksMadeUp = (value: string): boolean => /abcdefg|1234567|(.)\1{9}|fake|dummy/i.test(value);

/** Whether a value is spelt as things are named: `PLATFORM2`, `created_at_v2`, `uploads/images`. */
export const looksLikeName = (value: string): boolean =>
  /^[A-Za-z]{1,14}\d?(?:[_./,-][A-Za-z]{1,14}\d?){0,9}$/.test(value) && !looksRandom(value);

/** Whether a value says in words that it is only for a developer's machine: `dev-only-jwt-secret`. */
export const isForDevelopment = (value: string): boolean =>
  looksLikeName(value) && /(?:^|[_.-])(?:dev|development|test|testing|local|insecure|ci)(?:[_.-]|$)/i.test(value);

/** How often a run of letters and digits starts a new word or number. */
const piecesIn = (run: string): number => run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;

const hasChoppyRun = (value: string, runs: RegExp): boolean =>
  (value.slice(0, 4096).match(runs) ?? []).some((run) => piecesIn(run) >= Math.max(4, run.length / 3.5));

/** Whether some stretch of a value reads like generated characters and not like words. */
export const looksRandom = (value: string): boolean => hasChoppyRun(value, /[A-Za-z0-9+]{12,}/g);

/** Whether one word is spelt as only a password or a key would be, such as `Tr0ub4dor&3`. */
export function looksLikePassword(word: string): boolean {
  if (looksRandom(word)) return true;
  if (word.length < 8 || !/\d/.test(word) || /\s|:\/\/|^#[\da-f]{8}$/i.test(word)) return false;
  return hasChoppyRun(word, /[A-Za-z0-9]{8,}/g) || /[A-Za-z]{3}\d*(?:[!%&^]|@\d+$)/.test(word);
}

/** Whether a text has a word that may be a generated key. A commit's id is none. */
export function holdsGenerated(text: string): boolean {
  for (const [word] of text.matchAll(/[A-Za-z0-9]{12,}/g))
    if (/\d/.test(word) && looksRandom(word) && !/^[\da-f]{40}$/.test(word)) return true;
  return false;
}

/** The generated words in a web address, as in that of a webhook or an MCP server. */
export function keysInUrl(value: string): string[] {
  const path = /^https?:\/\/[^\s/?]+([/?]\S*)$/.exec(value)?.[1] ?? "";
  return (path.match(/[\w-]{20,}/g) ?? []).filter(holdsGenerated);
}
