import { isRecord } from "../system/values.ts";
import { wordsOf } from "../workspace/secrets/variables.ts";
import { unmarked } from "./marks.ts";

/** A tool's name and arguments, in the forms that tell what it does. */
export class Tool {
  /** The words of the tool's own name. */
  readonly words: readonly string[];
  /** The words of its server's name and its own, with spaces between. */
  readonly title: string;
  readonly #fields: [key: string, value: unknown][];

  constructor(name: string, input: unknown) {
    this.title = wordsOf(name)
      .join(" ")
      .replace(/\bgit (hub|lab)\b/, "git$1");
    const fields = Object.entries(isRecord(input) ? input : {});
    const nested = fields.flatMap(([key, value]) =>
      /^(?:args|arguments|params|input|options)$/.test(key) && isRecord(value) ? Object.entries(value) : [],
    );
    this.#fields = [...fields, ...nested].map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ""), value]);
    // Some servers have one tool for each kind of thing, and take the verb as an argument.
    this.words = [...wordsOf(this.text(/^(?:action|operation)$/) ?? ""), ...wordsOf(name.split("__").at(-1) ?? "")];
  }

  says(words: string): boolean {
    return words.split(" ").some((word) => this.words.includes(word));
  }

  value(key: RegExp): unknown {
    return this.#fields.find(([name]) => key.test(name))?.[1];
  }

  texts(key: RegExp): string[] {
    const values = this.#fields.flatMap(([name, value]) => (key.test(name) ? value : []));
    return values.flatMap((value) => (typeof value === "string" ? unmarked(value) : []));
  }

  text(key: RegExp): string | undefined {
    return this.texts(key)[0];
  }
}
