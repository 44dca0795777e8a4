// Finds the words for a command line, and fills their slots.

import type { Command } from "../../../effects/effect.ts";
import { Args } from "../../../effects/options/args.ts";
import { manualOf } from "../../../effects/options/manual.ts";
import { GIT_SYNTAX } from "../../../effects/programs/git/syntax.ts";
import { findRow, isOn, type Match } from "../../../effects/programs/verbs.ts";
import { byName } from "../../../effects/tables.ts";
import type { Caller } from "../../../protocol/caller.ts";
import { displayPath } from "../../../system/paths.ts";
import { oneLine } from "../../../system/text.ts";
import { lazy } from "../../../system/values.ts";
import { readers } from "./readers.ts";
import { scripting } from "./scripting.ts";
import { services } from "./services.ts";
import { toolchains } from "./toolchains.ts";
import { type Entries, type Entry, HELP, joined, VERSION, type Words } from "./words.ts";

export const TABLES: readonly Entries[] = [readers, scripting, toolchains, services];

const entries = lazy(() => byName(...TABLES));

/** `python3.12` is `python`. */
export const entryOf = (program: string): Entry | undefined =>
  entries().get(program) ?? entries().get(program.replace(/(?<=[a-z])[\d.]+$/, ""));

/** Options that take a value in nearly every program that has them. */
const USUALLY_VALUED = "--config --format --output-format --reporter --timeout --port --host --max-warnings";
const AMOUNT = /^\d+(?:m?s|[mh])?$/;
const SLOT = /\{([^{}]*)\}/g;
const PART = /\[([^[\]]*)\]|[^[\]]+/g;
const MAX_VALUE = 90;
const MAX_VALUES = 45;

/** An option that nothing lists is taken for a switch, unless an amount follows it. */
function parse({ program, args: given }: Command, entry: Entry): { words: readonly string[]; args: Args } {
  const knowing = (name: string) => ({
    manual: manualOf(name),
    takesValue: (_: string, next: string) => AMOUNT.test(next),
  });
  const isGit = program === "git";
  // In `cargo +nightly test`, the first word only chooses a toolchain.
  const words = isGit
    ? new Args(given, GIT_SYNTAX, knowing("git")).operands
    : given.slice(given[0]?.startsWith("+") ? 1 : 0);
  const syntax = { ...entry, valued: `${entry.valued ?? ""} ${USUALLY_VALUED}` };
  return { words, args: new Args(words, syntax, knowing(isGit ? `git ${words[0]}` : program)) };
}

function valuesOf(slot: string, program: string, { args, verb, rest }: Match): readonly string[] {
  if (slot === "@") return [program];
  if (slot === "0") return verb.split(" ").slice(-1);
  if (slot.startsWith("-")) return args.values(slot);
  // What follows `--` counts as operands, and from the first option on is for another program to make sense of.
  const all = slot === "*" ? args.operands : rest;
  const end = all.findIndex((word) => word.startsWith("-"));
  const operands = end < 0 ? all : all.slice(0, end);
  return slot === "1" ? operands.slice(0, 1) : operands.slice(slot === "2" ? 1 : 0);
}

/** `undefined` if a slot that cannot be left out is empty. A value is never read as a part of the template. */
function fill(template: string, textOf: (slot: string) => string): string | undefined {
  let sentence = "";
  for (const [whole, optional] of template.matchAll(PART)) {
    const part = optional ?? whole;
    const isComplete = [...part.matchAll(SLOT)].every(([, slot = ""]) => textOf(slot) !== "");
    if (isComplete) sentence += part.replace(SLOT, (_, slot: string) => textOf(slot));
    else if (optional === undefined) return undefined;
  }
  return sentence;
}

/** Any program is taken to answer these, when they are all that it is given. */
const QUESTIONS = new Map([
  ["--version", VERSION],
  ["--help", HELP],
]);

/** `except` are sentences that would add nothing here. */
export function programWords(
  command: Command,
  entry: Entry | undefined,
  caller: Caller,
  except: readonly Words[],
): Words | undefined {
  const question = QUESTIONS.get(command.args.join(" "));
  const used = question ? { says: { "": question } } : entry;
  if (!used) return undefined;
  const { words, args } = parse(command, used);
  const row = findRow({ args: words }, args, used.says);
  if (!row || except.includes(row.outcome)) return undefined;

  // A secret may be known only by the words around it, so a value is shown only if it survives in the whole line.
  const masked = caller.workspace.secrets.mask([command.program, ...command.args].join(" "));
  const safe = (value: string): string => {
    const text = caller.workspace.secrets.mask(value);
    if (!masked.includes(text)) return "…";
    return [caller.place.home, caller.place.project].some((folder) => text.startsWith(`${folder}/`))
      ? displayPath(text, caller.place)
      : text;
  };
  const textOf = (slot: string): string =>
    oneLine(valuesOf(slot, command.program, row.match).slice(0, MAX_VALUES).map(safe).join(" "), MAX_VALUE);
  const rehearsal = question ? undefined : ["--dry-run", "--help"].find((option) => isOn(args, option));
  const said = joined(row.outcome, rehearsal ? [` (with ${rehearsal})`, `（带 ${rehearsal}）`] : ["", ""]);
  const [en, zh] = said.map((template) => fill(template, textOf));
  return en && zh ? [en, zh] : undefined;
}
