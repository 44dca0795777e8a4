import { parseJson } from "../../system/json.ts";
import { isRecord } from "../../system/values.ts";
import { parseDotenv, type Variable } from "./dotenv.ts";
import type { Nature } from "./names.ts";
import { findTokens, isStandIn, looksRandom } from "./shapes.ts";
import { isOrdinary, isSecretField, passwordIn } from "./variables.ts";

const ENCRYPTED = /^sops:|"sops": \{|^sops_mac=|^\$ANSIBLE_VAULT;/m;

const isManifest = (text: string): boolean => /^apiVersion: /m.test(text) && /^kind: (?!Config\b)/m.test(text);

export const isNetrc = (fileName: string): boolean => /^[._](?:netrc|authinfo)/.test(fileName);

/** The object or array in a text; `undefined` if it is anything else. */
export function structureIn(text: string): object | undefined {
  return /^\s*[[{]/.test(text) ? (parseJson(text) as object | undefined) : undefined;
}

function jsonFields(value: unknown, name: string, depth = 0): Variable[] {
  if (typeof value === "string") return [{ name, value }];
  if (depth > 50) return [];
  if (Array.isArray(value)) return value.flatMap((item) => jsonFields(item, name, depth + 1));
  return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => jsonFields(item, key, depth + 1)) : [];
}

/** `name = value`, `name: value`, `<name>value</name>` and npm's `//host/:name=value`, commented out or not. */
const SETTING =
  /^[\s#;-]{0,200}(?:export |\/\/\S{1,200}?:(?=[a-z_]\w*=))?(?:<(\w+)>([^<]*)<|["']?([\w.@-]+)["']?[ \t]*(?:=|:(?!\/\/))(.*))/;

function lineFields(line: string): Variable[] {
  const [, tag, inner, key, rest] = SETTING.exec(line) ?? [];
  const written = (inner ?? rest ?? line).trim();
  const value = /^(["'])(.*?)\1(?:,|\s|$)/.exec(written)?.[2] ?? written.split(" #", 1)[0] ?? "";
  if (tag ?? key) return /^[|>{[][+-]?$/.test(value) ? [] : [{ name: tag ?? key ?? "", value }];
  // With no name to go by, only a word that gives itself away counts.
  return line.split(/\s+/).flatMap((word) => {
    const isToken = /^[\w+/=.-]{20,}$/.test(word) && looksRandom(word);
    return isToken || passwordIn(word) ? [{ name: "", value: word }] : [];
  });
}

function fieldsIn(text: string, fileName: string, nature: Nature): Variable[] {
  const json = structureIn(text);
  if (json) return jsonFields(json, "");
  if (nature === "dotenv") {
    return parseDotenv(text).flatMap((entry) =>
      "text" in entry ? lineFields(entry.text) : [entry, ...lineFields(entry.comment)],
    );
  }
  const passwords = (pattern: RegExp): Variable[] =>
    [...text.matchAll(pattern)].map(([, value = ""]) => ({ name: "password", value }));
  if (isNetrc(fileName)) return passwords(/\bpassword\s+"?([^\s"]+)/g);
  if (fileName.includes("pgpass")) return passwords(/^(?:[^:\n]*:){4}(.+)$/gm);

  const word = text.trim();
  const isBare = nature !== "settings" && /^\S+$/.test(word) && !/^[A-Z_]+=[^=]|:\/\//.test(word);
  return isBare ? [{ name: "secret", value: word }] : settingsFields(text);
}

function settingsFields(text: string): Variable[] {
  const blocksJoined = text.replace(/: [|>][+-]?\r?\n[ \t]+/g, ": ");
  return blocksJoined.split(/\r?\n/).flatMap(lineFields);
}

/** In a Kubernetes manifest, words such as `secretKey` only point elsewhere. The secrets are a Secret's data. */
function manifestSecrets(text: string): Variable[] {
  const data = text
    .split(/^---/m)
    .filter((document) => /^kind: ["']?Secret\b/m.test(document))
    .flatMap((document) => document.match(/^(?:stringData|data):.*(?:\r?\n[ \t].*)*/gm) ?? []);
  return [
    ...data.flatMap(settingsFields).filter(isFilled),
    ...settingsFields(text).filter(({ value }) => passwordIn(value)),
  ];
}

const isFilled = ({ value }: Variable): boolean => value !== "" && !isOrdinary(value) && !isStandIn(value);

/** The secrets that can be picked out of a file's text. */
export function secretsIn(text: string, fileName: string, nature: Nature): Variable[] {
  const tokens = findTokens(text).map(({ start, end, label = "" }) => ({ name: label, value: text.slice(start, end) }));
  if (ENCRYPTED.test(text)) return tokens;
  if (isManifest(text)) return [...manifestSecrets(text), ...tokens];
  // Certificates and public keys are random too.
  const rest = text.includes("-----BEGIN ") ? text.replace(/^-----BEGIN [A-Z ]+-----$[^-]*/gm, "") : text;
  const fields = fieldsIn(rest, fileName, nature);
  return [...fields.filter(({ name, value }) => isSecretField(name, value)), ...tokens];
}

/** Whether a file holds any value at all, beyond stand-ins and ordinary settings. */
export function holdsValues(text: string, fileName: string): boolean {
  return !ENCRYPTED.test(text) && !isManifest(text) && fieldsIn(text, fileName, "data").some(isFilled);
}

/** Whether a file with a key's name holds something else: certificates, a public key or a Keynote presentation. */
export function isPublicContent(text: string): boolean {
  if (text.startsWith("PK\x03\x04")) return true;
  if (/PRIVATE KEY|SECRET-KEY|Static key/.test(text)) return false;
  return /^(?:ssh-(?:rsa|ed25519|dss)|ecdsa-sha2-\S+) |-BEGIN [A-Z0-9 ]{0,20}(?:CERTIFICATE|PUBLIC KEY|PARAMETERS|CRL)/.test(
    text,
  );
}
