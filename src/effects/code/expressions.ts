import { not } from "../frame.ts";
import { bind } from "./bindings.ts";
import { evaluateChain, evaluateCommand } from "./chains.ts";
import { either, operate } from "./operators.ts";
import { type Evaluator, MAX_STEPS, type Process } from "./process.ts";
import { isGroup, isSpread, namesIn, splitAt, type Token, type Tokens } from "./token.ts";
import { ANYTHING, boolean, itemsOf, list, textOf, truthOf, type Value } from "./values.ts";

/** Binary operators, from the loosest to the tightest. */
const LEVELS = [
  /^(?:\|\||\?\?|or)$/,
  /^(?:&&|and)$/,
  /^(?:[=!]==?|[<>]=?|[=!]~|in|not|is|eq|ne|instanceof)$/,
  /^[-+]$/,
  /^[*/%]$/,
];
const COMPARISONS = 2;
const SUMS = 3;
const MAX_CALL_DEPTH = 8;
const NOISE = /^(?:const|let|var|my|our|local|await|new|async|export|void|yield|@)$/;

const indexOf = (tokens: Tokens, pattern: RegExp, from = 0): number =>
  tokens.findIndex(
    (token, index) =>
      index >= from && token.type !== "group" && pattern.test(token.text) && tokens[index - 1]?.text !== ".",
  );

export function evaluate(source: Tokens, evaluator: Evaluator): Value {
  const { process, expression } = evaluator;
  const { language } = process;
  const tokens = source.filter((token, index) => !NOISE.test(token.text) || source[index - 1]?.text === ".");
  const [first, second] = tokens;
  if (!first) return ANYTHING;
  if (!second) return evaluateChain(tokens, evaluator);

  if (language === "javascript" && second.text === "=>") {
    const [body] = tokens.slice(2);
    const parameters = first.type === "group" ? first.tokens : [first];
    return evaluator.closure(parameters, isGroup(body, "{") ? body.tokens : tokens.slice(2));
  }
  if (first.text === "lambda") {
    const colon = indexOf(tokens, /^:$/);
    return evaluator.closure(tokens.slice(1, colon), tokens.slice(Math.max(colon, 0) + 1));
  }
  const equals = indexOf(tokens, /^[+.:]?=$/);
  if (language === "python" && equals > 0) return assign(tokens, equals, evaluator);
  const loop = indexOf(tokens, /^for(?:each)?$/, 1);
  if (loop > 0) return list(repeat(tokens.slice(0, loop), tokens.slice(loop + 1), evaluator));
  const modifier = indexOf(tokens, /^(?:if|unless|while)$/, 1);
  if (modifier > 0) {
    const [condition = [], otherwise = []] = splitAt(tokens.slice(modifier + 1), "else");
    const test = truthOf(expression(condition));
    const truth = tokens[modifier]?.text === "unless" ? not(test) : test;
    return choose(truth, tokens.slice(0, modifier), otherwise, evaluator);
  }
  const loose = language === "python" ? -1 : indexOf(tokens, /^(?:or|and)$/);
  if (loose > 0) {
    const right = (): Value => expression(tokens.slice(loose + 1));
    return operate(tokens[loose]?.text ?? "", expression(tokens.slice(0, loose)), right, process);
  }
  if (equals > 0) return assign(tokens, equals, evaluator);

  const command = evaluateCommand(tokens, evaluator);
  if (command) return command;
  if (indexOf(tokens, /^,$/) >= 0) return list(splitAt(tokens, ",").map(expression));
  const question = indexOf(tokens, /^\?$/);
  const colon = indexOf(tokens, /^:$/, question);
  if (question <= 0 || colon <= 0) return binary(tokens, 0, evaluator);
  const truth = truthOf(expression(tokens.slice(0, question)));
  return choose(truth, tokens.slice(question + 1, colon), tokens.slice(colon + 1), evaluator);
}

function choose(truth: boolean | undefined, yes: Tokens, no: Tokens, { block, process }: Evaluator): Value {
  if (truth !== undefined) return block(truth ? yes : no);
  const [a = ANYTHING, b = ANYTHING] = [yes, no].map((branch) => perhaps(() => block(branch), process));
  return either(a, b, process);
}

/** Follows what may not run: its effects count, and its jumps do not. */
export function perhaps(run: () => Value, process: Process): Value {
  if (process.isCautious) return ANYTHING;
  const value = run();
  const returned = process.jump?.value;
  process.jump = undefined;
  return returned ?? value;
}

/** A comprehension, `body for x in items if test`, or Perl's `body for items`. */
function repeat(body: Tokens, clauses: Tokens, evaluator: Evaluator): Value[] {
  const { process, expression } = evaluator;
  const within = indexOf(clauses, /^in$/);
  const end = indexOf(clauses, /^(?:if|for)$/, within + 1);
  const rest = end < 0 ? [] : clauses.slice(end);
  const inner = indexOf(rest, /^for$/);
  const tests = splitAt(inner < 0 ? rest : rest.slice(0, inner), "if");
  const pattern: Tokens = within < 0 ? [{ type: "name", text: "$_" }] : clauses.slice(0, within);
  return process.iterate(expression(clauses.slice(within + 1, end < 0 ? undefined : end))).flatMap((item) => {
    bind(pattern, item, process);
    if (tests.some((test) => truthOf(expression(test)) === false)) return [];
    return inner < 0
      ? expression(body)
      : process.call.analysis.nested(() => repeat(body, rest.slice(inner + 1), evaluator));
  });
}

