// Finds the way through a test file's source without parsing it.
import type { Language } from "./languages.ts";

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** The code alone, with every character still in its place. Strings keep their quotes. */
function withoutText(text: string, { inert }: Language): string {
  return text.replace(inert, (found) =>
    /^["'`]/.test(found) && found.length > 1 ? found[0] + blank(found.slice(1, -1)) + found[0] : blank(found),
  );
}

/** Gives the position after the bracket that closes the one at `open`; the end of the code if none does. */
export type Closing = (open: number) => number;

export function closingIn(code: string): Closing {
  const ends = new Map<number, number>();
  const parentheses: number[] = [];
  const braces: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[(){}]/g)) {
    const unclosed = "()".includes(bracket) ? parentheses : braces;
    if ("({".includes(bracket)) unclosed.push(index);
    else ends.set(unclosed.pop() ?? -1, index + 1);
  }
  return (open) => (code[open] === "`" ? code.indexOf("`", open + 1) + 1 : ends.get(open)) || code.length;
}

export function endOfBlock(code: string, header: number): number {
  const start = code.lastIndexOf("\n", header - 1) + 1;
  const indent = code.slice(start, header).search(/\S/);
  const outdented = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s)\\]}"']`, "g");
  outdented.lastIndex = header;
  return outdented.exec(code)?.index ?? code.length;
}

const MAX_MUTED = 200;
const HANDLER_LENGTH = 400;

/** The code that can make a test fail, with every character still in its place. */
export function codeOf(text: string, language: Language): string {
  const { extent, muted, caught } = language;
  const code = withoutText(text, language);
  const closing = closingIn(code);
  const blocksAfter = (header: RegExp | undefined): (readonly [number, number])[] =>
    [...(header ? code.matchAll(header) : [])].slice(0, MAX_MUTED).map(({ 0: found, index }) => {
      const start = index + found.length;
      return [start, extent === "indentation" ? endOfBlock(code, start) : closing(start)];
    });
  const isDropped = (end: number): boolean => caught?.dropped.test(code.slice(end, end + HANDLER_LENGTH)) ?? false;
  return [...blocksAfter(muted), ...blocksAfter(caught?.header).filter(([, end]) => isDropped(end))].reduce(
    (rest, [start, end]) => rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end),
    code,
  );
}

const MAX_PREAMBLE = 4000;

/** Whether a test may return before its first assertion. */
export function returnsEarly(test: string, { assertion, closure }: Language): boolean {
  const preamble = test.slice(0, Math.min(Math.max(test.search(assertion), 0), MAX_PREAMBLE));
  const closing = closingIn(preamble);
  const bodies = [...(closure ? preamble.matchAll(closure) : [])].map(
    ({ 0: found, index }) => index + found.length - 1,
  );
  const depthAt = (at: number): number =>
    closure
      ? bodies.filter((open) => open < at && at < closing(open)).length
      : preamble.slice(0, at).split(/\bdef |-> *\{|=> *\{/).length - 1;
  return [...preamble.matchAll(/\breturn *[;}\r\n]/g)].some(({ index }) => depthAt(index) <= 1);
}
