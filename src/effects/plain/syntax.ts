// The shell syntax that can be approved unseen. The analysis may guess at anything else, and a guess is not enough.
import { wordSet } from "../../system/values.ts";
import { forEachChild, parseAsBash, type SyntaxNode, someNode } from "../shell/syntax.ts";

const PLAIN_NODES = wordSet(`
  Script Statement AndOr Pipeline Time Negation Subshell BraceGroup CompoundList Redirected Command Word Literal Glob
  SingleQuoted DoubleQuoted AnsiCQuoted BraceExpansion FileDescriptor HereString HereDoc HereDocDelimiter HereDocBody
`);

/** Variables that change how a check reports or what it builds for, and never what runs. */
const PLAIN_VARIABLES = wordSet(`
  CI NO_COLOR FORCE_COLOR TERM TZ LANG LC_ALL DEBUG NODE_ENV RAILS_ENV MIX_ENV GOOS GOARCH CGO_ENABLED RUST_BACKTRACE
  RUST_LOG PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE
`);

/** A program may be named by its path only if that is the system's, or where a project keeps its tools. */
const PROGRAM = /^(?:(?:\/usr)?\/bin\/)?[\w.+[-]+$/;
const PROJECT_TOOL = /^(?:\.\/)?(?:(?:node_modules\/\.|\.?venv\/|vendor\/)bin\/[\w.-]+|gradlew|mvnw)$/;

export interface PlainScript {
  /** The same commands one after another, so that an analysis skips none of them. */
  readonly text: string;
  /** The files of its redirections. */
  readonly files: readonly string[];
  /** It begins by switching to the project's Python environment, which is left out of `text`. */
  readonly activates: boolean;
}

const ACTIVATION = /^(?:source|\.) \.?venv\/bin\/activate *(?:&&|;)/;

function firstCommandOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "Command") return node;
  let first: SyntaxNode | undefined;
  forEachChild(node, (child) => {
    first ??= child;
  });
  return first && firstCommandOf(first);
}

const expands = (node: SyntaxNode): boolean => someNode(node, ({ type }) => /Expansion$|Glob$/.test(type));

function isPlain(
  node: SyntaxNode,
  parent: SyntaxNode | undefined,
  starts: ReadonlySet<SyntaxNode | undefined>,
): boolean {
  switch (node.type) {
    case "Script":
      return !("errors" in node && node.errors?.length);
    case "Statement":
      return !node.background;
    case "Command":
      if (!node.name || !(PROGRAM.test(node.name.text) || PROJECT_TOOL.test(node.name.text))) return false;
      // Only at the start of a shell is it certain that a `cd` runs, and so where the rest does.
      return node.name.text !== "cd" || starts.has(node);
    case "Assignment":
      if (/^PYTHONPATH=(?:\.|src|lib)$/.test(node.text)) return true;
      return PLAIN_VARIABLES.has(node.name) && !expands(node) && !/prod/i.test(node.text);
    case "Redirect":
      return !expands(node) && node.operator !== "<>";
    case "SimpleExpansion":
      return node.text === "$?";
    case "CommandExpansion":
      // Outside quotes, its output could turn into options.
      return (
        parent?.type === "DoubleQuoted" && node.script !== undefined && !someNode(node, ({ type }) => type === "AndOr")
      );
    case "Word":
      // zsh reads these as a program's path and as a pattern's qualifiers.
      return !/^=|^[^"']*\(/.test(node.text);
    default:
      return PLAIN_NODES.has(node.type);
  }
}

/** `undefined` for a script with loops, conditions, functions, variables or anything else that is not plain. */
export function plainScript(command: string): PlainScript | undefined {
  const source = command.replace(ACTIVATION, "");
  const starts = new Set<SyntaxNode | undefined>();
  const files: string[] = [];
  const text = source.split("");
  const visit = (node: SyntaxNode, parent?: SyntaxNode): boolean => {
    if (!parent || node.type === "Subshell") starts.add(firstCommandOf(node));
    if (node.type === "Redirect" && !(node.operator.endsWith("&") && /^[\d-]$/.test(node.target?.text ?? "")))
      files.push(node.target?.value ?? "");
    let isFine = isPlain(node, parent, starts);
    for (const { end } of node.type === "AndOr" ? node.commands.slice(0, -1) : []) {
      const gap = /^(?:[ \t]|\\\n)*(?=&&|\|\|)/.exec(source.slice(end, end + 200))?.[0];
      if (gap === undefined) isFine = false;
      else text.splice(end + gap.length, 2, ";", " ");
    }
    forEachChild(node, (child) => {
      isFine &&= visit(child, node);
    });
    return isFine;
  };
  return visit(parseAsBash(source)) ? { text: text.join(""), files, activates: source !== command } : undefined;
}
