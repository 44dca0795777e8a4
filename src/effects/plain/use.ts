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

/** Whether every option is one of these, spelt in full. Letters may be bundled, and `-5` is always a number. */
export function hasOnly(words: readonly string[], options: string): boolean {
  const known = options.split(/\s+/);
  const isKnown = (word: string): boolean =>
    known.includes(word.replace(/=.*/s, "")) ||
    (/^-\w+$/.test(word) && [...word.slice(1)].every((letter) => /\d/.test(letter) || known.includes(`-${letter}`)));
  return words.every((word) => !word.startsWith("-") || word === "--" || isKnown(word));
}

/** The words without those options whose value is only text, such as a message, and without that text. */
export function withoutText(words: readonly string[], options: string): string[] {
  const names = options.split(/\s+/);
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (word === "--") return [...kept, ...words.slice(at)];
    if (names.includes(word)) at++;
    else if (!names.some((name) => name.startsWith("--") && word.startsWith(`${name}=`))) kept.push(word);
  }
  return kept;
}

/** The operands, given the options that take a value. */
export const operandsOf = (words: readonly string[], valued = ""): readonly string[] =>
  new Args(words, { valued }).operands;

/** The words without the first one that is some text. */
export const without = (words: readonly string[], text: string | undefined): string[] =>
  words.filter((_, at) => at !== words.indexOf(text ?? "\0"));
