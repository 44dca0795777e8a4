import { basename } from "node:path";
import { count } from "../../../system/text.ts";
import { isRecord } from "../../../system/values.ts";
import { parseDotenv } from "../dotenv.ts";
import { knownValueFinder } from "../encodings.ts";
import { isNetrc, secretsIn, structureIn } from "../fields.ts";
import { natureOf } from "../names.ts";
import { replaceSpans } from "../spans.ts";
import { HIDDEN, hidesChildren, isName, showComment, showValue } from "./harmless.ts";
import { continuation, peekSettings } from "./settings.ts";

export interface Outline {
  readonly format: "dotenv" | "json" | "netrc" | "settings" | "pem" | "binary" | "unknown";
  readonly text: string;
}

const MAX_JSON_DEPTH = 50;

/** A file's structure and harmless values, with everything else hidden. */
export function outlineOf(path: string, source: string): Outline {
  const text = source.replace(/\r\n?/g, "\n").trimEnd();
  const { format, text: shown } = byFormat(path, text);
  // A password may stand under a harmless name as well.
  const repeated = knownValueFinder(secretsIn(text, basename(path), natureOf(path) ?? "settings").slice(0, 1000));
  return { format, text: replaceSpans(shown, repeated(shown)) };
}

function byFormat(path: string, text: string): Outline {
  const name = basename(path).toLowerCase();
  const nature = natureOf(path);
  if (/[\0\uFFFD]/.test(text)) return { format: "binary", text: `${HIDDEN} (binary data)` };

  const json = structureIn(text);
  const isAllSecret = /passw/.test(name);
  if (json) return { format: "json", text: JSON.stringify(peekJson(json, "", isAllSecret), null, 2) };
  if (isNetrc(name)) return { format: "netrc", text: peekNetrc(text) };
  if (nature === "dotenv" || /^\.env/.test(name)) return { format: "dotenv", text: peekDotenv(text) };
  if (/^-----BEGIN /m.test(text) && nature === "key") return { format: "pem", text: peekPem(text) };

  const hasSettings = /\.(?:ya?ml|toml|ini|cfg|cnf|conf|properties|tfvars|jsonc?)$|^\.\w+rc$/.test(name);
  if (!isAllSecret && (hasSettings || nature === "settings" || /^\[[\w .-]+\]\n/m.test(text))) {
    return { format: "settings", text: peekSettings(text).join("\n") };
  }
  // With no format to go by, even what looks like a name may be the first half of a password.
  return { format: "unknown", text: text && `${HIDDEN} (${count(text.split("\n").length, "line")})` };
}

function peekJson(value: unknown, key: string, hidden: boolean, depth = 0): unknown {
  if (value === null || typeof value === "boolean" || value === "") return value;
  if (depth > MAX_JSON_DEPTH) return HIDDEN;
  if (Array.isArray(value)) return value.map((item) => peekJson(item, key, hidden, depth + 1));
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([name, item], index) => [
      isName(name) ? name : `${HIDDEN} ${index + 1}`,
      peekJson(item, name, hidden || hidesChildren(key), depth + 1),
    ]);
    return Object.fromEntries(entries);
  }
  const shown = hidden ? HIDDEN : showValue(key, String(value));
  return shown === String(value) ? value : shown;
}

function peekDotenv(text: string): string {
  let finishes: ReturnType<typeof continuation>;
  const lines = parseDotenv(text).map((entry) => {
    const line = "text" in entry ? entry.text : `${entry.name}=${entry.value}`;
    if (finishes) {
      if (finishes(line)) finishes = undefined;
      return HIDDEN;
    }
    if (/^\s*(?:#|$)/.test(line)) return showComment(line);
    finishes = continuation(line);
    // The last line of a key in base64 reads as a name and an `=`.
    const isPadding = "name" in entry && /^=*$/.test(entry.value) && !/^[A-Z]+$|_/.test(entry.name);
    if ("text" in entry || isPadding || !isName(entry.name)) return HIDDEN;
    const comment = entry.comment && ` ${showComment(entry.comment)}`;
    return `${entry.exported ? "export " : ""}${entry.name}=${showValue(entry.name, entry.value)}${comment}`;
  });
  return lines.join("\n");
}

/** A login is hidden too: some services take the token there. */
function peekNetrc(text: string): string {
  let expects: string | undefined;
  let inMacro = false;
  return text.replace(/^[ \t]*#.*|"(?:\\.|[^"\\])*"?|\S+/gm, (word) => {
    const keyword = expects;
    expects = undefined;
    if (inMacro) return HIDDEN;
    if (keyword) return keyword === "machine" ? showValue("host", word) : HIDDEN;
    inMacro = word === "macdef";
    if (/^(?:machine|login|password|account|port)$/.test(word)) expects = word;
    return expects || word === "default" || inMacro ? word : HIDDEN;
  });
}

function peekPem(text: string): string {
  const lines = text
    .split("\n")
    .map((line) => (/^-----(?:BEGIN|END) [A-Z0-9 ]{1,40}-----$/.test(line) ? line : HIDDEN));
  return lines.filter((line, at) => line !== HIDDEN || lines[at - 1] !== HIDDEN).join("\n");
}
