import { regexOf } from "../../../system/expected.ts";
import { wordSet } from "../../../system/values.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN, unmarked } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { shareNodePackage, sharePackage } from "../../sharing.ts";
import { byName } from "../../tables.ts";
import { printCacheFolder } from "../conventions.ts";
import { removePawl } from "../pawl.ts";
import { fullyDescribed, type Programs } from "../program.ts";
import { fetches, INSTALLS, TASK_RUNNER, type Traits } from "../traits.ts";
import {
  type Package,
  packageAt,
  runBareScript,
  runScript,
  scriptOf,
  scriptsWhere,
  workspacesAt,
} from "./package-scripts.ts";
import { recordOf, stringsOf } from "./project-files.ts";

const VALUED = `--prefix -C --dir --cwd --workspace -F --filter --package -c --call --registry --loglevel --reporter
  --cache --userconfig --tag --otp --access --omit --include --exclude --from --script-shell --workspace-concurrency
  --env-file --location --node-options --jobs`;

/** The packages whose program goes by another name. */
const PROGRAM_OF = new Map(
  Object.entries({
    "@anthropic-ai/claude-code": "claude",
    "@google/gemini-cli": "gemini",
    "aws-cdk": "cdk",
    "cdktf-cli": "cdktf",
    "dotenv-cli": "dotenv",
    "eas-cli": "eas",
    "firebase-tools": "firebase",
    "netlify-cli": "netlify",
    "opencode-ai": "opencode",
    "pi-coding-agent": "pi",
  }),
);

/** The program that `npx` starts for `name`, `name@version`, `@scope/name` or `@scope/cli`. */
function programOf(spec: string): string {
  const name = spec.replace(/^npm:|(?<=\w)@[^/]*$|-\d[\d.]*\.tgz$/g, "");
  const [, scope, bare = name] = /^@([^/]+)\/(.+)/.exec(name) ?? [];
  return PROGRAM_OF.get(name) ?? PROGRAM_OF.get(bare) ?? (scope && bare === "cli" ? scope : bare);
}

/** What follows `npx`, `pnpm exec`, `yarn dlx` and their like. */
function execute(call: Invocation, words: readonly string[], cwd?: string): void {
  const args = call.parse({ valued: `${VALUED} -p -w`, optionsFirst: true }, words);
  const [spec, ...rest] = args.operands;
  fetches(call, args.has("-p --package") ? args.values("-p --package") : args.operands.slice(0, 1));
  const script = args.value("-c --call") ?? (args.has("--shell-mode") ? spec : undefined);
  if (script !== undefined) call.script([script, ...args.operands.slice(args.has("-c") ? 0 : 1)].join(" "), { cwd });
  else if (spec !== undefined) call.exec([programOf(spec), ...(rest[0] === "--" ? rest.slice(1) : rest)], { cwd });
}

interface Reach {
  readonly targets: readonly Package[];
  /** Where programs run, if not in each of `targets`. */
  readonly cwd: string | undefined;
}

/** One run of a package manager, with the options that choose its packages taken out. */
interface ManagerCommand extends Reach {
  readonly verb: string;
  readonly rest: readonly string[];
  /** The manager's own options and operands, wherever they stand. */
  readonly args: Args;
}

type Verb = (call: Invocation, invocation: ManagerCommand) => void;

const run: Verb = (call, { rest: [name, ...words], targets, cwd = targets[0]?.folder }) => {
  if (name === undefined) return;
  const args = words[0] === "--" ? words.slice(1) : words;
  const [, pattern] = /^\/(.+)\/$/.exec(name) ?? [];
  const fits = (script: string): boolean => regexOf(pattern ?? "")?.test(script) ?? false;
  for (const target of targets) {
    if (pattern) for (const match of scriptsWhere(target, fits)) runScript(call, target, match, args);
    else if (call.name === "npm" || scriptOf(target, name) !== undefined) runScript(call, target, name, args);
    // The other managers fall back on a program of that name, and Bun on a source file.
    else if (targets.length === 1)
      call.exec([...(/\.[cm]?[jt]sx?$/.test(name) ? ["node"] : []), name, ...args], { cwd });
  }
};

const exec: Verb = (call, { rest, args, targets, cwd }) => {
  const script = call.name === "npm" ? args.value("-c --call") : undefined;
  for (const folder of cwd === undefined ? targets.map((target) => target.folder) : [cwd])
    execute(call, script === undefined ? rest : ["-c", script], folder);
};

