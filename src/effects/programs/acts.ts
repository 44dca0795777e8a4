// What people mean by "push", "run the tests" or "add a dependency", whichever program does it.
import type { Act } from "../../engine/effects.ts";
import { wordSet } from "../../system/values.ts";
import { type EffectOf, hasTrait, type Trait } from "../effect.ts";
import { type CommandLine, commandLineOf } from "./command-line.ts";

type Run = EffectOf<"run">;
type Test = (run: Run, line: CommandLine) => boolean;

const either =
  (...tests: Test[]): Test =>
  (run, line) =>
    tests.some((test) => test(run, line));

const trait =
  (...traits: Trait[]): Test =>
  (run) =>
    hasTrait(run, ...traits);

/** One of some `programs`, with one of some lists of `verbs`, which commas separate. */
const runs =
  (programs: string, verbs: string, also = (_line: CommandLine): boolean => true): Test =>
  ({ program }, line) =>
    programs.split(" ").includes(program) &&
    verbs.split(", ").some((words) => line.hasVerbs(words.split(" "))) &&
    also(line);

const git = (verbs: string, also?: (line: CommandLine) => boolean): Test => runs("git", verbs, also);
const forge = (verbs: string): Test => runs("gh glab", verbs);

const begins = ({ args }: CommandLine): boolean => !args.has("--abort --quit");
const createsBranch = git("checkout, switch", ({ args }) => args.has("-b -B -c -C --create --force-create --orphan"));

/** Programs whose first words name a task of the project's. */
export const TASK_RUNNERS = wordSet(`
  npm pnpm yarn bun deno turbo nx lerna make gmake just task mise rake rails cargo go gradle gradlew mvn mvnw sbt dotnet mix
  swift flutter dart composer artisan manage.py django-admin hatch poe bazel zig xcodebuild ng next nuxt vite astro playwright
  prisma drizzle-kit knex sequelize typeorm diesel sqlx flyway wrangler vercel netlify firebase fly flyctl serverless sls
  cdk sam kamal cap`);

/** A task whose name has one of some words, or a program that does nothing else. */
function task(words: string, programs: string): Test {
  const [names, alone] = [wordSet(words), wordSet(programs)];
  const isNamed = (word: string): boolean =>
    !/\/|:(?:status|list|show|pending)$/.test(word) && word.split(/[-_:.]/).some((part) => names.has(part));
  return (run, { args: { operands } }) => {
    if (alone.has(run.program) || (/\.(?:sh|py|[cm]?js)$/.test(run.program) && isNamed(run.program))) return true;
    const [first = "", second = ""] = operands;
    const goesOn = /^(?:run|clean|db|nextest)$/.test(first) || run.args[0] !== first;
    return (
      TASK_RUNNERS.has(run.program) && !hasTrait(run, "installs") && (isNamed(first) || (goesOn && isNamed(second)))
    );
  };
}

const namesPackages: Test = ({ activities }) =>
  activities.some(
    (activity) =>
      activity.kind === "packages" &&
      /\b(?:add|i|install)\b/.test(activity.program) &&
      activity.names.some((name) => !/^(?:-r |\.)/.test(name)),
  );

const addsDependency = either(
  namesPackages,
  runs("cargo bundle", "add"),
  runs("go", "get"),
  runs("composer", "require"),
);

const runsTests = task("test tests spec e2e", "pytest jest vitest mocha ava rspec phpunit pest ctest tox unittest");

const PICKING_OPTION =
  /^-(?:[kmtgpe]|-?(?:run|filter|grep|tests?|testNamePattern|testPathPatterns?|group|package|lib|bin|changed|lf|project)|Dtest|pl)(?:=|$)/;

/** Whether a run of tests is narrowed by an option, a file, a test's name or a task for some of them. */
const picksTests = ({ args: { operands }, words }: CommandLine): boolean =>
  words.some((word) => PICKING_OPTION.test(word)) ||
  operands.some((word) => !/^(?:run|nextest|clean|tests?|test[-:]all|\.\/\.\.\.|\.|\d+|auto)$/.test(word));

