// The Test Anything Protocol, as node:test, tap, tape, AVA, Bats and Perl write it.
import { Parser, type Result } from "tap-parser";
import { valueAt } from "../../system/values.ts";
import { crashIn, type Failure, messageFrom, REACH } from "./reader.ts";

const TAP_LINE = /^(?:TAP version \d+$|1\.\.\d+|(?:not )?ok \d+\b)/;
const FIRST_POINT = /^(?:not )?ok 1\b/;

/** Each producer has its own words for the keys of a failure's YAML block. */
function messageIn({ diag }: Result): string {
  const text = (key: string): string | undefined => {
    const value = valueAt(diag, key, "message") ?? valueAt(diag, key);
    return typeof value === "string" ? value : undefined;
  };
  const compared = ["operator", "expected", "actual", "wanted", "found"].flatMap((key) =>
    valueAt(diag, key) === undefined ? [] : `${key}: ${JSON.stringify(valueAt(diag, key))}`,
  );
  return messageFrom((text("error") ?? text("message") ?? text("diff"))?.split("\n") ?? compared);
}

function placeIn({ diag }: Result): string | undefined {
  const at = valueAt(diag, "location") ?? valueAt(diag, "at");
  if (typeof at === "string") return (/ \((.+:\d+):\d+\)$/.exec(at) ?? /(.+:\d+):\d+$/.exec(at))?.[1];
  const [file, line] = [
    valueAt(at, "fileName") ?? valueAt(at, "file"),
    valueAt(at, "lineNumber") ?? valueAt(at, "line"),
  ];
  return typeof file === "string" ? `${file}:${line}` : undefined;
}

/** Finds the failures of each TAP stream in an output, whatever other lines stand around them. */
export class TapReader {
  readonly #report: (failure: Failure) => void;
  #parser: Parser | undefined;
  /** The comments, and the blocks that were no valid YAML, since the last result. */
  #remarks: string[] = [];
  /** A failure that only the comments after it can explain. */
  #unexplained: Failure | undefined;

  constructor(report: (failure: Failure) => void) {
    this.#report = report;
  }

  add(line: string): void {
    const isAnother = line.startsWith("TAP version ") || (FIRST_POINT.test(line) && this.#parser?.count !== 0);
    if (TAP_LINE.test(line) && (isAnother || !this.#parser)) {
      this.end();
      this.#parser = this.#listenTo(new Parser()).on("result", (result: Result) => this.#take(result));
    }
    // The parser keeps every comment, and with node:test that is all that the tests print.
    this.#parser?.comments.splice(0);
    this.#parser?.write(`${line}\n`);
  }

  end(): void {
    this.#parser?.end();
    this.#parser = undefined;
    this.#explain();
  }

  #listenTo(parser: Parser): Parser {
    const remark = (text: string): void => {
      this.#remarks.push(...text.split("\n").map((line) => line.replace(/^# ?/, "")));
      if (this.#remarks.length > 2 * REACH) this.#remarks = this.#remarks.slice(-REACH);
    };
    parser.on("comment", remark).on("child", (child: Parser) => this.#listenTo(child));
    return parser.on("extra", (text: string) => parser.parent === null && /^\s*---\n/.test(text) && remark(text));
  }

  #explain(): void {
    if (this.#unexplained) this.#report({ ...this.#unexplained, message: messageFrom(this.#remarks) });
    this.#unexplained = undefined;
    this.#remarks = [];
  }

  #take(result: Result): void {
    const above = this.#remarks;
    this.#explain();
    if (result.ok || result.todo || result.skip) return;
    // node:test writes some strings as JavaScript would, which is not always YAML.
    const unparsed = above.flatMap((line) => /^\s*error: (.+)/.exec(line)?.[1] ?? []).at(-1);
    const crash = valueAt(result.diag, "exitCode") ? crashIn(above) : undefined;
    const failure = {
      name: result.fullname || result.name,
      message: crash ?? (messageIn(result) || unparsed) ?? "",
      at: placeIn(result),
    };
    if (failure.message) this.#report(failure);
    else this.#unexplained = failure;
  }
}
