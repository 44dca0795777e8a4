import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import { RULE_IDS } from "../assess/rules/index.ts";
import { detectGates } from "../effects/checks/detect.ts";
import { messageOf } from "../engine/errors.ts";
import { addGates } from "../features/gate/add.ts";
import { describeFailures } from "../features/gate/messages.ts";
import { Results } from "../features/gate/results.ts";
import { type Run, runGate } from "../features/gate/run.ts";
import { GATES_PASSED } from "../records/journal/record.ts";
import { recordNote } from "../records/journal/write.ts";
import { loadConfig } from "../system/config/load.ts";
import { GATE_MOMENTS, type Gate, type GateMoment } from "../system/config/schema.ts";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { lstat, readText } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, nearest, oneLine, shellQuote, visible } from "../system/text.ts";
import { look } from "../workspace/recorder/look.ts";
import { Tree } from "../workspace/recorder/tree.ts";
import { currentWorkTree, projectFolderIn } from "../workspace/work-trees.ts";
import { confirm, currentPlace, print, printJson, type Register, UserError } from "./command.ts";
import { commandContext } from "./context.ts";
import { paint } from "./style.ts";

interface AddOptions extends Partial<Omit<Gate, "run">> {
  readonly yes?: boolean;
  readonly json?: boolean;
}

const MAX_REPORT = 8000;

const listed = (gates: readonly Gate[]): string =>
  gates.map(({ name, run }) => `  ${oneLine(name)}: ${oneLine(run, 300)}`).join("\n");

/** The project's own checks that are not gates yet. */
function proposals(place: Place): Gate[] {
  if (place.project === place.home) return [];
  const { gates } = loadConfig(place, RULE_IDS).config;
  const isNew = (gate: Gate): boolean => !gates.some(({ name, run }) => name === gate.name || run === gate.run);
  return detectGates(place.project).filter(isNew);
}

function whyNone({ project }: Place): string {
  const manifest = expecting(UNREADABLE, () => parseJson(readText(resolve(project, "package.json")) ?? "{}"));
  return manifest === undefined ? ", and package.json cannot be read as JSON" : "";
}

function save(place: Place, gates: readonly Gate[], { json }: AddOptions = {}): void {
  const replaced = loadConfig(place, RULE_IDS).config.gates.filter((old) =>
    gates.some(({ name }) => name === old.name),
  );
  const { file, isTrusted } = addGates(place, gates, RULE_IDS);
  recordNote(place, `Added gates: ${gates.map(({ name, run }) => `${name} (${run})`).join(", ")}`);
  if (json) return printJson(gates);
  const pawl = pawlCommand(place);
  print(`Added ${count(gates.length, "gate")} to ${visible(displayPath(file, place))}. Try \`${pawl} gate run\`.`);
  for (const old of replaced) print(`It replaces ${visible(JSON.stringify(old))}`);
  if (!isTrusted) print(`The rest of that file is still not trusted. Review it with \`${pawl} trust\`.`);
}

/** Offers the project's own checks as gates. `--yes` does not agree to this: it would run a project's code unasked. */
export async function offerGates(place: Place, { yes }: { yes?: boolean }): Promise<void> {
  const gates = proposals(place);
  if (gates.length === 0) return;
  print(`\nThis project has checks that could gate an agent's "done":\n${listed(gates)}`);
  if (!yes && process.stdin.isTTY && (await confirm("Run them whenever an agent stops after a change?", {})))
    save(place, gates);
  else print(`None was added. \`${pawlCommand(place)} gate add\` adds them.`);
}

async function add(words: readonly string[], options: AddOptions): Promise<void> {
  const place = currentPlace();
  if (place.project === place.home) throw new UserError("Gates belong to a project. Run this in one.");
  const { name, paths, before, cwd, timeout, json } = options;
  if (words.length > 0) {
    const run = words.length === 1 ? words.join("") : words.map(shellQuote).join(" ");
    if (!run.trim()) throw new UserError("The command must not be empty: a gate that runs nothing always passes.");
    if (name?.trim() === "") throw new UserError("--name must not be empty.");
    if (cwd !== undefined && !lstat(resolve(place.project, cwd)))
      throw new UserError(`There is no folder "${oneLine(cwd)}". --cwd starts at the project's own folder.`);
    return save(place, [{ name: name ?? oneLine(run, 60), run, paths, before, cwd, timeout }], options);
  }
  if (name ?? paths ?? before ?? cwd ?? timeout)
    throw new UserError("--name, --paths, --before, --cwd and --timeout need a command to go with.");
  const gates = proposals(place);
  if (gates.length === 0) {
    const example = `${pawlCommand(place)} gate add "./check.sh"`;
    if (detectGates(place.project).length === 0)
      throw new UserError(`No test, lint or type command was found here${whyNone(place)}. Name one: ${example}`);
    return json ? printJson([]) : print("This project's checks are gates already.");
  }
  if (!json) print(`These will run whenever an agent stops after a change:\n${listed(gates)}`);
  if (!(await confirm("Add them?", options))) throw new UserError("Nothing was changed.");
  save(place, gates, options);
}

