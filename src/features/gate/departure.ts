// Holds a commit, a push or a pull request until the gates that name it have passed.
import type { EventContext } from "../../assess/assessment.ts";
import { type Ask, ask, type Deny, deny } from "../../engine/decisions.ts";
import { messageOf } from "../../engine/errors.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import type { GateMoment } from "../../system/config/schema.ts";
import { pausedUntil } from "../../system/pause.ts";
import { oneLine } from "../../system/text.ts";
import { projectFolderIn } from "../../workspace/work-trees.ts";
import { type Budget, withinBudget } from "./budget.ts";
import { type Trees, treesOf } from "./cargo.ts";
import { failuresIn } from "./doubts.ts";
import { type Check, coversAny, factsOf } from "./inspect.ts";
import { describeChecks } from "./messages.ts";
import type { Run } from "./run.ts";
import { GateRunner } from "./runner.ts";
import type { GatedDeparture } from "./waiting.ts";

const ONLY_WORK_TREE =
  "Pawl: a gate does not run in a scratch copy, so it checked the work tree, which has changes that this call leaves out.";

const nounFor = (moment: GateMoment): string => moment.replace("-", " ");

/** The gate's run on what is sent. Where a scratch copy cannot tell, that in the work tree has to do. */
async function runOn({ now, sent }: Trees, runner: GateRunner, { notify }: InterceptorContext): Promise<Run> {
  if (sent === now) return runner.inPlace(now, "passes");
  const known = runner.results.known(sent.key());
  const run = known?.status === "passed" ? known : await runner.on(sent, now, "passes");
  if (run.status === "passed" || (run.status === "failed" && (await runner.failuresBeyondCopy(run, now)).own))
    return run;
  const inPlace = await runner.inPlace(now, "passes");
  if (inPlace.status === "passed") notify(ONLY_WORK_TREE);
  return inPlace;
}

async function checksOf(
  departure: GatedDeparture,
  trees: Trees,
  { place, workspace }: EventContext,
  hook: InterceptorContext,
  budget: Budget,
): Promise<Check[]> {
  const { root, gates } = departure;
  const { now, sent, base } = trees;
  const folder = projectFolderIn(root, workspace);
  const changed = base ? sent.changedSince(base) : sent.names();
  const checks: Check[] = [];
  for (const gate of gates.filter((each) => coversAny(each, { now, changed, folder }, place))) {
    const runner = new GateRunner(gate, folder, workspace, budget);
    const run = await runOn(trees, runner, hook);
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
): Deny | Ask | undefined {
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
    const { gate, run } = check;
    const subject = `The gate "${oneLine(gate.name, 60)}" must pass before a ${noun}`;
    if (run.status === "unfinished") return `${subject}, and it ${run.ending} (log: ${run.log}).`;
    return run.status === "failed"
      ? `${subject}. It fails, though only as it did without this work: ${failuresIn(check)}.`
      : [];
  });
  return doubts.length > 0 ? ask(doubts.join("\n"), "gate.unverified") : undefined;
}

function toldToSplit({ moment, changedBy = "", gates }: GatedDeparture): Deny {
  const [noun, names] = [nounFor(moment), oneLine(gates.map(({ name }) => name).join(", "), 150)];
  return deny(
    `Pawl refused this call, and nothing of it has run. A gate (${names}) must pass before a ${noun}, and \`${oneLine(changedBy, 200)}\` may change the files before that. Run that part in a call of its own, and then the ${noun} in another.`,
    "gate.changes-first",
  );
}

async function judge(
  departures: readonly GatedDeparture[],
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | Ask | undefined> {
  const changing = departures.find(({ changedBy }) => changedBy !== undefined);
  if (changing) return toldToSplit(changing);
  return withinBudget(ctx, hook.signal, Date.now(), async (budget) => {
    const all: Check[] = [];
    let objection: Deny | Ask | undefined;
    for (const departure of departures) {
      const trees = treesOf(departure, ctx);
      const checks = await checksOf(departure, trees, ctx, hook, budget);
      all.push(...checks);
      objection = objectionTo(departure, trees, checks) ?? objection;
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
    pausedUntil(place.state)
      ? undefined
      : ask(
          `Pawl could not run the gates that this call waits for: ${oneLine(messageOf(error), 300)}`,
          "gate.unverified",
        ),
  );
  if (!objection) return undefined;
  if (!config.rules.watchOnly) return { ...objection, reason: workspace.secrets.mask(objection.reason) };
  hook.record(facts({ wouldHave: objection.kind }));
  return undefined;
}
