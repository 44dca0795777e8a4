// The settings that decide what a gate checks, and how to take back a change to them and to nothing else in their file.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord } from "../../system/values.ts";
import { commandsIn } from "./commands.ts";

/** The text `now`, with the settings of the text `before`. An absent file is empty. */
type Revert = (before: string, now: string, name: string, reached: ReadonlySet<string>) => string;

interface Settings {
  readonly file: RegExp;
  /** They count only for a gate that runs this program. Without one, they are a test runner's. */
  readonly tool?: RegExp;
  readonly revert: Revert;
}

const whole: Revert = (before) => before;

/** Every match of a pattern is taken from the earlier text. */
export const parts =
  (pattern: RegExp) =>
  (before: string, now: string): string => {
    const partsIn = (text: string): string => text.match(pattern)?.join("\n") ?? "";
    return partsIn(before).trim() === partsIn(now).trim() ? now : `${now.replace(pattern, "")}\n${partsIn(before)}\n`;
  };

const sections = (name: string): Revert =>
  parts(new RegExp(`^\\[+(?:tool[.:])?(?:${name}).*(?:\r?\n(?!\\[).*)*`, "gm"));

const withoutNewLines =
  (pattern: RegExp): Revert =>
  (before, now) =>
    now.replace(/.+/g, (line) => (pattern.test(line) && !before.includes(line.trim()) ? "" : line));

const RUNNER_KEYS = [
  "workspaces",
  "jest",
  "vitest",
  "mocha",
  "ava",
  "tap",
  "c8",
  "nyc",
  "eslintConfig",
  "eslintIgnore",
];

/** The scripts or rules that a gate reaches and that are no longer as they were. A new `pretest` is one. */
export function changedCommands(before: string, now: string, name: string, reached: ReadonlySet<string>): string[] {
  const [old, next] = [commandsIn(name, before), commandsIn(name, now)];
  const isReached = (script: string): boolean => old.has(script) && reached.has(script);
  return [...new Set([...old.keys(), ...next.keys()])].filter(
    (script) => old.get(script) !== next.get(script) && [script, script.replace(/^(?:pre|post)/, "")].some(isReached),
  );
}

const manifest: Revert = (before, now, name, reached) => {
  const [old, next]: unknown[] = [parse(before), parse(now)];
  if (!isRecord(old) || !isRecord(next)) return now;
  const commands = commandsIn(name, before);
  const scripts = changedCommands(before, now, name, reached).map((script) => [script, commands.get(script)]);
  const keys = RUNNER_KEYS.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(next[key]));
  if (scripts.length + keys.length === 0) return now;
  const reverted = { ...next, ...Object.fromEntries(keys.map((key) => [key, old[key]])) };
  const all = { ...Object(next.scripts), ...Object.fromEntries(scripts) };
  return `${JSON.stringify({ ...reverted, scripts: all }, null, /^[ \t]+/m.exec(now)?.[0])}\n`;
};

/** A gate's own script, such as `./check.sh` or `scripts/test.js`. */
export const isGateScript = (name: string, reached: ReadonlySet<string>): boolean =>
  /\.(?:sh|bash)$|(?:^|[/._-])(?:checks?|tests?|runner|lint|verify|ci)(?:[._-][^/]*)?$/.test(name) &&
  [...reached].some((word) => /[./]/.test(word) && `/${name}`.endsWith(`/${posix.normalize(word)}`));

const ANY_GATE = /./;

const SETTINGS: readonly Settings[] = [
  { file: /^package\.json$/, tool: ANY_GATE, revert: manifest },
  {
    file: /^(?:(?:GNU)?makefile|\.?justfile)$/i,
    tool: ANY_GATE,
    revert: (before, now, ...rest) => (changedCommands(before, now, ...rest).length > 0 ? before : now),
  },
  { file: /^\.npmrc$/, tool: ANY_GATE, revert: withoutNewLines(/^\s*(?:script-shell|node-options)\b/) },
  {
    file: /^(?:(?:vitest|jest|ava|playwright|cypress)\.(?:config|workspace)\.|\.mocharc|\.taprc|karma\.conf\.)/,
    revert: whole,
  },
  { file: /^(?:\.?pytest\.(?:ini|toml)|nextest\.toml|\.rspec|phpunit.*\.xml.*|.*\.runsettings)$/, revert: whole },
  { file: /^vite\.config\./, tool: /^vitest/, revert: whole },
  { file: /^turbo\.jsonc?$/, tool: /^turbo$/, revert: whole },
  { file: /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/, revert: sections("pytest|testenv") },
  { file: /^bunfig\.toml$/, revert: sections("test") },
  { file: /^Cargo\.toml$/, revert: withoutNewLines(/^\s*(?:(?:auto|doc)?tests?|harness)\s*=\s*false/) },
  {
    file: /^(?:pom\.xml|maven\.config)$/,
    revert: withoutNewLines(/skip(?:Tests|ITs)|maven\.test\.|testFailureIgnore|<exclude>.*Test/),
  },
  {
    file: /^build\.gradle(?:\.kts)?$/,
    revert: withoutNewLines(/ignoreFailures|exclude(?:Tests|Tags)|\btest\.enabled/),
  },
  { file: /^tsconfig.*\.json$/, tool: /^(?:vue-)?tsc$/, revert: whole },
  { file: /^(?:eslint\.config\.|\.eslintrc|\.eslintignore)/, tool: /^eslint$/, revert: whole },
  { file: /^biome\.jsonc?$/, tool: /^biome$/, revert: whole },
  { file: /^(?:\.?ruff\.toml|\.?mypy\.ini)$/, tool: /^(?:ruff|mypy)$/, revert: whole },
  { file: /^pyproject\.toml$/, tool: /^(?:ruff|mypy)$/, revert: sections("ruff|mypy") },
];

/** How to take back the settings that a file holds for a gate; `undefined` if it holds none. */
export function revertFor(
  name: string,
  reached: ReadonlySet<string>,
  runsTests: boolean,
): ((before: string, now: string) => string) | undefined {
  const isRun = (tool?: RegExp): boolean =>
    tool ? [...reached].some((word) => tool.test(posix.basename(word))) : runsTests;
  const found = SETTINGS.filter(({ file, tool }) => file.test(posix.basename(name)) && isRun(tool));
  if (found.length === 0) return isGateScript(name, reached) ? (before, now) => before || now : undefined;
  return (before, now) => found.reduce((text, { revert }) => revert(before, text, name, reached), now);
}

/** Whether a file may name the modules that a runner loads before each test. */
export const maySetUpTests = (name: string): boolean =>
  /^(?:(?:vite|vitest|jest)\.config\.|\.mocharc|bunfig\.toml$|package\.json$)/.test(posix.basename(name));

/** The names of the files that such settings list, as `setupFiles: ["./src/setup.js"]` does. */
export const setUpFilesIn = (text: string): string[] =>
  [...text.matchAll(/(?:setupFiles\w*|globalSetup|preload)"?\s*[:=]\s*(\[[^\]]*|.*)/g)].flatMap(
    ([, list = ""]) => list.match(/[\w.-]+(?=["'])/g) ?? [],
  );
