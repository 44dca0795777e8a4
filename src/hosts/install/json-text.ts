// Edits JSON as text, so that every byte outside an edit stays as its owner wrote it. `remove` undoes `append` exactly.
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { SetupError } from "./installer.ts";

const endOf = ({ offset, length }: Node): number => offset + length;

const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

export const mistakeAt = (text: string, offset: number, cause: string): SetupError =>
  new SetupError(`line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${cause}`);

/** For a host that reads only plain UTF-8. A file in UTF-16 has the mark too. */
export const byteOrderMark = (text: string): SetupError | undefined =>
  text.startsWith("\uFEFF") ? mistakeAt(text, 0, "it must be saved as UTF-8 without a byte-order mark") : undefined;

function causeOf(text: string, { error, offset }: ParseError): string {
  const code = printParseErrorCode(error);
  if (code === "InvalidCommentToken") return "JSON allows no comments";
  if (offset >= text.trimEnd().length) return "the file ends too soon";
  const isTrailingComma = /[\]}]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(",");
  if (isTrailingComma) return "JSON allows no comma before a closing bracket";
  return `this is not valid JSON (${code.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase()})`;
}

/** The object that a text holds: strict JSON, but for a byte-order mark and perhaps comments. Throws, naming the line. */
export function parseObject(text: string, { comments = false }: { readonly comments?: boolean } = {}): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: !comments });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw mistakeAt(text, 0, "this is nested too deeply");
  }
  if (errors[0]) throw mistakeAt(text, errors[0].offset, causeOf(text, errors[0]));
  if (root?.type !== "object") throw mistakeAt(text, root?.offset ?? 0, "the file must hold an object, in { }");
  return root;
}

export const itemsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);

/** An object's values by key. Of a key that is given twice the last counts, as it does for `JSON.parse`. */
export function membersOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === "object" ? (node.children ?? []) : [];
  return new Map(
    properties.flatMap(({ children: [key, value] = [] }) => (value ? [[key?.value, value] as const] : [])),
  );
}

export const isEmpty = (container: Node): boolean => !container.children?.length;

export const sourceOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));

export const replace = (text: string, node: Node, source: string): string =>
  splice(text, node.offset, endOf(node), source);

const lineBefore = (text: string, offset: number): string => text.slice(text.lastIndexOf("\n", offset) + 1, offset);

/** Adds a last item to an array or, with `key`, to an object, in the layout of what is around it. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
  const label = key === undefined ? "" : `${JSON.stringify(key)}:`;
  const inline = label + JSON.stringify(value);
  const onLines = (indent: string): string =>
    `\n${label}${label && " "}${JSON.stringify(value, null, step)}`.replaceAll("\n", newline + indent);

  const last = container.children?.at(-1);
  if (last) {
    const before = lineBefore(text, last.offset);
    return splice(text, endOf(last), endOf(last), `,${before.trim() === "" ? onLines(before) : inline}`);
  }
  const isMinified = container.parent !== undefined && !text.trim().includes("\n");
  const indent = /^[ \t]*/.exec(lineBefore(text, container.offset))?.[0] ?? "";
  const inside = isMinified ? inline : onLines(indent + step) + newline + indent;
  const comments = text.slice(container.offset + 1, endOf(container) - 1).trimEnd();
  return splice(text, container.offset + 1, endOf(container) - 1, comments + inside);
}

/** Takes a value out of its array or object, along with its key and one comma. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  if (previous) return splice(text, endOf(previous), endOf(item));
  return splice(text, item.offset, siblings[1]?.offset ?? endOf(item));
}
