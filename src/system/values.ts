import { isOneOf } from "./expected.ts";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Bytes that are no UTF-8 hold no text. */
function mapBytes(bytes: Uint8Array, change: (text: string) => string): Uint8Array {
  const text = new TextDecoder().decode(bytes);
  const changed = text.includes("\uFFFD") ? text : change(text);
  return changed === text ? bytes : Buffer.from(changed);
}

/** Stands for a value inside itself. */
const CIRCULAR = "[circular]";

/** The paths through a dense graph are too many to follow. After this many cycles, no value is entered again. */
const MAX_CYCLES = 1000;

/**
 * A copy of JSON-like data in which every string has been through `change`, and every key through `rename`.
 * A loop's tool may also return bytes, a map, a set, an error, a value such as a date that has a text for its JSON, or a cycle.
 */
export function mapStrings(
  data: unknown,
  change: (text: string, key?: string) => string,
  rename = (key: string): string => key,
): unknown {
  const entered = new Set<unknown>();
  let cycles = 0;

  function map(value: unknown, key?: string): unknown {
    if (typeof value === "string") return change(value, key);
    if (typeof value !== "object" || value === null) return value;
    if (entered.has(value)) {
      cycles++;
      return CIRCULAR;
    }
    entered.add(value);
    const copy = mapInside(value, key);
    if (cycles < MAX_CYCLES) entered.delete(value);
    return copy;
  }

  function mapInside(value: object, key?: string): unknown {
    if (Array.isArray(value)) return value.map((item) => map(item, key));
    if (value instanceof Uint8Array) return mapBytes(value, (text) => change(text, key));
    if (value instanceof Set) return new Set([...value].map((item) => map(item, key)));
    if (value instanceof Map) {
      return new Map(
        [...value].map(([name, item]) => [typeof name === "string" ? rename(name) : name, map(item, key)]),
      );
    }
    const json: unknown = "toJSON" in value && typeof value.toJSON === "function" && value.toJSON();
    if (typeof json === "string") {
      const changed = change(json, key);
      return changed === json ? value : changed;
    }
    const copy = Object.fromEntries(Object.entries(value).map(([name, item]) => [rename(name), map(item, name)]));
    return value instanceof Error ? Object.assign(new Error(change(value.message, "message")), copy) : copy;
  }

  return map(data);
}

/** JSON, also for what a loop's tools may take or return and `JSON.stringify` refuses: a BigInt, or a cycle. */
export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch (error) {
    if (!isOneOf(error, ["TypeError", "RangeError"])) throw error;
    const tree = mapStrings(value, (text) => text);
    return JSON.stringify(tree, (_key, item) => (typeof item === "bigint" ? String(item) : item));
  }
}

/** Computes a value when it is first needed, and only once. */
export function lazy<T>(compute: () => T): () => T {
  let box: { value: T } | undefined;
  return () => {
    box ??= { value: compute() };
    return box.value;
  };
}

/** The set of the words in `text`: a table that reads like a list. */
export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** JSON that is the same for equal data, in whatever order its keys were written. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_key, item) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

/** What lies at the end of some keys in nested data; `undefined` if the way ends sooner. */
export const valueAt = (data: unknown, ...keys: readonly string[]): unknown =>
  keys.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);

/** Every string in nested data, and the keys that `takesKey` picks. */
export function textsIn(value: unknown, takesKey = (_key: string): boolean => false): string[] {
  const strings: string[] = [];
  const keep = (text: string): string => {
    strings.push(text);
    return text;
  };
  mapStrings(value, keep, (key) => (takesKey(key) ? keep(key) : key));
  return strings;
}
