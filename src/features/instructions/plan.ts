// What an import would change in the project's config.
import type { EventContext } from "../../assess/assessment.ts";
import { idOf } from "../../assess/own-rules/describe.ts";
import { messageOf } from "../../engine/errors.ts";
import { declinedAt } from "../../records/decisions.ts";
import type { OwnRule } from "../../system/config/own-rules.ts";
import { quoteOf, withModelsRules } from "./ask.ts";
import { instructionFiles, type Unread } from "./files.ts";
import { type FileReading, type Proposal, readFile } from "./propose.ts";

export interface ImportPlan {
  readonly readings: readonly FileReading[];
  readonly unread: readonly Unread[];
  readonly added: readonly Proposal[];
  /** Imported rules whose sentence is no longer in its file. */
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

/** `present` are the rules in the project's config. One that the person has edited stays for as long as its sentence does. */
export async function planImport(
  present: readonly OwnRule[],
  ctx: EventContext,
  { withModel }: { readonly withModel: boolean },
): Promise<ImportPlan> {
  const files = instructionFiles(ctx);
  const unread = files.filter((file) => "cause" in file);
  const own = files.flatMap((file) => ("cause" in file ? [] : readAgain(readFile(file, ctx), present)));
  const { readings, modelFailure } = withModel ? await askingModel(own, ctx) : { readings: own };

  const isStillSaid = ({ source, reason }: OwnRule): boolean => {
    const { statements = [], proposals = [] } = readings.find(({ file }) => file.name === source) ?? {};
    const said = [...statements.map(quoteOf), ...proposals.map(({ rule }) => rule.reason)];
    return said.includes(reason) || unread.some(({ name }) => name === source);
  };
  const outdated = present.filter((rule) => rule.source !== undefined && !isStillSaid(rule));
  const kept = present.filter((rule) => !outdated.includes(rule));
  const settled = new Set([...kept.map(idOf), ...declinedAt(ctx.place)]);
  const added = readings
    .flatMap(({ proposals }) => proposals)
    .filter(
      ({ rule }) => !isRuled(kept, rule.source, rule.reason) && !settled.has(idOf(rule)) && settled.add(idOf(rule)),
    );
  return { readings, unread, added, outdated, modelFailure };
}
