import { any, type Frame, type Status } from "../../frame.ts";
import { Invocation } from "../../invocation.ts";
import { fromLines } from "../../marks.ts";
import { invoke } from "./commands.ts";
import { evaluate, wordValue } from "./expressions.ts";
import { operate } from "./operators.ts";
import { PowerShellState } from "./state.ts";
import { bare, type Command, type Script, type Statement, type Word } from "./syntax.ts";
import { fromOutput, textOf, textsOf, truthOf, type Value } from "./values.ts";

/** Follows a whole PowerShell process. */
export function runPowerShell(source: string, frame: Frame): Status {
  const call = new Invocation("powershell", [], frame);
  const session = new PowerShellState(call, (script) => follow(script, session, (output) => output));
  if (frame.stdin) session.set("input", fromOutput(frame.stdin.text));
  follow(session.parse(source), session, (output) => {
    call.print(fromLines(textsOf(output)));
    return [];
  });
  return undefined;
}

/** Follows statements. What each outputs goes through `deliver` while that statement is still the source of effects. */
function follow(script: Script, session: PowerShellState, deliver: (output: Value) => Value): Value {
  const { analysis } = session.call;
  const chain = { taken: undefined };
  const outer = analysis.source;
  const output = script.flatMap((statement) => {
    if (session.jump) return [];
    analysis.begin(statement.source);
    const run = (): Value => deliver(assign(statement, runStatement(statement, chain, session), session));
    return statement.joint ? perhaps(run, session) : run();
  });
  analysis.source = outer;
  return output;
}

/** Follows what may not run: its effects count, and its jumps do not. */
function perhaps(run: () => Value, session: PowerShellState): Value {
  const output = run();
  session.jump = undefined;
  return output;
}

function assign({ assigns }: Statement, value: Value, session: PowerShellState): Value {
  if (!assigns || assigns.operator.toLowerCase() === "in") return value;
  const variable = assigns.target.at(-1);
  if (variable?.type !== "variable") return [];
  const whole = assigns.operator === "=" ? value : operate("+", session.get(variable.text), value, session);
  session.set(variable.text, whole);
  return [];
}

function groupIn(words: readonly Word[], open: string): Script {
  const piece = words.map(([first]) => first).find((first) => first?.type === "group" && first.text === open);
  return piece?.type === "group" ? piece.script : [];
}

/** `chain.taken` is whether an earlier clause of the present `if` has run. */
function runStatement({ pipeline }: Statement, chain: { taken: Status }, session: PowerShellState): Value {
  const words = pipeline[0]?.words ?? [];
  const keyword = bare(words[0])?.toLowerCase();
  const [head, body] = [groupIn(words, "("), groupIn(words, "{")];
  switch (keyword) {
    case "if":
    case "elseif":
    case "else": {
      if (keyword === "if") chain.taken = false;
      if (chain.taken) return [];
      const truth = keyword === "else" || truthOf(session.run(head));
      const isCertain = truth && chain.taken === false;
      chain.taken = any([chain.taken, truth]);
      return truth === false ? [] : isCertain ? session.run(body) : perhaps(() => session.run(body), session);
    }
    case "foreach":
      return session.each(session.run(head), (item) => {
        session.set(head[0]?.assigns?.target.at(-1)?.text ?? "_", item);
        return session.run(body);
      });
    case "for":
    case "while":
    case "do":
    case "catch":
      session.run(head);
      return perhaps(() => session.run(body), session);
    case "try":
    case "finally":
    case "begin":
    case "process":
    case "end":
      return session.run(body);
    case "switch":
      return body
        .flatMap((clause) => clause.pipeline.flatMap((command) => command.words))
        .flatMap((word) => perhaps(() => session.run(groupIn([word], "{")), session));
    case "function": {
      const declared = head.map(({ source }) => source).join(",");
      const header = declared ? session.parse(`param(${declared})`) : [];
      session.functions.set(bare(words[1])?.toLowerCase() ?? "", [...header, ...body]);
      return [];
    }
    case "exit":
    case "return":
    case "break":
    case "continue": {
      const output = evaluate(words.slice(1), session);
      session.jump = keyword;
      return output;
    }
    default:
      return (
        pipeline.reduce<Value | undefined>((input, command) => runCommand(command, input, session), undefined) ?? []
      );
  }
}

function runCommand(
  { words, isExpression, redirects }: Command,
  input: Value | undefined,
  session: PowerShellState,
): Value {
  if (!input) session.call.analysis.pipelineStart = session.call.analysis.effects.length;
  let output = words.length === 0 ? [] : isExpression ? evaluate(words, session) : invoke(words, input, session);
  for (const { operator, target } of redirects) {
    if (operator.includes("&")) continue;
    const takesOutput = /^[1*]?>/.test(operator);
    const text = takesOutput ? fromLines(textsOf(output)) : "";
    session.files.write(textOf(wordValue(target, session)), text, operator.endsWith(">>") ? "append" : "replace");
    if (takesOutput) output = [];
  }
  return output;
}
