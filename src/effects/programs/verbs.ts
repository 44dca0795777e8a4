import type { Thing } from "../effect.ts";
import type { Behaviour, Invocation } from "../invocation.ts";
import type { Args, Syntax } from "../options/args.ts";

/** A command line that fits a pattern. */
export interface Match {
  readonly args: Args;
  /** The words that the pattern matched, such as `repo delete`. */
  readonly verb: string;
  /** The operands after them. */
  readonly rest: readonly string[];
  /** Every word after them, options included. */
  readonly tail: readonly string[];
}

export type Handler = (call: Invocation, match: Match) => void;

/** What a verb does: destroy a `Thing`, print a `credential`, nothing of note, or what a function describes. */
export type Outcome = Thing | "credential" | "pass" | Handler;

/**
 * Outcomes by pattern; the first that fits decides. A key may hold several patterns, separated by commas.
 * A pattern's words match the first operands, so a verb's name further along is only data.
 *
 * | In a pattern | Matches |
 * |---|---|
 * | `rm\|remove`, `delete-*` | one operand; `*` is any text |
 * | `**` | any number of operands |
 * | `$` | the end of the operands |
 * | `-f\|--force` | an option, anywhere, that is not set to `false` |
 * | `-o\|--output=json\|yaml` | an option with one of these values |
 * | `!--local` | the absence of an option |
 */
export type Verbs = Readonly<Record<string, Outcome>>;

export interface Cli extends Syntax {
  readonly verbs: Verbs;
  /** Verbs whose handlers deal with `--help` and dry runs themselves, as when those may be another program's. */
  readonly launchers?: Readonly<Record<string, Handler>>;
  /** Options that make a run a rehearsal, besides `--dry-run`. */
  readonly dryRun?: string;
  /** Options that name what is destroyed, where no operand does. */
  readonly named?: string;
  /** Options that say where it is. */
  readonly host?: string;
}

/**
 * Describes a program by its verbs. Help and dry runs do nothing, and a verb that is not listed is unknown, unless it only `reads`.
 * `valued` need not be complete: an operand right after an option is tried as that option's value too.
 *
 * @example cli({ valued: "-n", verbs: { "uninstall|delete": "cluster-resource", "get values": "credential" } })
 */
export const cli =
  (spec: Cli): Behaviour =>
  (call) => {
    const args = call.skim(spec);
    const found = findRow(call, args, { ...spec.launchers, ...spec.verbs });
    const launches = found !== undefined && spec.launchers?.[found.key] !== undefined;
    if (!launches && isRehearsal(args, spec)) return;
    if (!found) return call.traits.includes("reads") ? undefined : call.unknown();

    const { outcome, match } = found;
    if (typeof outcome === "function") outcome(call, match);
    else if (outcome === "credential") call.print(`${call.credential(match.verb)}\n`);
    else if (outcome !== "pass") {
      const name = args.value(spec.named ?? "") ?? match.rest.join(" ");
      call.destroy(outcome, name, args.value(spec.host ?? ""));
    }
  };

/** Whether a switch is given, and not as `--switch=false`. */
export function isOn(args: Args, names: string): boolean {
  const last = args.given(names).at(-1);
  return last !== undefined && !/^(?:false|none|no|0)$/i.test(last.value ?? "");
}

/** `-h` asks for help unless it has taken a value, such as a host. */
export const wantsHelp = (args: Args): boolean =>
  isOn(args, "--help -help") || (args.has("-h") && args.value("-h") === undefined);

export const isRehearsal = (args: Args, { dryRun = "" }: Pick<Cli, "dryRun">): boolean =>
  wantsHelp(args) || isOn(args, `--dry-run ${dryRun}`);

export interface Row<T = Outcome> {
  readonly key: string;
  /** The one of its patterns that fits, without the options. */
  readonly words: readonly string[];
  readonly outcome: T;
  readonly match: Match;
}

/** The first row that fits. The word after one of the `switches` is never taken for an option's value. */
export function findRow<T>(
  call: Pick<Invocation, "args">,
  args: Args,
  verbs: Readonly<Record<string, T>>,
  switches?: RegExp,
): Row<T> | undefined {
  const mayBeValue = (index: number): boolean => {
    const option = call.args[(args.positionOf(index) ?? 0) - 1] ?? "";
    return /^--?\w[^=]*$/.test(option) && !switches?.test(option);
  };
  // A reading that takes every operand at face value beats any that guesses.
  for (const canSkip of [() => false, mayBeValue]) {
    for (const [key, outcome] of Object.entries(verbs)) {
      for (const pattern of key.split(",")) {
        const terms = pattern.match(/\S+/g) ?? [];
        const words = terms.filter((term) => !isOptionTerm(term));
        const taken = take(words, args.operands, 0, canSkip);
        if (!taken || !terms.filter(isOptionTerm).every((term) => holds(term, args))) continue;
        const last = taken.at(-1) ?? -1;
        const verb = taken.map((index) => args.operands[index]).join(" ");
        const tail = call.args.slice((args.positionOf(last) ?? -1) + 1);
        return { key, words, outcome, match: { args, verb, rest: args.operands.slice(last + 1), tail } };
      }
    }
  }
  return undefined;
}

const isOptionTerm = (term: string): boolean => /^!?-/.test(term);

/** Keeps `**` cheap on a command line of any length. */
const MAX_VERBS = 8;

/** The indices of the operands that `words` match, from `at` on. */
function take(
  words: readonly string[],
  operands: readonly string[],
  at: number,
  canSkip: (index: number) => boolean,
): number[] | undefined {
  const [word, ...later] = words;
  const operand = operands[at];
  if (word === undefined) return [];
  if (operand === undefined || at >= MAX_VERBS) return word === "$" && operand === undefined ? [] : undefined;

  const here = word === "**" ? take(later, operands, at, canSkip) : undefined;
  if (here) return here;
  const after = fits(word, operand) ? take(word === "**" ? words : later, operands, at + 1, canSkip) : undefined;
  if (after) return [at, ...after];
  return canSkip(at) ? take(words, operands, at + 1, canSkip) : undefined;
}

function holds(term: string, args: Args): boolean {
  if (term.startsWith("!")) return !holds(term.slice(1), args);
  const [names = "", values] = term.split("=");
  const options = names.replaceAll("|", " ");
  return values === undefined ? isOn(args, options) : args.values(options).some((value) => fits(values, value));
}

function fits(alternatives: string, text: string): boolean {
  return alternatives.split("|").some((alternative) => {
    if (!alternative.includes("*")) return alternative === text;
    const pieces = alternative.split(/\*+/).map((piece) => piece.replace(/[^\w-]/g, "\\$&"));
    return new RegExp(`^${pieces.join(".*")}$`, "s").test(text);
  });
}
