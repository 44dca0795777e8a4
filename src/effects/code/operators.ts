import { not } from "../frame.ts";
import { isKnown } from "../marks.ts";
import { holds } from "../partial-text.ts";
import { format } from "../programs/shell/printers.ts";
import { contains, match, regexOf } from "./methods.ts";
import { joined } from "./path-methods.ts";
import type { Process } from "./process.ts";
import { ANYTHING, boolean, itemsOf, list, path, text, textOf, truthOf, type Value } from "./values.ts";

/** Either of two values, when the choice cannot be foreseen. */
export const either = (a: Value, b: Value, process: Process): Value =>
  isKnown(textOf(a)) && textOf(a) === textOf(b) ? a : process.blur(a, b);

/** Applies a binary operator. `right` is evaluated only if the program might do so. */
export function operate(operator: string, left: Value, right: () => Value, process: Process): Value {
  const truth = truthOf(left);
  if (/^(?:\|\||\?\?|or)$/.test(operator)) {
    if (truth !== undefined) return truth ? left : right();
    const other = right();
    return truthOf(other) && other.type !== "text" ? boolean(true) : process.blur(left, other);
  }
  if (/^(?:&&|and)$/.test(operator)) {
    if (truth !== undefined) return truth ? right() : left;
    const other = right();
    return truthOf(other) === false ? other : process.blur(other);
  }

  const other = right();
  const [a, b] = [textOf(left), textOf(other)];
  switch (operator) {
    case "==":
    case "===":
    case "eq":
    case "!=":
    case "!==":
    case "ne": {
      const isEqual = holds(a, process.taint, isKnown(b) ? (clear) => clear === b : undefined);
      return boolean(/^[!n]/.test(operator) ? not(isEqual) : isEqual);
    }
    case "in":
      return boolean(contains(other, left, process));
    case "not":
      return boolean(not(contains(other, left, process)));
    case "=~":
      return match(a, regexOf(other), process);
    case "!~":
      return boolean(not(truthOf(match(a, regexOf(other), process))));
    case "+":
      if (left.type === "list") return list([...left.items, ...itemsOf(other)]);
      if (left.type === "path") return path(joined([a, b]));
      return /^\d+$/.test(a) && /^\d+$/.test(b) ? ANYTHING : text(a + b);
    case ".":
      return text(a + b);
    case "/":
      return left.type === "path" || other.type === "path" ? path(joined([a, b])) : ANYTHING;
    case "%":
      return a.includes("%") ? text(format(a.replaceAll("\\", "\\\\"), itemsOf(other).map(textOf))) : ANYTHING;
    default:
      return ANYTHING;
  }
}
