export interface Syntax {
  /** The options that take a value, separated by spaces: `"-n -o --output"`. `--name=value` never needs listing. */
  readonly valued?: string;
  /** Options end at the first operand, as they do for a program that runs another. */
  readonly optionsFirst?: boolean;
  /** `-name` is one option and not a bundle of letters, as for Go and Java programs. */
  readonly singleDash?: boolean;
}

export interface Option {
  readonly name: string;
  readonly value: string | undefined;
}

/** A command line, sorted into options and operands. Methods take alternatives separated by spaces: `"-f --force"`. */
export class Args {
  readonly options: Option[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`; `undefined` if there was none. */
  readonly beforeDashes: number | undefined;
  /** Where each operand among the options stands. The later ones are the last of the `#wordCount` words. */
  readonly #positions: number[] = [];
  readonly #wordCount: number;

  constructor(words: readonly string[], { valued = "", optionsFirst = false, singleDash = false }: Syntax = {}) {
    const takesValue = new Set(valued.split(/\s+/));
    let index = 0;
    const add = (name: string, attached?: string): void => {
      this.options.push({ name, value: attached ?? (takesValue.has(name) ? words[index++] : undefined) });
    };

    for (let word = words[index]; word !== undefined; word = words[index]) {
      if (word === "--") {
        this.beforeDashes = this.operands.length;
        index++;
        break;
      }
      const isOperand = !word.startsWith("-") || word === "-";
      if (isOperand && optionsFirst) break;
      if (isOperand) this.#positions.push(index);
      index++;
      if (isOperand) this.operands.push(word);
      else if (word.startsWith("--") || singleDash || takesValue.has(word)) {
        const equals = word.indexOf("=");
        if (equals < 0) add(word);
        else add(word.slice(0, equals), word.slice(equals + 1));
      } else {
        const letters = [...word.slice(1)];
        const end = letters.findIndex((letter) => takesValue.has(`-${letter}`));
        for (const letter of end < 0 ? letters : letters.slice(0, end)) add(`-${letter}`);
        if (end >= 0) add(`-${letters[end]}`, letters.slice(end + 1).join("") || undefined);
      }
    }
    this.operands = this.operands.concat(words.slice(index));
    this.#wordCount = words.length;
  }

  /** Where an operand stands among the words. */
  positionOf(operand: number): number | undefined {
    if (this.operands[operand] === undefined) return undefined;
    return this.#positions[operand] ?? this.#wordCount - this.operands.length + operand;
  }

  has(names: string): boolean {
    return this.#named(names).length > 0;
  }

  /** The value given last. */
  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  values(names: string): string[] {
    return this.#named(names).flatMap(({ value }) => value ?? []);
  }

  #named(names: string): Option[] {
    const wanted = names.split(/\s+/);
    return this.options.filter(({ name }) => wanted.includes(name));
  }
}

/** The words with `--name value` as `--name=value`, where an option is not known to take a value and only that puts a verb first. */
export function withVerbFirst(
  words: readonly string[],
  valued: string | undefined,
  isVerb: (word: string) => boolean,
): readonly string[] {
  for (let joined = words; ; ) {
    const { operands } = new Args(joined, { valued, optionsFirst: true });
    const [first, at] = [operands[0], joined.length - operands.length];
    if (first !== undefined && isVerb(first)) return joined;
    if (first === undefined || !/^--[^=]+$/.test(joined[at - 1] ?? "")) return words;
    joined = joined.toSpliced(at - 1, 2, `${joined[at - 1]}=${first}`);
  }
}
