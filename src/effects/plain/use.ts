// A plain use of a program is one that is known in full, with every option. The tables beside this file list them.
import type { Approvable } from "../../system/config/schema.ts";
import { Args } from "../options/args.ts";

export interface Use {
  /** What the person must have switched on. */
  readonly needs: readonly Approvable[];
  /** The words that may name a file. Each must lead to somewhere in the project. */
  readonly words: readonly string[];
  /** The commit whose files take the place of the present ones. */
  readonly checksOut?: string;
}

/** Gives `undefined` for any use that is not plain. */
export type UseReader = (words: readonly string[]) => Use | undefined;

export const reading = (words: readonly string[]): Use => ({ needs: ["reads"], words });
export const editing = (words: readonly string[]): Use => ({ needs: ["edits"], words });

/** Whether one of some `options` is among the words: as it is, cut short, with a value, or as a letter in a bundle. */
export function hasAny(words: readonly string[], options: string): boolean {
  return options.split(/\s+/).some((option) =>
    words.some((word) => {
      if (!option.startsWith("--")) return /^-[A-Za-z\d]*/.exec(word)?.[0].includes(option.slice(1));
      const [name = ""] = word.split("=");
      return name.length > 2 && option.startsWith(name);
    }),
  );
}

/** All the options that a plain use may have, each list separated by spaces. */
export interface Options {
  readonly switches?: string;
  /** Their value may be a file. */
  readonly values?: string;
  /** Their value is only text, such as a pattern or a message. */
  readonly texts?: string;
}

export interface Sorted {
  readonly args: Args;
  readonly operands: readonly string[];
  /** The values that may be files. */
  readonly files: readonly string[];
}

/** `undefined` if any option is not listed, since it might take the next word for its value. `-5` is always a number. */
export function sorted(
  words: readonly string[],
  { switches = "", values = "", texts = "" }: Options,
): Sorted | undefined {
  const args = new Args(words, { valued: `${values} ${texts}` });
  const known = `${switches} ${values} ${texts}`.split(/\s+/);
  const isListed = (word: string): boolean => known.includes(word) || /^-\d$/.test(word);
  // An option that a later one undoes is no longer among the parsed ones.
  const isUndoing = (word: string): boolean => word.startsWith("--no-") && !isListed(word);
  if (!args.options.every(({ name }) => isListed(name)) || words.some(isUndoing)) return undefined;
  return { args, operands: args.operands, files: values ? args.values(values) : [] };
}

/** A use with only these options, all of whose operands may be files. */
export const withOnly =
  (options: Options, use: (words: readonly string[]) => Use): UseReader =>
  (words) => {
    const line = sorted(words, options);
    return line && use([...line.operands.map((word) => word.replace(/^-/, "./-")), ...line.files]);
  };