/** A verb that runs some of the project's own scripts along the way. */
const lifecycle =
  (names: string): Verb =>
  (call, { args, targets }) => {
    call.unknown();
    if (args.has("--ignore-scripts -g --global --package-lock-only --lockfile-only --dry-run")) return;
    for (const target of targets) for (const name of names.split(" ")) runBareScript(call, target, name);
    call.status = undefined;
  };

const install = lifecycle("preinstall install postinstall preprepare prepare postprepare");

const publish: Verb = (call, command) => {
  const [named] = command.rest.filter((word) => call.disk.kind(word));
  lifecycle("prepublishOnly prepack prepare postpack publish postpublish")(call, command);
  if (command.args.has("--dry-run")) return;
  if (named && call.disk.kind(named) === "file") return sharePackage(call, [named]);
  for (const { folder, manifest } of named ? [packageAt(call, named)] : command.targets)
    if (manifest.private !== true) shareNodePackage(call, folder, stringsOf(manifest.files));
};

const create: Verb = (call, { rest: [spec, ...words], cwd }) => {
  if (spec === undefined || spec.startsWith("-")) return;
  const starter = /^@[^/]+$/.test(spec) ? "create" : `create-${programOf(spec)}`;
  call.exec([starter, ...words.filter((word) => word !== "--")], { cwd });
};

const uninstall: Verb = (call, { args, rest }) => {
  if (args.has("-g --global") && !args.has("--dry-run")) removePawl(call, rest);
};

const unpublish: Verb = (call, { args, rest: [spec], targets }) => {
  if (!args.has("--dry-run")) call.destroy("published-package", spec ?? String(targets[0]?.manifest.name ?? ""));
};

/** npm itself hides credentials in its listings, and newer versions refuse to `get` them. Not all do. */
const config: Verb = (call, { verb, rest }) => {
  const keys = verb === "get" ? rest : rest[0] === "get" ? rest.slice(1) : [];
  if (keys.some((key) => /(?:^|:)_(?:auth|authToken|password)$|npmAuth(?:Token|Ident)$/.test(key)))
    call.print(call.credential("config get"));
  else printCacheFolder(call);
};

const token: Verb = (call, { rest: [action] }) =>
  call.print(action === "create" ? call.credential("token create") : UNKNOWN);

/** `npm pkg set scripts.name=…` makes a script that the same call may go on to run. */
const editManifest: Verb = (call, { rest: [action, ...pairs], targets }) => {
  const added = pairs
    .map((pair) => /^scripts\.([^=]+)=(.*)$/s.exec(pair)?.slice(1))
    .filter((entry) => entry !== undefined);
  if (action !== "set" || added.length === 0) return;
  for (const { folder, manifest } of targets) {
    const scripts = { ...recordOf(manifest.scripts), ...Object.fromEntries(added) };
    call.disk.write(`${folder}/package.json`, JSON.stringify({ ...manifest, scripts }), "edit");
  }
};

const VERBS = byName<Verb>({
  "run run-script rum urn": run,
  "exec x dlx": exec,
  "create init": create,
  "install i ci clean-install": (call, invocation) =>
    invocation.args.operands.length > 1 ? call.unknown() : install(call, invocation),
  "uninstall remove rm r un unlink": uninstall,
  "config c get": config,
  pack: (call, invocation) => {
    lifecycle("prepack prepare postpack")(call, invocation);
    const name = invocation.targets[0]?.manifest.name;
    if (call.name === "npm" && !invocation.args.has("--json") && typeof name === "string")
      call.print(`${unmarked(name).replace("@", "").replace("/", "-")}-${UNKNOWN}.tgz\n`);
  },
  publish,
  version: (call, invocation) => {
    const { rest, args } = invocation;
    if (rest.length === 0) return;
    lifecycle("preversion version postversion")(call, invocation);
    if (args.has("--no-commit-hooks") && !args.has("--no-git-tag-version")) call.exec(["git", "commit", "--no-verify"]);
  },
  pkg: editManifest,
  unpublish,
  token,
});

const NPM_SCRIPTS = wordSet("test start stop restart");

/** Verbs of pnpm, Yarn and Bun that neither run the project's code nor destroy anything. */
const OTHER_VERBS = wordSet(`
  add update up upgrade link list ls why info view outdated audit licenses dedupe prune rebuild store cache bin root env
  set pm patch import fetch login logout plugin help`);

