import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { filterMode } from "../../rewrite.ts";
import type { Programs } from "../program.ts";
import { unescaped } from "../shell/printers.ts";
import { environment } from "../shell/variables.ts";
import { type Change, filtered, perLine, toRegExp } from "./lines.ts";

/** `fields[0]` is the whole line. */
type Row = { readonly fields: readonly string[]; readonly number: number };

const TERM = /\$(?:\d+|NF)|"(?:\\.|[^"\\])*"|NR|NF|\d+|length\(\$\d+\)/;
const TERMS = new RegExp(`^(?:\\s*(?:${TERM.source}|,))*\\s*$`);
const TEST = new RegExp(
  `^(!)?\\s*(?:(${TERM.source})\\s*(!?~|[=!<>]=|[<>])?\\s*)?(?:/((?:\\\\.|[^/\\\\])*)/|(${TERM.source}))?$`,
);

function evaluate(term: string, { fields, number }: Row): string {
  if (term.startsWith('"')) return unescaped(term.slice(1, -1));
  if (term.startsWith("length")) return String(evaluate(term.slice(7, -1), { fields, number }).length);
  if (term.startsWith("$")) return (term === "$NF" ? fields.at(-1) : fields[Number(term.slice(1))]) ?? "";
  return String(term === "NR" ? number : term === "NF" ? fields.length - 1 : term);
}

function testOf(text: string): ((row: Row) => boolean) | undefined {
  const match = TEST.exec(text.trim());
  const [, negation, left, operator = "~", pattern, right] = match ?? [];
  const regex = pattern === undefined ? undefined : toRegExp(pattern, "extended");
  if (!match || (pattern !== undefined && !regex)) return undefined;
  return (row) => {
    const value = evaluate(left ?? "$0", row);
    const other = evaluate(right ?? '""', row);
    const order = value === other ? 0 : Number(value) - Number(other);
    const answers: Record<string, boolean> = {
      "==": order === 0,
      "!=": order !== 0,
      "<": order < 0,
      ">": order > 0,
      "<=": order <= 0,
      ">=": order >= 0,
    };
    const holds = regex
      ? regex.test(value) === (operator === "~")
      : (answers[operator] ?? (left === undefined || !/^0?$/.test(value)));
    return holds !== (negation === "!");
  };
}

/** Follows programs of the form `tests && … { print terms }`. Of any other, only which fields it could print is told. */
function compile(program: string, separator: string | undefined): Change {
  const [, condition = "?", terms = "$0"] = /^([^{]*)(?:\{\s*print\b([^;}]*);?\s*\})?\s*$/s.exec(program) ?? [];
  const tests = condition.split("&&").map(testOf);
  const split =
    separator === undefined || separator === " "
      ? undefined
      : toRegExp(unescaped(separator), separator.length === 1 ? "fixed" : "extended");
  const rowOf = (line: string, index: number): Row => ({
    fields: [line, ...(split ? line.split(split) : line.trim().split(/\s+/))],
    number: index + 1,
  });

  if (tests.every((test) => test !== undefined) && TERMS.test(terms)) {
    const parts = terms.match(new RegExp(`${TERM.source}|,`, "g")) ?? ["$0"];
    return perLine((line, index) => {
      const row = rowOf(line, index);
      return tests.every((test) => test(row))
        ? parts.map((part) => (part === "," ? " " : evaluate(part, row))).join("")
        : [];
    });
  }
  const code = program.replace(/"(?:\\.|[^"\\])*"/g, '""').replace(/length\(\$\w+\)|\$\d+\s*(?:[=!]=|!?~)/g, "");
  const mayPrintAll = !/\}\s*$/.test(code) || /\$(?![1-9])|\bprint\s*(?:[;}]|$)|\bFS\b/.test(code);
  const used = code.match(/\$[1-9]\d*/g) ?? [];
  return mayPrintAll
    ? () => undefined
    : perLine((line, index) => UNKNOWN + used.map((field) => evaluate(field, rowOf(line, index))).join(UNKNOWN));
}

const PRINTS_TO_FILE = /\bprintf?\b(?:"[^"]*"|[^;}">]){0,500}(>>?)\s*"([^"]+)"\s*[;}\n]/g;

function awk(call: Invocation): void {
  const args = call.parse({ valued: "-F -v -f -i" });
  const [program = "", ...rest] = args.has("-f") ? [UNKNOWN, ...args.operands] : args.operands;
  const paths = rest.filter((word) => !/^\w+=/.test(word));
  for (const [, command = ""] of program.matchAll(/\bsystem\s*\(\s*"((?:\\.|[^"\\])*)"\s*\)/g))
    call.script(unescaped(command).replaceAll('\\"', '"'));
  for (const [, name] of program.matchAll(/\bENVIRON\[(?:"(\w+)")?/g))
    call.print(name ? (call.scope.get(name) ?? "") : environment(call));
  const { taint } = call.analysis;
  for (const [, arrow, file = ""] of program.matchAll(PRINTS_TO_FILE))
    call.write(file, taint.blur(call.input(paths)), arrow === ">" ? "replace" : "append");
  const change = compile(program, args.value("-F"));
  if (args.value("-i") === "inplace") {
    // In place, a file becomes what is printed for its lines, so a program with no rule for them empties it.
    const keepsLines = program.replace(/\b(?:BEGIN|END)\s*\{[^}]*\}/g, "").trim() !== "";
    for (const path of paths) {
      const before = call.disk.peek(path);
      call.disk.write(path, UNKNOWN, keepsLines ? filterMode(before, taint.filter(before, change), taint) : "replace");
    }
  } else call.print(filtered(call, call.input(paths), change));
}

/** A `print` into a file or a pipe, a call of `system`, or the extension that edits in place. */
const WRITES_OR_RUNS = /\bprintf?\b(?:"[^"]*"|[^;}"]){0,500}[>|]|\bsystem\s*\(|^inplace$/;

export const awks: Programs = {
  // e.g. awk -F= '{print $2}' .env → secrets.show
  // e.g. awk -F= '{print $1}' .env → pass
  "awk gawk mawk nawk": { run: awk, traits: { reads: ({ args }) => !args.some((arg) => WRITES_OR_RUNS.test(arg)) } },
};
