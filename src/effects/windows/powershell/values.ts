import { posix } from "node:path";
import { withLf } from "../../../system/text.ts";
import type { Status } from "../../frame.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import type { Script } from "./syntax.ts";

/** One object in a pipeline. */
export interface Item {
  /** How it prints, or for a file its resolved path. */
  readonly text: string;
  readonly isFile?: boolean;
  /** It stands for every process of that name. */
  readonly isProcess?: boolean;
  /** Its properties, by their names in lower case. */
  readonly fields?: ReadonlyMap<string, Value>;
  readonly block?: Script;
}

/** PowerShell unrolls arrays wherever it can, so every value is a list here. */
export type Value = readonly Item[];

export const ANYTHING: Value = [{ text: UNKNOWN }];

export const fromTexts = (texts: readonly string[]): Value => texts.map((text) => ({ text }));

export const fromText = (text: string): Value => [{ text }];

export const fromOutput = (output: string): Value => fromTexts(linesOf(withLf(output)));

export const fromStatus = (status: Status): Value =>
  status === undefined ? ANYTHING : fromText(status ? "True" : "False");

export const fromPaths = (paths: readonly string[]): Value => paths.map((text) => ({ text, isFile: true }));

export const textsOf = (value: Value | undefined): string[] => (value ?? []).map(({ text }) => text);

export const textOf = (value: Value | undefined, separator = " "): string => textsOf(value).join(separator);

export function record(entries: readonly (readonly [string, Value])[]): Item {
  const fields = new Map(entries.map(([name, value]) => [name.toLowerCase(), value]));
  return { text: [...fields.values()].map((value) => textOf(value)).join(" "), fields };
}

export function pair(name: string, value: string): Item {
  const fields = new Map([
    ["name", fromText(name)],
    ["key", fromText(name)],
    ["value", fromText(value)],
  ]);
  return { text: `${name} ${value}`, fields };
}

export function truthOf(value: Value): Status {
  if (value.some(({ text }) => !isKnown(text))) return undefined;
  return value.length > 1 || !/^(?:|False|0)$/.test(textOf(value));
}

const PATH_PROPERTIES: Readonly<Record<string, (path: string) => string>> = {
  fullname: String,
  path: String,
  pspath: String,
  providerpath: String,
  name: (path) => posix.basename(path),
  basename: (path) => posix.parse(path).name,
  extension: (path) => /\.[^./]*$/.exec(path)?.[0] ?? "",
  directory: posix.dirname,
  directoryname: posix.dirname,
  parent: posix.dirname,
};

/** Properties that describe a value without giving any of it away. */
const DESCRIPTIVE = /^(?:length|count|linenumber|filename|path|keys|name|\w*id|\w*email|type|version)$/;

export function property(value: Value, spelt: string, { disk, analysis }: Invocation): Value {
  const name = spelt.toLowerCase();
  return value.flatMap(({ text, isFile, fields }) => {
    const field = fields?.get(name);
    if (field) return field;
    if (fields && name === "keys") return fromTexts([...fields.keys()]);
    if (fields || !isFile) return DESCRIPTIVE.test(name) ? ANYTHING : fromText(analysis.taint.blur(text));
    if (name === "psiscontainer") return fromStatus(disk.kind(text) && disk.kind(text) === "folder");
    const derived = Object.hasOwn(PATH_PROPERTIES, name) ? PATH_PROPERTIES[name]?.(text) : undefined;
    return [{ text: derived ?? UNKNOWN, isFile: derived?.includes("/") }];
  });
}
