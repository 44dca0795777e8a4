import { regexOf } from "../system/expected.ts";
import { isKnown, UNKNOWN } from "./marks.ts";

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Makes text match only itself in a shell pattern. */
export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]()|]/g, "\\$&");

const unescapeGlob = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");

export const isGlob = (pattern: string): boolean => /[*?]|\[.+\]|[+@!]\(/.test(pattern.replace(/\\./gs, "_"));

const CLASSES: Readonly<Record<string, string>> = {
  alpha: "A-Za-z",
  digit: "0-9",
  alnum: "A-Za-z0-9",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  xdigit: "0-9A-Fa-f",
  punct: "!-\\/:-@\\[-`{-~",
  print: " -~",
  graph: "!-~",
};

/** The inside of a POSIX bracket expression, as the inside of a JavaScript one. */
export const bracketBody = (body: string): string =>
  body.replace(/\[:(\w+):\]|[\\\][]/g, (found, name: string | undefined) =>
    name ? (CLASSES[name] ?? "\\s\\S") : `\\${found}`,
  );

const TOKEN = /\\(.)|([?*+@!])\(((?:[^()]|\([^()]*\))*)\)|\[([!^]?)(\]?(?:\[:\w+:\]|[^\]])*)\]|(.)/gs;

/** A shell pattern as the source of a regular expression. `*` also matches `/`, as in `case`. */
export function globSource(pattern: string): string {
  return pattern.replace(TOKEN, (whole, escaped, operator, choices, negated, body, char, offset: number) => {
    if (operator) {
      const group = `(?:${choices.split("|").map(globSource).join("|")})`;
      const rest = globSource(pattern.slice(offset + whole.length));
      return operator === "!" ? `(?!${group}${rest}$).*` : group + (operator === "@" ? "" : operator);
    }
    if (body) return `[${negated ? "^" : ""}${bracketBody(body)}]`;
    if (char === "*" || char === UNKNOWN) return ".*";
    return char === "?" ? "." : escapeRegExp(escaped ?? whole);
  });
}

export function globMatcher(pattern: string, { ignoreCase = false } = {}): (text: string) => boolean {
  const regex = regexOf(`^${globSource(pattern)}$`, ignoreCase ? "is" : "s");
  // There is none for a range that runs backwards, which a shell takes literally too.
  return (text) => regex?.test(text) ?? text === pattern;
}

export interface Listable {
  entries(dir: string): [name: string, kind: string][];
  kind(path: string, options?: { follow: boolean }): string | undefined;
  isDisposable(path: string): boolean;
}

const MAX_MATCHES = 5000;
const MAX_NAMES = 50_000;

/**
 * The paths that a pattern matches, spelt as it spells them. Where there are too many, one path with an unknown
 * ending stands for them all. `**` descends, as it does in zsh, but not into disposable folders.
 */
export function expandGlob(pattern: string, disk: Listable, { dotfiles = false, ignoreCase = false } = {}): string[] {
  const steps = pattern.split("/");
  let prefixes = [""];
  let names = 0;
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const slash = isLast ? "" : "/";
    if (!isGlob(step) && isKnown(step)) {
      prefixes = prefixes.map((prefix) => prefix + unescapeGlob(step) + slash);
      continue;
    }
    const matches = globMatcher(step, { ignoreCase });
    const shows = (name: string): boolean => dotfiles || !name.startsWith(".") || /^\\?\./.test(step);
    const found: string[] = [];
    const isTooMuch = (): boolean => found.length > MAX_MATCHES || names > MAX_NAMES;
    const visit = (prefix: string): void => {
      if (isTooMuch()) return;
      if (step === "**" && !isLast) found.push(prefix);
      for (const [name, kind] of disk.entries(prefix || ".")) {
        names++;
        if (isTooMuch()) return;
        if (!shows(name) || !matches(name)) continue;
        if (isLast) found.push(prefix + name);
        else if ((kind === "link" && step !== "**" ? disk.kind(prefix + name) : kind) !== "folder") continue;
        else if (step !== "**") found.push(`${prefix}${name}/`);
        else if (!disk.isDisposable(prefix + name)) visit(`${prefix}${name}/`);
      }
    };
    prefixes.forEach(visit);
    if (isTooMuch()) {
      const fixed = steps.slice(0, Math.max(steps.findIndex(isGlob), 0));
      return [[...fixed.map(unescapeGlob), UNKNOWN].join("/").replace(/^\uFDD0/, `./${UNKNOWN}`)];
    }
    prefixes = found;
  }
  return prefixes.filter((path) => path !== "" && disk.kind(path, { follow: false }));
}
