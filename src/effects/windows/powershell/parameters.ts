import { wordValue } from "./expressions.ts";
import type { PowerShellState } from "./state.ts";
import { bare, type Word } from "./syntax.ts";
import { truthOf, type Value } from "./values.ts";

/** What a cmdlet does with its parameters and the objects piped into it. It returns its output, if any. */
export type Cmdlet = (given: Parameters, session: PowerShellState) => Value | undefined;

/** Cmdlets by name and alias in lower case. A key may hold several, separated by spaces. */
export type Cmdlets = Readonly<Record<string, Cmdlet>>;

/** Parameters that take no value. `rf` and `fr` are what habit types after `rm`. */
const SWITCHES =
  `recurse rf fr force whatif confirm file directory hidden append noclobber nonewline raw passthru verbose
  debug wait quiet notmatch simplematch casesensitive allmatches list unique descending autosize wrap parent leaf resolve
  usebasicparsing nonewwindow asplaintext asbytestream removedata removeoem compress notypeinformation update
  eq ne like notlike match in notin contains gt lt ge le not`.split(/\s+/);

/** These win an abbreviation that a switch shares. */
const VALUED = ["path", "destination", "value", "literalpath", "name", "exclude", "include"];

const isSwitch = (typed: string): boolean =>
  !VALUED.some((name) => name.startsWith(typed) && typed !== "in") && SWITCHES.some((name) => name.startsWith(typed));

const parameterIn = (word: Word | undefined): string | undefined =>
  /^-([a-z]\w*:?)$/i.exec(bare(word) ?? "")?.[1]?.toLowerCase();

/** A cmdlet's arguments. Methods take full names in lower case, separated by spaces, and match any abbreviation. */
export class Parameters {
  /** The cmdlet's name as it was typed. */
  readonly command: string;
  /** What is piped in; `undefined` at the start of a pipeline. */
  readonly input: Value | undefined;
  readonly switches: string[] = [];
  readonly positional: Value[] = [];
  readonly named = new Map<string, Value>();

  constructor(command: string, words: readonly Word[], input: Value | undefined, session: PowerShellState) {
    this.command = command;
    this.input = input;
    const left = [...words];
    const list = (): Value => {
      const items = [...wordValue(left.shift() ?? [], session)];
      while (bare(left[0]) === ",") items.push(...wordValue(left.splice(0, 2)[1] ?? [], session));
      return items;
    };
    while (left.length > 0) {
      const typed = parameterIn(left[0]);
      const splat = /^@(\w+)$/.exec(bare(left[0]) ?? "")?.[1];
      if (typed === undefined && splat === undefined) {
        this.positional.push(list());
        continue;
      }
      left.shift();
      if (typed === undefined) {
        for (const [name, value] of session.get(splat ?? "")[0]?.fields ?? []) this.#bind(name, value);
      } else if (typed.endsWith(":")) this.#bind(typed.slice(0, -1), list());
      else if (isSwitch(typed) || left.length === 0 || parameterIn(left[0])) this.switches.push(typed);
      else this.named.set(typed, list());
    }
  }

  has(names: string): boolean {
    return this.switches.some((typed) => abbreviates(typed, names));
  }

  get(names: string): Value | undefined {
    return [...this.named].find(([typed]) => abbreviates(typed, names))?.[1];
  }

  /** A parameter that may be given by position. Take them in the order of their positions. */
  take(names: string): Value | undefined {
    return this.get(names) ?? this.positional.shift();
  }

  #bind(typed: string, value: Value): void {
    if (!isSwitch(typed)) this.named.set(typed, value);
    else if (truthOf(value) ?? !"whatif".startsWith(typed)) this.switches.push(typed);
  }
}

const abbreviates = (typed: string, names: string): boolean => names.split(" ").some((name) => name.startsWith(typed));
