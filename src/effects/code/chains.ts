import { isKnown } from "../marks.ts";
import { foreignRegex, sliced } from "../partial-text.ts";
import { memberOf, reference, resolved } from "./bindings.ts";
import { callClient, finishQuery } from "./clients.ts";
import { callMethod, hasMethod, match, substitute } from "./methods.ts";
import type { Evaluator, Process } from "./process.ts";
import { type Group, isGroup, isSpread, splitAt, type Token, type Tokens } from "./token.ts";
import { ANYTHING, Arguments, boolean, itemsOf, list, map, text, textOf, type Value } from "./values.ts";

const DOT = /^(?:[?&]?\.|->|::)$/;
const NO_ARGUMENTS = new Arguments([]);

/** Whether a function is called just by naming it. */
const callsWithoutBrackets = ({ language }: Process): boolean => language === "ruby" || language === "perl";

/** A call whose arguments have no brackets, such as `print a, b`; `undefined` if the tokens are something else. */
export function evaluateCommand(tokens: Tokens, evaluator: Evaluator): Value | undefined {
  const { process } = evaluator;
  const name = tokens[0]?.type === "name" ? tokens[0].text : "$";
  const isCommand = callsWithoutBrackets(process) ? /^[a-z]/i.test(name) : /^(?:echo|print)$/.test(name);
  if (!isCommand || /^(?:not|defined)$/.test(name)) return undefined;
  let end = 1;
  while (process.language === "ruby" && DOT.test(tokens[end]?.text ?? "")) end += 2;
  const next = tokens[end];
  const isValue =
    next?.type === "group"
      ? next.text === "[" && end > 1 && !/^[a-z]/.test(tokens[end - 1]?.text ?? "")
      : next?.type !== "symbol";
  if (!next || !isValue || /^(?:eq|ne|in|x)$/.test(next.text)) return undefined;
  return evaluateChain([...tokens.slice(0, end), { type: "group", text: "(", tokens: tokens.slice(end) }], evaluator);
}

/** A value with its members, indexes and calls. */
export function evaluateChain(tokens: Tokens, evaluator: Evaluator): Value {
  const { process } = evaluator;
  const [first, second] = tokens;
  if (!first) return ANYTHING;
  if (first.text === "-" && second?.type === "number") return text(`-${second.text}`);
  if (first.type === "symbol") return evaluator.expression(tokens.slice(1));
  if (/^(?:function|sub)$/.test(first.text)) return functionIn(tokens, evaluator);

  let index = 1;
  /** The arguments that follow, with a trailing block as one more. */
  const takeArguments = (): Arguments | undefined => {
    const group = tokens[index];
    const args = isGroup(group, "(") ? argumentsOf(group.tokens, evaluator) : undefined;
    if (args) index++;
    const block = tokens[index];
    if (process.language !== "ruby" || !(isGroup(block, "{") || isGroup(block, "do"))) return args;
    index++;
    return new Arguments([...(args?.values ?? []), rubyBlock(block.tokens, evaluator)], args?.named);
  };
  const isBareCall = (value: Value): boolean =>
    value.type === "reference" &&
    callsWithoutBrackets(process) &&
    process.library.functions.has(value.name) &&
    !isGroup(tokens[index], "[");

  let value = primary(first, evaluator);
  for (;;) {
    const args = takeArguments() ?? (isBareCall(value) ? NO_ARGUMENTS : undefined);
    const token = tokens[index];
    if (args) value = invoke(value, args, process);
    else if (!token) break;
    else if (DOT.test(token.text)) {
      const name = tokens[index + 1]?.text ?? "";
      index += 2;
      const isBare = callsWithoutBrackets(process) && hasMethod(value, name);
      const given = value.type === "reference" ? undefined : (takeArguments() ?? (isBare ? NO_ARGUMENTS : undefined));
      value = given ? callMethod(value, name, given, process) : memberOf(value, name, process);
    } else {
      index++;
      if (token.type === "group") value = indexed(value, token, evaluator);
      else if (token.type === "string") {
        const content = primary(token, evaluator);
        // After a string it continues that; after a name it is a tagged template.
        value =
          value.type === "reference"
            ? invoke(value, new Arguments([content]), process)
            : text(textOf(value) + textOf(content));
      }
    }
  }
  if (index > 1 && value.type === "reference") finishQuery(value, process);
  return value;
}

function invoke(callee: Value, args: Arguments, process: Process): Value {
  if (callee.type === "function") return callee.run([...args.values, ...args.named.values()]);
  if (callee.type !== "reference") return ANYTHING;
  const api = process.library.functions.get(callee.name.replace(/Sync$/, ""));
  return api ? (api(args, process) ?? ANYTHING) : callClient(callee, args, process);
}

function functionIn(tokens: Tokens, { closure }: Evaluator): Value {
  const parameters = tokens.find((token) => isGroup(token, "("));
  const body = tokens.findLast((token) => isGroup(token, "{") || isGroup(token, "do"));
  return closure(parameters?.tokens ?? [], body?.tokens ?? []);
}

function rubyBlock(tokens: Tokens, { closure }: Evaluator): Value {
  const end = tokens[0]?.text === "|" ? tokens.findIndex((token, index) => index > 0 && token.text === "|") : -1;
  return closure(end < 0 ? [{ type: "name", text: "_1" }] : tokens.slice(1, end), tokens.slice(end + 1));
}

