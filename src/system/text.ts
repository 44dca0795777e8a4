/** Control characters, and the invisible ones that reorder or hide text. Line breaks and tabs are not among them. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cs}\u061C\u200B\u200E\u200F\u2028-\u202E\u2066-\u2069\uFEFF]/gu;

/** Makes text from a user or an agent safe to show: nothing in it can move a cursor or change what is around it. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Outside text as one short, harmless line. */
export function oneLine(text: string, length = 120): string {
  return clip(visible(text.slice(0, length * 4).replace(/\s*\n\s*/g, " ↵ ")), length);
}

export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

/** Quotes one word for a POSIX shell, if it needs it. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The candidate that takes the fewest single-character edits to reach from `word`, unless that is over `maxEdits`. */
export function nearest(word: string, candidates: readonly string[], maxEdits = Infinity): string | undefined {
  const typed = [...word.toLowerCase().slice(0, 100)];
  const distanceTo = (candidate: string): number => {
    let row = Array.from({ length: typed.length + 1 }, (_, index) => index);
    for (const [line, letter] of [...candidate.toLowerCase()].entries()) {
      const next = [line + 1];
      for (const [index, char] of typed.entries()) {
        const swap = (row[index] ?? 0) + (char === letter ? 0 : 1);
        next.push(Math.min(swap, (row[index + 1] ?? 0) + 1, (next[index] ?? 0) + 1));
      }
      row = next;
    }
    return row.at(-1) ?? 0;
  };
  return candidates.filter((each) => distanceTo(each) <= maxEdits).sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's escape sequences
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z])/g;

/** Text as a terminal would leave it: no colours, only the last state of a redrawn line, nothing invisible. */
export function plain(text: string): string {
  const lines = text.replace(ESCAPES, "").split("\n");
  return visible(lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n"));
}

/** Text with Unix line ends, which a checkout or an editor on Windows may have changed. */
export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
