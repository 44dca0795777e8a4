import { all, any, not, type Status } from "../../frame.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { captures, foreignRegex, holds, matches } from "../../partial-text.ts";
import { wildcard } from "../files.ts";
import type { PowerShellState } from "./state.ts";
import { ANYTHING, fromStatus, fromText, fromTexts, textOf, textsOf, truthOf, type Value } from "./values.ts";

const COMPARISON = /^-[ci]?(?:(eq|ne)|(not)?(like|match|in|contains))$/;

function compare(kind: string, text: string, operand: string, session: PowerShellState): Status {
  const { taint } = session.call.analysis;
  if (!isKnown(operand)) return undefined;
  // A wildcard in a listing of a drive that cannot be seen stands for any name.
  if (/^\*$|\/\*$/.test(text)) return undefined;
  if (kind === "like") return holds(text, taint, wildcard(operand.replaceAll("\\", "/")));
  if (kind !== "match") return holds(text, taint, (clear) => clear.toLowerCase() === operand.toLowerCase());
  const regex = foreignRegex(operand.replaceAll("\\\\", "[\\\\/]"), "i");
  const status = matches(text, taint, regex);
  session.set("matches", regex && status ? fromTexts(captures(text, taint, regex)) : session.blur(fromText(text)));
  return status;
}

export function split(value: Value, separator: RegExp | undefined, count: string, session: PowerShellState): Value {
  if (!separator) return session.blur(value);
  const limit = Number(count) || Number.POSITIVE_INFINITY;
  return textsOf(value).flatMap((text) => {
    const pieces = text.split(separator);
    if (pieces.length <= limit) return fromTexts(pieces);
    return fromTexts([...pieces.slice(0, limit - 1), pieces.slice(limit - 1).join(UNKNOWN)]);
  });
}

export function replace(value: Value, regex: RegExp | undefined, replacement: string, session: PowerShellState): Value {
  const { taint } = session.call.analysis;
  return value.map(({ text }) => ({ text: taint.filter(text, (clear) => regex && clear.replace(regex, replacement)) }));
}

/** Applies a binary operator, given in lower case. */
export function operate(operator: string, left: Value, right: Value, session: PowerShellState): Value {
  const [, equality, negation, kind = "eq"] = COMPARISON.exec(operator) ?? [];
  const [first = "", second = ""] = textsOf(right);
  if (COMPARISON.test(operator)) {
    const signed = (status: Status): Status => (negation || equality === "ne" ? not(status) : status);
    if (kind === "in" || kind === "contains") {
      const [one, many] = kind === "in" ? [left, right] : [right, left];
      return fromStatus(signed(any(textsOf(many).map((text) => compare("eq", textOf(one), text, session)))));
    }
    const test = (text: string): Status => signed(compare(kind, text, first, session));
    // On an array, a comparison is a filter.
    return left.length > 1 && right.length > 0
      ? left.filter(({ text }) => test(text) !== false)
      : fromStatus(test(textOf(left)));
  }
  switch (operator.replace(/^-[ci](?=replace|split)/, "-")) {
    case "-and":
      return fromStatus(all([truthOf(left), truthOf(right)]));
    case "-or":
      return fromStatus(any([truthOf(left), truthOf(right)]));
    case "+":
      return left.length === 1 && right.length === 1 ? fromText(textOf(left) + first) : [...left, ...right];
    case "-join":
      return fromText(textOf(left, first));
    case "-split":
      return split(left, foreignRegex(first, "i"), second, session);
    case "-replace":
      return replace(left, foreignRegex(first, "gi"), second, session);
    case "-f":
      return fromText(textOf(left).replace(/\{(\d+)[^}]*\}/g, (_, index: string) => right[+index]?.text ?? ""));
    default:
      return ANYTHING;
  }
}
