import { type Closing, closingIn, codeOf, endOfBlock, returnsEarly } from "./code.ts";
import { type Language, languageOf } from "./languages.ts";

/** A test, a group of tests, or what a file has outside both. */
export interface Unit {
  readonly kind: "test" | "suite" | "file";
  readonly file: string;
  readonly name: string;
  /** Its source without the name and the layout, by which it is known again after a rename. */
  readonly body: string;
  readonly assertions: number;
  readonly isSkipped: boolean;
  /** It does not count under some condition, such as the platform. */
  readonly isConditional: boolean;
  readonly isFocused: boolean;
  /** It runs its assertions over a list of cases. */
  readonly isTable: boolean;
  readonly stubsAssertions: boolean;
}

interface Span {
  readonly kind: Unit["kind"];
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** Enough to know a test by. Without a limit, each of many unclosed tests would hold the rest of the file. */
const MAX_BODY = 4000;
const TABLE = /\.(?:each|for|forEach)\b|\bfor\b|\b[pP]aramet(?:rize|erized)|#\[case|\[(?:InlineData|TestCase)/;
const SUITE_MODIFIER = /\.describe\b/;
const NOT_A_TEST = /\.(?:before|after|extend|use|step|info|slow|set|configure|mock)/;

function spanOf(
  match: RegExpExecArray,
  code: string,
  text: string,
  closing: Closing,
  { extent }: Language,
): Span | undefined {
  const { name: blanked = "", suite, modifiers = "" } = match.groups ?? {};
  const kind = suite || SUITE_MODIFIER.test(modifiers) ? "suite" : "test";
  const start = match.index;
  let at = start + match[0].length;
  const name = text.slice(at - blanked.length, at);
  if (extent === "indentation") return { kind, name, start, end: endOfBlock(code, at) };
  if (extent === "braces") return { kind, name, start, end: closing(Math.max(code.indexOf("{", at), at)) };

  // In `test.each(table)("name", …)`, the last call is the test.
  let end = closing(at);
  while (code[end] === "(") [at, end] = [end, closing(end)];
  const [whole, , title = "", plain] = /^\(\s*(?:(["'`])(.*?)\1|([\w.]+))\s*,/s.exec(code.slice(at, end)) ?? [];
  if (whole === undefined || NOT_A_TEST.test(modifiers)) return undefined;
  const titleAt = at + whole.search(/["'`]/) + 1;
  return { kind, name: plain ?? text.slice(titleAt, titleAt + title.length), start, end };
}

const matchesIn = (code: string, pattern: RegExp): number => code.match(pattern)?.length ?? 0;

/** The tests that a file declares. This reads the source and runs nothing, so tests made in a loop count once. */
export function censusOf(file: string, text: string): Unit[] {
  const language = languageOf(file);
  if (!language) return [];
  const code = codeOf(text, language);
  const closing = closingIn(code);
  const declared = [...code.matchAll(language.declaration)].flatMap(
    (match) => spanOf(match, code, text, closing, language) ?? [],
  );
  const spans: Span[] = [{ kind: "file", name: "", start: 0, end: code.length }, ...declared];

  return spans.map(({ kind, name, start, end }, index) => {
    // What a nested unit does is its own affair.
    let own = "";
    let from = start;
    for (let next = index + 1, inner = spans[next]; inner && inner.start < end; inner = spans[++next]) {
      if (inner.start < from) continue;
      own += code.slice(from, inner.start);
      from = inner.end;
    }
    own += code.slice(from, end);
    const canBeMarked = kind !== "file" || language.extent !== "call";
    const exitsEarly = kind === "file" && (language.exit?.test(code) ?? false);
    const unconditional = language.condition ? own.replace(language.condition, " ") : own;
    return {
      kind,
      file,
      name,
      body: text
        .slice(start, Math.min(end, start + MAX_BODY))
        .replace(name, "")
        .split(/[\s"'`,;]+/)
        .join(" "),
      assertions: matchesIn(own, language.assertion) - matchesIn(own, language.vacuous),
      isSkipped: exitsEarly || (canBeMarked && language.skip.test(unconditional)),
      isConditional: (canBeMarked && unconditional !== own) || (kind === "test" && returnsEarly(own, language)),
      isTable: kind === "test" && TABLE.test(own),
      stubsAssertions: language.stub?.test(own) ?? false,
      isFocused: canBeMarked && (language.focus?.test(own) ?? false),
    };
  });
}