function argumentsOf(tokens: Tokens, { expression, process, closure }: Evaluator): Arguments {
  const { language } = process;
  if (tokens.some((token) => token.text === "for")) return new Arguments([expression(tokens)]);
  const values: Value[] = [];
  const named = new Map<string, Value>();
  for (const part of splitAt(tokens, ",")) {
    const [first, second] = part;
    if (first?.type === "name" && second?.text === (language === "python" ? "=" : ":"))
      named.set(first.text, expression(part.slice(2)));
    else if (isSpread(part)) values.push(...itemsOf(expression(part.slice(1))));
    // Perl puts no comma after the block of `map` and `grep`, or after the handle of `print`.
    else if (language === "perl" && isGroup(first, "{"))
      values.push(closure([], first.tokens), expression(part.slice(1)));
    else if (language === "perl" && /^[$A-Z]/.test(first?.text ?? "") && /^["$]/.test(second?.text ?? ""))
      values.push(expression(part.slice(0, 1)), expression(part.slice(1)));
    else values.push(expression(part));
  }
  return new Arguments(values, named);
}

function indexed(value: Value, { text: open, tokens }: Group, { expression, process }: Evaluator): Value {
  const colon = tokens.findIndex((token) => token.text === ":");
  const [only] = tokens;
  if (value.type === "reference" && value.name === "Dir")
    return invoke(reference("Dir.glob"), new Arguments([expression(tokens)]), process);
  if (colon < 0 || process.language !== "python") {
    const isBareKey = tokens.length === 1 && open === "{" && /^\w+$/.test(only?.text ?? "");
    return memberOf(value, isBareKey ? (only?.text ?? "") : textOf(expression(tokens)), process);
  }
  const [start = 0, end] = [tokens.slice(0, colon), tokens.slice(colon + 1)].map((bound) =>
    bound.length > 0 ? Number(textOf(expression(bound))) : undefined,
  );
  if (value.type === "list") return list(value.items.slice(start || 0, end || undefined));
  return text(sliced(textOf(value), process.taint, start, end));
}

/** The expression in an f-string's `{value=:>8}`. */
const withoutFormat = (hole: Tokens): Tokens =>
  (splitAt(hole, ":")[0] ?? []).filter((each, at, all) => each.text !== "=" || at < all.length - 1);

function primary(token: Token, evaluator: Evaluator): Value {
  const { process, expression } = evaluator;
  switch (token.type) {
    case "name":
      if (/^(?:true|false|none|null|nil|undefined)$/i.test(token.text)) return boolean(/^t/i.test(token.text));
      return resolved(process.variables.get(token.text) ?? reference(token.text), process);
    case "string": {
      const hole = (tokens: Tokens): string =>
        textOf(expression(process.language === "python" ? withoutFormat(tokens) : tokens));
      const content = token.parts.map((part) => (typeof part === "string" ? part : hole(part))).join("");
      return text(token.text === "`" ? process.start(content, undefined, false) : content);
    }
    case "regex":
      return process.language === "perl"
        ? applyToTopic(token, process)
        : { type: "regex", regex: foreignRegex(token.source, token.flags) };
    case "group":
      return token.text === "(" ? expression(token.tokens) : collection(token, evaluator);
    default:
      return text(token.text);
  }
}

/** In Perl, a pattern by itself matches or changes `$_`. */
function applyToTopic({ source, flags, replacement }: Extract<Token, { type: "regex" }>, process: Process): Value {
  const regex = foreignRegex(source, flags);
  const topic = textOf(process.variables.get("$_") ?? ANYTHING);
  const found = match(topic, regex, process);
  for (const index of [1, 2, 3]) process.variables.set(`$${index}`, memberOf(found, String(index), process));
  if (replacement !== undefined) {
    const isPlain = !flags.includes("e") && !/\$[{a-z]/i.test(replacement);
    process.variables.set("$_", substitute(topic, isPlain ? regex : undefined, replacement, process));
  }
  return found;
}

function collection({ text: open, tokens }: Group, { expression, process }: Evaluator): Value {
  const { language } = process;
  const content = tokens.filter((token) => token.text !== ";");
  const isMap = open === "{" || (language === "php" && content.some((token) => token.text === "=>"));
  if (language === "python" && content.some((token) => token.text === "for")) {
    // A dictionary's `key: value` is followed as a pair.
    const colon = isMap ? content.findIndex((token) => token.text === ":") : -1;
    const items = expression(colon < 0 ? content : content.with(colon, { type: "symbol", text: "," }));
    if (colon < 0) return items;
    const pairs = itemsOf(items).map(itemsOf);
    return map(pairs.map(([key, item = ANYTHING]) => [textOf(key), item]));
  }
  const parts = splitAt(content, ",");
  const isSet = language === "python" && parts.length > 0 && !content.some((token) => /^(?::|\*\*)$/.test(token.text));
  if (!isMap || isSet)
    return list(parts.flatMap((part) => (isSpread(part) ? itemsOf(expression(part)) : expression(part))));

  const entries = new Map<string, Value>();
  for (const part of parts) {
    const colon = part.findIndex((token) => token.text === ":" || token.text === "=>");
    const value = expression(part.slice(colon + 1));
    const [key] = part;
    if (colon < 0 && key?.type === "symbol" && value.type === "map")
      for (const entry of value.entries) entries.set(...entry);
    else {
      const isBare = key?.type === "name" && language !== "python";
      const name = isBare ? key.text : textOf(expression(part.slice(0, Math.max(colon, 0))));
      entries.set(isKnown(name) ? name : name + entries.size, value);
    }
  }
  return { type: "map", entries };
}
