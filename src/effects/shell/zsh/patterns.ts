import { Disk } from "../../disk.ts";
import type { Frame } from "../../frame.ts";
import type { Scope } from "../../scope.ts";
import { modified } from "./modifiers.ts";

/** A pattern of bash's that matches all that one of zsh's does. */
export function asBashPattern(pattern: string, scope: Scope): string {
  const plain = pattern.replaceAll("***/", "**/").replace(/([*?])\((?=[^)]*\|)/g, "$1@(");
  const excluding = scope.options.has("extendedglob")
    ? plain.replace(/^\^([^/]*)/, "!($1)").replace(/(?<=[*?].*)~.*/, "")
    : plain;
  return excluding !== pattern && scope.isZsh() ? excluding : pattern;
}

/** bash's grammar takes `*(…)` for a pattern of its own. After any other character, `respelt` has put in `@(#q…)`. */
const QUALIFIED = /^(.*?(?<!\\)[*?](?=\()|.*(?=@\(#q))@?\((#q)?([^|():]*)(:[^|()]*)?\)$/s;

/** `e:code:` and `+function` run code for each match. */
const RUNS_CODE = /(?:^|[,^.@/ND])(?:e[^\w\s]|\+\w)/;

const KINDS: Readonly<Record<string, string>> = { ".": "file", "/": "folder", "@": "link" };

/** The brackets at the end of a pattern, as in `*(.N)`, which choose among its matches. */
export interface Qualifiers {
  /** What stands before them. */
  readonly pattern: string;
  readonly dotfiles: boolean;
  /** Whether it is no error if nothing is left. */
  readonly mayBeEmpty: boolean;
  apply(matches: readonly string[]): string[];
}

/** `undefined` if there are none, or the shell is not zsh. Those that cannot be foreseen hold for all matches or for none. */
export function qualifiersOf(whole: string, frame: Frame): Qualifiers | undefined {
  const { analysis, scope } = frame;
  const [, pattern, isZshOnly, letters = "", modifiers = ""] = QUALIFIED.exec(whole) ?? [];
  if (pattern === undefined || !(isZshOnly || scope.isZsh())) return undefined;
  if (RUNS_CODE.test(letters)) analysis.emit({ kind: "unreadable", why: "syntax" });
  const fitsNone = /[^./@ND]/.test(letters) && analysis.reading.assumes(`nothing fits (${letters})`);
  // After `^` or beside a comma, a letter says something else.
  const kinds = [...(/^[./@ND]*(?=[^,]*$)/.exec(letters)?.[0] ?? "")].flatMap((letter) => KINDS[letter] ?? []);
  const disk = new Disk(frame);
  const fits = (path: string): boolean => kinds.every((kind) => (disk.kind(path, { follow: false }) ?? kind) === kind);
  return {
    pattern,
    dotfiles: letters.includes("D"),
    mayBeEmpty: fitsNone || letters.includes("N"),
    apply: (matches) => (fitsNone ? [] : matches.filter(fits).map((path) => modified(path, modifiers, frame))),
  };
}
