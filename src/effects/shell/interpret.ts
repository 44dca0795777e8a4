import { wordSet } from "../../system/values.ts";
import { Disk } from "../disk.ts";
import { Capture, type Frame, not, type Status } from "../frame.ts";
import { UNKNOWN } from "../marks.ts";
import { runCommand } from "./command.ts";
import { evaluateTest } from "./conditions.ts";
import { forgetAssigned, iterate, runCase, runFor, runIf, runWhile } from "./control.ts";
import { type List, runStatements } from "./lists.ts";
import { readUpstream, redirected } from "./redirect.ts";
import { type CommandNode, type CompoundList, type Pipeline, type PipelineNode, parseShell } from "./syntax.ts";
import { Words } from "./words.ts";

type Compound = Exclude<CommandNode, { type: "Command" }> | CompoundList;

/** Programs that only reshape text for reading, so what is piped into them need not be known exactly. */
const VIEWERS = wordSet("head tail wc sort uniq grep egrep rg less more cat cut tr column nl jq sed awk");

const CHANGE_SHELL = wordSet("read mapfile readarray cd pushd popd source . eval export set exit");

/** Follows bash source in the frame's own scope. */
export function evaluate(source: string, frame: Frame): Status {
  frame.scope.open ||= source.includes(UNKNOWN);
  const outer = frame.analysis.source;
  const status = frame.analysis.nested(() => runList(parseShell(source, frame.analysis, frame.scope), frame));
  frame.analysis.source = outer;
  return status;
}

/** Follows a whole shell process, the traps that it runs on the way out included. */
export function runBash(source: string, frame: Frame): Status {
  return untilExit(frame, () => evaluate(source, frame));
}

function untilExit(frame: Frame, body: () => Status): Status {
  const status = body();
  for (const trap of frame.scope.traps.splice(0)) {
    frame.scope.jump = undefined;
    evaluate(trap, frame);
  }
  return status;
}

const subshell = (frame: Frame): Frame => ({ ...frame, scope: frame.scope.fork() });

const runUntilExit = (list: List, frame: Frame): Status => untilExit(frame, () => runList(list, frame));

const runList = (list: List, frame: Frame): Status => runStatements(list, frame, runPipelineNode, false);

const runCondition = (list: List, frame: Frame): Status => runStatements(list, frame, runPipelineNode, true);

function runPipelineNode(node: PipelineNode, frame: Frame): Status {
  frame.analysis.pipelineStart = frame.analysis.effects.length;
  return node.type === "Pipeline" ? runPipeline(node, frame) : runNode(node, frame);
}

function runPipeline({ commands, operators, prefixes }: Pipeline, frame: Frame): Status {
  const lastUser = commands.findLastIndex((command) => !isViewer(command));
  const { effects } = frame.analysis;
  const upstream = readUpstream(frame.analysis);
  const outerReads = upstream.length;
  let stdin = frame.stdin;
  let status: Status;
  for (const [index, command] of commands.entries()) {
    const start = effects.length;
    const pipe = index < commands.length - 1 ? new Capture(frame.stdout.wanted || index < lastUser) : undefined;
    const stderr = pipe && operators[index] === "|&" ? pipe : frame.stderr;
    const here = commands.length === 1 || (!pipe && endsInShell(command, frame)) ? frame : subshell(frame);
    const besidePipe = pipe && "redirects" in command ? command.redirects : undefined;
    status = runNode(command, { ...here, stdin, stdout: pipe ?? frame.stdout, stderr, besidePipe });
    stdin = { text: pipe?.text ?? "" };
    for (const effect of pipe ? effects.slice(start) : []) if (effect.kind === "read") upstream.push(effect.path);
  }
  upstream.length = outerReads;
  if (status && commands.length > 1 && frame.scope.options.has("pipefail")) status = undefined;
  return prefixes.filter(({ type }) => type === "Negation").reduce(not, status);
}

/** zsh runs the last part of a pipeline in the shell itself. Only some commands can show that. */
function endsInShell(node: CommandNode, { scope }: Frame): boolean {
  const name = node.type === "Command" ? (node.name?.value ?? "") : undefined;
  const changesShell = name === undefined || CHANGE_SHELL.has(name) || scope.functions.has(name);
  return changesShell && (scope.options.has("lastpipe") || scope.isZsh());
}

const isViewer = (node: CommandNode): boolean =>
  node.type === "Command" &&
  VIEWERS.has(node.name?.value ?? "") &&
  node.redirects.every(({ descriptor }) => descriptor);

function runNode(node: CommandNode | CompoundList, frame: Frame): Status {
  const words = new Words(frame, runUntilExit);
  return node.type === "Command"
    ? runCommand(node, frame, words, runNode)
    : frame.analysis.nested(() => runCompound(node, frame, words));
}

function runCompound(node: Compound, frame: Frame, words: Words): Status {
  switch (node.type) {
    case "CompoundList":
      return runList(node, frame);
    case "BraceGroup":
      return runList(node.body, frame);
    case "Subshell":
      return runUntilExit(node.body, subshell(frame));
    case "Redirected":
      frame.analysis.source = node.redirects
        .map((each) => `… ${each.operator} ${(each.type === "HereDoc" ? each.delimiter : each.target)?.text}`)
        .join(" ");
      return redirected(node.redirects, frame, words, (inner) => runNode(node.command, inner));
    case "If":
      return runIf(node, frame, runList, runCondition);
    case "Case":
      return runCase(node, frame, words, runList);
    case "For":
    case "Select":
      return runFor(node, frame, words, runList);
    case "While":
      return runWhile(node, frame, runList, runCondition);
    case "ArithmeticFor":
      for (const expression of [node.initialize, node.test, node.update]) if (expression) words.visit(expression);
      if (node.initialize?.type === "ArithmeticBinary" && node.initialize.left.type === "ArithmeticWord") {
        frame.scope.set(node.initialize.left.value, UNKNOWN);
      }
      iterate(node.body, frame, runList);
      return undefined;
    case "ArithmeticCommand":
      words.visit(node);
      forgetAssigned(node.body, frame);
      return undefined;
    case "TestCommand":
      return evaluateTest(node.expression, words, new Disk(frame));
    case "Coproc":
      return runNode(node.body, subshell(frame)) && undefined;
    case "Function":
      frame.scope.functions.set(node.name.value, { body: node.body, depth: 0 });
      return true;
  }
}
