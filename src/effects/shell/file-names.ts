import { Disk } from "../disk.ts";
import type { Frame } from "../frame.ts";
import { expandGlob, isGlob } from "../glob.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import { asBashPattern, qualifiersOf } from "./zsh/patterns.ts";

function matchesOf(pattern: string, frame: Frame, dotfiles = false): string[] {
  const { scope, analysis } = frame;
  // bash descends only with an option that a start-up file may have set.
  const mayBeFlat = pattern.includes("**/") && scope.shell !== "zsh" && !scope.options.has("globstar");
  const isFlat = mayBeFlat && analysis.reading.assumes("** is one folder");
  return expandGlob(isFlat ? pattern.replaceAll("**/", "*/") : pattern, new Disk(frame), {
    dotfiles: dotfiles || scope.options.has("dotglob"),
    ignoreCase: scope.options.has("nocaseglob"),
  });
}

/** The arguments that a word's pattern becomes, where `text` is the word as it stands. `undefined` if its command is skipped. */
export function fileNames(given: string, text: string, frame: Frame): string[] | undefined {
  const { scope, analysis } = frame;
  const qualifiers = qualifiersOf(given, frame);
  const pattern = asBashPattern(qualifiers?.pattern ?? given, scope);
  if (!qualifiers && !isGlob(pattern)) return [text];
  const bare = text.slice(0, text.length - (given.length - (qualifiers?.pattern ?? given).length));
  // A pattern with an unknown part, or in an unknown folder, is itself unknown from there on.
  if (!isKnown(new Disk(frame).absolute(bare))) return [bare.replace(/[*?]+/g, UNKNOWN)];

  const found = matchesOf(pattern, frame, qualifiers?.dotfiles);
  const matches = qualifiers ? qualifiers.apply(found) : found;
  if (matches.length > 0 || qualifiers?.mayBeEmpty || scope.options.has("nullglob")) return matches;
  // zsh then skips the command, unless one of several options is set. A start-up file may have set any.
  return scope.mayBeZsh() && analysis.reading.assumes("no match skips the command") ? undefined : [text];
}
