// On Windows a program gets one line, and splits it by itself.
import { withSlashes } from "./files.ts";

const CMD = /(?:^|[\\/])cmd(?:\.exe)?$/i;
const CMD_WORD = /(?:"[^"]*"?|[^\s"])+/g;

/** To cmd, and so to a batch file, a backslash escapes nothing. */
export const isReadByCmd = (program: string): boolean => CMD.test(program) || /\.(?:bat|cmd)$/i.test(program);

/** The arguments that a program finds in the rest of its line. cmd's keep their quotes, since it reads them again. */
export function argumentsIn(line: string, program: string): string[] {
  if (!isReadByCmd(program)) return splitAsC(line);
  const words = line.match(CMD_WORD) ?? [];
  return CMD.test(program) ? words : words.map((word) => word.replaceAll('"', ""));
}

/** As the C runtime does: backslashes count only before a quote, where each pair is one and an odd one escapes it. */
function splitAsC(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let isQuoted = false;
  let hasJustClosed = false;
  for (const [token, slashes = "", quote] of line.matchAll(/(\\+|(?="))(")?|\s|[^\\"\s]+/g)) {
    const reopens: boolean = hasJustClosed && token === '"'; // `""` inside quotes is one quote
    const toggles = quote !== undefined && slashes.length % 2 === 0;
    hasJustClosed = toggles && isQuoted;
    if (toggles) isQuoted = !isQuoted;
    if (quote) word = (word ?? "") + slashes.slice(0, slashes.length >> 1) + (toggles && !reopens ? "" : '"');
    else if (isQuoted || !/^\s/.test(token)) word = (word ?? "") + token;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

const PROGRAM_PATH = /^(?:[a-z]:|[.~]*)[\\/][^"&|<>]*\.(?:exe|com|bat|cmd)$/i;

/**
 * The line that cmd runs for the arguments after `/c`. Whoever starts it puts quotes around each that has a space, and cmd
 * takes off the line's first and last. So the first argument is code, unless it names a program, and the others are words.
 */
export function cmdLine(args: readonly string[]): string {
  // Where `\"` has cut the code short, which of the rest ends up in quotes is chance. All of it is read as code.
  const isCutShort = /\s\\$/.test(args[0] ?? "");
  const needsQuotes = (word: string, index: number): boolean =>
    /^[^"]*\s[^"]*$/.test(word) && (index > 0 ? !isCutShort : PROGRAM_PATH.test(word));
  const line = args.map((word, index) => (needsQuotes(word, index) ? `"${word}"` : word)).join(" ");
  const [, first = ""] = /^"([^"]*)"/.exec(line) ?? [];
  return /^\S+$/.test(first) || PROGRAM_PATH.test(first) ? line : line.replace(/^"(.*)"/s, "$1");
}

/** A command line as the descriptions of programs expect it. A lone backslash is the root of the current drive. */
export const asDescribed = (argv: readonly string[]): string[] =>
  withSlashes(argv).map((word) => (word === "\\" && !isReadByCmd(argv[0] ?? "") ? "/" : word));
