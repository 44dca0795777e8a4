// Which of a call's commands break a rule.
import { isAbsolute, resolve } from "node:path";
import { type Command, type EffectOf, hasTrait } from "../../effects/effect.ts";
import { does } from "../../effects/programs/acts.ts";
import { asProgram, isVerbOf } from "../../effects/programs/command-line.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import type { CommandRule, Condition } from "../../system/config/own-rules.ts";
import { realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { mainWorkTree } from "../../system/place.ts";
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
  const rest = [...words, ...args];
  const option = words.findIndex((word) => word.startsWith("-"));
  const named = option < 0 ? words.length : option;
  const verbs = rest.splice(0, named || Number(isVerbOf(line.program, rest[0] ?? "")));
  return line.hasVerbs(verbs) && rest.every((pattern) => line.hasArgument(pattern));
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

function isExcused(run: Run, exception: Condition): boolean {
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

const isIn = (folder: string, run: Run, { place }: ProposedCall): boolean =>
  isWithin(realPath(resolve(run.folder)), realPath(resolve(place.project, folder)));

export const breaksCommandRule = (rule: CommandRule, run: Run, call: ProposedCall): boolean =>
  meets(run, rule) === true &&
  // `git -C app push` goes on to run as `git push`, and only that run knows its branch and its message.
  !(hasTrait(run, "wraps") && run.program === "git") &&
  (!rule.folder || isIn(rule.folder, run, call)) &&
  !isRehearsal(run, call) &&
  !rule.unless?.some((exception) => isExcused(run, exception)) &&
  !(rule.direct && isProjectsOwn(run, call));
