// What the programs, tasks and tools of a call are for. This only finds words: no verdict, recording or undo reads it.

import { type Effect, type EffectOf, hasTrait } from "../../../effects/effect.ts";
import type { TouchOf } from "../../../protocol/explanation.ts";
import { lstat } from "../../../system/files.ts";
import { wordSet } from "../../../system/values.ts";
import type { ProposedCall } from "../../proposed-call.ts";
import { safeLine } from "../concerns.ts";
import { IN_GIT, MAX_EFFECTS } from "../touches.ts";
import { entryOf, programWords } from "./programs.ts";
import { READS_FILES, READS_LATER_FILES } from "./readers.ts";
import { taskWords } from "./tasks.ts";
import { toolWords } from "./tools.ts";
import { joined, type Words } from "./words.ts";

type Run = EffectOf<"run">;
type Purpose = TouchOf<"purpose">;

/** As `node_modules/.bin/tsc`, `.venv/bin/pytest` and `vendor/bin/pest` are. */
const IN_DEPENDENCIES = /(?:^|[\\/])(?:node_modules|\.?venv|env|vendor)[\\/]/;
/** As `/usr/local/go/bin/go` and `~/.cargo/bin/cargo` are. */
const IN_BIN_FOLDER = /^[~/$].*\/s?bin\/[^/]+$/;
/** The launchers that projects commit, such as `./gradlew`. */
const LAUNCHER = /(?:^|[\\/])(?:gradlew|mvnw)$/;
const ASSIGNMENTS = /^(?:\w+=\S*\s+)*/;

/** Whether a path is that of a usual tool. Any other file only shares a tool's name. */
const isInstalled = (path: string): boolean =>
  [IN_DEPENDENCIES, IN_BIN_FOLDER, LAUNCHER].some((pattern) => pattern.test(path));

const purpose = ([text, zh]: Words, looks: boolean): Purpose => ({
  kind: "purpose",
  text,
  translations: { zh },
  looks,
});

/** All that the run at `index` goes on to start. Effects are in order, so those come right after it. */
function startedFrom(runs: readonly Run[], index: number): Run[] {
  const depth = runs[index]?.startedBy.length ?? 0;
  const end = runs.findIndex(({ startedBy }, at) => at > index && startedBy.length <= depth);
  return runs.slice(index + 1, end < 0 ? undefined : end);
}

/** What these start runs on another machine, whose folders the analysis only makes up. */
const REMOTE = wordSet("ssh docker docker-compose podman nerdctl kubectl oc");

function inFolder({ folder, startedBy }: Run, call: ProposedCall): Words {
  const isHere =
    call.actions().every(({ kind }) => kind === "shell") && !startedBy.some(({ program }) => REMOTE.has(program));
  const name = isHere && folder !== call.place.cwd && safeLine(call, call.show(folder), 60);
  return name ? [` (in ${name})`, `（目录：${name}）`] : ["", ""];
}

/** Whether a program is started by a path that is no usual tool's, as in `CI=1 ./out/go test`. */
function isNamesake({ source, program }: Run): boolean {
  const [first = ""] = source.replace(ASSIGNMENTS, "").replace(/["']/g, "").split(/\s/);
  return first.endsWith(`/${program}`) && !isInstalled(first);
}

/** The commands that have an effect that passes a test. */
const sourcesOf = (effects: readonly Effect[], test: (effect: Effect) => boolean): Set<string> =>
  new Set(effects.filter(test).map(({ source }) => source));

function runPurposes(call: ProposedCall): Purpose[] {
  const effects = call.effects().slice(0, MAX_EFFECTS);
  const runs = effects.filter((effect) => effect.kind === "run");
  const told = sourcesOf(effects, ({ kind }) => kind === "destroy" || kind === "outward");
  const reading = sourcesOf(effects, (effect) => effect.kind === "read" && !IN_GIT.test(effect.path));
  const found = new Map<Run, Purpose>();

  function purposeOf(run: Run, started: readonly Run[]): Purpose | undefined {
    const entry = entryOf(run.program);
    const looks = hasTrait(run, "reads");
    const task = entry?.runsTasks && taskWords(run, started, call);
    if (task) return purpose(task, started.length > 0 && started.every((each) => hasTrait(each, "reads")));

    const file = run.codeFiles
      .filter((path) => lstat(path))
      .map(call.show)
      .findLast((path) => !isInstalled(path));
    const name = file && safeLine(call, file, 120);
    if (name) return purpose([`Runs the code in ${name}`, `运行 ${name} 中的代码`], false);

    const isTold =
      told.has(run.source) ||
      run.activities.length > 0 ||
      (entry?.launches && started.some((each) => found.has(each) && each.source === run.source));
    // What a script looks at along the way is of no help in deciding on the script.
    if (isTold || (looks ? run.scripts : entry?.whenReading)) return undefined;
    const except = reading.has(run.source) ? [READS_FILES, READS_LATER_FILES] : [];
    const words = programWords(run, !looks && isNamesake(run) ? undefined : entry, call, except);
    return words && purpose(joined(words, inFolder(run, call)), looks);
  }

  // Last to first, since a launcher's words depend on those of what it starts.
  for (const [index, run] of [...runs.entries()].reverse()) {
    const each = purposeOf(run, startedFrom(runs, index));
    if (each) found.set(run, each);
  }
  return [...found.values()].reverse();
}

/** In the order of the call. Their texts are masked and safe to show. */
export function purposesOf(call: ProposedCall): Purpose[] {
  const tools = call
    .actions()
    .flatMap((action) => (action.kind === "opaque" ? purpose(toolWords(action.name, action.input, call), false) : []));
  return [...new Map([...tools, ...runPurposes(call)].map((each) => [each.text, each])).values()];
}
