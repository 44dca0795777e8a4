import type { WriteMode } from "../disk.ts";
import type { Status } from "../frame.ts";
import { isKnown, UNKNOWN } from "../marks.ts";

export interface Handle {
  readonly type: "handle";
  readonly path: string;
  /** How the next write changes the file; `undefined` if it is open for reading. */
  how: WriteMode | undefined;
}

/** Something that the code names and does not define, such as `os.path.join`. A call leaves `()` in the name. */
export interface Reference {
  readonly type: "reference";
  readonly name: string;
  /** The first text that a call along the way was given: for a client, its address. */
  readonly subject?: string;
}

export type Value =
  /** Strings and numbers, and with `UNKNOWN` anything at all. A `path` is Python's `Path` or Ruby's `Pathname`. */
  | { readonly type: "text" | "path"; readonly text: string }
  | { readonly type: "boolean"; readonly truth: boolean }
  | { readonly type: "list"; readonly items: Value[] }
  | { readonly type: "map"; readonly entries: Map<string, Value>; readonly isEnvironment?: boolean }
  | { readonly type: "regex"; readonly regex: RegExp | undefined }
  | { readonly type: "function"; readonly run: (args: readonly Value[]) => Value }
  | Handle
  | Reference;

export const text = (content: string): Value => ({ type: "text", text: content });

export const path = (spelt: string): Value => ({ type: "path", text: spelt });

export const list = (items: Value[]): Value => ({ type: "list", items });

export const texts = (contents: readonly string[]): Value => list(contents.map(text));

export const map = (entries: Iterable<readonly [string, Value]>): Value => ({ type: "map", entries: new Map(entries) });

export const ANYTHING: Value = { type: "text", text: UNKNOWN };

export const boolean = (truth: Status): Value => (truth === undefined ? ANYTHING : { type: "boolean", truth });

export function dictionary(pairs: readonly (readonly [string, string])[], isEnvironment = false): Value {
  return { type: "map", entries: new Map(pairs.map(([key, value]) => [key, text(value)])), isEnvironment };
}

/** A value as text. Only strings and paths are exact; anything else is unknown, but shows the secrets in it. */
export const textOf = (value: Value | undefined): string => textAt(0, value);

function textAt(depth: number, value: Value | undefined): string {
  if (value === undefined) return "";
  if (value.type === "text" || value.type === "path") return value.text;
  if (depth > 4) return UNKNOWN;
  if (value.type === "list") return UNKNOWN + value.items.map((item) => textAt(depth + 1, item)).join(" ");
  if (value.type !== "map") return UNKNOWN;
  return UNKNOWN + [...value.entries].map(([key, item]) => `${key}=${textAt(depth + 1, item)}\n`).join("");
}

/** What a loop over a value sees. */
export function itemsOf(value: Value | undefined): Value[] {
  if (value?.type === "list") return [...value.items];
  return value?.type === "map" ? [...value.entries.keys()].map(text) : value ? [value] : [];
}

export const pairsOf = (value: Value | undefined): Value[] =>
  value?.type === "map"
    ? [...value.entries].map(([key, item]) => list([text(key), item]))
    : [list([ANYTHING, value ?? ANYTHING])];

/** The strings of arguments that may each be one or a list. */
export const flatTexts = (values: readonly Value[]): string[] =>
  values.flatMap((value) => (value.type === "map" ? [] : itemsOf(value).map(textOf)));

export function truthOf(value: Value): Status {
  if (value.type === "boolean") return value.truth;
  // Empty lists and zero are true in some languages and false in others.
  if (value.type === "list")
    return value.items.some((item) => item.type !== "text" || item.text !== UNKNOWN) || undefined;
  if (value.type !== "text" || value.text === "0") return undefined;
  return isKnown(value.text) ? value.text !== "" : value.text.replaceAll(UNKNOWN, "") !== "" || undefined;
}

/** The arguments of a call. */
export class Arguments {
  readonly values: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;

  constructor(values: readonly Value[], named: ReadonlyMap<string, Value> = new Map()) {
    this.values = values;
    this.named = named;
  }

  /** A keyword argument, or that property of an options object. */
  option(name: string): Value | undefined {
    const options = this.values.findLast((value) => value.type === "map" && value.entries.has(name));
    return this.named.get(name) ?? (options?.type === "map" ? options.entries.get(name) : undefined);
  }

  isOn(name: string): boolean {
    const value = this.option(name);
    return value !== undefined && truthOf(value) !== false;
  }

  /** The argument at a position, or the one that goes by `name`. */
  text(index: number, name = ""): string {
    return textOf(this.named.get(name) ?? this.values[index]);
  }

  get callback(): Extract<Value, { type: "function" }> | undefined {
    return this.values.findLast((value) => value.type === "function");
  }
}
