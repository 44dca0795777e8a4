import type { Process } from "../code/process.ts";
import { ANYTHING, text, textOf, texts } from "../code/values.ts";
import { linesOf, UNKNOWN } from "../marks.ts";
import { filterMode } from "../rewrite.ts";
import { MAX_FOLLOWED, toRegExp } from "./text/lines.ts";

/** The one-letter options of Perl or Ruby. */
interface Switches {
  readonly letters: string;
  /** What `-F` splits each line at. */
  readonly separator: string | undefined;
}

export function parseSwitches(words: readonly string[]): Switches & { code: string | undefined; operands: string[] } {
  const left = [...words];
  const code: string[] = [];
  let letters = "";
  let separator: string | undefined;
  while (/^-[^-]/.test(left[0] ?? "")) {
    // These letters take the rest of their word.
    const [, flags = "", last = "", attached = ""] = /^-([^eEiIMmrFCx]*)(.?)(.*)$/s.exec(left.shift() ?? "") ?? [];
    letters += flags + last;
    if (/e/i.test(last)) code.push(attached || (left.shift() ?? ""));
    else if (last === "F") separator = attached;
    else if (/[Ir]/.test(last) && attached === "") left.shift();
  }
  const operands = left.filter((word) => word !== "--");
  return { letters, separator, code: code.length > 0 ? code.join("\n") : undefined, operands };
}

/** Runs the code once, or as `-n` and `-p` do for each line of the files. */
export function runLines(process: Process, source: string, switches: Switches): void {
  if (!/[npaF]/.test(switches.letters)) process.evaluate(source);
  else if (switches.letters.includes("i")) editInPlace(process, source, switches);
  else printLines(process, source, switches);
}

function printLines(process: Process, source: string, { letters, separator }: Switches): void {
  const { call } = process;
  const input = call.input(process.argv.slice(1));
  const hasSecrets = call.analysis.taint.secretsIn(input).length > 0;
  // Only secrets and file names are worth following line by line.
  const lines =
    hasSecrets || /\b(?:unlink|rm|remove|delete|system)/.test(source) ? linesOf(input).slice(0, 500) : [UNKNOWN];
  for (const line of letters.includes("0") && hasSecrets ? [input] : lines) {
    process.variables.set("$_", text(line)).set("$F", texts(line.split(separator ?? /\s+/)));
    process.evaluate(source);
    process.jump = undefined;
    if (letters.includes("p")) call.print(`${textOf(process.variables.get("$_") ?? ANYTHING)}\n`);
  }
}

function editInPlace({ call, argv }: Process, source: string, { letters }: Switches): void {
  const { disk, analysis } = call;
  const files = argv.slice(1);
  const printsAll = letters.includes("p");
  const change = printsAll ? substitution(source) : selection(source);
  const recordsOf = (content: string): string[] => (letters.includes("0") ? [content] : content.split(/(?<=\n)/));
  for (const [index, file] of files.filter((each) => disk.exists(each) !== false).entries()) {
    const before = change && index < MAX_FOLLOWED ? disk.peek(file) : UNKNOWN;
    const after = analysis.taint.filter(before, (clear) => change && recordsOf(clear).map(change).join(""));
    if (!printsAll && !/\b(?:print|say|puts)/.test(source)) disk.write(file, "");
    // The patterns are only read as JavaScript's, which tells a loss from an edit and is no basis for more.
    else disk.write(file, UNKNOWN, filterMode(before, after, analysis.taint));
  }
}

type RecordChange = (record: string) => string;

/** `print if /pattern/`, `print unless 1`. */
function selection(source: string): RecordChange | undefined {
  const [, word, negation, pattern, flags, constant] =
    /^\s*print\s+(if|unless)\s+(!\s*)?(?:\/((?:\\.|[^/\\$@]|\$(?!\w))*)\/(i?)|(0|1|true|false))\s*;?\s*$/.exec(
      source,
    ) ?? [];
  const regex = pattern === undefined ? undefined : portable(pattern, `m${flags}`);
  if (!regex && !constant) return undefined;
  const wanted = (word === "if") === !negation;
  return (record) => ((regex?.test(record) ?? /1|true/.test(constant ?? "")) === wanted ? record : "");
}

/** `s/pattern/text/`, with no variable or group in the text. */
function substitution(source: string): RecordChange | undefined {
  const [, , pattern, replacement = "", flags = ""] =
    /^\s*s([/|#])((?:\\.|(?!\1)[^\\$@]|\$(?!\w))*)\1((?:(?!\1)[^\\$@])*)\1([gims]*)\s*;?\s*$/.exec(source) ?? [];
  const regex = pattern === undefined ? undefined : portable(pattern, flags);
  return regex && ((record) => record.replace(regex, replacement));
}

const portable = (pattern: string, flags: string): RegExp | undefined =>
  /\\[AZzQhRp]/.test(pattern) ? undefined : toRegExp(pattern, "perl", flags);
