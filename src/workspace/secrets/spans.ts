/** A stretch of text that holds a secret. `label` says which one, and is shown in its place. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly label?: string;
}

/** How every placeholder begins. */
export const PLACEHOLDER_MARK = "[pawl:redacted";

const PLACEHOLDERS = /\[pawl:redacted(?::[\w.-]{1,48})?\]/g;

/** One word with no quotes in it, so that the JSON, URL or command around it keeps its structure. */
export function placeholder(label?: string): string {
  return label ? `${PLACEHOLDER_MARK}:${label.slice(-48).replace(/[^\w.-]/g, "_")}]` : `${PLACEHOLDER_MARK}]`;
}

export const placeholdersIn = (text: string): string[] => text.match(PLACEHOLDERS) ?? [];

/** The same stretches in order. Spans that overlap become one, under the label of the first. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || span.start >= last.end) result.push(span);
    else result[result.length - 1] = { ...last, end: Math.max(last.end, span.end) };
  }
  return result;
}

/** Puts a placeholder in the place of each span. */
export function replaceSpans(text: string, spans: readonly Span[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, label } of merged(spans)) {
    result += text.slice(done, start) + placeholder(label);
    done = end;
  }
  return result + text.slice(done);
}