function assign(tokens: Tokens, equals: number, { process, expression }: Evaluator): Value {
  // A type annotation follows the name.
  const [target = []] = splitAt(tokens.slice(0, equals), ":");
  const operator = tokens[equals]?.text.slice(0, -1) ?? "";
  const right = expression(tokens.slice(equals + 1));
  const value = /[+.]/.test(operator) ? operate(operator, expression(target), () => right, process) : right;
  const last = target.at(-1);
  if (target.length < 2 || !last || indexOf(target, /^,$/) >= 0) bind(target, value, process);
  else {
    const key = last.type === "group" ? textOf(expression(last.tokens)) : last.text;
    const owner = expression(target.slice(0, last.type === "group" ? -1 : -2));
    if (owner.type === "map" && owner.isEnvironment) process.call.scope.set(key, textOf(value), true);
    else if (owner.type === "map") owner.entries.set(key, value);
    else if (owner.type !== "reference" && target[0]?.type === "name")
      process.variables.set(target[0].text, process.blur(process.variables.get(target[0].text), value));
  }
  return value;
}

function binary(tokens: Tokens, level: number, evaluator: Evaluator): Value {
  const { process } = evaluator;
  const pattern = LEVELS[level];
  const [first] = tokens;
  if (first && (level === COMPARISONS ? /^(?:not|typeof|defined)$/.test(first.text) : !pattern && first.text === "!")) {
    const truth = truthOf(process.call.analysis.nested(() => binary(tokens.slice(1), level, evaluator)));
    return /^(?:not|!)$/.test(first.text) ? boolean(not(truth)) : ANYTHING;
  }
  if (!pattern) return evaluateChain(tokens, evaluator);
  const joinsWithDot = level === SUMS && /^(?:perl|php)$/.test(process.language);
  const runs = [{ operator: "", operand: [] as Token[] }];
  for (const [index, token] of tokens.entries()) {
    const run = runs.at(-1);
    const isOperator = (pattern.test(token.text) && token.type !== "regex") || (joinsWithDot && token.text === ".");
    if (!isOperator || tokens[index - 1]?.text === ".") run?.operand.push(token);
    // The second word of `not in` and `is not` adds nothing, but a leading sign belongs to its number.
    else if (run?.operand.length === 0) level !== COMPARISONS && run.operand.push(token);
    else runs.push({ operator: token.text, operand: [] });
  }
  return runs.reduce<Value>((left, { operator, operand }) => {
    if (operator === "=~" && process.language === "perl")
      return onTopic(runs[0]?.operand ?? [], left, operand, evaluator);
    const right = (): Value => binary(operand, level + 1, evaluator);
    return operator ? operate(operator, left, right, process) : right();
  }, ANYTHING);
}

/** Perl's `$x =~ …` does to `$x` what the right side alone does to `$_`. */
function onTopic(target: Tokens, value: Value, operand: Tokens, { process, expression }: Evaluator): Value {
  const { variables } = process;
  const outer = variables.get("$_") ?? ANYTHING;
  variables.set("$_", value);
  const result = expression(operand);
  const changed = variables.get("$_") ?? ANYTHING;
  variables.set("$_", outer);
  if (target.length === 1) bind(target, changed, process);
  return result;
}

/** A function value. It does not call itself again: one level shows every effect that more would. */
export function closure(parameters: Tokens, body: Tokens, { process, block }: Evaluator): Value {
  const patterns = splitAt(parameters, ",");

  const run = (given: readonly Value[]): Value => {
    const { variables, language, running, call } = process;
    const isPastLimit = running.size >= MAX_CALL_DEPTH || call.analysis.steps > MAX_STEPS;
    if (running.has(body) || isPastLimit || process.isCautious) return ANYTHING;
    const [only] = given;
    const args = language === "ruby" && patterns.length > 1 && only ? itemsOf(only) : given;
    const saved = namesIn(parameters).map((name) => [name, variables.get(name)] as const);
    for (const [index, pattern] of patterns.entries()) {
      const [, initial] = splitAt(pattern, "=");
      if (isSpread(pattern)) bind(pattern.slice(1), list(args.slice(index)), process);
      else bind(pattern, args[index] ?? (initial ? block(initial) : ANYTHING), process);
    }
    if (language === "perl") variables.set("$_", only ?? ANYTHING);
    running.add(body);
    const last = block(body);
    running.delete(body);
    const result = process.jump?.value ?? last;
    process.jump = undefined;
    for (const [name, value] of saved) if (value) variables.set(name, value);
    return result;
  };
  return { type: "function", run };
}
