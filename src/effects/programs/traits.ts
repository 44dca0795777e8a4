import { wordSet } from "../../system/values.ts";
import type { Activity, Operation, Trait } from "../effect.ts";
import type { Invocation } from "../invocation.ts";
import { type Cli, findRow, isOn, isRehearsal, type Match, type Row, type Verbs } from "./verbs.ts";

/** When a program has each trait: always, where one of some `Verbs` patterns fits, or where a function says so. */
export type Traits = Readonly<Partial<Record<Trait, true | string | ((call: Invocation) => boolean)>>>;

/** The verbs with which package managers change what is installed. */
export const INSTALLS = "install|i|add|ci|uninstall|remove|rm|update|upgrade";

const CHECK_WORDS = wordSet("test tests spec specs check lint build typecheck verify vet clippy");
const SERVER_TASK = /^(?:[\w-]+:)?(?:dev|start|serve|watch|preview|storybook)(?::[\w-]+)?$/;

export const namesCheck = (name: string): boolean =>
  name
    .toLowerCase()
    .split(/[^a-z]+/)
    .some((word) => CHECK_WORDS.has(word));

/** The first few operands, among which are a verb and the name of a task. What is being installed is neither. */
function leadingWords(call: Invocation): readonly string[] {
  const { operands, beforeDashes = 5 } = call.skim();
  return call.traits.includes("installs") ? [] : operands.slice(0, beforeDashes);
}

const watches = (call: Invocation): boolean => isOn(call.skim(), "--watch --watchAll");

/** For a program that runs a project's tasks, whose names tell what they are. */
export const TASK_RUNNER: Traits = {
  check: (call) => leadingWords(call).some(namesCheck),
  server: (call) => watches(call) || leadingWords(call).some((word) => SERVER_TASK.test(word)),
};

/** What the command line of a program that is not described says, by near-universal convention. */
export const USUAL_TRAITS: Traits = {
  check: (call) =>
    call.skim().has("--check --build") || [call.name, ...leadingWords(call).slice(0, 2)].some(namesCheck),
  // After an option, `dev` is more often the name of an environment.
  server: (call) => watches(call) || /^(?:dev|serve|server|runserver|watch)$/.test(call.args[0] ?? ""),
};

/** The traits that a person is told of. The operand that a pattern's last word `*` matches is the target. */
const OPERATIONS: Partial<Record<Trait, Operation>> = {
  publishes: "publish",
  changesCluster: "change-cluster",
  changesInfrastructure: "change-infrastructure",
  opensPullRequest: "open-pull-request",
  mergesPullRequest: "merge-pull-request",
};

function installation({ name, args: words }: Invocation, { args, verb, rest }: Match): Activity {
  const program = [name, verb, ...(args.has("-g --global") ? ["-g"] : [])].join(" ");
  const names = rest.slice(0, 8).map((each) => (words[words.indexOf(each) - 1] === "-r" ? `-r ${each}` : each));
  return { kind: "packages", program, names };
}

const REGISTRIES: readonly (readonly [RegExp, string])[] = [
  [/^(?:npm|pnpm|yarn|yarnpkg|bun|npx|pnpx|bunx)$/, "npm"],
  [/^(?:pip[\d.x]*|uvx?|poetry|pdm|pipenv)$/, "pypi"],
];

/** Notes the packages that some specifications name. Paths, addresses and aliases are none. */
export function fetches(call: Invocation, specs: readonly string[]): void {
  const registry = REGISTRIES.find(([programs]) => programs.test(call.name))?.[1];
  const names = specs.flatMap((spec) => /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:$|@(?!\w+:)|[=<>~![])/.exec(spec)?.[1] ?? []);
  if (registry) call.packages.push(...names.map((name) => `${registry}:${name.toLowerCase()}`));
}

const SWITCH = /^(?:-[gqsvy]|--(?:debug|force|global|json|quiet|silent|verbose|yes|no-.+))$/;

/** The word after an unusual switch may be taken for its value, so the program's other verbs and the usual ones compete. */
function rowFor(call: Invocation, patterns: string, syntax: Partial<Cli>): Row | undefined {
  const verbs: Verbs = {
    [patterns]: "pass",
    ...syntax.launchers,
    ...syntax.verbs,
    "run|exec|x|dlx|test|build": "pass",
  };
  const row = findRow(call, call.skim(syntax), verbs, SWITCH);
  return row?.key === patterns ? row : undefined;
}

/** Gives a run the traits that its command line shows, and the activities that follow from them. */
export function noteTraits(call: Invocation, traits: Traits, syntax: Partial<Cli> = {}): void {
  for (const trait of Object.keys(traits) as Trait[]) {
    const when = traits[trait];
    if (when === true || (typeof when === "function" && when(call))) call.traits.push(trait);
    const row = typeof when === "string" && rowFor(call, when, syntax);
    const operation = OPERATIONS[trait];
    if (!row || ((operation || trait === "installs") && isRehearsal(row.match.args, syntax))) continue;
    call.traits.push(trait);
    const target = row.words.at(-1) === "*" ? row.match.verb.replace(/.* /, "") : "";
    if (operation) call.does({ kind: "operation", operation, target });
    if (trait === "installs") call.does(installation(call, row.match));
    if (trait === "installs" && /\b(?:install|i|add)$/.test(row.match.verb)) fetches(call, row.match.rest);
  }
}
