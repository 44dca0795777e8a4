// Whether every program that a call starts is used plainly.
import { join, resolve } from "node:path";
import { lstat } from "../../system/files.ts";
import { ancestors } from "../../system/place.ts";
import { wordSet } from "../../system/values.ts";
import { type Command, type EffectOf, hasTrait } from "../effect.ts";
import { shown, UNKNOWN } from "../marks.ts";
import { checkerNamed, FETCHING_LAUNCHERS, isCheckTask, launchedBy } from "./checks.ts";
import { forge, git } from "./git.ts";
import { TOOLS } from "./tools.ts";
import type { Use } from "./use.ts";

type Run = EffectOf<"run">;

export interface PlainRun extends Omit<Use, "words"> {
  readonly run: Run;
  /** All that its words could name, as they spell it. */
  readonly paths: readonly string[];
}

const CHECK: Use = { needs: ["checks"], words: [] };

/** What a project's tasks are put together with. */
const GLUE = wordSet(
  "sh bash set exit export env cross-env npm-run-all run-s run-p c8 nyc mktemp tsup esbuild rollup webpack rimraf concurrently",
);
const INTERPRETERS = wordSet("node tsx ts-node bun python python3 ruby");

function checkOf({ program, args }: Command, folder: string): Use | undefined {
  const [name = "", ...rest] = launchedBy(program, args) ?? [];
  if (!name) return args.join() === "--version" && checkerNamed(program) ? CHECK : checkerNamed(program)?.(args);
  const isInstalled = ancestors(folder).some((each) => lstat(join(each, "node_modules/.bin", name)));
  return isInstalled || !FETCHING_LAUNCHERS.has(program) ? checkerNamed(name)?.(rest) : undefined;
}

function commandOf(run: Run): Use | undefined {
  const { program, args, folder, codeFiles } = run;
  const tool = program === "git" ? git : /^(?:gh|glab)$/.test(program) ? forge : TOOLS.get(program);
  if (!tool) return checkOf(run, folder);
  // A script of the project's may bear the name of a system's program.
  const use = codeFiles.every((file) => /^(?:\/usr)?\/bin\//.test(file)) ? tool(args) : undefined;
  // A word that is known only at run time could be any option or path. In a message it is only text.
  const isText = (program === "echo" || hasTrait(run, "commits")) && !use?.words.some(isUnknown);
  return isText || !args.some(isUnknown) ? use : undefined;
}

const isUnknown = (word: string): boolean => word.includes(shown(UNKNOWN));

/** A step of a project's own task may pass a checker any option, and run the project's scripts for checks. */
function stepOf(run: Run): Use | undefined {
  const { program, args } = run;
  const words = args.filter((word) => !/\s/.test(word) && !isUnknown(word));
  const script = INTERPRETERS.has(program) ? args.find((word) => !word.startsWith("-")) : program;
  const isOwnScript = script !== undefined && /\.\w+$/.test(script) && script.split(/[/.]/).some(isCheckTask);
  const isChecker =
    checkerNamed(program) !== undefined &&
    (!INTERPRETERS.has(program) || args.includes("--test")) &&
    hasTrait(run, "check");
  const use = commandOf(run);
  if (use) return { ...use, needs: ["checks", ...use.needs.filter((kind) => program === "git" && kind === "edits")] };
  // The effects of these tell all that they do, and the task that `npm run clean` starts is judged step by step.
  const isFollowed =
    hasTrait(run, "described") && /^(?:cp|mv|rm|mkdir|npm|pnpm|yarn)$/.test(program) && !args.includes("exec");
  return isOwnScript || isChecker || isFollowed || GLUE.has(program) ? { ...CHECK, words } : undefined;
}

/** `--file=a`, `-fa` and `-rf../a` each name a file after the option. */
function pathsIn(word: string): string[] {
  if (!word.startsWith("-")) return [word];
  if (word.startsWith("--") || /^-[\w-]+=/.test(word)) return word.split(/=(.*)/s).slice(1, 2);
  const letters = /^-[A-Za-z]*/.exec(word)?.[0].length ?? 1;
  return Array.from({ length: Math.max(letters - 1, 0) }, (_, at) => word.slice(at + 2)).filter(Boolean);
}

/** `undefined` unless every one is plain. */
export function plainRuns(runs: readonly Run[]): PlainRun[] | undefined {
  const plain: PlainRun[] = [];
  for (const run of runs) {
    const isStep = run.startedBy.some(({ program }) => program !== "git" && !TOOLS.has(program));
    const use = hasTrait(run, "server", "installs", "pushes", "publishes")
      ? undefined
      : (isStep ? stepOf : commandOf)(run);
    const isLost = isUnknown(run.folder) || (!isStep && use?.needs.includes("checks") && run.args.some(isUnknown));
    const isStray = run.program === "cd" && !isStep && !lstat(resolve(run.folder, run.args.join("")))?.isDirectory();
    if (!use || isLost || isStray) return undefined;
    // A checker may take a kind and a file in one word, as in `--cov-report=xml:out.xml`.
    const named = use.words.flatMap(pathsIn);
    const paths = use.needs.includes("checks")
      ? named.flatMap((word) => [word, word.replace(/^[\w-]+:(?!:)/, "")])
      : named;
    plain.push({ ...use, run, paths });
  }
  return plain;
}
