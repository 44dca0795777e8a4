// In a Kubernetes manifest, words such as `secretKey` only point elsewhere. The secrets are a Secret's data.
import { parseJson } from "../../system/json.ts";
import { isRecord } from "../../system/values.ts";
import type { Variable } from "./dotenv.ts";
import { pairsIn } from "./pairs.ts";
import { describesSetup, isFilled, isSecretField, passwordIn } from "./variables.ts";

/** What a file that declares a Secret holds, for `git grep -iE` too. */
export const DECLARES_SECRET = `kind"?: ?["']?Secret`;

export const isManifest = (text: string): boolean =>
  (/^apiVersion: /m.test(text) && /^kind: (?!Config\b)/m.test(text)) ||
  (/^\s*\{/.test(text) && /"kind": ?"Secret"/.test(text));

/** One key of a Secret. Under `data` its value is in base64. */
interface Entry extends Variable {
  readonly isEncoded: boolean;
}

function entriesInJson(value: unknown): Entry[] {
  if (!isRecord(value)) return [];
  if (Array.isArray(value.items)) return value.items.flatMap(entriesInJson);
  return (value.kind === "Secret" ? ["data", "stringData"] : []).flatMap((key) =>
    Object.entries(isRecord(value[key]) ? value[key] : {}).map(([name, text]) => ({
      name,
      value: String(text),
      isEncoded: key === "data",
    })),
  );
}

const DATA = /^( *)(stringData|data):(.*(?:\n(?:\1[ \t].*|$))*)/gm;
const BLOCK = /^( *)["']?([\w.-]+)["']?: *[|>][+-]?((?:\n(?:\1[ \t].*|$))*)/gm;

function entriesInYaml(text: string): Entry[] {
  return text
    .split(/^---/m)
    .filter((document) => /^[\s-]{0,9}kind: ["']?Secret\b/im.test(document))
    .flatMap((document) => [...document.matchAll(DATA)])
    .flatMap(([, , key, lines = ""]) => {
      const blocks = [...lines.matchAll(BLOCK)].map(([, , name = "", body = ""]) => ({ name, value: body.trim() }));
      const entries = [...blocks, ...pairsIn(lines.replace(BLOCK, ""))];
      return entries.map(({ name, value }) => ({ name, value, isEncoded: key === "data" }));
    });
}

const isSecretPair = ({ name, value }: Variable): boolean => isSecretField(name, value);

/** A key may hold a whole file of settings, most of which are ordinary. */
function secretsOfValue({ name, value }: Variable): Variable[] {
  const settings = value.includes("\n") ? pairsIn(value) : [];
  if (settings.length > 0) return settings.filter(isSecretPair);
  const lines = value.split("\n").map((line) => line.trim());
  const isSecret = (line: string): boolean => isFilled(line) && (!describesSetup(name) || isSecretField(name, line));
  return lines.filter((line) => !line.startsWith("-----") && isSecret(line)).map((line) => ({ name, value: line }));
}

/** A program prints what it has decoded. */
function secretsOfEntry({ name, value, isEncoded }: Entry): Variable[] {
  const decoded = isEncoded && /^[A-Za-z0-9+/\s]+=*$/.test(value) ? Buffer.from(value, "base64").toString().trim() : "";
  if (decoded === "" || /[\0\uFFFD]/.test(decoded)) return secretsOfValue({ name, value });
  const inner = secretsOfValue({ name, value: decoded });
  if (inner.length === 0) return [];
  // The settings in a value of several lines are among `inner` already.
  const settings = decoded.includes("\n") ? [] : pairsIn(decoded).filter(isSecretPair);
  return [{ name, value }, ...inner, ...settings];
}

/** `text` has only line feeds at the ends of its lines. */
export function manifestSecrets(text: string): Variable[] {
  const entries = /^\s*\{/.test(text) ? entriesInJson(parseJson(text)) : entriesInYaml(text);
  return [...entries.flatMap(secretsOfEntry), ...pairsIn(text).filter(({ value }) => passwordIn(value))];
}
