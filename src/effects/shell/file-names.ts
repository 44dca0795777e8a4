import { Disk } from "../disk.ts";
import type { Frame } from "../frame.ts";
import { expandGlob } from "../glob.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import { expandQualified, type Qualified } from "./zsh/qualifiers.ts";

function expandPlain(pattern: string, frame: Frame): Qualified {
  const { scope, analysis } = frame;
  // bash descends only with an option that a start-up file may have set.
  const isFlat =
    pattern.includes("**/") &&
    scope.shell !== "zsh" &&
    !scope.options.has("globstar") &&
    analysis.reading.assumes("** is one folder");
  const withGroups = /[*?]\(.*\|/.test(pattern) && scope.isZsh() ? pattern.replace(/([*?])\(/g, "$1@(") : pattern;
  const matches = expandGlob(isFlat ? withGroups.replaceAll("**/", "*/") : withGroups, new Disk(frame), {
    dotfiles: scope.options.has("dotglob"),
    ignoreCase: scope.options.has("nocaseglob"),
  });
  return { matches, mayBeEmpty: false };
}

/** The arguments that a pattern becomes. `text` is how it reads unexpanded. `undefined` if zsh would skip its command. */
export function fileNames(pattern: string, text: string, frame: Frame): string[] | undefined {
  const { scope, analysis } = frame;
  // A pattern with an unknown part, or in an unknown folder, is itself unknown from there on.
  if (!isKnown(new Disk(frame).absolute(text))) return [text.replace(/@\(#q.*/, "").replace(/[*?]+/g, UNKNOWN)];
  const { matches, mayBeEmpty } = expandQualified(pattern, frame) ?? expandPlain(pattern, frame);
  if (matches.length > 0) return matches;
  // What cannot be seen may have matches. Where zsh is the only reading, its command must not be skipped on a guess.
  const mayMatch = scope.shell === "zsh" && (analysis.unknownProgramRan || scope.guessedFolder || scope.machine);
  if (mayMatch) return [text.replace(/@?\((?:#q)?[^|]*\)$/, "")];
  if (mayBeEmpty || scope.options.has("nullglob")) return [];
  return !scope.options.has("nonomatch") && scope.isZsh() ? undefined : [text];
}
