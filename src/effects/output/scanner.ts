import { clip } from "../../system/text.ts";
import { cargo, goTest } from "./compiled.ts";
import { JAVASCRIPT_FORMATS } from "./javascript.ts";
import { pytest } from "./python.ts";
import { type Failure, REACH, type Surroundings } from "./reader.ts";

/** What a command's output comes to. */
export interface Findings {
  readonly failures: readonly Failure[];
  /** How many further failures there were than could be kept. */
  readonly omitted: number;
  /** The last lines, for output in which no failure was recognised. */
  readonly tail: string;
}

const FORMATS = [...JAVASCRIPT_FORMATS, pytest, goTest, cargo];
const MAX_FAILURES = 2000;
const MAX_LINE = 500;
const MAX_MESSAGE = 800;
const TAIL_LINES = 40;

/** Picks failures out of an output of any length, in bounded memory. Every format sees every line: one gate may run many tools. */
export class Scanner {
  readonly #readers = FORMATS.map((format) => format());
  readonly #failures = new Map<string, Failure>();
  readonly #folder: string;
  #lines: string[] = [];
  #next = 0;
  #omitted = 0;

  /** Paths below `folder` are shortened. */
  constructor(folder: string) {
    this.#folder = `${folder}/`;
  }

  /** Takes whole lines, without colours. */
  add(lines: readonly string[]): void {
    for (const line of lines) this.#lines.push(clip(line.replaceAll(this.#folder, ""), MAX_LINE));
    this.#readUpTo(this.#lines.length - REACH);
    const spent = Math.max(this.#next - REACH, 0);
    this.#lines = this.#lines.slice(spent);
    this.#next -= spent;
  }

  finish(): Findings {
    this.#readUpTo(this.#lines.length);
    const tail = this.#lines.filter((line) => line.trim()).slice(-TAIL_LINES);
    return { failures: [...this.#failures.values()], omitted: this.#omitted, tail: tail.join("\n") };
  }

  readonly #around: Surroundings = {
    until: (ends) => {
      const lines = this.#lines.slice(this.#next + 1, this.#next + 1 + REACH);
      const end = lines.findIndex((line) => ends.test(line));
      return end < 0 ? lines : lines.slice(0, end);
    },
    since: (ends) => {
      const lines = this.#lines.slice(Math.max(this.#next - REACH, 0), this.#next);
      return lines.slice(lines.findLastIndex((line) => ends.test(line)) + 1);
    },
  };

  #readUpTo(end: number): void {
    for (; this.#next < end; this.#next++) {
      for (const read of this.#readers) {
        const failure = read(this.#lines[this.#next] ?? "", this.#around);
        if (!failure) continue;
        if (this.#failures.size >= MAX_FAILURES) this.#omitted++;
        else this.#failures.set(JSON.stringify(failure), { ...failure, message: clip(failure.message, MAX_MESSAGE) });
      }
    }
  }
}
