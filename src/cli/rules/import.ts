import { join } from "node:path";
import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import { type GateProposal, idOfGate } from "../../features/instructions/gates.ts";
import { type ImportPlan, planImport } from "../../features/instructions/plan.ts";
import type { FileReading } from "../../features/instructions/propose.ts";
import { savedIn, saveGates, saveRules } from "../../features/instructions/save.ts";
import { HOSTS } from "../../hosts/index.ts";
import { recordDecisions } from "../../records/decisions.ts";
import { recordNote } from "../../records/journal/write.ts";
import { type LoadedContext, openOwnContext } from "../../runtime/context.ts";
import { readRecord } from "../../runtime/install/record.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { whyNoModel } from "../../system/models/consent.ts";
import type { Place } from "../../system/place.ts";
import { pawlCommand } from "../../system/self.ts";
import { count, oneLine } from "../../system/text.ts";
import { confirm, currentPlace, print, printJson, requireConsent, UserError, warn } from "../command.ts";
import { commandContext } from "../context.ts";
import { paint } from "../style.ts";
import { ruleAsJson, ruleLine } from "./show.ts";

interface Options {
  readonly yes?: boolean;
  readonly json?: boolean;
}

const [CONFIG] = PROJECT_FILES;

const planFor = (ctx: LoadedContext, options: { withModel: boolean }): Promise<ImportPlan> =>
  planImport(savedIn(ctx.place, join(ctx.place.project, CONFIG)), ctx, options);

const numbered = (line: number, text = ""): string =>
  `${paint("dim", String(line).padStart(5))}  ${oneLine(text, 400)}`;

const describeGate = ({ gate: { run, before = [] } }: GateProposal): string =>
  `gate: \`${oneLine(run, 300)}\` must pass before a ${before.join(" or a ").replace("-", " ")}, and at a stop`;

function showFile({ file, proposals, unenforced }: FileReading, { added, gates }: ImportPlan): void {
  const ownGates = gates.filter(({ source }) => source === file.name);
  const fresh = proposals.filter((proposal) => added.includes(proposal));
  if (fresh.length + ownGates.length + unenforced.length === 0) return;
  print(paint("bold", oneLine(file.name, 300)));
  if (unenforced.length > 0) print("  Pawl cannot enforce these lines:");
  for (const { line, text } of unenforced) print(paint("dim", numbered(line, oneLine(text, 110))));
  if (fresh.length > 0) print("  These become rules:");
  for (const [index, { rule, line, byModel }] of fresh.entries()) {
    if (fresh[index - 1]?.rule.reason !== rule.reason) print(numbered(line, rule.reason));
    print(`       ${ruleLine(rule)}${byModel ? "  (proposed by a model)" : ""}`);
  }
  if (ownGates.length > 0) print("  These become gates, which run once you trust them:");
  for (const each of ownGates)
    print(`${numbered(each.statement.line, each.statement.text)}\n       ${describeGate(each)}`);
  print();
}

function show(plan: ImportPlan): void {
  for (const reading of plan.readings) showFile(reading, plan);
  if (plan.outdated.length > 0) print("These rules go, because the files have changed:");
  for (const rule of plan.outdated) print(`       ${ruleLine(rule)}`);
}

type Choice = Pick<ImportPlan, "added" | "gates">;

/** The proposals that the person accepts. */
async function choose({ added, gates, outdated }: ImportPlan, options: Options): Promise<Choice> {
  const all = [...added, ...gates];
  if (all.length < 2 || options.yes || !process.stdin.isTTY) {
    if (all.length + outdated.length > 0) await requireConsent("Go ahead?", options);
    return { added, gates };
  }
  const prompts = await import("@clack/prompts");
  const chosen = await prompts.multiselect<object>({
    message: "Which rules do you want? Space leaves one out, and Enter accepts the rest.",
    options: all.map((value) => ({
      value,
      label: oneLine("gate" in value ? describeGate(value) : `${value.rule.verdict}: ${describeRule(value.rule)}`, 70),
    })),
    initialValues: all,
    required: false,
    maxItems: 15,
  });
  if (typeof chosen === "symbol") throw new UserError("Nothing was changed.");
  return { added: added.filter((each) => chosen.includes(each)), gates: gates.filter((each) => chosen.includes(each)) };
}

