import { pathToFileURL } from "node:url";
import { clip, plain } from "../../system/text.ts";
import { junitFailures } from "./junit.ts";
import { type Failure, titlesOf } from "./reader.ts";
import { Stream } from "./stream.ts";
import { TapReader } from "./tap.ts";

/** What a command's output comes to. */
export interface Findings {
  readonly failures: readonly Failure[];
  /** How many further failures there were than could be kept. */
  readonly omitted: number;
  /** The last lines, for output in which no failure was recognised. */
  readonly tail: string;
}

const MAX_FAILURES = 2000;
const MAX_NAME = 500;
const MAX_MESSAGE = 800;
const MAX_TASKS = 300;
const TAIL_LINES = 40;

/** What a runner of several tasks puts before each of a task's lines. */
const TASK_PREFIX = new RegExp(
  `^(?:${[
    /([@\w./-]+(?::[\w-]+)*(?: [\w:-]+)?):/, // Turbo's `web:test:`, pnpm's and Bun's `web test:`, Lerna's and Nx's `web:`
    /\[([@\w./: -]+)\]:?/, // Yarn's `[web]:`, and `[0]` from concurrently
    /([\w.-]+-\d+) +\|/, // Docker Compose's `web-1  |`
  ]
    .map(({ source }) => source)
    .join("|")})(?: |$)`,
);

/** Picks failures out of an output of any length, in bounded memory. */
export class Scanner {
  readonly #failures = new Map<string, Failure>();
  readonly #whole = new Stream((failure, line = "") => {
    // A reader may take a task's prefix for the start of a file's name. That task's own stream reads the line rightly.
    if (!(TASK_PREFIX.test(line) && TASK_PREFIX.test(failure.name))) this.#keep(failure);
  });
  /** Tasks that run side by side mix their lines. A line that only looks prefixed is still read as part of the whole. */
  readonly #tasks = new Map<string, Stream>();
  readonly #folders: readonly string[];
  #omitted = 0;

  /** Paths below `folder` are shortened. */
  constructor(folder: string) {
    this.#folders = [`${pathToFileURL(folder).href}/`, `${folder}/`];
  }

  /** Takes whole lines, without colours. */
  add(lines: readonly string[]): void {
    for (const line of lines.map((each) => this.#shortened(each))) {
      this.#whole.add(line);
      const [prefix, ...names] = TASK_PREFIX.exec(line) ?? [];
      if (prefix) this.#streamOf(names.join("")).add(line.slice(prefix.length));
    }
  }

  /** `reports` are the texts of the JUnit and TAP files that the command wrote. They add what its output left out. */
  finish(reports: readonly string[] = []): Findings {
    const lines = this.#whole.end().filter((line) => line.trim());
    for (const task of this.#tasks.values()) task.end();
    const printed = new Set([...this.#failures.values()].map((failure) => titlesOf(failure)[0]));
    for (const failure of reports.flatMap((text) => failuresInReport(this.#shortened(text))))
      if (!printed.has(titlesOf(failure)[0])) this.#keep(failure);
    return {
      failures: [...this.#failures.values()],
      omitted: this.#omitted,
      tail: lines.slice(-TAIL_LINES).join("\n"),
    };
  }

  #shortened(text: string): string {
    return this.#folders.reduce((rest, folder) => rest.replaceAll(folder, ""), text);
  }

  #streamOf(task: string): Stream {
    // Words such as `error:` take a place too, so the one that has been silent longest gives way.
    const stream =
      this.#tasks.get(task) ?? new Stream((found) => this.#keep({ ...found, name: `${task}: ${found.name}` }));
    this.#tasks.delete(task);
    this.#tasks.set(task, stream);
    for (const [name, oldest] of this.#tasks) {
      if (this.#tasks.size <= MAX_TASKS) break;
      oldest.end();
      this.#tasks.delete(name);
    }
    return stream;
  }

  /** YAML and XML can spell out any character, so what their parsers return is made plain again. */
  #keep({ name, message, at }: Failure): void {
    const failure = {
      name: clip(plain(name), MAX_NAME),
      message: clip(plain(message), MAX_MESSAGE),
      at: at && plain(at),
    };
    if (this.#failures.size >= MAX_FAILURES) this.#omitted++;
    else this.#failures.set(JSON.stringify(failure), failure);
  }
}

function failuresInReport(text: string): Failure[] {
  if (text.trimStart().startsWith("<")) return junitFailures(text);
  const failures: Failure[] = [];
  const tap = new TapReader((failure) => failures.push(failure));
  for (const line of text.split(/\r?\n/)) tap.add(line);
  tap.end();
  return failures;
}