function choose(gates: readonly Gate[], names: readonly string[], place: Place): readonly Gate[] {
  if (gates.length === 0)
    throw new UserError(`No gate is in force here. \`${pawlCommand(place)} gate add\` proposes some.`);
  const known = gates.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`There is no gate "${oneLine(unknown)}"; did you mean "${nearest(unknown, known)}"?`);
  return names.length > 0 ? gates.filter(({ name }) => names.includes(name)) : gates;
}

function report({ name }: Gate, run: Run): void {
  const time = `${(run.ms / 1000).toFixed(1)} s`;
  if (run.status === "passed") return print(`${paint("green", "passed")}  ${oneLine(name)} (${time})`);
  const word = run.status === "failed" ? paint("red", "failed") : paint("yellow", "unverified");
  print(`${word}  ${oneLine(name)} ${run.ending} (${time})`);
  print(`${describeFailures(run, run.failures, MAX_REPORT).text}\nFull log: ${visible(run.log)}\n`);
}

async function runByHand(names: readonly string[], { json }: { json?: boolean }): Promise<void> {
  const { place, config, workspace } = commandContext();
  const root = currentWorkTree(workspace);
  const folder = projectFolderIn(root, workspace);
  const rows: object[] = [];
  let hasFailed = false;
  for (const gate of choose(config.gates, names, place)) {
    const run = await runGate(gate, folder, workspace);
    hasFailed ||= run.status !== "passed";
    const { status, ending, ms, log, failures, tail } = run;
    rows.push({ ...gate, status: status === "unfinished" ? "unverified" : status, ending, ms, log, failures, tail });
    if (!json) report(gate, run);
    try {
      const left = new Tree(look(root, workspace.afresh(), config.undo), place);
      new Results(gate, folder, workspace).noteByHand(left.key(), run);
    } catch (error) {
      process.stderr.write(`pawl: this result was not remembered: ${oneLine(messageOf(error), 300)}\n`);
    }
  }
  if (hasFailed) process.exitCode = 1;
  else if (names.length === 0) recordNote({ ...place, project: root }, GATES_PASSED);
  if (json) printJson(rows);
}

function parseSeconds(text: string): number {
  if (!(Number.isFinite(Number(text)) && Number(text) > 0)) throw new InvalidArgumentError("Give a number of seconds.");
  return Number(text);
}

function parseMoments(text: string, earlier: readonly GateMoment[] = []): GateMoment[] {
  const words = [...earlier, ...text.split(",").map((word) => word.trim())];
  const moments = GATE_MOMENTS.filter((moment) => words.includes(moment));
  if (new Set(words).size > moments.length) throw new InvalidArgumentError(`Choose from ${GATE_MOMENTS.join(", ")}.`);
  return moments;
}

export const gate: Register = (program) => {
  const command = program.command("gate").description("run or add the checks that must pass before an agent may stop");
  command
    .command("run")
    .description("run the gates now, without the cache, and exit with 1 unless all pass")
    .argument("[name...]", "the gates to run; the default is all of them")
    .option("--json", "print a JSON array")
    .action(runByHand);
  command
    .command("add")
    .description("add a gate to this project; with no command, propose the project's own test, lint and type commands")
    .argument("[command...]", "a shell command, in quotes")
    .option("--name <name>", "give the gate this name, and replace any gate that has it")
    .option("--paths <pattern...>", "run it only when a changed file matches one of these")
    .option(
      "--before <moments>",
      `also run it before these, with commas between: ${GATE_MOMENTS.join(", ")}`,
      parseMoments,
    )
    .option("--cwd <folder>", "run it in this folder")
    .option("--timeout <seconds>", "end it after this many seconds; the default is 300", parseSeconds)
    .option("-y, --yes", "agree to the proposals without being asked")
    .option("--json", "print the added gates as a JSON array")
    .action(add);
};
