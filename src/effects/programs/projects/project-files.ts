import { join, normalize } from "node:path";
import { parse } from "jsonc-parser";
import { parseJson } from "../../../system/json.ts";
import { ancestors } from "../../../system/place.ts";
import { shellQuote, withLf } from "../../../system/text.ts";
import { isRecord } from "../../../system/values.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";

/** The file with one of the `names`, separated by spaces, that is in a folder. */
export function findIn(call: Invocation, folder: string, names: string): string | undefined {
  const paths = names.split(" ").map((name) => join(call.disk.absolute(folder), name));
  return paths.find((path) => call.disk.kind(path) === "file");
}

/** A folder and those above it, nearest first. */
export function foldersUp(call: Invocation, folder: string): string[] {
  const start = normalize(call.disk.absolute(folder));
  return isKnown(start) ? ancestors(start) : [];
}

/** Like `findIn`, going on to the folders above. */
export function findUp(call: Invocation, names: string, from = "."): string | undefined {
  for (const folder of foldersUp(call, from)) {
    const path = findIn(call, folder, names);
    if (path) return path;
  }
  return undefined;
}

/** A file's text without a byte order mark or carriage returns. */
export function textOf(call: Invocation, path: string | undefined): string {
  const text = path === undefined ? "" : call.disk.peek(path);
  return withLf(text.replace(/^\uFEFF/, ""));
}

export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** A JSON file's object, or as much of it as can be read. */
export function jsonOf(call: Invocation, path: string | undefined): Record<string, unknown> {
  const text = textOf(call, path);
  return recordOf(parseJson(text || "{}") ?? parse(text));
}

/** A setting that may be one string or a list of them. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** A script with the arguments that a task runner adds to its end. */
export const withArguments = (script: string, args: readonly string[]): string =>
  [script.trimEnd(), ...args.map(shellQuote)].join(" ");
