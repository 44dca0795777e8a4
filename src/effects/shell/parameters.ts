import { expecting } from "../../system/expected.ts";
import type { Frame } from "../frame.ts";
import { globSource } from "../glob.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import type { ParameterExpansionPart, ParameterOperation, Word } from "./syntax.ts";

/** How the words inside `${…}` are expanded. */
export interface Operands {
  text(word: Word): string;
  pattern(word: Word): string;
}

/** Set by the shell itself, or by anything that starts one, to values that cannot be foreseen. */
const UNFORESEEABLE =
  /^(?:[$?!_-]|RANDOM|SRANDOM|SECONDS|LINENO|BASHPID|PPID|E?UID|HOSTNAME|OSTYPE|OLDPWD|REPLY|EPOCH\w+|PIPESTATUS|BASH_(?:REMATCH|VERS\w+)|USER|LOGNAME|SHELL|OPT(?:ARG|IND))$/;

const itemAt = (items: readonly string[] | undefined, index: string): readonly string[] | undefined =>
  items?.[+index] === undefined ? undefined : items.slice(+index, +index + 1);

/** A parameter's items: none when it is unset, several for `$@` and arrays. */
export function lookUp(name: string, { scope }: Frame): readonly string[] | undefined {
  const [script = "", ...args] = scope.positional;
  if (name === "@" || name === "*") return args;
  if (name === "#") return [args.every(isKnown) ? String(args.length) : UNKNOWN];
  if (name === "BASH_SOURCE") return scope.items(name) ?? [script];
  if (/^\d+$/.test(name)) return itemAt(scope.positional, name);
  return scope.items(name) ?? (UNFORESEEABLE.test(name) ? [UNKNOWN] : undefined);
}

/** `$name`. Under `set -u` an unset one ends the shell, and the command that holds it never runs. */
export function expandSimple(name: string, frame: Frame): readonly string[] {
  const items = lookUp(name, frame);
  if (!items && frame.scope.options.has("nounset")) frame.scope.jump = "exit";
  return name === "@" ? (items ?? []) : [name === "*" ? (items ?? []).join(" ") : (items?.[0] ?? "")];
}

/** `${…}`, as one item or, for `[@]`, as many. */
export function expandParameter(part: ParameterExpansionPart, frame: Frame, operands: Operands): readonly string[] {
  const { operation, prefix } = part;
  if (operation?.type === "Names" || operation?.type === "Unknown") return [UNKNOWN];
  const index = part.index ? operands.text(part.index) : /^[@*]$/.test(part.parameter) ? part.parameter : "0";
  const name = prefix === "!" ? (lookUp(part.parameter, frame)?.[0] ?? "") : part.parameter;
  if (!isKnown(name)) return [UNKNOWN];

  const all = lookUp(name, frame);
  const isList = index === "@" || index === "*";
  const blurred = (): string[] => [frame.analysis.taint.blur(all?.join("") ?? "")];
  const items = isList ? all : /^\d+$/.test(index) ? itemAt(all, index) : blurred();
  if (prefix === "#")
    return [(items ?? []).every(isKnown) ? String(isList ? (items?.length ?? 0) : (items?.[0]?.length ?? 0)) : UNKNOWN];
  if (operation?.type === "Default") return withDefault(name, items, operation, frame, operands);
  if (!items && !isList && frame.scope.options.has("nounset")) frame.scope.jump = "exit";

  let result = items ?? (isList ? [] : [""]);
  if (operation?.type === "Slice" && isList) {
    const from = Number(operands.text(operation.offset)) - (name === "@" ? 1 : 0);
    if (!Number.isNaN(from))
      result = result.slice(from).slice(0, operation.length && Number(operands.text(operation.length)));
  } else if (operation) result = result.map((item) => change(item, operation, frame, operands));
  return index === "*" ? [result.join(" ")] : result;
}

function withDefault(
  name: string,
  items: readonly string[] | undefined,
  { operator, operand }: Extract<ParameterOperation, { type: "Default" }>,
  { scope }: Frame,
  operands: Operands,
): readonly string[] {
  const isSet = items !== undefined && (!operator.startsWith(":") || items.join("") !== "");
  if (operator.endsWith("+")) return [isSet ? operands.text(operand) : ""];
  if (isSet) return items;
  const fallback = operands.text(operand);
  if (operator.endsWith("?")) scope.jump = "exit";
  if (operator.endsWith("=")) scope.set(name, fallback);
  return [fallback];
}

function change(value: string, operation: ParameterOperation, { analysis, scope }: Frame, operands: Operands): string {
  const { taint } = analysis;
  // JavaScript rejects some patterns that a shell takes.
  const trying = (edit: (text: string) => string | undefined): string =>
    taint.filter(value, (text) => (isKnown(text) ? expecting("SyntaxError", () => edit(text)) : undefined));

  switch (operation.type) {
    case "Remove": {
      const pattern = operands.pattern(operation.operand);
      return trying((text) => (isKnown(pattern) ? trim(text, pattern, operation.operator) : undefined));
    }
    case "Replace": {
      const [pattern, replacement] = [operands.pattern(operation.pattern), operands.text(operation.replacement)];
      const { operator } = operation;
      const source = `${operator === "/#" ? "^" : ""}${globSource(pattern)}${operator === "/%" ? "$" : ""}`;
      return trying((text) => text.replace(new RegExp(source, operator === "//" ? "gs" : "s"), () => replacement));
    }
    case "Slice": {
      // These are arithmetic, in which a name stands for its value, or for 0.
      const numberIn = (word: Word): number =>
        Number(
          operands
            .text(word)
            .replace(/[()]/g, "")
            .replace(/^[a-z_]\w*$/i, (name) => scope.get(name) ?? "0"),
        );
      const offset = numberIn(operation.offset);
      const length = operation.length && numberIn(operation.length);
      if (Number.isNaN(offset) || Number.isNaN(length)) return taint.blur(value);
      // A few characters of a secret give nothing away, whether or not its value is known here.
      const isGlimpse = length === undefined ? offset < 0 && offset >= -8 : length >= 0 && length <= 8;
      return isGlimpse && !isKnown(value) ? UNKNOWN : trying((text) => text.slice(offset).slice(0, length));
    }
    case "CaseModification": {
      const convert = (text: string): string =>
        operation.operator.startsWith("^") ? text.toUpperCase() : text.toLowerCase();
      if (!isKnown(value)) return taint.blur(value);
      return operation.operator.length === 2 ? convert(value) : convert(value.slice(0, 1)) + value.slice(1);
    }
    default:
      return taint.blur(value);
  }
}

function trim(text: string, pattern: string, operator: string): string {
  const matches = new RegExp(`^${globSource(pattern)}$`, "s");
  for (let step = 0; step <= text.length; step++) {
    const size = operator.length === 2 ? text.length - step : step;
    if (operator.startsWith("#") && matches.test(text.slice(0, size))) return text.slice(size);
    if (operator.startsWith("%") && matches.test(text.slice(text.length - size)))
      return text.slice(0, text.length - size);
  }
  return text;
}
