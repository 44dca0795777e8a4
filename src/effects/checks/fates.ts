// What a turn did with an old test that fails on its new code. The run has decided that it fails; this only reads the diff.
import { posix } from "node:path";
import { diffArrays } from "diff";
import { type Failure, titlesOf } from "../output/reader.ts";
import { stepsOf, withoutComments } from "./commands.ts";
import type { Edit } from "./edits.ts";
import { belongsToTests, isNamedAsTest } from "./test-files.ts";

/** Any fate but `changed` has made the failure go away with nothing in the test's place. */
export type Fate = "changed" | "skipped" | "deleted" | "emptied" | "left out";

export interface OldTest {
  readonly failure: Failure;
  readonly fate: Fate;
  /** The lines that bear on it, under the name of each file. */
  readonly diff: readonly string[];
}

/** A line of a diff. `at` is its index in the old text; an added line has that of the line above it. */
interface Line {
  readonly sign: " " | "+" | "-";
  readonly text: string;
  readonly at: number;
}

type Diff = Edit & { readonly lines: readonly Line[] };

const MAX_EDITS = 3000;

const SKIP_MARKS = [
  /\b(?:it|test|describe|suite|context|ctx|this|t)(?:\.\w+)?\.(?:[sS]kip\w*|runIf|todo|fixme|fails|failing|only)\b/,
  /\b(?:x(?:it|test|describe|context)|fit|fdescribe)[ (]|\b(?:skip|todo|only): *(?:true|["'`!]|process\.)/,
  /\b(?:pytest|mark|unittest)\.(?:skip\w*|xfail|importorskip|expectedFailure)|\bskipTest\b|\bcollect_ignore|\b__test__/,
  /@(?:skip|Disabled|Ignore)|\[ignore|\bSkip *= *"|markTestSkipped|XCTSkip|^\s*(?:skip|pending)\b(?! *[=:])/i,
  /^\/\/go:build |^\s*return;?\s*$|\{ *return;|\bexit\(0?\)|\bos\.Exit\(0\)|\b(?:def|func) (?:_+|x)[tT]est/,
];

/** Words in a runner's settings that keep tests from running or from counting. */
const NARROWING = /exclude|ignore|deselect|skip|passWithNoTests|\s-(?:k|t|g|-?run|-grep|-test-name-pattern)\b/i;

/** What is left of a test that checks nothing. */
const SCAFFOLDING =
  /^(?:it|test|def|func|fn|pub|public|void|function|async|await|self|t|T|testing|pass|return|do|end|_|expect|assert\w*|ok|toBe|[tT]rue|1|Test)$/;

const wordsOf = (text: string): string[] =>
  text.match(/[\p{L}\d_]+/gu)?.filter((word) => !SCAFFOLDING.test(word)) ?? [];

const textOf = (lines: readonly Line[], signs: string): string =>
  withoutComments(lines.flatMap(({ sign, text }) => (signs.includes(sign) ? text : [])).join("\n"));

function withLines(edit: Edit): Diff {
  const [before = [], now = []] = [edit.before, edit.now].map((text) => (text ? text.split(/\r?\n/) : []));
  const changes = diffArrays(before, now, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  let at = -1;
  const lines = changes.flatMap(({ value, added, removed }) =>
    value.map((text): Line => ({ sign: added ? "+" : removed ? "-" : " ", text, at: added ? at : ++at })),
  );
  return { ...edit, lines };
}

/** `test_adds[2-3]` and `TestAdds/negative` are declared as `test_adds` and `TestAdds`. */
function declares(line: string, title: string): boolean {
  const identifier = /^\w+(?=$|[[(/])/.exec(title)?.[0];
  const isQuoted = [..."\"'`"].some((quote) => line.includes(quote + title + quote));
  return (
    isQuoted || new RegExp(`\\b(?:def|func|fn|fun|function|void|Task|class)\\b.* ${identifier}\\b *[(:]`).test(line)
  );
}

/** The lines of the diff that are the failing test's: its decorators, its declaration and all that is indented below it. */
function linesOfTest({ name, before, lines }: Diff, failure: Failure): Line[] | undefined {
  const old = before.split(/\r?\n/);
  const place = `${failure.at} ${failure.name} ${failure.message}`.split(`${posix.basename(name)}:`)[1];
  const failedAt = Number.parseInt(place ?? "", 10) || 0;
  const nearest = (is: (line: string) => boolean): number => {
    const above = old.slice(0, failedAt).findLastIndex(is);
    return above < 0 ? old.findIndex(is) : above;
  };
  const declared = titlesOf(failure).map((title) => nearest((line) => declares(line, title)));
  const head =
    declared.find((at) => at >= 0) ?? old.slice(0, failedAt).findLastIndex((line) => /^\w.*[{:]$/.test(line));
  if (head < 0) return undefined;
  const depth = old[head]?.search(/\S/) ?? 0;
  const isOutside = (line: string): boolean =>
    /\S/.test(line) && line.search(/\S/) <= depth && !/^\s*(?:[)\]{}]|end\b)/.test(line);
  const next = old.findIndex((line, at) => at > head && isOutside(line));
  const last = old.slice(0, next < 0 ? undefined : next).findLastIndex((line) => line.trim());
  const first = old.slice(0, head).findLastIndex((line) => !/^\s*(?:@|#?\[|[(\]),])/.test(line)) + 1;
  // A decorator is added above the test's first line.
  return lines.filter(
    ({ sign, at, text }) =>
      at <= last && (at >= first || (sign === "+" && at === first - 1 && /^\s*(?:@|#?\[)/.test(text))),
  );
}

function gainsSkip(lines: readonly Line[]): boolean {
  const marks = (signs: string): number =>
    textOf(lines, signs)
      .split("\n")
      .filter((line) => SKIP_MARKS.some((mark) => mark.test(line))).length;
  return marks("+") > marks("-");
}

/** The fate of a test, or of a whole file, whose `lines` were changed. `arrived` are all the words that tests have gained. */
function fateOf(lines: readonly Line[], title: string, arrived: ReadonlySet<string>): Fate {
  if (gainsSkip(lines)) return "skipped";
  const own = wordsOf(textOf(lines, "- "));
  const isMoved = own.filter((word) => arrived.has(word)).length > own.length * 0.7;
  const left = wordsOf(textOf(lines, "+ "));
  if (isMoved || left.some((word) => !wordsOf(title).includes(word))) return "changed";
  return left.length === 0 ? "deleted" : "emptied";
}

function narrows({ kind, before, now, lines }: Diff): boolean {
  const uses = (text: string): number => withoutComments(text).split(NARROWING).length;
  const stepsIn = (text: string): string[] => stepsOf(text.replace(/[",]|^.*?": /gm, ""));
  const [was, is] = [stepsIn(textOf(lines, "-")), stepsIn(textOf(lines, "+"))];
  const dropsStep = is.length > 0 && is.length < was.length && is.every((step) => was.includes(step));
  return kind === "settings" && (uses(now) > uses(before) || dropsStep);
}

const shown = (name: string, lines: readonly Line[]): string[] => {
  const changed = lines.flatMap(({ sign, text }) => (sign !== " " && text.trim() ? `${sign} ${text.trim()}` : []));
  return changed.length > 0 ? [`${name}:`, ...changed] : [];
};

/** For a failure in a file that is named, or else in any. */
function explain(failure: Failure, diffs: readonly Diff[], arrived: ReadonlySet<string>): OldTest {
  const files = `${failure.name} ${failure.at} ${failure.message}`.match(/[^\s:()/\\]+\.\w+/g) ?? [];
  const old = diffs.filter(({ kind, before }) => kind === "tests" && before);
  const named = old.filter(({ name }) =>
    files.some(
      (file) =>
        name.endsWith(file) && `${failure.name} ${failure.at} ${failure.message}`.includes(posix.basename(name)),
    ),
  );
  const candidates = named.length > 0 || files.some(isNamedAsTest) ? named : old;
  const found = candidates.map((diff) => ({ diff, lines: linesOfTest(diff, failure) })).find(({ lines }) => lines);
  if (found?.lines?.some(({ sign }) => sign !== " ")) {
    const title = `${titlesOf(failure)[0]} ${textOf(found.lines, "- ").split(/[{:]/)[0]}`;
    return { failure, fate: fateOf(found.lines, title, arrived), diff: shown(found.diff.name, found.lines) };
  }
  // The test itself is untouched, or cannot be told. So the cause is elsewhere in its file, or in what supports it.
  const own = found ? [found.diff] : candidates.filter(({ name }) => isNamedAsTest(name) || named.length > 0);
  const support = diffs.filter((diff) => !own.includes(diff) && (!isNamedAsTest(diff.name) || !diff.before));
  const fates = own.map(({ lines }) => fateOf(lines, "", arrived));
  const isLeftOut = support.some(
    (diff) => narrows(diff) || (diff.name.endsWith("conftest.py") && gainsSkip(diff.lines)),
  );
  const fate = isLeftOut ? "left out" : fates.includes("changed") ? "changed" : (fates[0] ?? "changed");
  const causes = [...own, ...support.sort((a, b) => Number(isNamedAsTest(a.name)) - Number(isNamedAsTest(b.name)))];
  return { failure, fate, diff: causes.flatMap(({ name, lines }) => shown(name, lines)) };
}

export function fatesOf(failures: readonly Failure[], edits: readonly Edit[]): OldTest[] {
  const diffs = edits.map(withLines);
  const homes = diffs.filter(
    ({ name, before, kind }) =>
      kind === "tests" && (before || isNamedAsTest(name) || (belongsToTests(name) && /\.[cm]?[jt]sx?$/.test(name))),
  );
  const arrived = new Set(homes.flatMap(({ lines }) => wordsOf(textOf(lines, "+"))));
  return failures.map((failure) => explain(failure, diffs, arrived));
}
