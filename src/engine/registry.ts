import { ANYTHING, checkOptions, DURATION, type Expectations, FLAG } from "./checks.ts";
import { isThenable } from "./deadline.ts";
import { MERGERS, type Merger } from "./merge.ts";
import type { EventOf, Point } from "./points.ts";
import type { InterceptorOptions, TraceEntry } from "./types.ts";
import { matchesWildcards } from "./wildcards.ts";

export interface Registered<Hook> {
  readonly hook: Hook;
  readonly name: string;
  readonly timeoutMs: number;
  readonly matches?: (event: unknown, outcome?: unknown) => boolean;
  readonly failClosed?: boolean;
  readonly last?: boolean;
  /** Whether its reply is a `Decision` that takes the place of the one so far. Only the answer to an ask does that. */
  readonly decides?: boolean;
  /** Its trace entry when it has no opinion and takes no time, which is most often. */
  readonly idle?: TraceEntry;
}

export function checkPoint(point: Point): void {
  if (Object.hasOwn(MERGERS, point)) return;
  throw new TypeError(`There is no hook point "${point}". The points are ${Object.keys(MERGERS).join(", ")}.`);
}

function namesTest(names: string): (name: string) => boolean {
  if (/[\\^$+?()[\]{},]|\.\*|(?:^|\|)\s*(?:\||$)/.test(names)) {
    throw new TypeError(`The matcher "${names}" is no list of names, such as "bash|mcp__*". Use a RegExp for more.`);
  }
  const choices = names.split("|").map((choice) => choice.trim());
  return (name) => choices.some((choice) => matchesWildcards(choice, name));
}

function regExpTest(pattern: unknown): (name: string) => boolean {
  if (Object.prototype.toString.call(pattern) !== "[object RegExp]") {
    throw new TypeError("A matcher must be a string, a RegExp or a function.");
  }
  // Unlike `test`, `search` keeps no state in a pattern with the g flag.
  return (name) => name.search(pattern as RegExp) >= 0;
}

/** A promise is truthy, so it would match everything. */
function answered(verdict: unknown): boolean {
  if (!isThenable(verdict)) return Boolean(verdict);
  void Promise.allSettled([verdict]); // the error below stands for whatever it comes to
  throw new TypeError("its matcher must answer at once, so it cannot be async");
}

function testFor(point: Point, matcher: unknown): Registered<unknown>["matches"] {
  if (matcher === undefined) return undefined;
  if (typeof matcher === "function") return (event) => answered(matcher(event));
  const test = typeof matcher === "string" ? namesTest(matcher) : regExpTest(matcher);
  const { subject } = MERGERS[point] as Merger<Point>;
  if (!subject) throw new TypeError(`${point} has no name to match, so its matcher must be a function.`);
  return (event) => test(subject(event as EventOf<Point>));
}

const OPTIONS: Expectations = {
  name: [(value) => typeof value === "string", "a string"],
  matcher: ANYTHING,
  timeoutMs: DURATION,
  failClosed: FLAG,
  last: FLAG,
};
const NONE: readonly never[] = [];

/** Hooks by point. Lists are replaced and never changed, so registering in the middle of a dispatch is safe. */
export class Registry {
  readonly #lists = new Map<Point, readonly Registered<unknown>[]>();
  readonly #timeoutMs: number;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  add(point: Point, hook: unknown, options: InterceptorOptions = {}): () => void {
    checkPoint(point);
    if (typeof hook !== "function") throw new TypeError(`A hook on ${point} must be a function.`);
    checkOptions(options, OPTIONS, `a hook on ${point}`);
    const { timeoutMs = this.#timeoutMs, failClosed, last = false } = options;
    if (failClosed && !MERGERS[point].close) {
      throw new TypeError(`A hook that fails at ${point} is always skipped, so it cannot fail closed.`);
    }
    const name = options.name || hook.name || "anonymous";
    const idle = Object.freeze({ hook: name, ms: 0 });
    const entry = { hook, name, timeoutMs, matches: testFor(point, options.matcher), failClosed, last, idle };
    const list = [...this.at(point), entry];
    this.#lists.set(point, [...list.filter((each) => !each.last), ...list.filter((each) => each.last)]);
    return () => {
      const others = this.at(point).filter((other) => other !== entry);
      this.#lists.set(point, others);
    };
  }

  at<Hook>(point: Point): readonly Registered<Hook>[] {
    return (this.#lists.get(point) ?? NONE) as readonly Registered<Hook>[];
  }
}
