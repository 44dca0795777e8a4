// The forms of `$…` that only zsh has, or that it reads otherwise than bash does.
import type { Frame } from "../../frame.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { MODIFIER, modified } from "./modifiers.ts";

const SUBSCRIPT = String.raw`\[([-+$\w{}]+)(?:,([-+$\w{}]+))?\]`;
const NAME = String.raw`([=~^]*)([A-Za-z_]\w*|\d)`;

/** `$=words`, `$list[2]`, `$file:h`. The first two alternatives are what nothing is expanded in. */
const BARE = new RegExp(String.raw`\\.|'[^']*'|\$(${NAME}(?:${SUBSCRIPT})?(?:${MODIFIER})*)`, "gs");
const BRACED = new RegExp(String.raw`^\$\{${NAME}(?:${SUBSCRIPT})?((?:${MODIFIER})*)\}$`, "s");

/** A word with each of zsh's own forms in braces, where bash's grammar finds its end. */
export const withBraces = (word: string): string =>
  word.replace(BARE, (whole, inner?: string) => (inner === undefined || /^\w+$/.test(inner) ? whole : `\${${inner}}`));

export interface ZshParameter {
  readonly items: readonly string[];
  /** zsh splits a value into words only with `=`, and takes it for a pattern only with `~`. */
  readonly flags: string;
}

/** Subscripts count from 1, or back from -1. Those of a plain variable pick characters. */
function subscripted(items: readonly string[], isArray: boolean, first: number, last: number): readonly string[] {
  const cut = <T extends string | readonly string[]>(all: T): T =>
    all.slice(first > 0 ? first - 1 : first, last < 0 ? all.length + last + 1 : last) as T;
  return items.every(isKnown) && !Number.isNaN(first + last)
    ? isArray
      ? cut(items)
      : items.map(cut)
    : [UNKNOWN, ...items];
}

/**
 * What `$name` or `${name…}` is to zsh; `undefined` if the shell is not zsh, or if that makes no difference.
 * `lookUp` gives a parameter's items.
 */
export function zshParameter(
  text: string,
  frame: Frame,
  lookUp: (name: string) => readonly string[] | undefined,
): ZshParameter | undefined {
  const [, flags = "", name, first, last = first, modifiers = ""] =
    BRACED.exec(text.replace(/^\$(\w+)$/, "${$1}")) ?? [];
  if (name === undefined) return undefined;
  const all = lookUp(name) ?? [];
  const isPlain = flags + modifiers === "" && first === undefined && all.length < 2;
  if (isPlain || !frame.scope.isZsh()) return undefined;
  const numberIn = (text = ""): number => Number(/^-?\d+$/.test(text) ? text : lookUp(text.replace(/[${}]/g, ""))?.[0]);
  const chosen =
    first === undefined ? all : subscripted(all, frame.scope.isArray(name), numberIn(first), numberIn(last));
  return { items: (chosen.length > 0 ? chosen : [""]).map((item) => modified(item, modifiers, frame)), flags };
}
