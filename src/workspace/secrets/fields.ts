// Picks the secrets out of a file's text.

import { parseJson } from "../../system/json.ts";
import { withLf } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { type DotenvEntry, parseDotenv, type Variable } from "./dotenv.ts";
import { isManifest, manifestSecrets } from "./manifests.ts";
import type { Nature } from "./names.ts";
import { pairsIn, partsOf, wordsIn } from "./pairs.ts";
import { findTokens } from "./tokens.ts";
import { keysInUrl, looksRandom } from "./values.ts";
import { isFilled, isHarmless, isSecretField, isSecretSetting, mayHoldSecret, passwordIn } from "./variables.ts";

/** How to read a file: by its nature, or as one that stays readable and has a few secrets among much else. */
export type Reading = Nature | "mixed";

type Test = (name: string, value: string) => boolean;

const ENCRYPTED = /^sops:|"sops": \{|^sops_mac=|^\$ANSIBLE_VAULT;/m;

export const isNetrc = (fileName: string): boolean => /^[._](?:netrc|authinfo)/.test(fileName);

/** The object or array in a text; `undefined` if it is anything else. */
export function structureIn(text: string): object | undefined {
  return /^\s*[[{]/.test(text) ? (parseJson(text) as object | undefined) : undefined;
}

/** What an agent remembers of its use. It can run to megabytes, and holds no setting. */
const BOOKKEEPING = /^(?:history|cached\w+|\w+Cache)$/;

function jsonFields(value: unknown, name: string, depth = 0): Variable[] {
  // A command's argument may be `TOKEN=…` or a header.
  if (typeof value === "string") return [{ name, value }, ...(/=.|: /.test(value) ? pairsIn(value) : [])];
  if (depth > 50 || BOOKKEEPING.test(name)) return [];
  if (!Array.isArray(value))
    return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => jsonFields(item, key, depth + 1)) : [];
  const nameAt = (index: number): string => /^--([\w-]+)$/.exec(String(value[index - 1]))?.[1] ?? name;
  return value.flatMap((item, index) => jsonFields(item, nameAt(index), depth + 1));
}

/** In comments and in lines with no name, only a word that gives itself away will count. */
function namelessIn(text: string): Variable[] {
  const loose = text
    .split(/\r\n?|\n/)
    .map((line) => (/^[^#]*[=:]/.test(line) ? (/\s#.*/.exec(line)?.[0] ?? "") : line));
  return wordsIn(loose.join(" "))
    .filter((word) => word.length >= 8 && (!/:\/\/|=[^=]|^</.test(word) || passwordIn(word)))
    .map((value) => ({ name: "", value }));
}

/** A quote that was never closed runs on to the next one, over the variables between. */
const swallowsLines = ({ value }: Variable): boolean => /\n\s*(?:export\s+)?(?:[A-Z][A-Z_\d]*|\w+_\w+)\s*=/.test(value);

/** Every parser reads such a line alike, and most lines are such. */
const PLAIN_LINES = /^(?:export )?\w+=[\w./:@+-]+\r?$/gm;

function dotenvFields(text: string): Variable[] {
  const parsed = parseDotenv(text).flatMap((entry) => ("text" in entry || swallowsLines(entry) ? [] : entry));
  const plain = (text.match(PLAIN_LINES) ?? []).flatMap(parseDotenv).flatMap((entry) => ("text" in entry ? [] : entry));
  const rest = text.replace(PLAIN_LINES, "");
  if (rest.trim() === "") return parsed;
  // A value may have slipped on to a line of its own.
  const strays = (rest.match(/^[ \t]*[^\s#=]{4,}=*[ \t]*\r?$/gm) ?? []).filter(
    (line) => !line.includes("=") || looksRandom(line),
  );
  const values = wordsIn(strays.join(" ")).map((value) => ({ name: "secret", value }));
  return [...parsed, ...plain, ...pairsIn(rest), ...values, ...namelessIn(rest)];
}

/** Most of a shell's start-up file is of no interest, and every cold call reads it. An alias stands for a command. */
const linesOfNote = (text: string): string =>
  text
    .replace(/^[ \t]*alias [^=\n]+=(["']?)(.*)\1/gm, "$2")
    .split("\n")
    .filter((line, at, all) => mayHoldSecret(line) || (line.includes("value") && mayHoldSecret(all[at - 1] ?? "")))
    .join("\n");

function fieldsIn(text: string, fileName: string, reading: Reading): Variable[] {
  const json = structureIn(text);
  if (json) return jsonFields(json, "");
  if (reading === "dotenv") return dotenvFields(text);
  const passwords = (pattern: RegExp): Variable[] =>
    [...text.matchAll(pattern)].map(([, value = ""]) => ({ name: "password", value }));
  if (isNetrc(fileName)) return passwords(/\bpassword\s+"?([^\s"]+)/g);
  if (fileName.includes("pgpass")) return passwords(/^(?:[^:\n]*:){4}(.+)$/gm);
  // In Terraform what is not quoted is an expression, and in a shell a backtick starts a command.
  if (fileName.endsWith(".tf"))
    return pairsIn(text.replace(/<<-?\w+\n\s*(.*)/g, '"$1"')).filter(({ written }) => /^["[]/.test(written));
  if (reading === "mixed") return pairsIn(linesOfNote(text)).filter(({ written }) => !/^[`(]/.test(written));

  const word = text.trim();
  const isBare = reading !== "settings" && /^\S+$/.test(word) && !/^[A-Z_]+=[^=]|:\/\//.test(word);
  return isBare ? [{ name: "secret", value: word }] : [...pairsIn(text), ...namelessIn(text)];
}

/** The fields that are secret, each followed by the parts of it that a program might use alone. */
function secretsAmong(fields: readonly Variable[], isSecret: Test): Variable[] {
  const distinct = new Map(fields.map(({ name, value }) => [`${name}=${value}`, { name, value }]));
  return [...distinct.values()].flatMap(({ name, value }) => {
    const whole = isSecret(name, value) ? [value] : [];
    const parts = value.includes("\n") ? [] : partsOf(value, whole.length > 0).filter((part) => isSecret(name, part));
    return [...whole, ...parts].map((each) => ({ name, value: each }));
  });
}

/** A server's address may be all that it takes to use it. */
const keysInAddresses = (fields: readonly Variable[]): Variable[] =>
  fields.flatMap(({ name, value }) =>
    /^(?:(?:server|http)?url|args)$/i.test(name) ? keysInUrl(value).map((key) => ({ name, value: key })) : [],
  );

/** Certificates and public keys are random too. */
const withoutPem = (text: string): string =>
  text.includes("-----BEGIN ")
    ? text.replace(/^-----BEGIN [A-Z ]+-----\r?$[^-]*(?:-----END [A-Z ]+-----)?/gm, "")
    : text;

/** The secrets that can be picked out of a file's text. */
export function secretsIn(source: string, fileName: string, reading: Reading): Variable[] {
  const text = withLf(source).replaceAll("\r", "\n");
  const tokens = findTokens(text).map(({ start, end, label = "" }) => ({ name: label, value: text.slice(start, end) }));
  if (ENCRYPTED.test(text)) return tokens;
  if (isManifest(text)) return [...manifestSecrets(text), ...tokens];
  const fields = fieldsIn(withoutPem(text), fileName, reading);
  if (reading !== "mixed") return [...secretsAmong(fields, isSecretField), ...tokens];
  return [
    ...secretsAmong(fields, isSecretSetting),
    ...(fileName.endsWith(".tf") ? [] : keysInAddresses(fields)),
    ...tokens,
  ];
}

/** Whether a file holds any value at all, beyond stand-ins and ordinary settings. */
export function holdsValues(text: string, fileName: string): boolean {
  const isValue = (field: Variable): boolean => field.name !== "" && isFilled(field.value);
  return !ENCRYPTED.test(text) && !isManifest(text) && fieldsIn(text, fileName, "data").some(isValue);
}

function isUnderstood(entry: DotenvEntry): boolean {
  if ("text" in entry) return /^\s*(?:#|$)/.test(entry.text);
  return !/^["'`“‘]/.test(entry.value) && !swallowsLines(entry) && isHarmless(entry.name, entry.value);
}

/** Whether every line of some dotenv text is understood, and plainly holds no secret. */
export const isHarmlessDotenv = (text: string): boolean =>
  (ENCRYPTED.test(text) || parseDotenv(text).every(isUnderstood)) && secretsIn(text, ".env", "dotenv").length === 0;

const PUBLIC_KEY = /^(?:ssh-(?:rsa|ed25519|dss)|ecdsa-sha2-\S+) /;
const PUBLIC_PEM = /-BEGIN [A-Z0-9 ]{0,20}(?:CERTIFICATE|PUBLIC KEY|PARAMETERS|CRL)/;

/** Whether a file with a key's name holds something else: certificates, a public key or a Keynote presentation. */
export function isPublicContent(text: string): boolean {
  if (text.startsWith("PK\x03\x04")) return true;
  return !/PRIVATE KEY|SECRET-KEY|Static key/.test(text) && (PUBLIC_KEY.test(text) || PUBLIC_PEM.test(text));
}
