// "No `console.log`", "do not use `Objects.requireNonNull`", "never put `localhost` in `config/`".
import { escapeRegExp } from "../../effects/glob.ts";
import { isCommand, isOption, isPath, patternOf } from "./code.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, type Group, itemsOf } from "./groups.ts";
import { TEST_PATHS } from "./lexicon.ts";
import { has, is, type Token } from "./tokens.ts";

const SCRIPTS = ["*.{js,jsx,mjs,cjs,ts,tsx,vue,svelte}"];
const TYPESCRIPT = ["*.{ts,tsx,vue,svelte}"];

/** Text that projects often ban from their code, with the files that it means something in and how it is found there. */
const UNWANTED: readonly (readonly [written: RegExp, paths: readonly string[], phrase?: string])[] = [
  [/^console\.\w+/, SCRIPTS],
  [/^(?:\/\/ ?)?(@ts-[\w-]+|eslint-disable|biome-ignore)/, SCRIPTS],
  [/^debugger/, SCRIPTS, String.raw`/^\s*debugger\b/m`],
  [/^as any$/, TYPESCRIPT, String.raw`/\bas any\b/`],
  [/^any$/, TYPESCRIPT, String.raw`/(?:: |\bas |<)any\b(?! [a-z])/`],
  [/^(?:# ?)?(type: ?ignore|noqa)/, ["*.py"]],
  [/^print(?:\(\))?$/, ["*.py"], String.raw`/^\s*print\(/m`],
  [/^(?:dbg|e?println|todo)!/, ["*.rs"]],
  [/^fmt\.Print\w*|^\/\/ ?nolint/, ["*.go"]],
  [/^System\.(?:out|err)\.print\w*/, ["*.{java,kt}"]],
  [/^!important/, ["*.{css,scss,less}"]],
];

const SOURCES = ["*.{js,jsx,mjs,ts,tsx,vue,svelte,py,rb,php,go,rs,java,kt,scala,swift,cs,c,cc,cpp,h,dart,ex}"];

/** A name that could be nothing but code: `a.b`, `a::b`, `call()`, `macro!`, `@Annotation`, `camelCase`. */
const NAME_IN_CODE = /^(?=.{5})(?=.*(?:[a-z](?:\.|::|_)\w|\($|!$|[a-z][A-Z])|@[A-Z])[@.]?[\w.:]+[(!]?$/;

interface Unwanted {
  readonly paths: readonly string[];
  readonly phrase: string;
}

function wellKnown(code: string): Unwanted | undefined {
  for (const [written, paths, phrase] of UNWANTED) {
    const match = written.exec(code);
    if (match) return { paths, phrase: phrase ?? match[1] ?? match[0] };
  }
  return undefined;
}

const withoutArguments = (code: string): string => code.replace(/\((?:\.{3})?\)$/, "(").replace(/!\($/, "!");

function asName(code: string): Unwanted | undefined {
  const name = withoutArguments(code);
  const [start, end] = [/^\w/.test(name) ? "\\b" : "", /\w$/.test(name) ? "\\b" : ""];
  return NAME_IN_CODE.test(name) ? { paths: SOURCES, phrase: `/${start}${escapeRegExp(name)}${end}/` } : undefined;
}

/** "Avoid" and "instead of" state a taste, and under a heading that says when, nothing holds for all code. */
const isAbsolute = ({ rest }: Group, { heading }: Context): boolean =>
  rest.some(({ kind, text }) => kind === "no" && !/avoid|避免/i.test(text)) && !has(heading, "if", "code");

export function textBans(group: Group, context: Context): Draft[] {
  const at = group.rest.findIndex((token) => is(token, "in", "to"));
  const [things, place] = at < 0 ? [group.rest, []] : [group.rest.slice(0, at), group.rest.slice(at)];
  if (has(things, "if", "except", "with", "without") || !arePlain(place, "code", "named", "files", "stuff")) return [];
  const pathsOf = ({ kind, text, paths }: Token): readonly string[] =>
    paths ?? (kind === "code" && isPath(text, true, context) ? [patternOf(text, context)] : []);
  const named = place.flatMap(pathsOf);
  const items = itemsOf({ verbs: [], rest: things }, (token) => token.kind === "code");
  if (!arePlain(items.at(-1)?.after ?? [])) return [];

  return items.flatMap(({ before, object: { text }, after }): Draft[] => {
    if (!arePlain([...before, ...after], "we")) return [];
    const known = wellKnown(text);
    if (!known && (isOption(text) || isCommand(text, false, context) || isPath(text, false, context))) return [];
    if (named.length > 0)
      return known || text.length > 3
        ? [{ paths: named, except: ["*.md"], adds: [known?.phrase ?? withoutArguments(text)] }]
        : [];
    const unwanted = known ?? (isAbsolute(group, context) ? asName(text) : undefined);
    const isOfTests = context.heading.some((word) => /test|spec|测试/i.test(word.text));
    return unwanted
      ? [
          {
            paths: [...unwanted.paths],
            except: [...(isOfTests ? [] : TEST_PATHS), "scripts", "examples"],
            adds: [unwanted.phrase],
          },
        ]
      : [];
  });
}
