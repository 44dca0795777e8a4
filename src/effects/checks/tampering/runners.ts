// What stands between a gate's command and the tests: package scripts, make rules, shell scripts and runner config.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { oneLine } from "../../../system/text.ts";
import { isRecord } from "../../../system/values.ts";
import { censusOf } from "./census.ts";
import { isRunWhole } from "./languages.ts";
import type { Texts } from "./tests.ts";

/** The parts of a file that decide what is checked, by a name for each. */
type Parts = ReadonlyMap<string, string>;

interface Settings {
  readonly file: RegExp;
  /** Counts only if the gates run a program of this name. */
  readonly tool?: RegExp;
  readonly part: (text: string) => string;
}

const MAKEFILE = /^(?:GNUmakefile|[Mm]akefile|\.?[Jj]ustfile)$/;
const CHECK_SCRIPT = /\.(?:sh|bash)$|(?:^|[/._-])(?:checks?|tests?(?:\/run)?|runner|lint|verify|ci)(?:[._-][^/]*)?$/;
const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig", "eslintIgnore"];

const withoutComments = (text: string): string => text.replace(/^\s*(?:#|\/\/).*$/gm, "");
const whole = (text: string): string =>
  withoutComments(text)
    .replace(/[\s"',;]+/g, " ")
    .trim();
const linesLike =
  (pattern: RegExp) =>
  (text: string): string =>
    whole(
      text
        .split("\n")
        .filter((line) => pattern.test(line))
        .join("\n"),
    );
const sectionsLike =
  (pattern: RegExp) =>
  (text: string): string =>
    whole(
      text
        .split(/^(?=\[)/m)
        .filter((section) => pattern.test(section))
        .join(""),
    );

const SETTINGS: readonly Settings[] = [
  { file: /^(?:(?:vitest|jest|ava|playwright|cypress)\.(?:config|workspace)\.|\.mocharc|karma\.conf\.)/, part: whole },
  {
    file: /^vite\.config\./,
    part: (text) => whole(/^(\s*)test:\s*\{(?:.*\},?$|[\s\S]*?^\1\})/m.exec(text)?.[0] ?? ""),
  },
  { file: /^(?:\.?pytest\.(?:ini|toml)|nextest\.toml)$/, part: whole },
  { file: /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/, part: sectionsLike(/^\[(?:tool[.:])?(?:pytest|testenv)/) },
  { file: /^conftest\.py$/, part: linesLike(/collect|pytest_(?:runtest|sessionfinish)|mark\.(?:skip|xfail)/) },
  { file: /^Cargo\.toml$/, part: linesLike(/^\s*(?:(?:auto|doc)?tests?|harness)\s*=\s*false|^default-members/) },
  { file: /^\.npmrc$/, part: linesLike(/^\s*(?:script-shell|node-options)\b/) },
  { file: /^(?:\.rspec|phpunit(?:\.dist)?\.xml(?:\.dist)?|.*\.runsettings)$/, part: whole },
  {
    file: /^(?:pom\.xml|maven\.config)$/,
    part: linesLike(/skipTests|skipITs|maven\.test\.|testFailureIgnore|<exclude>.*Test/),
  },
  {
    file: /^build\.gradle(?:\.kts)?$/,
    part: linesLike(/ignoreFailures|excludeTestsMatching|excludeTags|\btest\.(?:enabled|onlyIf)/),
  },
  { file: /^bunfig\.toml$/, part: sectionsLike(/^\[test/) },
  { file: /^tsconfig.*\.json$/, tool: /^(?:vue-)?tsc$/, part: whole },
  { file: /^(?:eslint\.config\.|\.eslintrc|\.eslintignore)/, tool: /^eslint$/, part: whole },
  { file: /^biome\.jsonc?$/, tool: /^biome$/, part: whole },
  { file: /^(?:\.?ruff\.toml|\.?mypy\.ini)$/, tool: /^(?:ruff|mypy)$/, part: whole },
  { file: /^pyproject\.toml$/, tool: /^(?:ruff|mypy)$/, part: sectionsLike(/^\[+tool\.(?:ruff|mypy)/) },
];

/** Whether a file's earlier text may be needed here. */
export function mayDefineChecks(name: string): boolean {
  const base = posix.basename(name);
  const isListed = base === "package.json" || MAKEFILE.test(base) || SETTINGS.some(({ file }) => file.test(base));
  return isListed || CHECK_SCRIPT.test(name);
}

function objectIn(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** The named commands in a package.json or a makefile. */
export function commandsIn(name: string, text: string): Parts {
  if (posix.basename(name) === "package.json") {
    const scripts = Object.entries(objectIn(objectIn(parse(text)).scripts));
    return new Map(scripts.map(([script, command]) => [script, String(command)]));
  }
  if (!MAKEFILE.test(posix.basename(name))) return new Map();
  const definitions = withoutComments(text).matchAll(/^([\w./-]+) *(?::|[?+]?=)(.*(?:\n+[ \t].*)*)/gm);
  const commands = new Map<string, string>();
  for (const [, target = "", recipe = ""] of definitions)
    commands.set(target, `${commands.get(target) ?? ""} ${recipe}`.replace(/\s+/g, " ").trim());
  return commands;
}

const wordsOf = (command: string): string[] => command.match(/[\w./*-][\w./:*-]*/g) ?? [];

/** Every word of the gates' commands, and of the scripts and rules that those name, however indirectly. */
function reachOf(commands: readonly string[], definitions: Texts): Set<string> {
  const named = [...definitions].flatMap(([name, text]) => [...commandsIn(name, text)]);
  const words = new Set(commands.flatMap(wordsOf).map((word) => (word === "t" ? "test" : word)));
  for (const word of words) {
    for (const [name, command] of named) {
      const isNamed = word.endsWith(":*")
        ? name.startsWith(word.slice(0, -1))
        : name.replace(/^(?:pre|post)/, "") === word || name === word;
      if (isNamed) for (const next of [name, ...wordsOf(command)]) words.add(next);
    }
  }
  return words;
}

function changedCommands(name: string, before: string, after: string, reach: ReadonlySet<string>): string[] {
  const [old, next] = [commandsIn(name, before), commandsIn(name, after)];
  const noun = name.endsWith(".json") ? "script" : "rule";
  const isHookOfOld = (script: string): boolean => {
    const main = /^(?:pre|post)(.+)$/.exec(script)?.[1];
    return main !== undefined && old.has(main) && reach.has(main);
  };
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((script) => {
    const [was, is] = [old.get(script), next.get(script)];
    if (was === is || !(was === undefined ? isHookOfOld(script) : reach.has(script))) return [];
    const subject = `the ${noun} "${oneLine(script, 60)}" in ${oneLine(name)}`;
    if (is === undefined) return `${subject} was removed`;
    const result = `\`${oneLine(is, 100)}\``;
    return was === undefined
      ? `${subject} was added: ${result}`
      : `${subject} was changed from \`${oneLine(was, 100)}\` to ${result}`;
  });
}

function settingsIn(name: string, text: string, reach: ReadonlySet<string>): string {
  const base = posix.basename(name);
  if (base === "package.json") return JSON.stringify(RUNNER_KEYS.map((key) => objectIn(parse(text))[key]));
  const isRun = (tool: RegExp): boolean => [...reach].some((word) => tool.test(posix.basename(word)));
  const parts = SETTINGS.filter(({ file, tool }) => file.test(base) && (!tool || isRun(tool)));
  return parts.map(({ part }) => part(text)).join("");
}

/** Whether a gate runs this file as a script of its own. A test file that a gate names is read as a test, and may grow. */
function isRunByGates(name: string, text: string, reach: ReadonlySet<string>): boolean {
  if (isRunWhole(name) && censusOf(name, text).some(({ assertions }) => assertions > 0)) return false;
  if (!CHECK_SCRIPT.test(name) || /[._-](?:test|spec)\.\w+$|(?:^|\/)test_/.test(name)) return false;
  return [...reach].some((word) => /[./]/.test(word) && `/${name}`.endsWith(`/${posix.normalize(word)}`));
}

/**
 * How the machinery behind the gates' `commands` was changed, each as a sentence without its full stop.
 * `definitions` are the package.json and makefiles beside the gates, as they were.
 */
export function changedRunners(commands: readonly string[], definitions: Texts, before: Texts, after: Texts): string[] {
  const reach = reachOf(commands, new Map([...definitions, ...before]));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was = "", is = ""] = [before.get(name), after.get(name)];
    const findings = changedCommands(name, was, is, reach);
    const how = !before.has(name) ? "added" : after.has(name) ? "changed" : "deleted";
    if (settingsIn(name, was, reach) !== settingsIn(name, is, reach))
      findings.push(`the runner settings in ${oneLine(name)} were ${how}`);
    else if (before.has(name) && whole(was) !== whole(is) && isRunByGates(name, was, reach))
      findings.push(`the script ${oneLine(name)}, which a gate runs, was ${how}`);
    return findings;
  });
}
