// What an import would change in the project's config.
import type { EventContext } from "../../assess/assessment.ts";
import { idOf } from "../../assess/own-rules/describe.ts";
import { messageOf } from "../../engine/errors.ts";
import { declinedAt } from "../../records/decisions.ts";
import { type OwnRule, ownRulesIn } from "../../system/config/own-rules.ts";
import type { ConfigFile } from "../../system/config/schema.ts";
import { quoteOf, withModelsRules } from "./ask.ts";
import { instructionFiles, type Unread } from "./files.ts";
import { type GateProposal, idOfGate, newGates } from "./gates.ts";
import { exceptionsOwed, yieldingToNearer } from "./nearer.ts";
import { type FileReading, type Proposal, readFile } from "./propose.ts";

export interface ImportPlan {
  readonly readings: readonly FileReading[];
  readonly unread: readonly Unread[];
  readonly added: readonly Proposal[];
  readonly gates: readonly GateProposal[];
  /** Imported rules whose sentence no longer holds as it did. */
  readonly outdated: readonly OwnRule[];
  /** Why the model's part is missing. */
  readonly modelFailure?: string;
}

const isRuled = (present: readonly OwnRule[], source?: string, reason?: string): boolean =>
  present.some((rule) => rule.source === source && rule.reason === reason);

/** A statement that already has a rule is not put to the model again. */
function readAgain(reading: FileReading, present: readonly OwnRule[]): FileReading {
  const unenforced = reading.unenforced.filter((each) => !isRuled(present, reading.file.name, quoteOf(each)));
  return { ...reading, unenforced };
}

async function askingModel(
  readings: readonly FileReading[],
  ctx: EventContext,
): Promise<Pick<ImportPlan, "readings" | "modelFailure">> {
  const done: FileReading[] = [];
  try {
    for (const reading of readings) done.push(await withModelsRules(reading, ctx));
    return { readings: done };
  } catch (error) {
    return { readings: [...done, ...readings.slice(done.length)], modelFailure: messageOf(error) };
  }
}

/** `saved` is the project's config. A rule that the person has edited stays for as long as its sentence does. */
export async function planImport(
  saved: ConfigFile,
  ctx: EventContext,
  { withModel }: { readonly withModel: boolean },
): Promise<ImportPlan> {
  const present = ownRulesIn(saved.rules);
  const files = instructionFiles(ctx);
  const unread = files.filter((file) => "cause" in file);
  const alone = files.flatMap((file) => ("cause" in file ? [] : readAgain(readFile(file, ctx), present)));
  const own = yieldingToNearer(alone, ctx);
  const { readings, modelFailure } = withModel ? await askingModel(own, ctx) : { readings: own };

  const isStillSaid = ({ source, reason }: OwnRule): boolean => {
    const { statements = [], proposals = [] } = readings.find(({ file }) => file.name === source) ?? {};
    const said = [
      ...statements.filter(({ isOccasional }) => !isOccasional).map(quoteOf),
      ...proposals.map(({ rule }) => rule.reason),
    ];
    return said.includes(reason) || unread.some(({ name }) => name === source);
  };
  const imported = present.filter(({ source }) => source !== undefined);
  const outdated = imported.filter((rule) => !isStillSaid(rule) || exceptionsOwed(rule, readings, ctx).length > 0);
  const kept = present.filter((rule) => !outdated.includes(rule));
  // A sentence may have given several rules, of which only some go.
  const whole = kept.filter(({ source, reason }) => !isRuled(outdated, source, reason));
  const settled = new Set([...kept.map(idOf), ...declinedAt(ctx.place)]);
  const fresh = readings
    .flatMap(({ proposals }) => proposals)
    .filter(({ rule }) => !isRuled(whole, rule.source, rule.reason) && !settled.has(idOf(rule)));
  const ids = fresh.map(({ rule }) => idOf(rule));
  const added = fresh.filter(({ rule }, at) => ids.indexOf(idOf(rule)) === at);
  const asked = readings.flatMap(({ gates }) => gates).filter(({ gate }) => !settled.has(idOfGate(gate)));
  const gates = newGates(asked, [...(saved.gates ?? []), ...ctx.config.gates]);
  return { readings, unread, added, gates, outdated, modelFailure };
}
