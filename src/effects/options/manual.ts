import { remembered } from "../../system/remembered.ts";
import { lazy } from "../../system/values.ts";
import { LISTED } from "./listed.ts";

export interface ListedOption {
  /** All its spellings, such as `-r`, `-R` and `--recursive`. */
  readonly names: readonly string[];
  /** An `attached` value may be left out, and is never the next word. */
  readonly takes: "nothing" | "value" | "attached";
}

/** A program's options, as its own help lists them. */
export class Manual {
  readonly #options = new Map<string, ListedOption>();
  readonly #takesPrefixes: boolean;

  /**
   * In `entry`, commas join the names of one option, which ends in `=` if it takes a value and in `?` if that must be
   * attached. A leading `*` says that the program takes any unambiguous start of a long option.
   */
  constructor(entry: string) {
    this.#takesPrefixes = entry.startsWith("*");
    for (const [, list = "", mark] of entry.matchAll(/(-[^\s=?]+)([=?]?)/g)) {
      const option: ListedOption = {
        names: list.split(","),
        takes: mark === "=" ? "value" : mark === "?" ? "attached" : "nothing",
      };
      for (const name of option.names) this.#options.set(name, option);
    }
  }

  exactly(name: string): ListedOption | undefined {
    return this.#options.get(name);
  }

  /** The whole name that a long one stands for. Each listed option is taken to have a `--no-` form too. */
  complete(name: string): string | undefined {
    if (this.#options.has(name)) return name;
    const longer = this.#takesPrefixes ? [...this.#options].filter(([each]) => each.startsWith(name)) : [];
    if (longer.length > 0) return new Set(longer.map(([, option]) => option)).size === 1 ? longer[0]?.[0] : undefined;
    return name.startsWith("--no-") ? this.complete(name.replace("no-", ""))?.replace("--", "--no-") : undefined;
  }
}

const entries = lazy(
  () => new Map(Object.entries(LISTED).flatMap(([names, entry]) => names.split(",").map((name) => [name, entry]))),
);

const read = remembered(200, (entry) => new Manual(entry));

/** `program` may be one of git's verbs, as in `git push`. */
export function manualOf(program: string): Manual | undefined {
  const entry = entries().get(program);
  return entry === undefined ? undefined : read(entry);
}
