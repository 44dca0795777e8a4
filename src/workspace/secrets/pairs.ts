// Reads names and values out of lines in any syntax. People write such files for many parsers, and by hand, so this takes
// every reading that one of them might have. A reading too many only hides a little more.
import type { Variable } from "./dotenv.ts";
import { isStandIn, looksRandom } from "./values.ts";

export interface Pair extends Variable {
  /** All that follows the name, with any quotes. */
  readonly written: string;
}

/** With accented letters and Chinese. A Unicode property would take milliseconds to compile. */
const NAME = String.raw`[A-Za-z_\xc0-\u024f\u4e00-\u9fff][\w.@\xc0-\u024f\u4e00-\u9fff-]{0,100}`;
const EQUALS = "(?:[:+?]?=>?|＝)";

/** What may stand before a line's first name: a comment's or a list's mark, `export`, `$env:` or npm's `//host/:`. */
const LEAD = String.raw`^[\s#;/*-]{0,200}(?:export\s+|\$env:|(?<=//)\S{1,200}?:(?=\w+=))?["']?`;
const FIRST_PAIR = new RegExp(String.raw`${LEAD}(${NAME})["']?[ \t]*(?:${EQUALS}|[:：](?!//))[ \t]*(.*)`, "s");

/** Further along a line: after other words, in minified JSON, or where a missing line end has joined two variables. */
const LATER_NAME = String.raw`(?<=[\s"'{(,;&?$])-{0,2}${NAME}|(?<=[^A-Z_])[A-Z][A-Z\d_]{2,100}(?==)`;
const WORD = String.raw`"[^"]{0,4000}"|'[^']{0,4000}'|[^\s&;]{1,4000}`;
const LATER_PAIR = new RegExp(
  String.raw`(${LATER_NAME})["']?[ \t]{0,9}(?:${EQUALS}|[:：](?=[ \t]*["']|[ \t]+(?:\w+ )?\S{0,99}\d))[ \t]{0,9}(?=(${WORD}))`,
  "g",
);

/** `set -x NAME value`, `setenv NAME value`, or a variable whose `=` was forgotten. */
const WITHOUT_SIGN = /^\s*(?:(?:export|setenv|setx|set(?: -\w+)*)\s+)?([A-Z][A-Z\d_]*)(?:\s+-)?\s+([^\s=:].*)/s;
const ELEMENT = /<([\w.-]{1,100})>([^<]{1,4000})</g;

const QUOTED = /^(["'`])((?:\\.|(?!\1).)*)\1(?=[\s,;#)\]}>/]|$)/s;
const COMMENT = /(?:^|\s)(?:#\s|\/\/\s)|\s[#;]/;
const WRAPPING = /^[\s="'`“”‘’[(]+|(?<![\s"'`“”‘’\]),;\\])[\s"'`“”‘’\]),;\\]+$/g;

const unwrapped = (text: string): string => text.replace(WRAPPING, "");

const pair = (name: string, written: string): Pair => ({
  name,
  written,
  value: QUOTED.exec(written)?.[2] ?? written.split(COMMENT, 1)[0]?.trim() ?? "",
});

function pairsInLine(line: string): Pair[] {
  const [, name, written = ""] = FIRST_PAIR.exec(line) ?? WITHOUT_SIGN.exec(line) ?? [];
  const others = [...line.matchAll(LATER_PAIR), ...line.matchAll(ELEMENT)];
  const all = [
    ...(name ? [pair(name, written.trim())] : []),
    ...others.map(([, key = "", value = ""]) => pair(key, value)),
  ];
  // A block's opening is no value.
  return all.filter(({ value }) => !/^(?:[|>{[][+-]?)?$/.test(value));
}

/** Some formats give a setting's name and its value as two fields, or a block's title and a field. */
const GIVES_NAME = /^(?:name|key)$/i;
const GIVES_VALUE = /^(?:value|default)$/i;
const TITLE = /^\s*(?:variable|output|resource "\w+") "([\w-]+)"/;

export function pairsIn(text: string): Pair[] {
  if (text === "") return [];
  const pairs: Pair[] = [];
  let title: string | undefined;
  for (const line of text.replace(/: [|>][+-]?\r?\n[ \t]+/g, ": ").split(/\r\n?|\n/)) {
    title = TITLE.exec(line)?.[1] ?? title;
    for (const each of pairsInLine(line)) {
      const isSecondField = title !== undefined && GIVES_VALUE.test(each.name);
      if (isSecondField && pairs.at(-1)?.value === title && !looksRandom(title ?? "")) pairs.pop();
      pairs.push(isSecondField ? { ...each, name: title ?? "" } : each);
      if (GIVES_NAME.test(each.name)) title = each.value;
    }
    if (/^\s*\}/.test(line)) title = undefined;
  }
  return pairs;
}

/**
 * What a program might make of a value besides: one parser ends it at a `#` and a shell at a `$` or a space, and a list
 * is split into its items. `isSecret` says whether words in it are worth taking one by one.
 */
export function partsOf(value: string, isSecret: boolean): string[] {
  if (!/[^\w./@+-]/.test(value)) return [];
  if (/^\s*\[?\s*\{/.test(value)) return []; // its fields have names of their own
  const fallback = /^\$\{\w+:?[-=](.+)\}$/.exec(value)?.[1];
  if (fallback) return [fallback];
  const items = value
    .split(isSecret ? /[\s,;|]+/ : /[,;|]/)
    .filter((item) => !/^\s*\w[\w ]{0,30}=[^=]|\s/.test(item.trim()));
  const starts = isStandIn(value)
    ? []
    : [value, ...items].flatMap((item) => [item, ...item.split("#", 1), ...item.split("$", 1)]);
  const afterLabels = items.flatMap((item) => /^[\w-]{1,30}:(?!\/\/)([^:]{8,})$/.exec(item)?.[1] ?? []);
  const parts = /^\$\(|^\{\{|^</.test(value) ? [] : [...starts, ...items, ...afterLabels].map(unwrapped);
  return [...new Set(parts)].filter((part) => part !== "" && part !== value);
}

/** The words of a text that may each be a value with no name. */
export const wordsIn = (text: string): string[] => text.split(/[\s,;]+/).map(unwrapped);
