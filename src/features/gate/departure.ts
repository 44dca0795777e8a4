// Holds a commit, a push or a pull request until the gates that name it have passed.

import type { EventContext } from "../../assess/assessment.ts";
import { type Ask, ask, type Deny, deny } from "../../engine/decisions.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { causeInWords, errorInWords } from "../../system/causes.ts";
import type { GateMoment } from "../../system/config/schema.ts";
import { forPerson, inEachLanguage, joined, type Phrase, verbatim } from "../../system/language.ts";
import { pausedUntil } from "../../system/pause.ts";
import { oneLine } from "../../system/text.ts";
import { projectFolderIn } from "../../workspace/work-trees.ts";
import { type Budget, withinBudget } from "./budget.ts";
import { type Doubt, doubtsAboutOldTests, failuresIn, nameOf, tamperingDoubts } from "./doubts.ts";
import { type Check, factsOf } from "./inspect.ts";
import { describeChecks, weakenedChecks } from "./messages.ts";
import { tryOldTests } from "./old-tests.ts";
import { type Trees, treesOf } from "./outgoing.ts";
import type { Run } from "./run.ts";
import { GateRunner } from "./runner.ts";
import { UncheckedWork } from "./unchecked-work.ts";
import { unnamedTampering, withNamed } from "./verdict.ts";
import type { GatedDeparture } from "./waiting.ts";
import * as words from "./words.ts";
import { coversAny, workSince } from "./work.ts";

/** An ask, with its reason in every language. */
type Question = Ask & { readonly question: Phrase };

const asking = (question: Phrase): Question => ({ ...ask(question.en, "gate.unverified"), question });

const nounFor = (moment: GateMoment): string => words.MOMENTS[moment].en;

/** The gate's run on what is sent. Where a scratch copy cannot tell, that in the work tree has to do. */
async function runOn(
  { now, sent }: Trees,
  runner: GateRunner,
  ctx: EventContext,
  { notify }: InterceptorContext,
): Promise<Run> {
  if (sent === now) return runner.inPlace(now, "passes");
  const known = runner.results.known(sent.key());
  const run = known?.status === "passed" ? known : await runner.on(sent, now, "passes");
  if (run.status === "passed" || (run.status === "failed" && (await runner.failuresBeyondCopy(run, now)).own))
    return run;
  const inPlace = await runner.inPlace(now, "passes");
  if (inPlace.status === "passed") notify(forPerson(words.ONLY_WORK_TREE, ctx));
  return inPlace;
}

async function checksOf(
  departure: GatedDeparture,
  trees: Trees,
  ctx: EventContext,
  hook: InterceptorContext,
  budget: Budget,
): Promise<Check[]> {
  const { place, workspace } = ctx;
  const { root, gates } = departure;
  const { now, sent, base } = trees;
  const folder = projectFolderIn(root, workspace);
  const changed = base ? sent.changedSince(base) : sent.names();
  const checks: Check[] = [];
  for (const gate of gates.filter((each) => coversAny(each, { now, changed, folder }, place))) {
    const runner = new GateRunner(gate, folder, workspace, budget);
    const run = await runOn(trees, runner, ctx, hook);
    const isRed = run.status === "failed";
    checks.push({
      gate,
      root,
      run,
      fresh: !isRed ? undefined : base ? await runner.failuresSince(base, run, now) : run.failures,
    });
  }
  return checks;
}

function objectionTo(
  { moment }: GatedDeparture,
  { now, sent }: Trees,
  checks: readonly Check[],
): Deny | Question | undefined {
  const noun = nounFor(moment);
  const failing = checks.filter(({ fresh }) => fresh);
  if (failing.length > 0) {
    const scope =
      sent === now ? "" : ` It was checked without the changes in the work tree that this ${noun} leaves out.`;
    const advice = `Fix the cause, without weakening the tests, then try the ${noun} again. If you cannot, tell the person.`;
    return deny(
      describeChecks(`Pawl refused this ${noun}, because a gate must pass first.${scope}`, failing, [advice]).text,
      "gate.failed",
    );
  }
  const doubts = checks.flatMap((check) => {
    const { status, ending, log } = check.run;
    if (status === "unfinished") return words.askUnfinished(nameOf(check), moment, causeInWords(ending), log);
    return status === "failed" ? words.askAlreadyRed(nameOf(check), moment, failuresIn(check)) : [];
  });
  return doubts.length > 0 ? asking(joined(doubts, verbatim("\n"))) : undefined;
}

