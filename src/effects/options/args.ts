import type { ListedOption, Manual } from "./manual.ts";

export interface Syntax {
  /**
   * The options that take a value, separated by spaces: `"-n -o --output"`. Those in the program's manual need no listing,
   * and neither does `--name=value`.
   */
  readonly valued?: string;
  /** Options end at the first operand, as they do for a program that runs another. */
  readonly optionsFirst?: boolean;
  /** `-name` is one option and not a bundle of letters, and `--name` is the same one, as for Go programs. */
  readonly singleDash?: boolean;
}

/** What is known of a program beyond its description. */
export interface Knowledge {
  readonly manual: Manual | undefined;
  /** Settles whether an option that nothing lists takes the word after it. */
  takesValue(name: string, next: string): boolean;
}

export interface Option {
  /** As it was given, with an abbreviation written out. */
  readonly name: string;
  /** Every spelling that is known to mean the same. */
  readonly names: readonly string[];
  readonly value: string | undefined;
}

const isOperand = (word: string): boolean => !word.startsWith("-") || word === "-";

/** `--no-force` undoes `--force`, and the other way round. In rsync, `--no-r` undoes `-r`. */
const oppositeOf = (name: string): string =>
  name.startsWith("--no-") ? name.replace(name.length === 6 ? "-no-" : "no-", "") : name.replace("--", "--no-");

/** A command line, sorted into options and operands. Methods take alternatives separated by spaces: `"-f --force"`. */
export class Args {
  /** In order, less those that a later one has undone. */
  options: Option[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`; `undefined` if there was none. */
  readonly beforeDashes: number | undefined;
  /** Where each operand among the options stands. The later ones are the last of the words. */
  readonly #positions: number[] = [];
  readonly #words: readonly string[];
  readonly #syntax: Syntax;
  readonly #valued: ReadonlySet<string>;
  readonly #knowledge: Knowledge | undefined;
  #next = 0;

  constructor(words: readonly string[], syntax: Syntax = {}, knowledge?: Knowledge) {
    this.#words = words;
    this.#syntax = syntax;
    this.#valued = new Set(syntax.valued?.split(/\s+/));
    this.#knowledge = knowledge;

    for (let word = words[0]; word !== undefined; word = words[this.#next]) {
      if (isOperand(word) && syntax.optionsFirst) break;
      this.#next++;
      if (word === "--") {
        this.beforeDashes = this.operands.length;
        break;
      }
      if (isOperand(word)) {
        this.#positions.push(this.#next - 1);
        this.operands.push(word);
      } else if (word.startsWith("--") || syntax.singleDash || this.#lookUp(word)) this.#takeWord(word);
      else this.#takeBundle([...word.slice(1)]);
    }
    this.operands = this.operands.concat(words.slice(this.#next));
  }

  /** Where an operand stands among the words. */
  positionOf(operand: number): number | undefined {
    if (this.operands[operand] === undefined) return undefined;
    return this.#positions[operand] ?? this.#words.length - this.operands.length + operand;
  }

  /** Each time that one of some options was given. */
  given(names: string): Option[] {
    const wanted = names.split(/\s+/);
    return this.options.filter((option) => option.names.some((name) => wanted.includes(name)));
  }

  has(names: string): boolean {
    return this.given(names).length > 0;
  }

  /** Whether every option is one of these. */
  hasOnly(names: string): boolean {
    return this.given(names).length === this.options.length;
  }

  /** Whether one of `names` is given, and after any of the `rivals` that overrule it. */
  wins(names: string, rivals: string): boolean {
    const last = this.given(`${names} ${rivals}`).at(-1);
    return last !== undefined && this.given(names).includes(last);
  }

  /** The value given last. */
  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  values(names: string): string[] {
    return this.given(names).flatMap(({ value }) => value ?? []);
  }

  #lookUp(name: string): ListedOption | undefined {
    const spellings = this.#spellingsOf(name);
    const listed = spellings.map((each) => this.#knowledge?.manual?.exactly(each)).find(Boolean);
    const names = [...spellings, ...(listed?.names ?? [])];
    if (spellings.some((each) => this.#valued.has(each))) return { names, takes: "value" };
    return listed && { names, takes: listed.takes };
  }

  #spellingsOf(name: string): string[] {
    return this.#syntax.singleDash ? [name.replace(/^--?/, "-"), name.replace(/^--?/, "--")] : [name];
  }

  #takeWord(word: string): void {
    const [given = "", attached] = word.split(/=(.*)/s);
    const whole = this.#lookUp(given) ? given : this.#knowledge?.manual?.complete(given);
    this.#add(whole ?? given, attached, whole !== undefined);
  }

  #takeBundle(letters: readonly string[]): void {
    for (const [index, letter] of letters.entries()) {
      const takes = this.#lookUp(`-${letter}`)?.takes ?? "nothing";
      const isLast = index === letters.length - 1;
      if (takes !== "nothing") return this.#add(`-${letter}`, letters.slice(index + 1).join("") || undefined, true);
      this.#add(`-${letter}`, undefined, !isLast || /\d/.test(letter));
    }
  }

  /** `isSettled` says that an option takes no value unless one is listed. */
  #add(name: string, attached: string | undefined, isSettled: boolean): void {
    const listed = this.#lookUp(name);
    const next = this.#words[this.#next];
    const mayTake = !listed && !isSettled && next !== undefined && isOperand(next);
    const takesNext =
      attached === undefined && (listed?.takes === "value" || (mayTake && this.#knowledge?.takesValue(name, next)));
    const value = takesNext ? this.#words[this.#next++] : attached;
    const isSwitchedOff = value === "false" && listed?.takes === "nothing";
    const opposite = isSwitchedOff ? name : name.startsWith("--") && value === undefined ? oppositeOf(name) : undefined;
    if (opposite)
      this.options = this.options.filter((each) => each.value !== undefined || !each.names.includes(opposite));
    if (!isSwitchedOff) this.options.push({ name, names: listed?.names ?? this.#spellingsOf(name), value });
  }
}
