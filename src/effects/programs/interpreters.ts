import { basename } from "node:path";
import { loadDotenv } from "../code/apis/common.ts";
import type { Process } from "../code/process.ts";
import { interpret } from "../code/run.ts";
import type { Language } from "../code/tokenize.ts";
import { textOf } from "../code/values.ts";
import type { Invocation } from "../invocation.ts";
import { Args } from "../options/args.ts";
import { parseSwitches, runLines } from "./line-loops.ts";
import { appleScript, rCode } from "./literal-calls.ts";
import { noteNetworkCode } from "./network/remote-code.ts";
import type { Programs } from "./program.ts";
import { bunPackages } from "./projects/node-packages.ts";
import { denoTask } from "./projects/tasks.ts";
import { once } from "./shell/shells.ts";
import { INSTALLS, TASK_RUNNER } from "./traits.ts";

/** A script that is already on disk is followed only up to this many characters. */
const SMALL = 8000;

/** Scripts that are programs with a description of their own. */
const ENTRY_POINT =
  /(?:^|\/)(?:manage\.py|artisan|bin\/(?:console|rails|rake)|(?:node_modules\/\.bin|vendor\/bin)\/[^/]+)$/;

/** A one-liner with none of these prints just what it is seen to print. */
const BRANCHES = /\b(?:if|unless|for|foreach|while|try|catch|and|or|def|function|lambda)\b|&&|\|\||\?|=>/;

interface CodeToRun {
  readonly language: Language;
  /** Code given on the command line. */
  readonly inline?: string;
  /** With no inline code, the script comes first. */
  readonly operands: readonly string[];
  /** Runs the code in place of a plain evaluation. */
  readonly drive?: (process: Process, source: string) => void;
}

