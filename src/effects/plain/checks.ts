// The plain uses of test runners, linters, type checkers, builds and formatters, and of the tasks that stand for them.
import { wordSet } from "../../system/values.ts";
import { byName } from "../tables.ts";
import type { Use, UseReader } from "./use.ts";

/** By name, without dashes. Any other option might start a program, keep running, install or delete. */
const USUAL_OPTIONS = wordSet(`
  v vv vvv q qq s x e l n r k m t g c p d b i u h j B verbose quiet silent help version color no-color colors no-colors json short race count timeout cover covermode
  coverprofile coverpkg coverage cov cov-report no-cov failfast parallel benchmem benchtime list shuffle trimpath tags o run skip
  bail maxfail lf ff last-failed durations no-header co collect-only disable-warnings rA ra rf rs strict ignore
  runInBand ci passWithNoTests maxWorkers no-coverage forceExit detectOpenHandles testPathPattern testPathPatterns testTimeout
  no-cache changed project reporter workers headless test test-only test-reporter
  noEmit pretty skipLibCheck build check diff max-warnings ext cache no-fix statistics ignore-missing-imports
  enable enable-only disable disable-all new new-from-rev max-issues-per-linter max-same-issues
  all all-targets all-features no-default-features workspace workspaces recursive if-present package lib bins bin doc release locked
  offline frozen no-sync nocapture no-capture no-fail-fast no-run no-deps exact test-threads message-format D W A
  no-daemon info stacktrace console continue pl am batch-mode no-restore no-build configuration
  bench grep filter testNamePattern test-name-pattern tests features exclude format output-format tb select config ignored
  examples manifest-path rerun-tasks ntp extra group with-coverage func
`);

const FIXING_OPTIONS = wordSet("fix write update updateSnapshot u");

const nameOf = (option: string): string => option.replace(/^--?|=.*/gs, "");

const isUsual = (word: string): boolean =>
  USUAL_OPTIONS.has(nameOf(word)) ||
  FIXING_OPTIONS.has(nameOf(word)) ||
  /^-(?:[vqsx]+|[jnp]\d+|-|Dtest=.*|DskipTests|-watch(?:All)?=false)$/.test(word);

/** `NAME=value` sets a variable of make's, and `name@1.2` is fetched. */
const isUsualOperand = (word: string): boolean => !/^[\w.]+[+:?]?=|^[^\s]+@|:\/\//.test(word);

/** No word is passed over as mere text, since an option that takes a value in one program is a switch in another. */
function checking(words: readonly string[], rewrites = false): Use | undefined {
  if (!words.every((word) => (word.startsWith("-") ? isUsual(word) : isUsualOperand(word)))) return undefined;
  const fixes = words.some((word) => word.startsWith("-") && FIXING_OPTIONS.has(nameOf(word)));
  const changes = fixes || (rewrites && !words.some((word) => /^--(?:check|diff)$/.test(word)));
  return { needs: changes ? ["checks", "edits"] : ["checks"], words };
}

/** To a formatter `-w` means to write. To most other programs it means to watch. */
const formatter: UseReader = (words) => checking(words.map((word) => (word === "-w" ? "--write" : word)));

/** The files that some usual options have a checker write. */
export const outputsIn = (words: readonly string[]): string[] =>
  words.flatMap((word, at) =>
    /^--?(?:o|coverprofile)(?:=|$)/.test(word) ? (/=(.*)/s.exec(word)?.[1] ?? words[at + 1] ?? []) : [],
  );

const FORMATTING = wordSet("fmt format fix spotless prettier tidy");
const CHECKING = wordSet(`
  test tests spec check lint build typecheck type types tsc verify validate vet clippy compile assemble package coverage
  unit eslint detekt
`);

/** A word in a task's name that says that it does more than check. */
const BEYOND = wordSet(`
  deploy publish release push upload install prod production live staging migrate migrations seed reset clean docker image
  jib k8s watch serve dev ui open
`);

const partsOf = (task: string): string[] =>
  task
    .replace(/^:(?:[\w-]+:)*/, "")
    .split(/[:_.-]|(?=[A-Z])/)
    .map((part) => part.toLowerCase());

/** `test`, `lint:fix`, `check-types` and `:app:compileJava` are. */
export const isCheckTask = (task: string): boolean =>
  partsOf(task)
    .slice(0, 2)
    .some((part) => CHECKING.has(part) || FORMATTING.has(part)) && !partsOf(task).some((part) => BEYOND.has(part));

const formats = (task: string): boolean =>
  partsOf(task).some((part) => FORMATTING.has(part)) && !partsOf(task).includes("check");

/** A program with one of some verbs. Those of `formatting` rewrite files. */
const withVerb =
  (verbs: string, formatting = ""): UseReader =>
  ([verb = "", ...rest]) => {
    const rewrites = verb !== "" && formatting.split(" ").includes(verb);
    return rewrites || verbs.split(" ").includes(verb) ? checking(rest, rewrites) : undefined;
  };

/** Their value picks a package, a folder or some tests, and is no task. */
const SCOPES = wordSet("--filter -F --workspace -w workspace -C --dir --prefix --cwd -pl --tests");

