// Which of a call's commands break a rule.
import { isAbsolute, resolve } from "node:path";
import { type Command, type EffectOf, hasTrait } from "../../effects/effect.ts";
import { does, toolDoes } from "../../effects/programs/acts.ts";
import { asProgram, commandLineOf, isVerbOf } from "../../effects/programs/command-line.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import type { CommandRule, Condition } from "../../system/config/own-rules.ts";
import { realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { mainWorkTree } from "../../system/place.ts";
import { isRecord } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";
import { occurrences } from "./phrases.ts";
import { isProjectsOwn } from "./scripts.ts";

type Run = EffectOf<"run">;

/** A quick no: whichever way a command is spelt, its words hold the program's name. */
function mayBe(program: string, { program: name, args }: Command): boolean {
  const wanted = /^[\w.-]+(?= |$)/.exec(program)?.[0];
  return wanted === undefined || name.startsWith(wanted) || (wanted.includes(".") && args.join().includes(wanted));
}

/** Whether a command has a condition's program, verbs and arguments. */
function hasWords(command: Command, { program = "*", args = [] }: Condition): boolean {
  const [name = "*", ...words] = program.trim().split(/\s+/);
  const line = asProgram(name, command);
  if (!line || line.onlyWantsHelp) return false;
  const all = [...words, ...args];
  const option = words.findIndex((word) => word.startsWith("-"));
  const verbsInProgram = option < 0 ? words.length : option;
  const verbCount = verbsInProgram === 0 && isVerbOf(line.program, all[0] ?? "") ? 1 : verbsInProgram;
  return line.hasVerbs(all.slice(0, verbCount)) && all.slice(verbCount).every((pattern) => line.hasArgument(pattern));
}

/** `undefined` where it depends on a message that the call does not show. */
function meets(run: Run, condition: Condition): boolean | undefined {
  const { program, does: act, branch, message } = condition;
  // A search for an option is no use of it.
  if (program ? !mayBe(program, run) : hasTrait(run, "reads")) return false;
  const isBranch = (name: string): boolean =>
    name === "*" || (branch ?? []).some((each) => matchesWildcards(each, name));
  if (branch && !run.branches.some(isBranch)) return false;
  if (!hasWords(run, condition) || (act && !does(run, act))) return false;
  if (!message) return true;
  if (message.some((phrase) => run.messages.some((text) => occurrences(phrase, text).length > 0))) return true;
  return run.messages.every((text) => text.startsWith("…")) ? undefined : false;
}

const isIn = (folder: string | undefined, run: Run, { place }: ProposedCall): boolean =>
  !folder || isWithin(realPath(resolve(run.folder)), realPath(resolve(place.project, folder)));

function isExcused(run: Run, exception: Condition, call: ProposedCall): boolean {
  if (!isIn(exception.folder, run, call)) return false;
  const isOnlyWords = !exception.does && !exception.branch && !exception.message;
  const isByStarter = exception.program && isOnlyWords && run.startedBy.some((starter) => hasWords(starter, exception));
  return isByStarter || meets(run, exception) !== false;
}

/** Agents and tests make repositories in the temp folder to try things out, and a rule on git is not about those. */
function isRehearsal(run: Run, { workspace }: ProposedCall): boolean {
  if (run.program !== "git" || does(run, "push") || !isAbsolute(run.folder)) return false;
  const folder = realPath(run.folder);
  const main = mainWorkTree(workspace.repositoryAt(folder)?.root ?? folder);
  const isOurs = workspace.projectRoots().some((root) => isWithin(folder, root) || mainWorkTree(root) === main);
  return !isOurs && workspace.isDisposable(folder);
}

/** `git -C app push` goes on to run as `git push`, and only that run knows its branch and its message. */
function isLeftToInnerRun({ args = [] }: CommandRule, run: Run): boolean {
  const isGitsOwn = (word: string): boolean => word.startsWith("-") && !commandLineOf(run).args.has(word);
  return run.program === "git" && hasTrait(run, "wraps") && !args.some(isGitsOwn);
}

export const breaksCommandRule = (rule: CommandRule, run: Run, call: ProposedCall): boolean =>
  meets(run, rule) === true &&
  !isLeftToInnerRun(rule, run) &&
  isIn(rule.folder, run, call) &&
  !isRehearsal(run, call) &&
  !rule.unless?.some((exception) => isExcused(run, exception, call)) &&
  !(rule.direct && isProjectsOwn(run, call));

/** A forge's tool pushes or opens a pull request with no command. It names its branch, and has no other words to match. */
export function toolBreaks(
  { does: act, branch, program, args, message, unless }: CommandRule,
  { name, input }: ProposedCall["tool"],
): boolean {
  if (!act || !name.startsWith("mcp") || (program ?? args ?? message ?? unless) || !toolDoes(name, act)) return false;
  const target = isRecord(input) ? String(input.branch) : "";
  return !branch || branch.some((each) => matchesWildcards(each, target));
}
