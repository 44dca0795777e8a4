// The brackets at the end of a zsh pattern, as in `*(.N)`, which choose among its matches.
import { Disk } from "../../disk.ts";
import type { Frame } from "../../frame.ts";
import { expandGlob } from "../../glob.ts";
import { modified } from "./modifiers.ts";

/** bash's grammar takes `*(…)` for a pattern of its own. After any other character, `respelt` has put in `@(#q…)`. */
const QUALIFIED = /^(.*?(?<!\\)[*?](?=\()|.*(?=@\(#q))@?\((?:#q)?([^|():]*)(:[^|()]*)?\)$/s;

const KINDS: Readonly<Record<string, string>> = { ".": "file", "/": "folder", "@": "link" };

export interface Qualified {
  readonly matches: string[];
  /** With `N`, a pattern that matches nothing is no error. */
  readonly mayBeEmpty: boolean;
}

/** `undefined` if a pattern has no qualifiers, or the shell is not zsh. One that is not understood gets both readings. */
export function expandQualified(pattern: string, frame: Frame): Qualified | undefined {
  const [, glob, qualifiers = "", modifiers = ""] = QUALIFIED.exec(pattern) ?? [];
  if (glob === undefined || !frame.scope.isZsh()) return undefined;
  const disk = new Disk(frame);
  const isUnderstood = /^[./@ND]*$/.test(qualifiers);
  // After `^` or beside a comma, a letter says something else.
  const kinds = /^[./@ND]*(?=[^,]*$)/.exec(qualifiers)?.[0] ?? "";
  const fits = (path: string): boolean =>
    [...kinds].every(
      (letter) => !KINDS[letter] || (disk.kind(path, { follow: false }) ?? KINDS[letter]) === KINDS[letter],
    );
  if (/(?:^|[,^.@/ND])(?:e[^\w\s]|\+\w)/.test(qualifiers)) frame.analysis.emit({ kind: "unreadable", why: "syntax" });
  if (!isUnderstood && frame.analysis.reading.assumes(`nothing fits (${qualifiers})`))
    return { matches: [], mayBeEmpty: true };
  const matches = expandGlob(glob, disk, { dotfiles: qualifiers.includes("D") || frame.scope.options.has("dotglob") });
  return {
    matches: matches.filter(fits).map((path) => modified(path, modifiers, frame)),
    mayBeEmpty: qualifiers.includes("N"),
  };
}
