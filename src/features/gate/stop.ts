import type { EventContext } from "../../assess/assessment.ts";
import { type Deny, deny } from "../../engine/decisions.ts";
import { messageOf } from "../../engine/errors.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { errorInWords } from "../../system/causes.ts";
import { recordFailure } from "../../system/failures.ts";
import { forPerson, languageCodeOf } from "../../system/language.ts";
import { pausedUntil } from "../../system/pause.ts";
import { pawlCommand } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";
import { currentWorkTree } from "../../workspace/work-trees.ts";
import { withinBudget } from "./budget.ts";
import { type Doubt, tamperingDoubts } from "./doubts.ts";
import { checkWork, factsOf, type StopCheck } from "./inspect.ts";
import { Log } from "./logs.ts";
import { passedNotice, refusalOf, unverifiedNotice } from "./messages.ts";
import { changedGates, gatesInForce, pinGates, readPin } from "./pin.ts";
import { UncheckedWork } from "./unchecked-work.ts";
import { afterRefusal, verdictOn } from "./verdict.ts";
import * as words from "./words.ts";
import { workSince } from "./work.ts";

/** Some hosts end the turn after this many refusals in a row, whatever a hook says, and tell it nothing. */
const USUAL_HOST_LIMIT = 8;

function showUnverified(doubts: readonly Doubt[], ctx: EventContext, { notify, record }: InterceptorContext): void {
  const { place, workspace } = ctx;
  const causes = [...new Set(doubts.map(({ cause }) => cause))];
  record(facts({ gate: "unverified", causes, ...(causes.includes("watch-only") && { wouldHave: "deny" }) }));
  const keep = (text: string): string => {
    const log = new Log(place.state, "unverified");
    log.add([workspace.secrets.mask(text)]);
    log.close("");
    return log.path;
  };
  notify(workspace.secrets.mask(unverifiedNotice(doubts, languageCodeOf(ctx), keep)));
}

async function judge(
  turn: UncheckedWork,
  waitingFor: number,
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | undefined> {
  const { place, config, workspace } = ctx;
  const since = Date.now();
  const progress = turn.progress();
  const pin = readPin(ctx) ?? pinGates(ctx);
  if (!pin) return void turn.close();

  const gates = gatesInForce(pin, config);
  const works = turn.starts(currentWorkTree(workspace)).flatMap((start) => workSince(start, progress, ctx) ?? []);
  const scripts = works.flatMap((work) => gates.flatMap((gate) => work.editsBehind(gate).gutted));
  const gutted = tamperingDoubts([...changedGates(pin, place), ...scripts], workspace);

  const handoff = turn.handoff();
  if (handoff !== undefined) {
    turn.close();
    const text = words.handedOff(oneLine(handoff, 600));
    return void showUnverified([{ cause: "handoff", text }, ...gutted], ctx, hook);
  }
  if (waitingFor > 0) {
    const text = words.waitingForTasks(waitingFor);
    if (works.length + gutted.length > 0) showUnverified([{ cause: "background", text }], ctx, hook);
    return undefined;
  }
  if (works.length + gutted.length === 0) return void turn.close();

  const checks: StopCheck[] = [];
  await withinBudget(ctx, hook.signal, since, async (budget) => {
    for (const work of works) checks.push(...(await checkWork(work, gates, progress, ctx, budget)));
  });
  const verdict = verdictOn({ checks, gutted, progress, attempts: pin.attempts, watchOnly: config.rules.watchOnly });
  hook.record(factsOf(checks));

  if (verdict.kind === "refused") {
    const { text, shown } = refusalOf(verdict, progress, pin.attempts, pawlCommand(place));
    // Counted first: a refusal that cannot be counted could repeat for ever.
    turn.saveProgress(afterRefusal(progress, verdict, shown, works));
    hook.record(facts({ gate: "refused" }));
    if (progress.refusals + 1 >= USUAL_HOST_LIMIT) hook.notify(forPerson(words.MAY_BE_OVERRIDDEN, ctx));
    return deny(workspace.secrets.mask(text), verdict.failing.length > 0 ? "gate.failed" : "gate.tampering");
  }
  turn.close();
  if (verdict.kind === "unverified") return void showUnverified(verdict.doubts, ctx, hook);
  hook.record(facts({ gate: "passed" }));
  hook.notify(passedNotice(checks, languageCodeOf(ctx)));
  return undefined;
}

/** Decides whether an agent that has unchecked work may stop. Whatever goes wrong in here leaves the turn unverified. */
export async function judgeStop(
  waitingFor: number,
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | undefined> {
  const { place, session } = ctx;
  const turn = UncheckedWork.of(ctx, session.agent);
  try {
    return await judge(turn, waitingFor, ctx, hook);
  } catch (error) {
    showUnverified([{ cause: "error", text: words.notRun(errorInWords(error)) }], ctx, hook);
    if (hook.signal.aborted || pausedUntil(place.state)) return undefined; // the changes still count at the next stop
    recordFailure(place.state, "gate", messageOf(error));
    turn.close();
    return undefined;
  }
}
