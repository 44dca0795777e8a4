import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from "unbash";
import { type Analysis, Unreadable } from "../analysis.ts";
import { respelt } from "./zsh/respell.ts";

// The only module that names the parser, so that replacing it is one file's work.
export type * from "unbash";
export { forEachChild, parse as parseAsBash };

/** As much of a `Scope` as tells which shell it is. */
interface Shell {
  mayBeZsh(): boolean;
  isZsh(): boolean;
}

/** What would matter if it sat in a part of the text that the parser misread. */
const ALARMING = /\b(?:rm|shred|dd|mkfs\S*)\s+\S|\bgit\s+(?:reset|clean|checkout|restore|push)\b|\s-delete\b|\.env\b/;

/** What bash rejects it does not run, but zsh may. */
const OVERWRITING =
  /\b(?:cp|mv|zmv|ln|rsync|tee|truncate|unlink)\s+\S|\bsed\s+-\w*i|>[|!]?\s*(?!\/dev\/|\/tmp\/)[^\s&>]/;

const hasErrors = ({ errors = [] }: ParsedScript): boolean => errors.length > 0;

const isForcedRedirect = (node: SyntaxNode): boolean =>
  node.type === "Redirect" && node.target?.text.startsWith("!") === true;

export function parseShell(source: string, analysis: Analysis, scope?: Shell): ParsedScript {
  let script = parse(source);
  if (hasErrors(script) && scope?.mayBeZsh()) {
    const asZsh = parse(respelt(source));
    if (!hasErrors(asZsh)) script = asZsh;
  } else if (source.includes(">!") && someNode(script, isForcedRedirect) && scope?.isZsh())
    script = parse(respelt(source));
  checkSyntax(script, source, analysis, scope);
  return script;
}

/** The parser recovers from errors and reports them on each nested script separately. */
export function checkSyntax(script: ParsedScript, source: string, analysis: Analysis, scope?: Shell): void {
  if (script.errors?.some(({ message }) => message.includes("nesting depth"))) throw new Unreadable("nesting");
  if (hasErrors(script) && (ALARMING.test(source) || (scope?.mayBeZsh() && OVERWRITING.test(source))))
    analysis.emit({ kind: "unreadable", why: "syntax" });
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
