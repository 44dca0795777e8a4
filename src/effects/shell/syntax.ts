import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from "unbash";
import { type Analysis, Unreadable } from "../analysis.ts";

// The only module that names the parser, so that replacing it is one file's work.
export type * from "unbash";
export { forEachChild };

/** What would matter if it sat in a part of the text that the parser misread, as it does some of zsh. */
const ALARMING = /\b(?:rm|shred|dd|mkfs\S*)\s+\S|\bgit\s+(?:reset|clean|checkout|restore|push)\b|\s-delete\b|\.env\b/;

export function parseShell(source: string, analysis: Analysis): ParsedScript {
  const script = parse(source);
  checkSyntax(script, source, analysis);
  return script;
}

/** The parser recovers from errors and reports them on each nested script separately. */
export function checkSyntax({ errors = [] }: ParsedScript, source: string, analysis: Analysis): void {
  if (errors.some(({ message }) => message.includes("nesting depth"))) throw new Unreadable("nesting");
  if (errors.length > 0 && ALARMING.test(source)) analysis.emit({ kind: "unreadable", why: "syntax" });
}

/** The parts of a word given as source text. */
export function parseWord(text: string): Word | undefined {
  const command = parse(`: ${text}`).commands[0]?.command;
  const [word] = command?.type === "Command" ? command.args : [];
  return word?.type === "Word" ? word : undefined;
}

/** Whether a node, or any node inside it, passes a test. */
export function someNode(node: SyntaxNode, test: (node: SyntaxNode) => boolean): boolean {
  let found = test(node);
  forEachChild(node, (child) => {
    found ||= someNode(child, test);
  });
  return found;
}