function run(
  call: Invocation,
  { language, inline, operands, drive = (process, source) => process.evaluate(source) }: CodeToRun,
): void {
  const [script = "-", ...rest] = operands;
  const follow = (source: string, argv: readonly string[], isCautious: boolean): void => {
    if (!isCautious) noteNetworkCode(call, source);
    interpret(call, language, { argv, isCautious }, (process) => {
      drive(process, source);
      if (inline !== undefined && !BRANCHES.test(source)) call.hasOutput ||= process.call.hasOutput;
    });
  };

  if (inline === undefined) call.runFile(script);
  if (inline !== undefined) follow(inline, language === "javascript" ? operands : ["-c", ...operands], false);
  else if (script === "-") follow(call.stdin() ?? "", [script, ...rest], false);
  else if (/^https?:\/\//.test(script)) call.analysis.runCode(call.download(script));
  else if (ENTRY_POINT.test(script)) return call.exec([basename(script), ...rest]);
  else if (call.disk.kind(script) === "file") {
    const real = call.disk.locate(script) ?? script;
    const isNew = call.analysis.overlay.lookUp(real).type === "file";
    const source = call.disk.peek(script);
    if (isNew || source.length <= SMALL) once(call, script, "", () => follow(source, operands, !isNew));
  }
  call.unknown();
}

function python(call: Invocation): void {
  // `-c` and `-m` end the interpreter's own options.
  const end = call.args.findIndex(
    (arg, index) =>
      /^-[A-Za-z]*[cm]$|^-m./.test(arg) &&
      call.args.slice(0, index).every((each, at) => each.startsWith("-") || /^-[WX]$/.test(call.args[at - 1] ?? "")),
  );
  const option = call.args[end] ?? "";
  const [value = "", ...rest] = [...(/^-m./.test(option) ? [option.slice(2)] : []), ...call.args.slice(end + 1)];
  const { operands } = call.parse({ valued: "-W -X", optionsFirst: true });
  if (end < 0) run(call, { language: "python", operands });
  else if (!/^-m|m$/.test(option)) run(call, { language: "python", inline: value, operands: rest });
  else if (value === "json.tool" || value === "base64") {
    const [input = "-", output = "-"] = rest.filter((word) => !/^-.|^\d+$/.test(word));
    call.write(output, call.analysis.taint.blur(call.read(input)), input === output ? "edit" : "replace");
  } else call.exec([value === "django" ? "django-admin" : value, ...rest]);
}

const NODE_VALUED = `-e --eval -p --print -r --require --import --loader --experimental-loader --env-file --input-type -C
  --conditions --test-name-pattern --test-reporter --run --tsconfig -P --project -O --compiler-options`;

/** Node, and what takes the same command line. */
function node(call: Invocation, words: readonly string[] = call.args): void {
  const args = new Args(
    words
      .map((word) => (word === "-pe" ? "-p" : word))
      .filter((word, index, all) => word !== "-e" || all[index - 1] !== "-p"),
    { valued: NODE_VALUED, optionsFirst: true },
  );
  const task = args.value("--run");
  if (task !== undefined) return call.exec(["npm", "run", task, ...args.operands]);
  if (args.has("-c --check --test -v --version -h --help")) return call.unknown();
  const drive = (process: Process, source: string): void => {
    for (const file of args.values("--env-file --env-file-if-exists")) loadDotenv(file, process);
    if (args.values("-r --require --import").includes("dotenv/config") || call.name === "bun") loadDotenv("", process);
    const result = process.evaluate(source);
    if (args.has("-p --print")) process.call.print(`${textOf(result)}\n`);
  };
  run(call, { language: "javascript", inline: args.value("-e --eval -p --print"), operands: args.operands, drive });
}

function deno(call: Invocation): void {
  const [verb = "", ...rest] = call.args;
  const words = rest.filter((word) => !/^(?:-A|--(?:allow|deny|unstable|no)-.*)$/.test(word));
  if (verb === "task") denoTask(call);
  else if (verb === "eval") node(call, words.includes("-p") ? words : ["-e", ...words]);
  else if (verb === "run") node(call, words);
  else call.unknown();
}

/** Perl and Ruby, whose `-n` and `-p` run the code for each line and whose `-i` writes the result back. */
function lineInterpreter(call: Invocation, language: "perl" | "ruby"): void {
  const { code, operands, ...switches } = parseSwitches(call.args);
  if (/[cv]/.test(switches.letters)) return;
  run(call, { language, inline: code, operands, drive: (process, source) => runLines(process, source, switches) });
}

function php(call: Invocation): void {
  const args = call.parse({ valued: "-r -d -c -S -t", optionsFirst: true });
  if (args.has("-l -S -v -m")) call.unknown();
  else run(call, { language: "php", inline: args.value("-r"), operands: args.operands });
}

export const interpreters: Programs = {
  // e.g. python manage.py diffsettings → secrets.show
  // e.g. python manage.py makemigrations --check → pass
  "python py pypy ipython": python,
  // e.g. node -p process.env.NPM_TOKEN → secrets.show
  // e.g. node -e "db.delete('session')" → pass
  "node nodejs tsx ts-node esno vite-node": { run: node, traits: { check: "--test", server: "--watch" } },
  // e.g. bun -e 'await Bun.write(".env", "")' → files.unsaved
  bun: {
    run: (call) => (/^(?:-[ep]|--eval|--print|-)$/.test(call.args[0] ?? "") ? node(call) : bunPackages(call)),
    traits: { installs: INSTALLS, publishes: "publish", ...TASK_RUNNER },
  },
  // e.g. deno eval 'Deno.removeSync("notes", { recursive: true })' → files.unsaved
  // e.g. deno task clean → pass
  deno: {
    run: deno,
    traits: { ...TASK_RUNNER, publishes: ({ args }) => args[0] === "publish" && !args.includes("--dry-run") },
  },
  // e.g. perl -ne 'print if /KEY/' .env → secrets.show
  // e.g. perl -pe 's/=.*/=***/' .env → pass
  perl: (call) => lineInterpreter(call, "perl"),
  // e.g. ruby bin/rails db:drop → database.destroy
  ruby: (call) => lineInterpreter(call, "ruby"),
  // e.g. php artisan migrate:fresh → database.destroy
  // e.g. php artisan key:generate → pass
  php,
  // e.g. Rscript -e 'system("rm -r notes")' → files.unsaved
  "Rscript R": rCode,
  // e.g. osascript -e 'do shell script "rm -rf ~/Documents"' → files.unsaved
  osascript: appleScript,
};
