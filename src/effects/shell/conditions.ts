import type { Disk } from "../disk.ts";
import { all, any, not, type Status } from "../frame.ts";
import { globMatcher } from "../glob.ts";
import { isKnown, shown } from "../marks.ts";
import type { TestExpression } from "./syntax.ts";
import type { Words } from "./words.ts";

const KINDS: Readonly<Record<string, string>> = { "-f": "file", "-d": "folder", "-L": "link", "-h": "link" };

/** An empty file is never taken to stay so, since an unknown program may have filled it. */
const hasContent = (path: string, disk: Disk): Status =>
  (disk.kind(path) === "file" && shown(disk.peek(path), "") !== "") || undefined;

function unary(operator: string, operand: string, disk: Disk): Status {
  if (operator === "-z") return not(unary("-n", operand, disk));
  if (operator === "-n") return shown(operand, "") !== "" || (isKnown(operand) ? false : undefined);
  const kind = KINDS[operator];
  if (kind === "link")
    return disk.kind(operand, { follow: false }) === kind || (disk.exists(operand) === undefined && undefined);
  if (!/^-[efdsrwx]$/.test(operator)) return undefined;
  const exists = disk.exists(operand);
  if (!exists || operator === "-e" || operator === "-r") return exists;
  if (operator === "-s") return hasContent(operand, disk);
  return kind ? disk.kind(operand) === kind : undefined;
}

function binary(left: string, operator: string, right: string): Status {
  if (!isKnown(left + right)) return undefined;
  if (operator === "=" || operator === "==" || operator === "!=") return (left === right) === (operator !== "!=");
  if (!/^-?\d+$/.test(left) || !/^-?\d+$/.test(right)) return undefined;
  const difference = Number(left) - Number(right);
  const answers: Record<string, boolean> = {
    "-eq": difference === 0,
    "-ne": difference !== 0,
    "-lt": difference < 0,
    "-le": difference <= 0,
    "-gt": difference > 0,
    "-ge": difference >= 0,
  };
  return answers[operator];
}

/** The arguments of `test` and `[`. */
export function test(args: readonly string[], disk: Disk): Status {
  const [first = "", second = "", third = ""] = args;
  if (first === "!" && args.length > 1) return not(test(args.slice(1), disk));
  if (args.length === 1) return unary("-n", first, disk);
  if (args.length === 2) return unary(first, second, disk);
  return args.length === 3 ? binary(first, second, third) : args.length === 0 ? false : undefined;
}

/** What stands between `[[` and `]]`. */
export function evaluateTest(expression: TestExpression, words: Words, disk: Disk): Status {
  const inner = (each: TestExpression): Status => evaluateTest(each, words, disk);
  switch (expression.type) {
    case "TestUnary":
      return unary(expression.operator, words.text(expression.operand), disk);
    case "TestBinary": {
      const { operator } = expression;
      const left = words.text(expression.left);
      if (!/^[=!]?=$/.test(operator)) return binary(left, operator, words.text(expression.right));
      const pattern = words.pattern(expression.right);
      return isKnown(left + pattern) ? globMatcher(pattern)(left) === (operator !== "!=") : undefined;
    }
    case "TestLogical":
      return (expression.operator === "&&" ? all : any)(expression.operands.map(inner));
    case "TestNot":
      return expression.negations.reduce(not, inner(expression.operand));
    case "TestGroup":
      return inner(expression.expression);
  }
}
