import { posix } from "node:path";
import { lazy } from "../../system/values.ts";
import { all, any, type Status } from "../frame.ts";
import { isKnown, linesOf, UNKNOWN } from "../marks.ts";
import { captures, foreignRegex, holds, literally, matches, positionOf, sliced } from "../partial-text.ts";
import { byName } from "../tables.ts";
import { pathMethods } from "./path-methods.ts";
import { MAX_ITERATIONS, type Method, type Methods, type Process } from "./process.ts";
import {
  ANYTHING,
  type Arguments,
  boolean,
  flatTexts,
  itemsOf,
  list,
  pairsOf,
  path,
  text,
  textOf,
  texts,
  truthOf,
  type Value,
} from "./values.ts";

/** Members that describe a value without giving any of it away. */
const DESCRIPTIVE =
  /^(?:length|size|count|keys|index|find|indexOf|is\w+|empty\?|nil\?|error|status|returncode|sections|options|has\w*|\w*(?:id|Id|name|email|host|port|region|type|version|user|scheme|protocol|context)|path)$/;

/** `self.name` or `self[name]`. */
export function member(self: Value, name: string, process: Process): Value {
  if (self.type === "map") {
    if (!isKnown(name)) return self.isEnvironment ? ANYTHING : process.blur(self);
    const value = self.isEnvironment ? process.call.scope.get(name) : undefined;
    return value === undefined ? (self.entries.get(name) ?? ANYTHING) : text(value);
  }
  if (self.type === "list" && /^-?\d+$/.test(name)) return self.items.at(+name) ?? process.blur(self.items.at(-1));
  if (self.type === "path") {
    const { dir, base, ext, name: stem } = posix.parse(self.text);
    if (name === "parent") return path(base.includes(UNKNOWN) ? UNKNOWN : dir || ".");
    if (name === "path") return self;
    if (name === "parts") return texts(self.text.split("/"));
    if (name === "suffix") return text(base.includes(UNKNOWN) ? UNKNOWN : ext);
    return name === "name" ? text(base) : name === "stem" ? text(stem) : ANYTHING;
  }
  if (name === "stdout") return self;
  return DESCRIPTIVE.test(name) ? ANYTHING : process.blur(self);
}

export function contains(container: Value, item: Value, { taint }: Process): Status {
  const wanted = textOf(item);
  if (!isKnown(wanted)) return undefined;
  const isText = container.type === "text";
  const test = (clear: string): boolean => (isText ? clear.includes(wanted) : clear === wanted);
  return any(itemsOf(container).map((each) => holds(textOf(each), taint, test)));
}

export const regexOf = (value: Value | undefined): RegExp | undefined =>
  value?.type === "regex" ? value.regex : foreignRegex(textOf(value));

export function match(subject: string, regex: RegExp | undefined, process: Process): Value {
  const { taint } = process;
  const status = matches(subject, taint, regex);
  if (status === false) return boolean(false);
  return regex && status ? texts(captures(subject, taint, regex)) : process.blur(text(subject));
}

/** `replacement` may spell a group as `$1` or as `\1`. */
export const substitute = (subject: string, regex: RegExp | undefined, replacement: string, process: Process): Value =>
  replaced(subject, regex, replacement.replace(/\\(\d)/g, "$$$1"), process);

function replaced(subject: string, regex: RegExp | undefined, replacement: string, process: Process): Value {
  if (!isKnown(replacement)) return process.blur(text(subject + replacement));
  return text(process.taint.filter(subject, (clear) => regex && clear.replace(regex, replacement)));
}

const changed =
  (change: (clear: string) => string): Method =>
  (self, args, process) =>
    args.values.length > 0 ? process.blur(self) : text(process.taint.filter(textOf(self), change));

const affix =
  (test: "startsWith" | "endsWith"): Method =>
  (self, args, { taint }) => {
    const has = (part: string): Status =>
      holds(textOf(self), taint, isKnown(part) ? (clear) => clear[test](part) : undefined);
    return boolean(any(flatTexts(args.values).map(has)));
  };

/** Python replaces every match where the others replace the first. */
const replace =
  (isGlobal: boolean): Method =>
  (self, args, process) => {
    const [pattern] = args.values;
    const flags = (isGlobal || process.language === "python") && args.values.length < 3 ? "g" : "";
    if (pattern?.type !== "regex")
      return replaced(textOf(self), literally(args.text(0), flags), args.text(1).replaceAll("$", "$$$$"), process);
    const { regex } = pattern;
    const flagged = regex && !regex.global ? new RegExp(regex, regex.flags + flags) : regex;
    return substitute(textOf(self), flagged, args.text(1), process);
  };

