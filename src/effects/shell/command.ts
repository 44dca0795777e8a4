import { shellQuote } from "../../system/text.ts";
import { MAX_SOURCE } from "../analysis.ts";
import { drain, type Frame, type Status } from "../frame.ts";
import type { ShellFunction } from "../scope.ts";
import { redirected } from "./redirect.ts";
import { type Assignment, type Command, type CommandNode, type SyntaxNode, someNode } from "./syntax.ts";
import type { Words } from "./words.ts";

type RunNode = (node: ShellFunction["body"], frame: Frame) => Status;

/** A simple command: assignments, words and redirections. */
export function runCommand(command: Command, frame: Frame, words: Words, runNode: RunNode): Status {
  const { analysis, scope } = frame;
  analysis.begin(sourceOf(command));
  const assignments = command.prefix.filter((item) => item.type === "Assignment");
  const arrays = new Map<string, readonly string[] | undefined>();
  const argv = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) => {
    if (word.type === "Word") return words.fields(word);
    if (word.value.type === "Word")
      return `${word.name}=${word.append ? (scope.get(word.name) ?? "") : ""}${words.text(word.value)}`;
    // `local a=(…)` and its like: an array cannot travel as an argument, so it is set once its name is declared.
    const undo = scope.save(word.name);
    assign(word, frame, words);
    arrays.set(word.name, scope.items(word.name));
    undo();
    return word.name;
  });

  if (words.isUnmatched) return false;
  if (argv.length === 0) {
    for (const assignment of assignments) trace(assign(assignment, frame, words), frame);
    return redirected(command.redirects, frame, words, (inner) => {
      // `$(< file)` is the file's text.
      if (!command.name && inner.stdin !== frame.stdin) inner.stdout.write(drain(inner) ?? "");
      return words.status;
    });
  }

  return redirected(command.redirects, frame, words, (inner) => {
    const restore = assignments.map(({ name }) => scope.save(name));
    for (const assignment of assignments) assign(assignment, frame, words, true);
    if (scope.jump) return false;
    trace(argv.join(" "), frame);
    const status = dispatch(argv, command, inner, runNode);
    for (const [name, items] of arrays) scope.set(name, items);
    for (const undo of restore.reverse()) undo();
    return status ?? (words.isUnsplit ? false : undefined);
  });
}

function dispatch(argv: readonly string[], { name }: Command, frame: Frame, runNode: RunNode): Status {
  const { analysis, scope, runner } = frame;
  const [first = "", ...args] = argv;
  const alias = name?.text === first ? scope.aliases.get(first) : undefined;
  if (alias !== undefined) {
    scope.aliases.delete(first); // an alias may use the name that it hides
    const status = runner.evaluate([alias, ...args.map(shellQuote)].join(" "), frame);
    scope.aliases.set(first, alias);
    return status;
  }

  const called = scope.functions.get(first);
  if (!called) return runner.program(argv, frame);
  // Two levels of recursion show every effect that more would.
  if (called.depth >= 2) return undefined;
  if (called.depth === 1 && pipesIntoItself(called.body, first))
    analysis.emit({ kind: "destroy", thing: "processes", name: "a fork bomb" });
  const { positional, locals } = scope;
  scope.positional = [positional[0] ?? "", ...args];
  scope.locals = [];
  called.depth++;
  const status = analysis.nested(() => runNode(called.body, frame));
  called.depth--;
  for (const undo of scope.locals.reverse()) undo();
  Object.assign(scope, { positional, locals });
  if (scope.jump === "return") scope.jump = undefined;
  return status;
}

/** Returns the value, for tracing. */
function assign({ name, value, append, index }: Assignment, { scope }: Frame, words: Words, exported = false): string {
  const before = append || index ? [...(scope.items(name) ?? [])] : [];
  if (value.type === "ArrayValue")
    scope.set(name, [...before, ...value.elements.flatMap((word) => words.fields(word))]);
  else if (index) {
    const position = Number(words.text(index));
    before.splice(Number.isNaN(position) ? before.length : position, 1, words.text(value));
    scope.set(name, before);
  } else scope.set(name, (before[0] ?? "") + words.text(value), exported);
  return scope.items(name)?.join(" ") ?? "";
}

/** `set -x` prints each command with its variables filled in. */
function trace(text: string, { scope, stderr }: Frame): void {
  if (scope.options.has("xtrace")) stderr.write(`+ ${text}\n`);
}

function sourceOf({ name, prefix, suffix }: Command): string {
  const texts = [...prefix, ...(name ? [name] : []), ...suffix.slice(0, 40)].map((item) => {
    if (item.type === "Word" || item.type === "Assignment") return item.text.slice(0, MAX_SOURCE);
    const descriptor = item.descriptor?.type === "FileDescriptor" ? item.descriptor.value : "";
    const target = item.type === "HereDoc" ? item.delimiter : item.target;
    return `${descriptor}${item.operator}${item.operator.endsWith("&") ? "" : " "}${target?.text.slice(0, MAX_SOURCE) ?? ""}`;
  });
  return texts.join(" ");
}

function pipesIntoItself(body: SyntaxNode, name: string): boolean {
  const isCall = (command: CommandNode): boolean => command.type === "Command" && command.name?.value === name;
  return someNode(body, (node) => node.type === "Pipeline" && node.commands.filter(isCall).length > 1);
}
