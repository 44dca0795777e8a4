// A caller's environment. Where there is a /proc it sends its process id, and elsewhere what `export -p` prints,
// which costs bash a write for each variable.
import fs from "node:fs";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import type { Env } from "../../system/place.ts";
import { remembered } from "../../system/remembered.ts";

/** One variable of `export -p`, in any version of bash: its name, then its value in "…" or in $'…'. */
const VARIABLE = /^(?:declare -\w+|export) (\w+)(?:="((?:[^"\\]+|\\.)*)"|=\$'((?:[^'\\]+|\\.)*)')?$/gms;

const CONTROLS: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

const fromQuoted = (text: string): string => text.replace(/\\(["\\$`])/g, "$1");

const fromEscaped = (text: string): string =>
  text.replace(/\\(?:([0-7]{1,3})|(.))/gs, (_escape, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (CONTROLS[letter] ?? letter),
  );

/** The environment that `export -p` printed. `bytes` has a character for each byte, since an escape can split a letter. */
export function parseExports(bytes: string): Env {
  const variables = [...bytes.matchAll(VARIABLE)].flatMap(([, name, quoted, escaped]) => {
    const value = quoted === undefined ? escaped && fromEscaped(escaped) : fromQuoted(quoted);
    return value === undefined ? [] : [[name, Buffer.from(value, "latin1").toString()]];
  });
  return Object.fromEntries(variables);
}

function parseEnviron(text: string): Env {
  const pairs = text.split("\0").filter((pair) => pair.includes("="));
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
}

/** An agent's environment is the same from call to call. */
const fromEnviron = remembered(64, (text) => Object.freeze(parseEnviron(text)));
const fromExports = remembered(64, (bytes) => Object.freeze(parseExports(bytes)));

/** `undefined` if the caller has gone, or its environment is hidden from the resident. */
export function envOf(sent: string): Env | undefined {
  if (!/^\d+$/.test(sent)) return fromExports(sent);
  const text = expecting(UNREADABLE, () => fs.readFileSync(`/proc/${sent}/environ`, "utf8"));
  return text ? fromEnviron(text) : undefined;
}
