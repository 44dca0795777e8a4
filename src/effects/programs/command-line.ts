// A command line as a rule sees it: a program, its verbs and its arguments, however they are spelt.
import { basename } from "node:path";
import { matchesWildcards } from "../../engine/wildcards.ts";
import { lazy, wordSet } from "../../system/values.ts";
import type { Command } from "../effect.ts";
import { Args } from "../options/args.ts";
import { manualOf } from "../options/manual.ts";
import { byName } from "../tables.ts";
import { GIT_SYNTAX } from "./git/syntax.ts";

const NODE_VERBS = `add audit ci config create dedupe deploy dlx exec init install link login pack prune publish rebuild
  remove run uninstall unpublish update upgrade version`;

/** The verbs of programs that have them right after their name. Further along, such a word is only data. */
const VERBS = lazy(() =>
  byName({
    git: `add am apply bisect blame branch checkout cherry-pick clean clone commit config diff fetch filter-branch gc grep
      init log merge mv pull push rebase reflog remote reset restore revert rm show stash status submodule switch tag worktree`,
    "npm pnpm yarn": `${NODE_VERBS} start test`,
    bun: `${NODE_VERBS} build test`,
    cargo: "add bench build check clean clippy doc fix fmt install publish remove run test update yank",
    go: "build clean fmt generate get install mod run test vet",
    "pip pip3 uv poetry": "add build download freeze lock publish remove run sync",
    "kubectl oc": "apply cp create delete describe drain edit exec get logs patch replace rollout run scale",
    helm: "install rollback template uninstall upgrade",
    "terraform tofu": "apply destroy import init plan refresh state taint",
  }),
);

const NODE_MANAGERS = wordSet("npm pnpm yarn bun");
const SHORT_FORMS = new Map(Object.entries({ i: "install", t: "test", rm: "remove", "run-script": "run" }));

/** Each of their operands is a task of its own. */
const TASK_LISTS = wordSet("make gmake gradle gradlew mvn mvnw rake");

/** A script that one of these is given is known by its own name too. */
const SCRIPT_RUNNER = /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|pwsh)$/;

export const isVerbOf = (program: string, word: string): boolean =>
  VERBS().get(program)?.split(/\s+/).includes(word) ?? false;

/** `npm run lint` is `npm lint`, and `pnpm i` is `pnpm install`. `bun run test` is not `bun test`. */
function plainVerbs(program: string, words: readonly string[]): readonly string[] {
  if (program === "git" && words[0] === "subtree") return words.slice(1);
  if (!NODE_MANAGERS.has(program)) return words;
  if (words.length > 1 && /^(?:npm|recursive|workspaces|foreach)$/.test(words[0] ?? ""))
    return plainVerbs(program, words.slice(1));
  const [first = program === "yarn" ? "install" : "", ...rest] = words[0] === "workspace" ? words.slice(2) : words;
  const verb = program === "npm" && first === "add" ? "install" : (SHORT_FORMS.get(first) ?? first);
  const [script = ""] = rest;
  const isOwnVerb = isVerbOf(program, script) && (program === "bun" || !/^(?:start|test)$/.test(script));
  return verb === "run" && script && !isOwnVerb ? rest : [verb, ...rest];
}

function parse(words: readonly string[], manual: string, optionsFirst = false): Args {
  return new Args(words, { optionsFirst }, { manual: manualOf(manual), takesValue: () => false });
}

export class CommandLine {
  readonly program: string;
  /** Its options and operands. Of git's, those from the verb on. */
  readonly args: Args;
  /** Its arguments as they were given. */
  readonly words: readonly string[];
  /** Its operands, with and without those that may be the value of an option before them. */
  readonly #readings: readonly (readonly string[])[];

  constructor({ program, args }: Command) {
    this.program = program;
    this.words = args;
    const words = program === "git" ? parse(args, "git", GIT_SYNTAX.optionsFirst).operands : this.words;
    const manual = program === "git" ? `git ${words[0]}` : this.program;
    this.args = parse(words, manual);

    const operands = this.args.operands;
    const mayBeValue = (at: number): boolean => {
      const before = words[(this.args.positionOf(at) ?? 0) - 1] ?? "";
      return /^-[^=]+$/.test(before) && !manualOf(manual)?.exactly(before);
    };
    const doubtful = operands.slice(0, 6).flatMap((word, at) => (mayBeValue(at) || word.startsWith("+") ? at : []));
    const readings = [
      operands,
      ...doubtful.map((last) => operands.filter((_, at) => at > last || !doubtful.includes(at))),
    ];
    this.#readings = readings.flatMap((reading) => [reading, plainVerbs(this.program, reading)]);
  }

  /** Whether its first operands match these patterns. */
  hasVerbs(patterns: readonly string[]): boolean {
    if (patterns.length === 0) return true;
    const fits = (pattern: string, word: string | undefined): boolean =>
      word !== undefined && matchesWildcards(pattern.replace(/^\.\//, ""), word.replace(/^\.\//, ""));
    if (TASK_LISTS.has(this.program))
      return patterns.every((pattern) => this.args.operands.some((task) => fits(pattern, task.replace(/^:.*:/, ""))));
    return [patterns, plainVerbs(this.program, patterns)].some((wanted) =>
      this.#readings.some((operands) => wanted.every((pattern, at) => fits(pattern, operands[at]))),
    );
  }

  /** `--force` is also in `--force=yes` and in git's `-f`, `prod` in `--env=prod`, and `-rf` in `-f -r`. */
  hasArgument(pattern: string): boolean {
    if (/^-[A-Za-z]{2,3}$/.test(pattern) && [...pattern.slice(1)].every((letter) => this.args.has(`-${letter}`)))
      return true;
    return this.#spellings().some((word) => matchesWildcards(pattern, word));
  }

  readonly #spellings = lazy((): string[] => {
    const { options } = this.args;
    // What looks like an option in a commit's message is only text.
    const isText = (word: string): boolean => word.startsWith("-") && options.some(({ value }) => value === word);
    const withParts = (word: string): string[] => (/^-[^=]+=/.test(word) ? [word, ...word.split(/=(.*)/s, 2)] : [word]);
    return [
      ...this.words.filter((word) => !isText(word)).flatMap(withParts),
      ...options.flatMap(({ names, value }) => names.flatMap((name) => (value ? [name, `${name}=${value}`] : name))),
    ];
  });

  get onlyWantsHelp(): boolean {
    return this.words.at(-1) === "--help" || this.words.join() === "--version";
  }
}

const lines = new WeakMap<Command, CommandLine>();

export function commandLineOf(command: Command): CommandLine {
  const line = lines.get(command) ?? new CommandLine(command);
  lines.set(command, line);
  return line;
}

/** The command as one of the program that `pattern` names: `pip3` is `pip`, and `bash deploy.sh` is `deploy.sh`. */
export function asProgram(pattern: string, command: Command): CommandLine | undefined {
  const { program, args } = command;
  const name = basename(pattern);
  const names = [program, program.replace(/(?<=[a-z])[\d.]+$/, "")];
  if (names.some((each) => matchesWildcards(name, each))) return commandLineOf(command);
  if (name === "docker" && program === "docker-compose")
    return new CommandLine({ program: name, args: ["compose", ...args] });
  const at = SCRIPT_RUNNER.test(program) ? args.findIndex((word) => !word.startsWith("-")) : -1;
  const script = basename(args[at] ?? "");
  const isIt = /^[\w.-]+\.\w+$/.test(script) && matchesWildcards(name, script);
  return isIt ? new CommandLine({ program: script, args: args.slice(at + 1) }) : undefined;
}
