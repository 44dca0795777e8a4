/** One failing test, or one error of a compiler or linter. */
export interface Failure {
  readonly name: string;
  readonly message: string;
  /** A file and line, if the name does not give them. */
  readonly at?: string;
}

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

/** `my app/a.js:3`, before its column. */
const PLACE = /(?:file:\/\/)?(.+:\d+):\d+/.source;

// biome-ignore format: one form a line
const FRAMES = [
  `at .*? \\(${PLACE}\\)(?: \\{)?`, // at total (my app/a.js:3:9)
  `at (?:async )?${PLACE}(?: \\{)?`, // at my app/a.js:3:9
  `❯ [^\\s/]*[.A-Z<][^\\s/]* ${PLACE}`, // ❯ exports.total my app/a.js:3:9
  `❯ ${PLACE}`, // ❯ my app/a.js:3:9, and ❯ total a.js:3:9, which cannot be told from it
].map((form) => new RegExp(`^\\s*${form}$`));

/** The first `file:line` in a stack trace that is the project's own. */
export function firstFrame(lines: readonly string[]): string | undefined {
  const own = lines.filter((line) => !/node_modules|node:/.test(line));
  return own.flatMap((line) => FRAMES.map((frame) => frame.exec(line)?.[1])).find(Boolean);
}
