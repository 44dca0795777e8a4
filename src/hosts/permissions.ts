// How hosts' permission settings are put into words that can be compared.
import { valueAt } from "../system/values.ts";

/** A whole tool, or a program that runs whatever it is given or that destroys. A rule for `npm test` is none. */
const BROAD =
  /^(?:\*|(?:Bash|PowerShell|Shell|ShellTool|run_shell_command)(?:\((?:[:* ]*|(?:(?:ba|z)?sh|sudo|rm|eval|env|xargs|python3?|node|curl|ssh|git push)(?: -\w+)?[:* ]*)\))?|(?:Write|Edit)(?:\([/~*]+\))?)$/;

/** Each value of a setting, or of a list, as `path: value`. With `only`, those that match it. */
export function entriesAt(settings: unknown, path: string, only?: RegExp): string[] {
  const values = [valueAt(settings, ...path.split(".")) ?? []].flat().map(String);
  return values.filter((value) => only?.test(value) ?? true).map((value) => `${path}: ${value}`);
}

export const broadRulesAt = (settings: unknown, path: string): string[] => entriesAt(settings, path, BROAD);
