import { clip } from "../../system/text.ts";
import { cargo, goTest } from "./compiled.ts";
import { JAVASCRIPT_FORMATS } from "./javascript.ts";
import { junitFailures } from "./junit.ts";
import { pytest } from "./python.ts";
import { type Failure, REACH, type Surroundings } from "./reader.ts";
import { TapReader } from "./tap.ts";

const FORMATS = [...JAVASCRIPT_FORMATS, pytest, goTest, cargo];
const MAX_LINE = 500;
const MAX_TAP_LINE = 20_000;
const MAX_XML_LINES = 200_000;

/** `line` is the one that announced the failure, if a single one did. */
type Report = (failure: Failure, line?: string) => void;

/** The lines of one task. Every format sees every line, since a task may run many tools. */
export class Stream {
  readonly #report: Report;
  readonly #readers = FORMATS.map((format) => format());
  readonly #tap: TapReader;
  #lines: string[] = [];
  #next = 0;
  /** A JUnit report that is being printed, and the tag that will close it. */
  #xml: { readonly lines: string[]; readonly end: string } | undefined;

  constructor(report: Report) {
    this.#report = report;
    this.#tap = new TapReader(report);
  }

  add(line: string): void {
    this.#tap.add(clip(line, MAX_TAP_LINE));
    this.#gatherXml(line);
    this.#lines.push(clip(line, MAX_LINE));
    this.#readUpTo(this.#lines.length - REACH);
    if (this.#next > 2 * REACH) this.#next -= this.#lines.splice(0, REACH).length;
  }

  /** Returns the last lines. */
  end(): readonly string[] {
    this.#tap.end();
    this.#readUpTo(this.#lines.length);
    return this.#lines;
  }

  #gatherXml(line: string): void {
    const tag = /^(?:<\?xml[^>]*>)?<(testsuites?)[ >]/.exec(line)?.[1];
    if (tag) this.#xml ??= { lines: [], end: `</${tag}>` };
    if (!this.#xml) return;
    const { lines, end } = this.#xml;
    lines.push(line);
    if (line.endsWith(end)) for (const failure of junitFailures(lines.join("\n"))) this.#report(failure);
    if (line.endsWith(end) || lines.length > MAX_XML_LINES) this.#xml = undefined;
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
      const line = this.#lines[this.#next] ?? "";
      for (const read of this.#readers) {
        const failure = read(line, this.#around);
        if (failure) this.#report(failure, line);
      }
    }
  }
}
