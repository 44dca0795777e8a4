// Turns a sentence into the words of the lexicon, pieces of code, and words that are unknown.
import { SINGLE_PURPOSE, TOOL_NAMES } from "../../effects/programs/alternatives.ts";
import { isVerbOf } from "../../effects/programs/command-line.ts";
import type { Act } from "../../engine/effects.ts";
import { lazy } from "../../system/values.ts";
import { ACT_WORDS, NAMED_COMMANDS, NAMED_PATHS, WORDS } from "./lexicon.ts";

/** `code` is in backticks or looks as if it should be, a `quote` is in quotation marks, and an `aside` is in brackets. */
export type Kind =
  keyof typeof WORDS | "act" | "named" | "code" | "quote" | "aside" | "comma" | "colon" | "break" | "unknown";

export interface Token {
  readonly kind: Kind;
  readonly text: string;
  readonly act?: Act;
  /** Of a `named` kind of file. */
  readonly paths?: readonly string[];
  /** Of `code` that was said in other words. */
  readonly command?: string;
  /** Of an `aside`. */
  readonly inside?: readonly Token[];
}

export const is = (token: Token | undefined, ...kinds: Kind[]): boolean =>
  token !== undefined && kinds.includes(token.kind);

export const has = (tokens: readonly Token[], ...kinds: Kind[]): boolean => tokens.some((token) => is(token, ...kinds));

/** A phrase does not end in the middle of an English word. */
const WORD_END = String.raw`(?!(?<=\w)(?:\w|['-]\w))`;

function patternOf(phrases: string): RegExp {
  const longestFirst = phrases.split(/,\s+/).sort((a, b) => b.length - a.length);
  return new RegExp(`(?:${longestFirst.join("|")})${WORD_END}`, "iy");
}

const ENTRIES = lazy((): [RegExp, Omit<Token, "text">][] =>
  [
    ...Object.entries(ACT_WORDS).map(([act, phrases]) => [phrases, { kind: "act", act: act as Act }] as const),
    ...Object.entries(NAMED_PATHS).map(([phrases, paths]) => [phrases, { kind: "named", paths }] as const),
    ...Object.entries(NAMED_COMMANDS).map(([phrases, command]) => [phrases, { kind: "code", command }] as const),
    ...Object.entries(WORDS).map(([kind, phrases]) => [phrases, { kind: kind as Kind }] as const),
  ].map(([phrases, token]) => [patternOf(phrases), token]),
);

const ENCLOSED: readonly (readonly [RegExp, Kind])[] = [
  [/(`+) ?(.+?) ?\1/y, "code"],
  [/(")([^"]+)"|(“)([^”]+)”|(「)([^」]+)」|(?<!\w)(')([^']+)'(?!\w)/y, "quote"],
  [/([(（])((?:`[^`]*`|[^()（）`])*)[)）]/y, "aside"],
];

const NAME = String.raw`[\w@*~-]`;
const EXTENSION = String.raw`\.(?:[a-z][a-z\d]{1,7}|[ch*])`;

/** `--force`, `src/gen/`, `docs/**`, `package.json` and `.env`, written without backticks. */
const BARE_CODE = new RegExp(
  [
    String.raw`--[a-z][\w-]*(?:=\S+)?`,
    String.raw`[.~]{0,2}\/?(?:${NAME}[\w.*-]*\/)+(?:[\w.*-]*[\w*]|\.{3})?`,
    String.raw`${NAME}*(?:\.[\w*-]+)*${EXTENSION}(?!\w)`,
    String.raw`\.[a-z][\w-]+`,
  ].join("|"),
  "iy",
);

const PUNCTUATION: readonly (readonly [RegExp, Kind])[] = [
  [/,/y, "comma"],
  [/[:：]/y, "colon"],
  [/[;；，。！？|→—–]+|[.!?]+(?= |$)|(?<= )(?:--?|->|=>)(?= )/y, "break"],
  [/[\w'-]*\w|\p{L}/uy, "unknown"],
];

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A command without backticks: a tool's name, and as many words as are plainly its own. */
function bareCommandAt(text: string, at: number): string | undefined {
  const [first = "", ...words] = matchAt(/[\w-]+(?: [\w:.=-]*[\w])*/y, text, at)?.[0].split(" ") ?? [];
  const program = first.toLowerCase();
  const isRun = /(?:run|运行|执行|跑) ?$/i.test(text.slice(Math.max(at - 4, 0), at));
  const takesTask = isRun && /^(?:make|just|go|npm|pnpm|yarn)$/.test(program);
  if (!TOOL_NAMES.has(program) && !takesTask) return undefined;
  const isOwn = (word: string, index: number): boolean =>
    /^--?[a-z]/i.test(word) ||
    (index === 0 && (isVerbOf(program, word) || (takesTask && !/^(?:or|and|here|in|yet|at)$/.test(word)))) ||
    (index === 1 && words[0] === "run");
  const end = words.findIndex((word, index) => !isOwn(word, index));
  return [program, ...words.slice(0, end < 0 ? undefined : end)].join(" ");
}

/** "and/or", "npm/yarn/bun" and "Node.js" are no paths. `exists` says whether the project has one. */
function isBareCode(word: string, exists: (path: string) => boolean): boolean {
  const isProse =
    /^(?:e\.g|i\.e|[A-Z]\w*\.js)$/.test(word) ||
    (/^\w+\/\w/.test(word) && word.split("/").some((part) => SINGLE_PURPOSE.has(part)));
  return !isProse && (/[.*]|^-|\/$/.test(word) || exists(word.replace(/(?<=.)\/.*/, "")));
}

function tokenAt(text: string, at: number, exists: (path: string) => boolean): [Token | undefined, number] {
  for (const [pattern, kind] of ENCLOSED) {
    const match = matchAt(pattern, text, at);
    const inner = match?.slice(1).findLast((group) => group !== undefined) ?? "";
    if (match)
      return [{ kind, text: inner, ...(kind === "aside" && { inside: tokensOf(inner, exists) }) }, match[0].length];
  }
  const [code, command] = [matchAt(BARE_CODE, text, at)?.[0], bareCommandAt(text, at)];
  const candidates: Token[] = [
    ...ENTRIES().flatMap(
      ([pattern, token]) => matchAt(pattern, text, at)?.map((word) => ({ ...token, text: word })) ?? [],
    ),
    ...(command ? [{ kind: "code" as const, text: command }] : []),
    ...(code && isBareCode(code, exists) ? [{ kind: "code" as const, text: code }] : []),
    ...PUNCTUATION.flatMap(
      ([pattern, kind]) => matchAt(pattern, text, at)?.map((word) => ({ kind, text: word })) ?? [],
    ),
  ];
  // An unknown word is only what nothing else begins: "auto-commit" is two known ones.
  const known = candidates.filter(({ kind }) => kind !== "unknown");
  const [longest] = (known.length > 0 ? known : candidates).sort((a, b) => b.text.length - a.text.length);
  return [longest, longest?.text.length || 1];
}

/** In "`.snap` files" the name is an ending. */
const KIND_OF_FILE = /`(\.(?!env)[a-z]{2,5})`(?= files)/g;

export function tokensOf(sentence: string, exists: (path: string) => boolean): Token[] {
  const text = sentence.replace(/\s+/g, " ").replaceAll("’", "'").replace(KIND_OF_FILE, "`*$1`");
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const [token, length] = text[at] === " " ? [undefined, 1] : tokenAt(text, at, exists);
    if (token) tokens.push(token.command ? { ...token, text: token.command } : token);
    at += length;
  }
  return tokens;
}