function dispatch(call: Invocation, invocation: ManagerCommand): void {
  const verb = /^(?:t|tst)$/.test(invocation.verb) ? "test" : invocation.verb;
  const handler = VERBS.get(verb);
  const isScript = call.name === "npm" ? NPM_SCRIPTS.has(verb) : !OTHER_VERBS.has(verb);
  if (handler) handler(call, invocation);
  else if (isScript) run(call, { ...invocation, rest: [verb, ...invocation.rest] });
  else call.unknown();
}

/** Where a command applies: in one folder, or in workspaces that are chosen by `filters`. */
function reach(call: Invocation, args: Args, filters: readonly string[], all: boolean): Reach {
  const folder = args.value("--prefix -C --dir --cwd") ?? ".";
  if (!all && filters.length === 0) return { targets: [packageAt(call, folder)], cwd: folder };
  const targets = workspacesAt(call, folder, filters);
  if (targets.length === 0) call.unknown();
  return { targets, cwd: undefined };
}

/** npm takes any unambiguous start of a verb. Those of one or two letters are its own short forms. */
function npmVerb(word: string): string {
  const verbs = [...VERBS.keys(), ...NPM_SCRIPTS, ...OTHER_VERBS];
  return word.length < 3 || verbs.includes(word) ? word : (verbs.find((verb) => verb.startsWith(word)) ?? word);
}

/** npm takes every option before `--` for itself. */
function npm(call: Invocation): void {
  const words = call.args.map((word) => (word === "-ws" ? "--workspaces" : word));
  const args = call.parse({ valued: VALUED }, words);
  const [given, ...rest] = args.operands;
  if (given === undefined || args.has("-h --help")) return;
  const verb = npmVerb(given);
  dispatch(call, { verb, rest, args, ...reach(call, args, args.values("-w --workspace"), args.has("--workspaces")) });
}

/** Words that come before the verb and only say where it applies. */
const PREAMBLE = wordSet("workspaces foreach recursive global");

/** pnpm, Yarn and Bun leave what follows the name of a script or program to it. */
function manager(call: Invocation): void {
  const own: string[] = [];
  const filters: string[] = [];
  let rest = call.args;
  const nextWord = (): string | undefined => {
    const { operands } = call.parse({ valued: VALUED.replace(" -c ", " "), optionsFirst: true }, rest);
    own.push(...rest.slice(0, rest.length - operands.length));
    rest = operands.slice(1);
    return operands[0];
  };

  let verb = nextWord();
  for (; verb === "workspace" || PREAMBLE.has(verb ?? ""); verb = nextWord()) {
    if (verb === "workspace") filters.push(nextWord() ?? UNKNOWN);
    else own.push(verb === "global" ? "--global" : "--recursive");
  }
  if (verb === "run") {
    const name = nextWord();
    rest = name === undefined ? [] : [name, ...rest];
  }

  const options = call.parse({ valued: VALUED }, own);
  if (options.has("-h --help -v --version") || (verb === undefined && call.name !== "yarn")) return;
  verb ??= "install";
  filters.push(...options.values("-F --filter --include"));
  const args = call.parse({ valued: VALUED }, [...own, verb, ...rest]);
  if (verb === "unpublish") rest = args.operands.slice(1);
  dispatch(call, { verb, rest, args, ...reach(call, options, filters, options.has("-r --recursive --workspaces")) });
}

/** Bun as a package manager and script runner. */
export const bunPackages: Behaviour = (call) =>
  /^(?:test|build)$/.test(call.args[0] ?? "") ? call.unknown() : manager(call);

const MANAGER: Traits = {
  installs: INSTALLS,
  publishes: "publish, npm publish",
  described: "run|run-script|test",
  ...TASK_RUNNER,
};

export const nodePackages: Programs = {
  // e.g. npm uninstall -g pawl-hooks → self.command
  // e.g. npm run wipe -w @shop/web → pass
  // e.g. npm publish → publishes
  // e.g. npm run dev → server
  // e.g. npm run lint → check
  npm: { run: npm, valued: VALUED, traits: MANAGER },
  // e.g. pnpm create vue notes --force → files.unsaved
  // e.g. pnpm --filter '!@shop/api' wipe → pass
  // e.g. pnpm --filter shop dev → server
  // e.g. pnpm add left-pad → installs
  "pnpm yarn yarnpkg": { run: manager, valued: VALUED, traits: MANAGER },
  // e.g. bunx --bun rimraf data → files.unsaved
  "npx pnpx bunx": fullyDescribed((call) => execute(call, call.args)),
  // e.g. corepack pnpm nuke → files.unsaved
  corepack: (call) => (/^(?:npm|npx|pnpm|yarn)\b/.test(call.args[0] ?? "") ? execute(call, call.args) : undefined),
};