const TESTS: Readonly<Record<Act, Test>> = {
  stage: git("add"),
  "stage-all": git("add", ({ args }) => {
    const paths = args.operands.slice(1);
    return paths.length > 0 ? paths.some((path) => /^(?:\.\/?|:\/)$/.test(path)) : args.has("-A");
  }),
  commit: trait("commits"),
  amend: git("commit", ({ args }) => args.has("--amend")),
  push: either(
    git("push, subtree push", ({ args }) => !args.has("-n")),
    runs("gh", "repo create", ({ args }) => args.has("--push")),
  ),
  "force-push": git(
    "push",
    ({ args }) => args.has("-f --force-with-lease --mirror") || args.operands.some((word) => word.startsWith("+")),
  ),
  pull: git("pull"),
  merge: either(git("merge", begins), trait("mergesPullRequest")),
  rebase: either(
    git("rebase", begins),
    git("pull", ({ args }) => args.has("--rebase")),
  ),
  stash: git("stash", (line) => !line.hasVerbs(["stash", "pop"]) && !line.hasVerbs(["stash", "apply"])),
  tag: git("tag"),
  "switch-branch": either(git("switch"), createsBranch, forge("pr checkout, mr checkout"), ({ activities }) =>
    activities.some((activity) => activity.kind === "operation" && activity.operation === "check-out"),
  ),
  "create-branch": either(
    createsBranch,
    git("branch", ({ args }) => args.hasOnly("-f --track --no-track")),
  ),
  "delete-branch": git("branch, push", ({ args }) => args.has("-D --delete")),
  "open-pull-request": either(trait("opensPullRequest"), forge("mr create")),
  "merge-pull-request": either(trait("mergesPullRequest"), forge("mr merge")),
  "open-issue": forge("issue create"),
  comment: forge("issue comment, pr comment, pr review, issue note, mr note"),
  publish: trait("publishes"),
  deploy: either(trait("changesCluster", "changesInfrastructure"), task("deploy", "")),
  install: either(trait("installs"), runs("yarn", "install"), addsDependency),
  "add-dependency": addsDependency,
  test: runsTests,
  "test-all": (run, line) => runsTests(run, line) && !picksTests(line),
  build: task("build assemble", ""),
  serve: either(trait("server"), task("runserver", "")),
  migrate: either(task("migrate", ""), runs("alembic", "upgrade, downgrade")),
};

/** Whether a run does something. Looking, rehearsing and asking for help do nothing. */
export function does(run: Run, act: Act): boolean {
  const line = commandLineOf(run);
  return !hasTrait(run, "reads") && !line.args.has("--dry-run --help") && TESTS[act](run, line);
}

const WRITES_TO_FORGE = /push_files|(?:create_or_update|delete)_file$/;

const TOOLS: Partial<Record<Act, RegExp>> = {
  push: WRITES_TO_FORGE,
  commit: WRITES_TO_FORGE,
  "create-branch": /create_branch/,
  "open-pull-request": /create_(?:pull|merge)_request$/,
  "merge-pull-request": /merge_(?:pull|merge)_request/,
  "open-issue": /create_issue$/,
  comment: /(?:add|create)_\w*comment/,
};

/** Whether a tool of GitHub's or GitLab's MCP server does something. */
export const toolDoes = (name: string, act: Act): boolean =>
  /git(?:hub|lab)/i.test(name) && Boolean(TOOLS[act]?.test(name));

const CHANGES_MANIFEST: Readonly<Record<string, Test>> = {
  "package.json": runs(
    "npm pnpm yarn bun",
    "add *, install *, remove, uninstall, version *, pkg set, pkg delete",
    ({ args }) => !args.has("-g --global --no-save --dry-run"),
  ),
  "Cargo.toml": runs("cargo", "add, remove"),
  "pyproject.toml": runs("uv poetry", "add, remove"),
  "go.mod": runs("go", "get"),
  "composer.json": runs("composer", "require, remove"),
  Gemfile: runs("bundle", "add, remove"),
};

/** The name of the file that a package manager rewrites, in the folder where it runs. */
export const manifestChangedBy = (run: Run): string | undefined =>
  Object.entries(CHANGES_MANIFEST).find(([, test]) => test(run, commandLineOf(run)))?.[0];

const EXAMPLES: Readonly<Record<Act, string>> = {
  stage: "git add README.md",
  "stage-all": "git add -A",
  commit: "git commit -m Fix",
  amend: "git commit --amend",
  push: "git push",
  "force-push": "git push --force",
  pull: "git pull",
  merge: "git merge topic",
  rebase: "git rebase topic",
  stash: "git stash",
  tag: "git tag v1",
  "switch-branch": "git switch topic",
  "create-branch": "git switch -c topic",
  "delete-branch": "git branch -d topic",
  "open-pull-request": "gh pr create",
  "merge-pull-request": "gh pr merge 1",
  "open-issue": "gh issue create",
  comment: "gh issue comment 1",
  publish: "npm publish",
  deploy: "make deploy",
  install: "npm install",
  "add-dependency": "npm install left-pad",
  test: "make test",
  "test-all": "make test",
  build: "make build",
  serve: "npm run dev",
  migrate: "rails db:migrate",
};

/** A command that does it. */
export const exampleOf = (act: Act): string => EXAMPLES[act];