const textMethods: Methods = {
  "strip trim chomp": changed((clear) => clear.trim()),
  "rstrip trimEnd": changed((clear) => clear.trimEnd()),
  "lstrip trimStart": changed((clear) => clear.trimStart()),
  "lower toLowerCase downcase": changed((clear) => clear.toLowerCase()),
  "upper toUpperCase upcase": changed((clear) => clear.toUpperCase()),
  "toString to_s decode encode read communicate": (self) => self,
  "startswith startsWith start_with?": affix("startsWith"),
  "endswith endsWith end_with?": affix("endsWith"),
  "replace sub": replace(false),
  "replaceAll gsub": replace(true),
  "splitlines lines": (self) => texts(linesOf(textOf(self))),
  split: (self, args, process) => {
    const [separator] = args.values;
    const pieces = textOf(self).split(
      separator?.type === "text" ? separator.text : ((separator && regexOf(separator)) ?? /\s+/),
    );
    const limit = process.language === "python" ? Number(args.text(1, "maxsplit")) : 0;
    if (!(limit > 0 && pieces.length > limit)) return texts(pieces);
    return texts([...pieces.slice(0, limit), pieces.slice(limit).join(args.text(0))]);
  },
  partition: (self, args) => {
    const [first = "", ...rest] = textOf(self).split(args.text(0));
    return texts([first, args.text(0), rest.join(args.text(0))]);
  },
  "slice substring substr": (self, args, { taint }) =>
    text(sliced(textOf(self), taint, +args.text(0), args.values[1] && +args.text(1))),
  "index find indexOf": (self, args) =>
    args.values.length > 1 ? ANYTHING : text(positionOf(args.text(0), textOf(self))),
  "match search": (self, args, process) => match(textOf(self), regexOf(args.values[0]), process),
  format: (self, args) => {
    const left = [...args.values];
    const fill = (_: string, key: string): string =>
      textOf((key ? (args.named.get(key) ?? args.values[+key]) : left.shift()) ?? ANYTHING);
    return text(textOf(self).replace(/\{(\w*)[^}]*\}/g, fill));
  },
  join: (self, { values: [items = ANYTHING] }, process) => text(process.iterate(items).map(textOf).join(textOf(self))),
};

const each = (self: Value, args: Arguments, process: Process): [Value, Value][] => {
  const items = self.type === "map" ? pairsOf(self) : process.iterate(self);
  return items.map((item) => [item, args.callback?.run([item]) ?? item]);
};

const collectionMethods: Methods = {
  "forEach each each_line each_pair map collect flatMap": (self, args, process) =>
    list(each(self, args, process).map(([, result]) => result)),
  "filter select": (self, args, process) =>
    list(each(self, args, process).flatMap(([item, kept]) => (truthOf(kept) === false ? [] : item))),
  reject: (self, args, process) =>
    list(each(self, args, process).flatMap(([item, drops]) => (truthOf(drops) ? [] : item))),
  "some any?": (self, args, process) => boolean(any(each(self, args, process).map(([, result]) => truthOf(result)))),
  "every all?": (self, args, process) => boolean(all(each(self, args, process).map(([, result]) => truthOf(result)))),
  "then finally": (self, args) => args.callback?.run([self]),
  "includes include? has key?": (self, args, process) => boolean(contains(self, args.values[0] ?? ANYTHING, process)),
  "sort sorted reverse copy to_h to_hash to_a inspect": (self) => self,
  "get fetch": (self, args, process) => member(self, args.text(0), process),
  "items entries": (self) => list(pairsOf(self)),
  keys: (self) => (self.type === "map" ? list(itemsOf(self)) : ANYTHING),
  values: (self) => (self.type === "map" ? list([...self.entries.values()]) : self),
};

const listMethods: Methods = {
  join: (self, args) => text(itemsOf(self).map(textOf).join(args.text(0))),
  "append push add extend": (self, args) => {
    if (self.type === "list" && self.items.length < MAX_ITERATIONS) self.items.push(...args.values.flatMap(itemsOf));
    return ANYTHING;
  },
  slice: (self, args) => list(itemsOf(self).slice(+args.text(0) || 0, +args.text(1) || undefined)),
  group: (self, args, process) => member(self, args.text(0) || "0", process),
  first: (self) => itemsOf(self)[0],
};

const regexMethods: Methods = {
  "test exec match search match?": (self, args, process) => match(args.text(0), regexOf(self), process),
  sub: (self, args, process) => substitute(args.text(1), regexOf(self), args.text(0), process),
};

const handleMethods: Methods = {
  "read readline gets toString": (self, _, process) => text(process.contentOf(self)),
  readlines: (self, _, process) => list(process.iterate(self)),
  "write writelines puts print end": (self, args, process) =>
    void process.writeTo(self, flatTexts(args.values).join("")),
  "truncate close": (self, _, process) =>
    void (self.type === "handle" && self.how === "replace" && process.writeTo(self, "")),
  pipe: (self, args, process) => void process.writeTo(args.values[0], process.contentOf(self)),
};

const methods = lazy(
  (): Partial<Record<Value["type"], ReadonlyMap<string, Method>>> => ({
    text: byName(collectionMethods, textMethods),
    list: byName(collectionMethods, listMethods),
    map: byName(collectionMethods),
    regex: byName(regexMethods),
    handle: byName(collectionMethods, handleMethods),
    path: byName(pathMethods),
  }),
);

export const hasMethod = (self: Value, name: string): boolean => methods()[self.type]?.has(name) ?? false;

/** A method that is not described keeps whatever secrets its value holds. */
export function callMethod(self: Value, name: string, args: Arguments, process: Process): Value {
  const own = self.type === "map" ? self.entries.get(name) : undefined;
  if (own?.type === "function") return own.run(args.values);
  const method = methods()[self.type]?.get(name);
  if (method) return method(self, args, process) ?? ANYTHING;
  args.callback?.run([process.blur(self)]);
  return DESCRIPTIVE.test(name) && !args.callback ? ANYTHING : process.blur(self);
}
