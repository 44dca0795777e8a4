// "Do not edit `dist/`", "never commit `.env`", "no `console.log`".
import { basename } from "node:path";
import type { FileAction } from "../../engine/effects.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import { isPath, patternOf } from "./code.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, exceptionsOf, type Group, hasVerb, type Item, itemsOf } from "./groups.ts";
import { has, is, type Kind, type Token } from "./tokens.ts";

/** Words that describe a path and narrow nothing. */
const DESCRIBING: readonly Kind[] = ["files", "stuff", "generated", "existing", "we"];

/** Folders that hold the work itself, so that "generated files in `src/`" cannot mean all of one. */
const WORK_FOLDER =
  /^(?:\.\/|\*\*\/)?(?:src|lib|apps?|packages|pkg|internal|crates|tests?|docs|frontend|backend|web|api)$/;

/** A program makes these, so deleting them and building them again is no edit. */
const MADE_BY_PROGRAM =
  /(?:^|[/._-])(?:dist|build|out|target|gen|generated|node_modules|lockb?|sum|pb|g|snap)(?:$|[/._-])/;

export const samplePath = (pattern: string): string =>
  pattern
    .replace(/^\.?\/|\*\*\//g, "")
    .replace(/\{([^,}]*)[^}]*\}/g, "$1")
    .replace(/\*+/g, "x");

function actionsOf(group: Group, paths: readonly string[], isMade: boolean): FileAction[] {
  const isOld = has(group.rest, "existing") || (!isMade && paths.some((path) => /migrat/.test(path)));
  const changes: FileAction[] = isOld ? ["edit", "delete"] : isMade ? ["edit", "create"] : ["edit", "create", "delete"];
  const actions = group.verbs.flatMap(({ kind, act }): FileAction[] => {
    if (kind === "edit") return changes;
    if (kind === "touch") return isMade || has(group.rest, "existing") ? changes : ["edit", "create", "delete"];
    if (kind === "add" && hasVerb(group, "act")) return ["commit"];
    if (kind === "create" || kind === "add") return ["create"];
    if (kind === "delete" || kind === "read") return [kind];
    return act === "commit" || act === "stage" ? ["commit"] : [];
  });
  return [...new Set(actions)];
}

/** Whether the words around a path leave all of it, and not only "the version in" it or "its exports". */
function meansAll({ before, object, after }: Item, pattern: string): boolean {
  const tail = after.filter((token) => !is(token, "named"));
  if (!arePlain(tail, ...DESCRIBING) || has(before, "from", "with", "without", "if")) return false;
  if (object.kind === "named") return arePlain(before, ...DESCRIBING);
  if (arePlain(before, "files", "stuff", "existing", "we") && !has(after, "generated")) return true;
  if (WORK_FOLDER.test(pattern) || (has(after, "generated") && !MADE_BY_PROGRAM.test(pattern))) return false;
  if (has(before, "generated") && /\w\/\w/.test(pattern)) return true;
  const link = before.findLastIndex((token) => is(token, "in", "to") || token.text === "of");
  const noun = before.slice(0, link).findLast((token) => !is(token, "filler"));
  const isNamedSo =
    noun !== undefined && noun.text.length > 3 && pattern.includes(noun.text.toLowerCase().replace(/s$/, ""));
  return link < 0 || has(before.slice(link), "like") || is(noun, ...DESCRIBING) || isNamedSo;
}

function pathsIn(group: Group, context: Context): string[] {
  // In a list of files, a name such as `NOTICE` is one too.
  const codes = group.rest.filter((token) => is(token, "code"));
  const isListOfFiles =
    arePlain(group.rest, "code") &&
    !has(group.rest, "in", "to") &&
    codes.some(({ text }) => isPath(text, false, context));
  const isFolder = has(group.rest, "files") || isListOfFiles;
  const isSpelt = ({ kind, text }: Token): boolean =>
    is({ kind, text }, "code", "quote") && isPath(text, isFolder, context);
  const spelt = itemsOf(group, isSpelt);
  const items = spelt.length > 0 ? spelt : itemsOf(group, (token) => token.kind === "named");
  const patternsOf = ({ object }: Item): readonly string[] => object.paths ?? [patternOf(object.text, context)];
  const isWhole = (item: Item): boolean => meansAll(item, patternsOf(item)[0] ?? "");
  if (has(group.rest, "if", "without", "with")) return [];
  // "Dependencies in `a` or `b`" narrows both, and so does "`a` or `b` to fix a test".
  const narrowed = items.findIndex((item) => !isWhole(item) && has(item.before, "in", "to"));
  if (has(items.at(-1)?.after ?? [], "to") && has(items.at(-1)?.after ?? [], "unknown")) return [];
  if (items.length > 0)
    return items
      .slice(0, narrowed < 0 ? undefined : narrowed)
      .filter(isWhole)
      .flatMap(patternsOf);
  if (!arePlain(group.rest, ...DESCRIBING)) return [];
  // "Lock files are written by the tool. Never edit them by hand."
  const named = has(group.rest, "direct") ? context.tokens.filter((token) => is(token, "named")) : [];
  if (context.subject.length === 0 && named.length === 1) return [...(named[0]?.paths ?? [])];
  const subject = context.subject.map((path) => patternOf(path, context));
  return subject.filter((pattern) => !(has(group.rest, "generated", "existing") && WORK_FOLDER.test(pattern)));
}

export function fileBans(written: Group, context: Context): Draft[] {
  const isHandsOff = has(written.rest, "hands-off") && written.verbs.length === 0;
  const group = isHandsOff ? { ...written, verbs: [{ kind: "touch" as const, text: "" }] } : written;
  const exceptions = exceptionsOf(group);
  const paths = [...new Set(pathsIn(group, context))];
  if (!exceptions || paths.length === 0) return [];
  const isByHand = has(context.tokens, "direct") || group.verbs.some(({ text }) => /hand|manual|direct|手/i.test(text));
  const isMade =
    isByHand ||
    has(context.tokens, "generated") ||
    context.preferred.length > 0 ||
    paths.every((path) => MADE_BY_PROGRAM.test(path));
  const actions = actionsOf(group, paths, isMade);
  // People list `.env*` and keep its template in the repository.
  const templates = paths.some((path) => /\.env.*\*/.test(path)) ? ["*.example", "*.sample", "*.template"] : [];
  const editable = context.editable.filter((path) =>
    paths.some((pattern) => [path, basename(path)].some((name) => matchesWildcards(pattern, name))),
  );
  const except = [...[...exceptions, ...editable].map((path) => patternOf(path, context)), ...templates];
  if (actions.length === 0 || (actions.join() === "create" && hasVerb(group, "add") && !has(group.rest, "files")))
    return [];
  return [
    {
      paths,
      ...(except.length > 0 && { except }),
      ...(actions.join() !== "edit,create,delete" && { actions }),
      ...(isMade && { direct: true }),
      examples: { stops: paths.slice(0, 1).map(samplePath) },
    },
  ];
}
