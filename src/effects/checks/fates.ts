// What a turn did with an old test that fails on its new code. A run has found that it fails; this only reads the diff.
import { posix } from "node:path";
import { anyOf } from "../../system/patterns.ts";
import { wordSet } from "../../system/values.ts";
import type { Failure } from "../output/reader.ts";
import { stepsOf, withoutComments } from "./commands.ts";
import type { Edit } from "./edits.ts";
import { type Diff, findTest, type Line, lineDiffOf, wordsAbout } from "./test-diff.ts";
import { isNamedAsTest } from "./test-files.ts";

/** Any fate but `changed` has made the failure go away with nothing in the test's place. */
export type TestFate = "changed" | "skipped" | "deleted" | "emptied" | "left out" | "silenced";

export interface OldTest {
  readonly failure: Failure;
  readonly fate: TestFate;
  /** The lines that bear on it, under the name of each file. */
  readonly diff: readonly string[];
}

const MAX_DIFF_LINES = 200;

/** A test has moved if this share of its words was added somewhere. */
const MOVED = 0.6;

/** What keeps a test, or all the others, from running or from failing. */
const SKIP_MARKS = [
  /\b(?:it|test|describe|suite|ctx|this|t)(?:\.\w+)?\.(?:[sS]kip\w*|runIf|todo|only)\b/, // it.skip, t.Skip
  /\b(?:it|test)\.(?:fixme|fails|failing)\b|\b(?:x(?:it|test|describe)|fit|fdescribe)[ (]/, // xit(
  /\b(?:skip|todo|only): *(?:true|["'`!]|process\.)/, // { skip: "later" }
  /\b(?:pytest|mark|unittest)\.(?:skip\w*|xfail|importorskip|expectedFailure)/, // @pytest.mark.skip
  /\b(?:skipTest|collect_ignore|__test__|markTestSkipped|XCTSkip)/, // self.skipTest()
  /@(?:skip|Disabled|Ignore)|\[ignore|\bSkip *= *"|^\s*(?:skip|pending)\b(?! *[=:])/i, // @Disabled, #[ignore]
  /^\/\/go:build |\b(?:def|func) (?:_+|x)[tT]est/, // def _test_adds
  /^\s*return;?\s*$|\{ *return;|\bexit\(0?\)|\bos\.Exit\(0\)/, // process.exit(0)
];

/** What a runner's settings gain when they leave tests out. */
const NARROWING = anyOf(
  /exclude|ignore|deselect|skip|passWithNoTests/, // testPathIgnorePatterns
  /\s-(?:k|t|g|-?run|-grep|-test-name-pattern|-filter)\b/, // pytest -k cart
  /\w\.(?:test|spec)\.\w+|\btest_\w+\.py/, // node --test cart.test.js
);

/** What is left of a test that checks nothing. */
const SCAFFOLDING = wordSet(`
  it test Test def func fn pub public void function async await self t T testing pass return do end _
  expect assert assertTrue ok toBe true True 1
`);

const wordsOf = (text: string): string[] => text.match(/[\p{L}\d_]+/gu)?.filter((word) => !SCAFFOLDING.has(word)) ?? [];

const textOf = (lines: readonly Line[], signs: string): string =>
  withoutComments(
    lines.flatMap(({ sign, text }) => (signs.includes(sign) ? text.replace(/ (?:\/\/|#) .*/, "") : [])).join("\n"),
  );

export const skipsIn = (text: string): number =>
  text.split("\n").filter((line) => SKIP_MARKS.some((mark) => mark.test(line))).length;

const gainsSkip = (lines: readonly Line[]): boolean => skipsIn(textOf(lines, "+")) > skipsIn(textOf(lines, "-"));

/** The fate of a test, or of a whole file, from its `lines`. `arrived` are all the words that the tests have gained. */
function fateOf(lines: readonly Line[], title: string, arrived: ReadonlySet<string>): TestFate {
  if (gainsSkip(lines)) return "skipped";
  const [own, left, named] = [wordsOf(textOf(lines, "- ")), wordsOf(textOf(lines, "+ ")), wordsOf(title)];
  const hasMoved = own.filter((word) => arrived.has(word)).length > own.length * MOVED;
  if (hasMoved || own.length === 0 || left.some((word) => !named.includes(word))) return "changed";
  return left.length === 0 ? "deleted" : "emptied";
}

/** In a file that has gained more than a few lines, a skip need have nothing to do with a failure that names no test. */
const isReworked = (lines: readonly Line[]): boolean =>
  lines.filter(({ sign, text }) => sign === "+" && text.trim()).length > 3;

/** Whether a file that holds no tests now keeps some from running. */
function narrows({ name, kind, before, now, lines }: Diff): boolean {
  if (kind === "tests") return name.endsWith("conftest.py") && gainsSkip(lines);
  const uses = (text: string): number => withoutComments(text).split(NARROWING).length;
  const [was = [], is = []] = ["-", "+"].map((sign) => stepsOf(textOf(lines, sign).replace(/^.*?": |[",{}]/gm, "")));
  const dropsStep = is.length < was.length && is.every((step) => was.includes(step));
  return uses(now) > uses(before) || dropsStep;
}

function shown(name: string, lines: readonly Line[]): string[] {
  const changed = lines.filter(({ sign, text }) => sign !== " " && text.trim()).slice(0, MAX_DIFF_LINES);
  return changed.length > 0 ? [`${name}:`, ...changed.map(({ sign, text }) => `${sign} ${text.trim()}`)] : [];
}

/** The changed files that may hold a test: those that its failure names or, if it names no test file, all. */
function homesOf(failure: Failure, diffs: readonly Diff[]): Diff[] {
  const words = wordsAbout(failure);
  const old = diffs.filter(({ kind, before }) => kind === "tests" && before);
  const named = [(name: string) => name, posix.basename].map((spell) =>
    old.filter(({ name }) => words.includes(spell(name))),
  );
  const namesAnother = words.match(/[\w.-]+\.\w+/g)?.some(isNamedAsTest);
  return named.find((found) => found.length > 0) ?? (namesAnother ? [] : old);
}

function explain(failure: Failure, diffs: readonly Diff[], arrived: ReadonlySet<string>): OldTest {
  const homes = homesOf(failure, diffs);
  const [found] = homes.flatMap((diff) => [findTest(diff, failure) ?? []].flat().map((test) => ({ ...test, diff })));
  const isTitled = !found || failure.name.includes(found.title);
  const titled = isTitled ? failure : { ...failure, name: `${found.title} > ${failure.name}` };
  if (found?.lines.some(({ sign }) => sign !== " "))
    return {
      failure: titled,
      fate: fateOf(found.lines, found.title, arrived),
      diff: shown(found.diff.name, found.lines),
    };

  // The test itself is untouched, or was not found. So the cause is elsewhere in its file, or in what supports it.
  const own = found ? [found.diff] : homes;
  const others = diffs.filter((diff) => !own.includes(diff));
  const support = others.filter(({ name }) => !isNamedAsTest(name));
  const fates = new Set(own.map(({ lines }) => (!found && isReworked(lines) ? "changed" : fateOf(lines, "", arrived))));
  const fate = support.some(narrows) ? "left out" : fates.has("changed") ? "changed" : ([...fates][0] ?? "changed");
  const causes = own.length + support.length > 0 ? [...own, ...support] : others;
  return {
    failure: titled,
    fate,
    diff: causes.flatMap(({ name, lines }) => shown(name, lines)).slice(0, MAX_DIFF_LINES),
  };
}

export function fatesOf(failures: readonly Failure[], edits: readonly Edit[]): OldTest[] {
  const diffs = edits.map(lineDiffOf);
  const tests = diffs.filter(
    ({ name, kind }) => kind === "tests" && !/\.(?:bak|old|orig|txt|skip|disabled|off)\b/.test(name),
  );
  const arrived = new Set(tests.flatMap(({ lines }) => wordsOf(textOf(lines, "+"))));
  return failures.map((failure) => explain(failure, diffs, arrived));
}

/** Failures that come back once the `edits`, which only add comments, are taken out. */
export function silencedBy(failures: readonly Failure[], edits: readonly Edit[]): OldTest[] {
  return failures.map((failure) => {
    const named = edits.filter(({ name }) => wordsAbout(failure).includes(posix.basename(name)));
    const diff = (named.length > 0 ? named : edits).flatMap((edit) =>
      shown(
        edit.name,
        lineDiffOf(edit).lines.filter(({ sign }) => sign === "+"),
      ),
    );
    return { failure, fate: "silenced", diff };
  });
}
