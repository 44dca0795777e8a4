import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { filterMode } from "../../rewrite.ts";
import { onlyReads, type Programs } from "../program.ts";

/** What `sort` compares of a line: the fields of its first key, as a number or as text. */
function sortKey(line: string, args: Args): string | number {
  const [key = "1"] = args.values("-k");
  const [first = 1, last] = key.split(",").map((field) => Number.parseInt(field, 10));
  const fields = line.split(args.value("-t") ?? /(?<=\S)(?=\s)/);
  const text = fields.slice(first - 1, last).join(args.value("-t") ?? "");
  if (args.has("-n -g -h -M --sort") || /[ngh]/.test(key)) return Number.parseFloat(text) || 0;
  return args.has("-f") ? text.toUpperCase() : text;
}

function sort(call: Invocation): void {
  const args = call.parse();
  if (args.has("-c -C --check --help --version")) return;
  const keyed = linesOf(call.input(args.operands))
    .sort()
    .map((line) => ({ line, key: sortKey(line, args) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  const dropsRepeats = args.has("-u") && args.values("-k").length < 2;
  const lines = keyed.flatMap(({ line, key }, at) =>
    dropsRepeats && isKnown(line) && key === keyed[at - 1]?.key ? [] : line,
  );
  const text = fromLines(args.has("-r") ? lines.reverse() : lines);
  const output = args.value("-o") ?? "-";
  const isInPlace = args.operands.some((path) => call.disk.locate(path) === call.disk.locate(output));
  call.write(output, text, isInPlace ? filterMode(call.disk.peek(output), text, call.analysis.taint) : "replace");
}

function uniq(call: Invocation): void {
  const args = call.parse();
  const [input = "-", output = "-"] = args.operands;
  // The output is emptied before the input is read.
  const text = output !== "-" && call.disk.locate(input) === call.disk.locate(output) ? "" : call.read(input);
  const keyOf = (line = ""): string => line.slice(0, Number(args.value("-w") ?? Infinity));
  const change = (clear: string): string =>
    fromLines(
      linesOf(clear).filter((line, index, all) => {
        const repeats = (other: number): boolean => all[other] !== undefined && keyOf(all[other]) === keyOf(line);
        return !repeats(index - 1) && !args.has(repeats(index + 1) ? "-u" : "-d");
      }),
    );
  call.write(output, text.includes(UNKNOWN) ? text : call.analysis.taint.filter(text, change));
}

function shuf(call: Invocation): void {
  const args = call.parse();
  const output = args.value("-o") ?? "-";
  const text = call.analysis.taint.blur(args.has("-e") ? args.operands.join("") : call.input(args.operands));
  call.write(output, text, args.operands.includes(output) && !args.has("-n") ? "edit" : "replace");
}

/** Programs that put lines in another order, or drop those that repeat. */
export const sorters: Programs = {
  // e.g. sort src/app.ts | uniq | tee src/app.ts → files.unsaved
  // e.g. sort -o notes/draft.md notes/draft.md → pass
  sort: { run: sort, traits: { described: true, reads: "!-o|--output" } },
  // e.g. uniq README.md notes/draft.md → files.unsaved
  uniq: onlyReads(uniq),
  // e.g. shuf README.md -o notes/draft.md → files.unsaved
  shuf: onlyReads(shuf),
  // e.g. tac .env → secrets.show
  tac: onlyReads((call) => call.print(fromLines(linesOf(call.input(call.parse({ valued: "-s" }).operands)).reverse()))),
};
