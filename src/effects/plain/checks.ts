// The plain uses of test runners, linters, type checkers, builds and formatters, and of the tasks that stand for them.
import { wordSet } from "../../system/values.ts";
import { byName } from "../tables.ts";
import { type Use, type UseReader, without, withoutText } from "./use.ts";

/** Options that pick tests or say how to report. Their values are patterns and names, and no files. */
const PICKING = `-run -skip -bench -k -m -t -g -tags --tags --grep --filter --testNamePattern --test-name-pattern --tests
  --features --exclude --format --output-format --tb --select --rule`;

/** By name, without dashes. Any other option might start a program, keep running, install or delete. */
const USUAL_OPTIONS = wordSet(`
  v vv vvv q qq s x e l n r w c p d b i u h j B verbose quiet silent help version color no-color colors no-colors json short race count timeout cover covermode
  coverprofile coverpkg coverage cov cov-report no-cov failfast parallel benchmem benchtime list shuffle trimpath tags o run skip
  bail maxfail lf ff last-failed durations no-header co collect-only disable-warnings rA ra rf rs strict ignore
  runInBand ci passWithNoTests maxWorkers no-coverage forceExit detectOpenHandles testPathPattern testPathPatterns testTimeout
  no-cache changed project reporter workers headless test test-only test-reporter
  noEmit pretty skipLibCheck build check diff max-warnings ext cache no-fix statistics ignore-missing-imports
  enable enable-only disable disable-all new new-from-rev max-issues-per-linter max-same-issues
  all all-targets all-features no-default-features workspace workspaces recursive if-present package lib bins bin doc release locked
  offline frozen no-sync nocapture no-capture no-fail-fast no-run no-deps exact test-threads message-format D W A
  no-daemon info stacktrace console continue pl am batch-mode no-restore no-build configuration
`);

const FIXING_OPTIONS = wordSet("fix write w update updateSnapshot u");

const nameOf = (option: string): string => option.replace(/^--?|=.*/gs, "");

const isUsual = (word: string): boolean =>
  USUAL_OPTIONS.has(nameOf(word)) ||
  FIXING_OPTIONS.has(nameOf(word)) ||
  /^-(?:[vqsx]+|[jnp]\d+|Dtest=.*|DskipTests)?-?$/.test(word);

/** `NAME=value` sets a variable of make's, and `name@1.2` is fetched. */
const isUsualOperand = (word: string): boolean => !/=|.@|:\/\//.test(word);

function checking(all: readonly string[], rewrites = false): Use | undefined {
  const words = withoutText(without(all, "--"), PICKING).filter((word) => !/^-(?:run|skip|bench|tags)=/.test(word));
  if (!words.every((word) => (word.startsWith("-") ? isUsual(word) : isUsualOperand(word)))) return undefined;
  const fixes = words.some((word) => word.startsWith("-") && FIXING_OPTIONS.has(nameOf(word)));
  const changes = fixes || (rewrites && !words.some((word) => /^--(?:check|diff)$/.test(word)));
  return { needs: changes ? ["checks", "edits"] : ["checks"], words };
}

/** The files that some usual options have a checker write. */
export const outputsIn = (words: readonly string[]): string[] =>
  words.flatMap((word, at) =>
    /^--?(?:o|coverprofile)(?:=|$)/.test(word) ? (/=(.*)/s.exec(word)?.[1] ?? words[at + 1] ?? []) : [],
  );

const FORMATTING = /^(?:fmt|format|fix|spotless|prettier|tidy)$/;
const CHECKING =
  /^(?:tests?|spec|check|lint|build|typecheck|types?|tsc|verify|validate|vet|clippy|compile|assemble|coverage|unit|eslint)$/;

/** A word in a task's name that says that it does more than check. */
const BEYOND =
  /^(?:deploy|publish|release|push|upload|install|prod\w*|live|staging|migrat\w+|seed|reset|clean|docker|watch|serve|dev|ui|open)$/;