/** The words that pick what a runner works on, and the others. */
function scoped(all: readonly string[]): { scopes: string[]; words: string[] } {
  const own = all.includes("--") ? all.indexOf("--") : all.length;
  const isScope = (at: number): boolean => at < own && SCOPES.has(all[at] ?? "") && /^[^-]/.test(all[at + 1] ?? "");
  return {
    scopes: all.filter((_, at) => isScope(at - 1)),
    words: all.filter((_, at) => !isScope(at) && !isScope(at - 1)),
  };
}

/** A runner, of whose operands `tasksIn` gives the tasks. */
const tasks =
  (tasksIn: (operands: readonly string[]) => readonly string[]): UseReader =>
  (all) => {
    const { scopes, words } = scoped(all);
    const own = words.slice(0, words.includes("--") ? words.indexOf("--") : undefined);
    const operands = own.filter((word) => !/^-|^\d+$/.test(word));
    const names = tasksIn(operands.slice(operands[0] === "run" ? 1 : 0));
    const use = names.length > 0 && names.every(isCheckTask) ? checking(words, names.some(formats)) : undefined;
    return use && { ...use, words: [...use.words, ...scopes] };
  };

/** Gradle and Maven clean only what they have built. */
const withoutClean = (operands: readonly string[]): string[] => operands.filter((word) => word !== "clean");

/** In Maven, `jib:build` is a goal of any plugin, which is fetched and may do anything. */
const phasesIn = (operands: readonly string[]): string[] =>
  operands.some((word) => /^(?!spotless:|checkstyle:).*:/.test(word)) ? [] : withoutClean(operands);

const MODULES = wordSet("pytest unittest mypy ruff black flake8 pylint isort pyright py_compile");

const DJANGO_TESTS = /^(?:\.\/)?manage\.py test$/;

const cargo: UseReader = (all) => {
  const words = all.slice(/^\+\w+$/.test(all[0] ?? "") ? 1 : 0);
  return words[0] === "nextest"
    ? withVerb("run list")(words.slice(1))
    : withVerb("test build check clippy doc tree", "fmt")(words);
};

const python: UseReader = ([first = "", second = "", ...rest]) => {
  if (DJANGO_TESTS.test(`${first} ${second}`)) return checking(rest);
  return first === "-m" && MODULES.has(second) ? (checkerNamed(second) ?? checking)(rest) : undefined;
};

const CHECKERS = byName<UseReader>({
  [`pytest mypy pyright flake8 pylint jest mocha ava tap tsc vue-tsc tsgo svelte-check eslint oxlint stylelint staticcheck
    shellcheck rspec rubocop phpunit phpstan ctest`]: checking,
  "prettier gofmt gofumpt goimports": formatter,
  "black isort rustfmt": (words) => checking(words, true),
  vitest: (words) => (words[0] === "run" || words.includes("--run") ? checking(words) : undefined),
  go: (words) =>
    words[0] === "tool" ? withVerb("cover")(words.slice(1)) : withVerb("test build vet list doc version", "fmt")(words),
  "golangci-lint": withVerb("run", "fmt"),
  cargo,
  "ruff ty": withVerb("check", "format"),
  biome: withVerb("check lint ci format"),
  "dotnet swift zig mix flutter dart": withVerb("test build compile analyze", "format"),
  "next vite astro nest": withVerb("build lint check"),
  playwright: withVerb("test"),
  node: withVerb("--test --check"),
  "python python3": python,
  coverage: (words) => (words[0] === "run" ? python(words.slice(1)) : withVerb("report")(words)),
  "npm pnpm yarn bun deno mise nx poe": tasks((operands) => operands.slice(0, 1)),
  "make just task turbo rake sbt": tasks((operands) => operands),
  "gradle gradlew": tasks(withoutClean),
  "mvn mvnw": tasks(phasesIn),
});

export const checkerNamed = (program: string): UseReader | undefined => CHECKERS.get(program);

const LAUNCHERS = byName<readonly string[]>({
  "npx bunx": ["", "--no-install"],
  "pnpm yarn": ["exec", ""],
  npm: ["exec"],
  "uv poetry pdm pipenv hatch": ["run"],
  bundle: ["exec"],
});

/** The command line of the checker that a launcher such as `npx` or `uv run` starts. */
export function launchedBy(program: string, all: readonly string[]): readonly string[] | undefined {
  const at = all.findIndex((word) => checkerNamed(word));
  const { scopes, words } = scoped(all.slice(0, Math.max(at, 0)));
  const verb = words.join(" ").replace(/ --(?:frozen|locked|no-sync|offline|(?:extra|group) \w+)/g, "");
  const isLaunch =
    at >= 0 && LAUNCHERS.get(program)?.includes(verb) && scopes.every((scope) => /^[@\w][\w/-]*$/.test(scope));
  return isLaunch ? all.slice(at) : undefined;
}

/** These fetch a package that is not installed. */
export const FETCHING_LAUNCHERS = wordSet("npx bunx npm");
