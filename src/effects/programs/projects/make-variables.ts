import { basename, dirname, resolve } from "node:path";
import { escapeGlob, escapeRegExp, expandGlob } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";

type Locals = Readonly<Record<string, string>>;

const ASSIGNMENT = /^((?:(?:export|override)\s+)*)([^\s:=+?!]+)\s*(:{0,3}|[+?!])=\s*(.*)$/s;
const DEFAULTS = { RM: "rm -f", MAKE: "make", CC: "cc", CXX: "c++", AR: "ar", SHELL: "/bin/sh" };
const MAX_DEPTH = 30;
/** Past this, variables are unknown: a generated makefile must not use up the time that a call has. */
const MAX_EXPANSIONS = 20_000;

export const wordsIn = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Where the bracket that opens at `start` closes. */
export function closingBracket(text: string, start: number): number {
  const [open, close] = text[start] === "(" ? "()" : "{}";
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at;
  }
  return text.length;
}

/** Splits at a character wherever it is outside brackets. */
export function splitOutside(text: string, separator: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "(" || text[at] === "{") at = closingBracket(text, at);
    else if (text[at] === separator) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)];
}

/** What `%` stands for when a word matches a pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const match = new RegExp(`^${escapeRegExp(pattern).replace("%", "(.*)")}$`).exec(word);
  return match ? (match[1] ?? "") : undefined;
}

const eachWord = (text: string, change: (word: string) => string): string => wordsIn(text).map(change).join(" ");

const substitute = (from: string, to: string, text: string): string =>
  eachWord(text, (word) => {
    const stem = stemOf(from.trim(), word);
    return stem === undefined ? word : to.trim().replace("%", () => stem);
  });

const select = (patterns: string, text: string, wanted: boolean): string =>
  wordsIn(text)
    .filter((word) => wordsIn(patterns).some((pattern) => stemOf(pattern, word) !== undefined) === wanted)
    .join(" ");

/** The functions that only work on text. */
const FUNCTIONS = new Map<string, (a: string, b: string, c: string) => string>([
  ["subst", (from, to, text) => text.replaceAll(from, () => to)],
  ["patsubst", substitute],
  ["filter", (patterns, text) => select(patterns, text, true)],
  ["filter-out", (patterns, text) => select(patterns, text, false)],
  ["findstring", (part, text) => (text.includes(part) ? part : isKnown(text) ? "" : UNKNOWN)],
  ["addprefix", (start, text) => eachWord(text, (word) => start.trim() + word)],
  ["addsuffix", (end, text) => eachWord(text, (word) => word + end.trim())],
  ["strip", (text) => wordsIn(text).join(" ")],
  ["sort", (text) => [...new Set(wordsIn(text))].sort().join(" ")],
  ["firstword", (text) => wordsIn(text)[0] ?? ""],
  ["lastword", (text) => wordsIn(text).at(-1) ?? ""],
  ["dir", (text) => eachWord(text, (word) => (isKnown(word) ? `${dirname(`${word}_`)}/` : UNKNOWN))],
  ["notdir", (text) => eachWord(text, (word) => basename(word))],
  ["basename", (text) => eachWord(text, (word) => word.replace(/\.[^./]*$/, ""))],
  ["or", (a, b, c) => a.trim() || b.trim() || c.trim()],
  ["info", () => ""],
  ["warning", () => ""],
]);

/** Make's variables, and the expansion of text that uses them. What cannot be worked out is `UNKNOWN`. */
export class MakeVariables {
  readonly #call: Invocation;
  readonly #folder: string;
  /** Unexpanded text. In a value that is already expanded, each `$` is doubled. */
  readonly #values = new Map<string, string>(Object.entries(DEFAULTS));
  readonly #fixed = new Set<string>();
  readonly #exported = new Set<string>();
  #exportsAll = false;
  #isOpen = false;
  #depth = 0;
  #expansions = 0;

  constructor(call: Invocation, folder: string) {
    this.#call = call;
    this.#folder = folder;
    this.fix("CURDIR", folder);
  }

  /** Sets a variable that the makefile cannot change, as the command line does. */
  fix(name: string, value: string): void {
    this.#values.set(name, value);
    this.#fixed.add(name);
  }

  /** Says that text which cannot be read may have set any variable. */
  leaveOpen(): void {
    this.#isOpen = true;
  }

