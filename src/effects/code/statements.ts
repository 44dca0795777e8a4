import { any, not, type Status } from "../frame.ts";
import { bind, importPython, moduleNamed } from "./bindings.ts";
import { closure, evaluate, perhaps } from "./expressions.ts";
import type { Evaluator, Process } from "./process.ts";
import { isGroup, splitAt, type Token, type Tokens } from "./token.ts";
import { ANYTHING, Arguments, list, pairsOf, textOf, truthOf, type Value } from "./values.ts";

interface Clause {
  readonly keyword: string;
  readonly head: Tokens;
  readonly body: Tokens;
  /** What follows the body without a separator, as `else` does. */
  readonly rest: Tokens;
}

const COMPOUND =
  /^(?:if|unless|elif|elsif|elseif|else|for|foreach|while|until|do|with|try|begin|except|catch|rescue|finally|ensure|def|function|sub|class|switch|match|case|BEGIN|END)$/;
const JUMP = /^(?:return|continue|next|break|last)$/;
const EXIT = /^(?:(?:sys|process)\.)?exit\($/;
const TOPIC: Tokens = [{ type: "name", text: "$_" }];

export function evaluatorFor(process: Process): Evaluator {
  const { analysis } = process.call;
  const evaluator: Evaluator = {
    process,
    expression: (tokens) => analysis.nested(() => evaluate(tokens, evaluator)),
    block: (tokens) => analysis.nested(() => runBlock(tokens, evaluator)),
    closure: (parameters, body) => closure(parameters, body, evaluator),
  };
  return evaluator;
}

function runBlock(tokens: Tokens, evaluator: Evaluator): Value {
  const { process } = evaluator;
  const chain = { taken: undefined };
  let value = ANYTHING;
  for (const statement of splitAt(tokens, ";")) {
    for (let rest: Tokens = statement; rest.length > 0 && !process.jump; ) {
      process.call.analysis.steps++;
      const clause = clauseOf(rest, process);
      value = clause ? runClause(clause, chain, evaluator) : runSimple(rest, evaluator);
      rest = clause?.rest ?? [];
    }
  }
  return value;
}

function clauseOf(statement: Tokens, { language }: Process): Clause | undefined {
  const words = statement.filter((token, index) => index > 2 || !/^(?:async|await|export|default)$/.test(token.text));
  const isElseIf = words[0]?.text === "else" && words[1]?.text === "if";
  const [first, ...tokens] = isElseIf ? words.slice(1) : words;
  if (first?.type !== "name" || !COMPOUND.test(first.text)) return undefined;
  const keyword = isElseIf ? "elif" : first.text;
  const hasBraces = language !== "python" && language !== "ruby";
  const [opening] = tokens;
  const condition = hasBraces && isGroup(opening, "(") ? opening.tokens : undefined;
  const isBody = (token: Token, index: number): boolean =>
    isGroup(token, hasBraces ? "{" : "do") && (!(condition || keyword === "else") || index === (condition ? 1 : 0));
  const at = tokens.findIndex(isBody);
  const block = tokens[at];
  if (block?.type === "group")
    return { keyword, head: condition ?? tokens.slice(0, at), body: block.tokens, rest: tokens.slice(at + 1) };
  const takesStatement = hasBraces && /^(?:if|elif|elseif|else|for|foreach|while)$/.test(keyword);
  return takesStatement
    ? { keyword, head: condition ?? [], body: tokens.slice(condition ? 1 : 0), rest: [] }
    : undefined;
}

/** `chain.taken` is whether an earlier clause of the present `if` has run. */
function runClause({ keyword, head, body }: Clause, chain: { taken: Status }, evaluator: Evaluator): Value {
  const { process, expression, block } = evaluator;
  if (/^(?:if|unless|el\w+)$/.test(keyword)) {
    if (!keyword.startsWith("el")) chain.taken = false;
    if (chain.taken) return ANYTHING;
    const test = keyword === "else" || truthOf(expression(head));
    const truth = keyword === "unless" ? not(test) : test;
    const isCertain = truth && chain.taken === false;
    chain.taken = any([chain.taken, truth]);
    return truth === false ? ANYTHING : isCertain ? block(body) : perhaps(() => block(body), process);
  }
  chain.taken = undefined;
  if (/^(?:def|function|sub)$/.test(keyword)) {
    const parameters = head.find((token) => isGroup(token, "("))?.tokens ?? [];
    process.variables.set(head[0]?.text ?? "", evaluator.closure(parameters, body));
  } else if (keyword.startsWith("for") || (keyword === "while" && process.language === "perl"))
    runLoop(head, body, evaluator);
  else if (keyword === "with") {
    for (const [source = [], target = []] of splitAt(head, ",").map((item) => splitAt(item, "as")))
      bind(target, expression(source), process);
    return block(body);
  } else if (/^(?:try|begin|finally|ensure|do|BEGIN|END)$/.test(keyword)) return block(body);
  else if (keyword !== "class") {
    if (keyword === "while") expression(head);
    perhaps(() => block(body), process);
  }
  return ANYTHING;
}

function runLoop(source: Tokens, body: Tokens, { process, expression, block }: Evaluator): void {
  const head = source.filter((token) => !/^(?:const|let|var|my)$/.test(token.text));
  const at = head.findIndex((token) => /^(?:in|of|as|=)$/.test(token.text));
  const [before, after] = [head.slice(0, Math.max(at, 0)), head.slice(at + 1)];
  const [pattern, items] = ((): [Tokens, Value] => {
    if (head.some((token) => token.text === ";")) return [head.slice(0, 1), ANYTHING];
    if (head[at]?.text === "as") {
      const [subject, targets] = [expression(before), splitAt(after, "=>").flat()];
      const pair: Tokens = targets.flatMap((token) => [token, { type: "symbol", text: "," }]);
      return targets.length > 1
        ? [pair, list(pairsOf(subject))]
        : [targets, subject.type === "map" ? list([...subject.entries.values()]) : subject];
    }
    if (at >= 0) return [before, expression(after)];
    return head.length === 2 && head[0]?.text.startsWith("$") && head[1]?.text === "("
      ? [head.slice(0, 1), expression(head.slice(1))]
      : [TOPIC, expression(head)];
  })();
  for (const item of process.iterate(items)) {
    bind(pattern, item, process);
    block(body);
    const kind = process.jump?.kind;
    if (kind === "return") return;
    process.jump = undefined;
    if (kind === "break" || kind === "last") return;
  }
}

function runSimple(tokens: Tokens, { process, expression }: Evaluator): Value {
  const keyword = tokens[0]?.type === "name" ? tokens[0].text : "";
  const { language, library } = process;
  if (JUMP.test(keyword) && !(language !== "python" && tokens.some(({ text }) => text === "if" || text === "unless"))) {
    if (keyword === "next" && tokens.length > 1) return expression(tokens);
    const value = expression(tokens.slice(1));
    process.jump = { kind: keyword, value };
    return value;
  }
  if (EXIT.test(tokens.map(({ text }) => text).join(""))) {
    process.jump = { kind: "return", value: expression(tokens) };
  } else if (language === "python" && (keyword === "import" || keyword === "from")) importPython(tokens, process);
  else if (keyword === "import" && tokens.at(-1)?.type === "string") {
    const name = expression(tokens.slice(-1));
    const module = library.functions.get("require")?.(new Arguments([name]), process) ?? moduleNamed(textOf(name));
    for (const item of splitAt(tokens.slice(1, -2), ","))
      bind(item[0]?.text === "*" ? item.slice(2) : item, module, process);
  } else if (/^(?:const|let|var)$/.test(keyword)) splitAt(tokens, ",").forEach(expression);
  else if (!/^(?:use|del|delete|global)$/.test(keyword)) return expression(tokens);
  return ANYTHING;
}
