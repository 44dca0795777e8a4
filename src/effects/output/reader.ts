/** One failing test, or one error of a compiler or linter. */
export interface Failure {
  readonly name: string;
  readonly message: string;
  /** A file and line, if the name does not give them. */
  readonly at?: string;
}

/** What joins the parts of a name: `a.py::TestCart::test_adds`, `cart > adds`, `cart › adds`. */
const SEPARATOR = /::| [>›] /;

/** A failing test's own title, then those of the groups and the file that hold it. */
export const titlesOf = ({ name }: Pick<Failure, "name">): string[] =>
  name
    .replace(/^\S+(?: \S+)?: (?=.*(?:::| [>›] ))/, "")
    .split(SEPARATOR)
    .reverse();

/** The lines around the one being read, up to `REACH` of them each way. */
export interface Surroundings {
  /** The following lines, up to the first that `ends` matches. */
  until(ends: RegExp): string[];
  /** The preceding lines in their own order, back to the nearest that `ends` matches. */
  since(ends: RegExp): string[];
}

export const REACH = 200;

/** Sees each line of an output in turn, without colours, and returns the failure that the line announces. */
export type Reader = (line: string, around: Surroundings) => Failure | undefined;

/** Makes a reader for one output, so that it may remember what it has seen. */
export type Format = () => Reader;

const MAX_MESSAGE_LINES = 12;

/** The first few lines that say something, less their common indentation. */
export function messageFrom(lines: readonly string[]): string {
  const kept = lines.filter((line) => line.trim()).slice(0, MAX_MESSAGE_LINES);
  const indent = Math.min(...kept.map((line) => line.search(/\S/)));
  return kept.map((line) => line.slice(indent).trimEnd()).join("\n");
}

const STACK_FRAME = /^\s*(?:at \S|❯ )/;
const CODE_FRAME = /^\s*(?:>?\s*\d+ ?\||\| )/;

/** An error's message, without the stack and the source that follow it. */
export function beforeTrace(lines: readonly string[]): string {
  const end = lines.findIndex((line) => STACK_FRAME.test(line) || CODE_FRAME.test(line));
  return messageFrom(end < 0 ? lines : lines.slice(0, end));
}

/** node:test says only "test failed" of a file that crashed. The error is in what that file `printed` before. */
export const crashIn = (printed: readonly string[]): string | undefined =>
  printed.findLast((line) => /^\w*Error\b/.test(line));

/** `my app/a.js:3`, before its column. */
const PLACE = /(?:file:\/\/)?(.+:\d+):\d+/.source;

/** `at total (my app/a.js:3:9)`, and `at my app/a.js:3:9`. */
const NODE_FRAME = new RegExp(`^\\s*at (?:.*? \\(${PLACE}\\)|(?:async )?${PLACE})(?: \\{)?$`);

/** `❯ total my app/a.js:3:9`, and `❯ my app/a.js:3:9`. */
const VITEST_FRAME = new RegExp(`^\\s*❯ ${PLACE}$`);

function placeIn(line: string, testName: string): string | undefined {
  const [, named, bare] = NODE_FRAME.exec(line) ?? [];
  const place = VITEST_FRAME.exec(line)?.[1];
  if (place === undefined) return named ?? bare;
  // Nothing marks a function's name. The first word is taken for one, unless it begins the test's own file.
  return testName.includes(place.replace(/:\d+$/, "")) ? place : place.replace(/^(?:(?:new|async) )?[^\s/]+ /, "");
}

/** The first `file:line` in a stack trace that is the project's own. */
export function firstFrame(lines: readonly string[], testName = ""): string | undefined {
  const own = lines.filter((line) => !/node_modules|node:/.test(line));
  return own.map((line) => placeIn(line, testName)).find(Boolean);
}
