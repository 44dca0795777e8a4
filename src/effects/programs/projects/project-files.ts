import { dirname, join, normalize } from "node:path";
import { parse } from "jsonc-parser";
import { parseJson } from "../../../system/json.ts";
import { shellQuote } from "../../../system/text.ts";
import { isRecord } from "../../../system/values.ts";
import type { Call } from "../../call.ts";
import { isKnown } from "../../marks.ts";

/** The file with one of the `names`, separated by spaces, that is in a folder. */
export function findIn(call: Call, folder: string, names: string): string | undefined {
  const paths = names.split(" ").map((name) => join(call.disk.absolute(folder), name));
  return paths.find((path) => call.disk.kind(path) === "file");
}

/** A folder and those above it, nearest first. */
export function foldersUp(call: Call, folder: string): string[] {
  const start = normalize(call.disk.absolute(folder));
  const folders: string[] = [];
  for (let next = start; isKnown(next) && !folders.includes(next); next = dirname(next)) folders.push(next);
  return folders;
}

/** Like `findIn`, going on to the folders above. */
export function findUp(call: Call, names: string, from = "."): string | undefined {
  for (const folder of foldersUp(call, from)) {
    const path = findIn(call, folder, names);
    if (path) return path;
  }
  return undefined;
}

/** A file's text without a byte order mark or carriage returns. */
export const textOf = (call: Call, path: string | undefined): string =>
  path === undefined
    ? ""
    : call.disk
        .peek(path)
        .replace(/^\uFEFF/, "")
        .replaceAll("\r\n", "\n");

export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** A JSON file's object, or as much of it as can be read. */
export function jsonOf(call: Call, path: string | undefined): Record<string, unknown> {
  const text = textOf(call, path);
  return recordOf(parseJson(text || "{}") ?? parse(text));
}

/** A setting that may be one string or a list of them. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** A script with the arguments that a task runner adds to its end. */
export const withArguments = (script: string, args: readonly string[]): string =>
  [script.trimEnd(), ...args.map(shellQuote)].join(" ");

const TOML_TOKEN =
  /^[ \t]*\[+([^\]\n,]+)\]+[ \t]*(?:#.*)?$|([\w.-]+|"[^"\n]*")[ \t]*=|"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|#.*|([{}])|[\w.-]+/gm;

/** The strings of a TOML file by dotted key. Numbers, dates and booleans are left out. */
export function tomlStrings(text: string): Map<string, string[]> {
  const strings = new Map<string, string[]>();
  let path: string[] = [];
  let key = "";
  for (const [, table, name, long, longRaw, short, raw, brace] of text.matchAll(TOML_TOKEN)) {
    const value = (long ?? short)?.replace(/\\(["\\])/g, "$1") ?? longRaw ?? raw;
    if (table) path = [table.trim()];
    else if (name) key = name;
    else if (brace === "{") path.push(key);
    else if (brace) key = path.pop() ?? "";
    else if (value !== undefined) {
      const dotted = [...path, key].join(".").replace(/["']/g, "");
      strings.set(dotted, [...(strings.get(dotted) ?? []), value]);
    }
  }
  return strings;
}