/** Refuses what would refuse the stop once, so that a skipped test does not go out first. The stop then only shows it. */
async function weakeningIn(
  { moment, root }: GatedDeparture,
  checks: readonly Check[],
  ctx: EventContext,
  budget: Budget,
): Promise<Deny | undefined> {
  const turn = UncheckedWork.of(ctx, ctx.session.agent);
  const progress = turn.progress();
  const start = turn.starts(root).find((each) => each.root === root);
  const work = start && "moment" in start ? workSince(start, progress, ctx) : undefined;
  if (!work) return undefined;
  const doubts: Doubt[] = [];
  for (const check of checks.filter(({ run }) => run.status !== "unfinished")) {
    const { edits, gutted } = work.editsBehind(check.gate);
    const runner = new GateRunner(check.gate, work.folder, ctx.workspace, budget);
    const oldTests = await tryOldTests(runner, { ...work, edits, real: check.run }, ctx.workspace);
    doubts.push(...tamperingDoubts(gutted, ctx.workspace), ...doubtsAboutOldTests({ ...check, oldTests }));
  }
  const unnamed = unnamedTampering(doubts, progress);
  if (unnamed.length === 0) return undefined;
  if (!ctx.config.rules.watchOnly) turn.saveProgress(withNamed(progress, unnamed));
  return deny(
    [`Pawl refused this ${nounFor(moment)}.`, ...weakenedChecks(unnamed, "try again")].join("\n\n"),
    "gate.tampering",
  );
}

function toldToSplit({ moment, changedBy = "", gates }: GatedDeparture): Deny {
  const [noun, names] = [nounFor(moment), oneLine(gates.map(({ name }) => name).join(", "), 150)];
  return deny(
    `Pawl refused this call, and nothing of it has run. A gate (${names}) must pass before a ${noun}, and ${changedBy.length > 1 ? `\`${oneLine(changedBy, 200)}\`` : "an earlier part of the call"} may change the files before that. Run that part in a call of its own, and then the ${noun} in another.`,
    "gate.changes-first",
  );
}

async function judge(
  departures: readonly GatedDeparture[],
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | Question | undefined> {
  const changing = departures.find(({ changedBy }) => changedBy !== undefined);
  if (changing) return toldToSplit(changing);
  return withinBudget(ctx, hook.signal, Date.now(), async (budget) => {
    const all: Check[] = [];
    let objection: Deny | Question | undefined;
    for (const departure of departures) {
      const trees = treesOf(departure, ctx);
      const checks = await checksOf(departure, trees, ctx, hook, budget);
      all.push(...checks);
      const own = objectionTo(departure, trees, checks);
      objection = (own?.kind !== "deny" && (await weakeningIn(departure, checks, ctx, budget))) || own || objection;
      if (objection?.kind === "deny") break;
    }
    hook.record(factsOf(all));
    return objection;
  });
}

/** A new failure is the agent's to mend. Where the gates prove nothing either way, the person decides. */
export async function judgeDepartures(
  departures: readonly GatedDeparture[],
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | Ask | undefined> {
  const { place, config, workspace } = ctx;
  const objection = await judge(departures, ctx, hook).catch((error: unknown) =>
    pausedUntil(place.state) ? undefined : asking(words.askNotRun(errorInWords(error))),
  );
  if (!objection) return undefined;
  if (config.rules.watchOnly) return void hook.record(facts({ wouldHave: objection.kind }));
  if (objection.kind === "deny") return { ...objection, reason: workspace.secrets.mask(objection.reason) };
  // The reason stays English, since the agent gets it if nobody is there to ask.
  const question = inEachLanguage((code) => workspace.secrets.mask(objection.question[code]));
  hook.record(facts({ question }));
  return ask(question.en, objection.rule);
}