  /** Returns false if the line is neither an assignment nor an `export`. */
  assign(line: string): boolean {
    const [, keywords = "", spelt, operator, text = ""] = ASSIGNMENT.exec(line) ?? [];
    if (spelt === undefined) {
      if (!/^export(?:\s|$)/.test(line)) return false;
      const names = wordsIn(this.expand(line.slice("export".length)));
      this.#exportsAll ||= names.length === 0 || !names.every(isKnown);
      for (const name of names) this.#exported.add(name);
      return true;
    }
    const name = this.expand(spelt);
    if (keywords.includes("export")) this.#exported.add(name);
    if (this.#fixed.has(name) && !keywords.includes("override")) return true;
    const before = this.#values.get(name) ?? this.#inherited(name);
    if (operator === "") this.#values.set(name, text);
    else if (operator === "?") this.#values.set(name, before !== undefined && isKnown(before) ? before : text);
    else if (operator === "+") this.#values.set(name, `${before ?? ""} ${text}`.trim());
    else this.#values.set(name, this.expand(operator === "!" ? `$(shell ${text})` : text).replaceAll("$", "$$$$"));
    return true;
  }

  /** The variables that recipes find in their environment. */
  environment(): Record<string, string> {
    const names = [...this.#values.keys()].filter((name) => this.#exportsAll || this.#exported.has(name));
    return Object.fromEntries(names.map((name) => [name, this.#lookUp(name, {})]));
  }

  expand(text: string, locals: Locals = {}): string {
    let output = "";
    let at = 0;
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const next = text[dollar + 1] ?? "";
      const end = next === "(" || next === "{" ? closingBracket(text, dollar + 1) : dollar + 1;
      const reference = end > dollar + 1 ? text.slice(dollar + 2, end) : next;
      output += text.slice(at, dollar) + (next === "$" ? "$" : this.#resolve(reference, locals));
      at = end + 1;
    }
    return output + text.slice(at);
  }

  #resolve(reference: string, locals: Locals): string {
    if (this.#depth >= MAX_DEPTH || ++this.#expansions > MAX_EXPANSIONS) return UNKNOWN;
    this.#depth++;
    const [, name, rest = ""] = /^([a-z-]+)\s+(.*)$/s.exec(reference) ?? [];
    const text = name ? this.#apply(name, rest, locals) : this.#variable(this.expand(reference, locals), locals);
    this.#depth--;
    return text;
  }

  /** `NAME` or `NAME:.c=.o`. */
  #variable(reference: string, locals: Locals): string {
    const [, name = reference, from, to = ""] = /^([^:]+):([^=]*)=(.*)$/s.exec(reference) ?? [];
    const value = this.#lookUp(name, locals);
    if (from === undefined) return value;
    return from.includes("%") ? substitute(from, to, value) : substitute(`%${from}`, `%${to}`, value);
  }

  #lookUp(name: string, locals: Locals): string {
    if (Object.hasOwn(locals, name)) return locals[name] ?? "";
    const text = this.#values.get(name);
    if (text !== undefined) return this.expand(text, locals);
    return this.#inherited(name) ?? (this.#isOpen || !isKnown(name) ? UNKNOWN : "");
  }

  #inherited(name: string): string | undefined {
    return name === "PWD" ? this.#folder : this.#call.scope.get(name);
  }

  #apply(name: string, text: string, locals: Locals): string {
    const call = this.#call;
    const parts = splitOutside(text, ",");
    const part = (index: number, more: Locals = {}): string => this.expand(parts[index] ?? "", { ...locals, ...more });
    switch (name) {
      case "shell": {
        const source = this.expand(text, locals);
        return wordsIn(call.capture((stdout) => call.script(source, { cwd: this.#folder, stdout }))).join(" ");
      }
      case "wildcard":
        return eachWord(part(0), (pattern) => this.#matches(pattern).join(" "));
      case "abspath":
      case "realpath":
        return eachWord(part(0), (path) => (isKnown(path) ? resolve(this.#folder, path) : path));
      case "if": {
        const condition = part(0).trim();
        return isKnown(condition) ? part(condition ? 1 : 2) : UNKNOWN;
      }
      case "foreach":
        return eachWord(part(1), (word) => part(2, { [part(0).trim()]: word }));
      case "call":
        return this.#lookUp(part(0).trim(), { ...locals, ...Object.fromEntries(parts.map((_, at) => [at, part(at)])) });
      case "eval":
        if (!this.assign(part(0).trim())) this.leaveOpen();
        return "";
      default:
        return FUNCTIONS.get(name)?.(part(0), part(1), part(2)) ?? UNKNOWN;
    }
  }

  #matches(pattern: string): string[] {
    if (!isKnown(pattern)) return [pattern];
    const base = pattern.startsWith("/") ? "" : `${this.#folder}/`;
    return expandGlob(escapeGlob(base) + pattern, this.#call.disk).map((path) => path.slice(base.length));
  }
}