function applyRules(place: Place, { outdated }: ImportPlan, { added }: Choice): string[] {
  if (added.length + outdated.length === 0) return [];
  saveRules(place, join(place.project, CONFIG), { add: added.map(({ rule }) => rule), remove: outdated });
  const done = `Added ${count(added.length, "rule")}${outdated.length > 0 ? ` and removed ${outdated.length}` : ""}`;
  recordNote(place, `${done} by an import`);
  return [`${done} in ${CONFIG}. That holds from the next call. Commit the file to share it.`];
}

function applyGates(place: Place, { gates }: Choice): string[] {
  if (gates.length === 0) return [];
  saveGates(
    place,
    join(place.project, CONFIG),
    gates.map(({ gate }) => gate),
  );
  recordNote(place, `Added ${count(gates.length, "gate")} by an import`);
  return [
    `Added ${count(gates.length, "gate")} to ${CONFIG}. Nothing runs until you review that with \`${pawlCommand(place)} trust\`.`,
  ];
}

function apply(place: Place, plan: ImportPlan, accepted: Choice): string {
  const declined = [
    ...plan.added.filter((each) => !accepted.added.includes(each)).map(({ rule }) => idOf(rule)),
    ...plan.gates.filter((each) => !accepted.gates.includes(each)).map(({ gate }) => idOfGate(gate)),
  ];
  recordDecisions(
    place,
    declined.map((id) => ({ type: "declined", id })),
  );
  return (
    [...applyRules(place, plan, accepted), ...applyGates(place, accepted)].join("\n") ||
    "There is no rule to add or remove."
  );
}

/** The model is asked through the first of the person's agents that has a program for it. */
function contextWithModel(): LoadedContext {
  const { registrations } = readRecord(currentPlace());
  const hosts = HOSTS.filter(({ services }) => services?.modelCli);
  const host = hosts.find(({ id }) => registrations.some((each) => each.host === id)) ?? hosts[0];
  return commandContext({ modelCli: host?.services?.modelCli });
}

export async function importRules(options: Options): Promise<void> {
  const ctx = contextWithModel();
  const { place } = ctx;
  if (place.project === place.home) throw new UserError("Instruction files belong to a project. Run this in one.");
  const plan = await planFor(ctx, { withModel: !whyNoModel(place.state, ctx.config.model) });
  for (const { name, cause } of plan.unread) warn(`${oneLine(name, 300)} was not read: ${cause}.`);
  if (plan.modelFailure) warn(`The model's rules are missing: ${oneLine(plan.modelFailure, 300)}`);
  if (plan.readings.length + plan.outdated.length === 0)
    throw new UserError("This project has no instruction file that can be read, such as AGENTS.md or CLAUDE.md.");

  if (!options.json) show(plan);
  const accepted = await choose(plan, options);
  const outcome = apply(place, plan, accepted);
  if (!options.json) return print(outcome);
  printJson({
    added: accepted.added.map(({ rule, line, byModel }) => ({ ...ruleAsJson(rule), line, byModel })),
    gates: accepted.gates.map(({ gate, source, statement: { line } }) => ({ ...gate, source, line })),
    removed: plan.outdated.map(ruleAsJson),
    unenforced: plan.readings.flatMap(({ file, unenforced }) =>
      unenforced.map(({ line, text }) => ({ source: file.name, line, text })),
    ),
  });
}

/** For `init`. Its `--yes` does not agree to this: it would write to a project unasked. */
export async function offerImport(place: Place, { yes }: Options): Promise<void> {
  const ctx = openOwnContext({ place });
  if (place.project === place.home || ctx.problems.some(({ kind }) => kind !== "untrusted")) return;
  const { added, gates } = await planFor(ctx, { withModel: false });
  if (added.length + gates.length === 0) return;
  print(`\nThis project's instruction files hold ${count(added.length + gates.length, "rule")} that Pawl can enforce.`);
  if (!yes && process.stdin.isTTY && (await confirm("Look at them now?", {}))) await importRules({});
  else print(`None was added. \`${pawlCommand(place)} rules import\` shows and adds them.`);
}
