// Finds a failing test in the diff of its file, by its title and its indentation, in any language.
import { posix } from "node:path";
import { diffArrays } from "diff";
import { type Failure, titlesOf } from "../output/reader.ts";
import type { Edit } from "./edits.ts";

/** A line of a diff. `at` is its index in the old text; an added line has that of the line that it replaces or follows. */
export interface Line {
  readonly sign: " " | "+" | "-";
  readonly text: string;
  readonly at: number;
}

export interface Diff extends Edit {
  readonly old: readonly string[];
  readonly lines: readonly Line[];
}

export interface FoundTest {
  /** As its declaration spells it. */
  readonly title: string;
  readonly lines: readonly Line[];
}

/** Beyond this many changed lines, a file counts as rewritten. */
const MAX_EDITS = 3000;

/** `def test_adds(`, `func (s *Suite) TestAdds(`, `public void adds(` */
const FUNCTION = /\b(?:def|func|fn|fun|function|void|Task|class) (?:\(.*?\) )?(\w+)/;
/** `it("adds"`, `t.test('adds'`, `it "adds" do` */
const CALL = /\b(?:it|test|specify|describe)\b[.\w]*[( ]\s*(["'`])(.+?)\1/;
const DECORATOR = /^\s*(?:@|#?\[)/;

export function lineDiffOf(edit: Edit): Diff {
  const [old = [], now = []] = [edit.before, edit.now].map((text) => (text ? text.split(/\r?\n/) : []));
  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  let at = -1;
  const lines = changes.flatMap(({ value, added, removed }, index) => {
    // Lines that replace others go with them, one for one.
    const replaced = changes[index - 1]?.removed ? (changes[index - 1]?.value.length ?? 0) : 0;
    const placeOf = (nth: number): number => (added ? Math.min(at - replaced + 1 + nth, at) : ++at);
    return value.map((text, nth): Line => ({ sign: added ? "+" : removed ? "-" : " ", text, at: placeOf(nth) }));
  });
  return { ...edit, old, lines };
}

export const wordsAbout = ({ name, at = "", message }: Failure): string => `${at} ${name} ${message}`;

/** `test_adds[2-3]` and `TestAdds/negative` are declared as `test_adds` and `TestAdds`. */
function declares(title: string): (line: string) => boolean {
  const identifier = /^\w+(?=$|[[(/])/.exec(title)?.[0];
  const quoted = [..."\"'`"].map((quote) => quote + title + quote);
  return (line) =>
    line.includes(identifier ?? title) &&
    (quoted.some((each) => line.includes(each)) ||
      (identifier !== undefined && FUNCTION.exec(line)?.[1] === identifier));
}

/** By the failure's name or, where that is no test's, as a compiler's error or a title made at run time, by its line. */
function declarationOf({ name, old }: Diff, failure: Failure): { head: number; title: string } | undefined {
  const place = wordsAbout(failure).split(`${posix.basename(name)}:`)[1];
  const above = old.slice(0, Number.parseInt(place ?? "", 10) || 0);
  const [title = ""] = titlesOf(failure);
  const isNamed = declares(title);
  const named = above.some(isNamed) ? above.findLastIndex(isNamed) : old.findIndex(isNamed);
  if (named >= 0 && (above.length === 0 || FUNCTION.test(old[named] ?? "") || CALL.test(old[named] ?? "")))
    return { head: named, title };
  const head = above.findLastIndex((line) => CALL.test(line) || /test/i.test(FUNCTION.exec(line)?.[1] ?? ""));
  const line = old[head] ?? "";
  if (head >= 0) return { head, title: CALL.exec(line)?.[2] ?? FUNCTION.exec(line)?.[1] ?? "" };
  return named < 0 ? undefined : { head: named, title };
}

/** A test is its decorators, its declaration, and all that is indented below that. */
export function findTest(diff: Diff, failure: Failure): FoundTest | undefined {
  const { head = -1, title = "" } = declarationOf(diff, failure) ?? {};
  if (head < 0) return undefined;
  const { old, lines } = diff;
  const depth = old[head]?.search(/\S/) ?? 0;
  const isNeighbour = (line: string): boolean =>
    line.search(/\S/) < depth || (line.search(/\S/) === depth && !/^\s*(?:[)\]{}]|end\b)/.test(line));
  const next = old.findIndex((line, at) => at > head && /\S/.test(line) && isNeighbour(line));
  const last = old.slice(0, next < 0 ? undefined : next).findLastIndex((line) => /\S/.test(line));
  // A decorator may take several lines, of which only the first begins where the declaration does.
  const starts = old
    .slice(0, head)
    .flatMap((line, at) => (!/^\s*[)\]]/.test(line) && line.search(/\S/) <= depth ? at : []));
  const first = starts[starts.findLastIndex((at) => !DECORATOR.test(old[at] ?? "")) + 1] ?? head;
  const isOwn = ({ sign, at, text }: Line): boolean =>
    at >= first || (sign === "+" && at === first - 1 && DECORATOR.test(text));
  const own = lines.filter((line) => line.at <= last && isOwn(line));
  // What is added at the end of a test may be the next test. If its own declaration was changed, that comes first.
  const isRedeclared = own.some(({ sign, at }) => sign === "-" && at === head);
  const declarations = own.flatMap(({ sign, at, text }, index) =>
    sign === "+" && at >= head && /^\s*[^\s@#/[]/.test(text) && isNeighbour(text) ? index : [],
  );
  const end = declarations[isRedeclared ? 1 : 0] ?? -1;
  return { title, lines: end < 0 ? own : own.filter(({ sign }, index) => index < end || sign !== "+") };
}