const partsOf = (task: string): string[] =>
  task
    .replace(/^:(?:[\w-]+:)*/, "")
    .split(/[:_.-]|(?=[A-Z])/)
    .map((part) => part.toLowerCase());

/** `test`, `lint:fix`, `check-types` and `:app:compileJava` are. */
export const isCheckTask = (task: string): boolean =>
  partsOf(task)
    .slice(0, 2)
    .some((part) => CHECKING.test(part) || FORMATTING.test(part)) && !partsOf(task).some((part) => BEYOND.test(part));

const formats = (task: string): boolean =>
  partsOf(task).some((part) => FORMATTING.test(part)) && !partsOf(task).includes("check");

/** A program with one of some verbs. Those of `formatting` rewrite files. */
const withVerb =
  (verbs: string, formatting = ""): UseReader =>
  ([verb = "", ...rest]) => {
    const rewrites = verb !== "" && formatting.split(" ").includes(verb);
    return rewrites || verbs.split(" ").includes(verb) ? checking(rest, rewrites) : undefined;
  };

const SCOPES = "--filter -F --workspace -w -C --dir --prefix --cwd -pl";

/** A runner whose first operand, perhaps after `run`, is a task. In a `list`, every operand is. */
const tasks =
  (kind: "first" | "list"): UseReader =>
  (all) => {
    const scopes = all.filter((_, at) => SCOPES.split(" ").includes(all[at - 1] ?? ""));
    const words = withoutText(withoutText(all, SCOPES), "--tests").filter((word, at) => at > 1 || word !== "run");
    const named = words
      .slice(0, words.includes("--") ? words.indexOf("--") : undefined)
      .filter((word) => !/^-|^\d+$/.test(word));
    const names = kind === "list" ? named : named.slice(0, 1);
    const use = names.length > 0 && names.every(isCheckTask) ? checking(words, names.some(formats)) : undefined;
    return use && { ...use, words: [...use.words, ...scopes] };
  };

const MODULES = wordSet("pytest unittest mypy ruff black flake8 pylint isort pyright py_compile");

const CHECKERS = byName<UseReader>({
  [`pytest mypy pyright flake8 pylint jest mocha ava tap tsc vue-tsc tsgo eslint oxlint stylelint prettier gofmt gofumpt goimports
    staticcheck shellcheck rspec rubocop phpunit phpstan ctest tox`]: checking,
  "black isort rustfmt": (words) => checking(words, true),
  vitest: (words) => (words[0] === "run" || words.includes("--run") ? checking(words) : undefined),
  go: withVerb("test build vet list doc version", "fmt"),
  "golangci-lint": withVerb("run", "fmt"),
  cargo: withVerb("test build check clippy nextest doc tree", "fmt"),
  ruff: withVerb("check", "format"),
  biome: withVerb("check lint ci format"),
  "dotnet swift zig mix flutter dart": withVerb("test build compile analyze", "format"),
  "next vite astro": withVerb("build lint check"),
  playwright: withVerb("test"),
  node: (words) => (words[0] === "--test" ? checking(words) : undefined),
  "python python3": ([option, name = "", ...rest]) =>
    option === "-m" && MODULES.has(name) ? (checkerNamed(name) ?? checking)(rest) : undefined,
  "npm pnpm yarn bun deno mise just task turbo nx poe": tasks("first"),
  "make gradle gradlew mvn mvnw rake sbt": tasks("list"),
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
export function launchedBy(program: string, words: readonly string[]): readonly string[] | undefined {
  const verb = LAUNCHERS.get(program)?.find((each) => each !== "" && each === words[0]);
  const rest = words.slice(verb ? 1 : 0);
  const isLaunch = verb !== undefined || LAUNCHERS.get(program)?.includes("");
  return isLaunch && checkerNamed(rest[0] ?? "") ? rest : undefined;
}

/** These fetch a package that is not installed. */
export const FETCHING_LAUNCHERS = wordSet("npx bunx npm");
