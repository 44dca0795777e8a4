import type { EventContext } from "../../assess/assessment.ts";
import { tamperingIn } from "../../effects/checks/tampering/index.ts";
import { type Deny, deny } from "../../engine/decisions.ts";
import { messageOf } from "../../engine/errors.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { recordFailure } from "../../system/failures.ts";
import { pausedUntil } from "../../system/pause.ts";
import { pawlCommand } from "../../system/self.ts";
import { count, oneLine } from "../../system/text.ts";
import { currentWorkTree } from "../../workspace/work-trees.ts";
import { tasksAwaited } from "./background.ts";
import { type Check, checkWork, workSince } from "./inspect.ts";
import { passedNotice, refusalOf, unverifiedNotice } from "./messages.ts";
import { changedGates, gatesInForce, pinGates, readPin } from "./pin.ts";
import { UncheckedWork } from "./unchecked-work.ts";
import { afterRefusal, type Doubt, tamperingDoubts, verdictOn } from "./verdict.ts";

/** All the gates of one stop together. Hosts are asked to wait an hour. */
export const STOP_BUDGET_MS = 3400 * 1000;

const PULSE_MS = 1000;

function showUnverified(
  doubts: readonly Doubt[],
  { workspace }: EventContext,
  { notify, record }: InterceptorContext,
): void {
  const causes = [...new Set(doubts.map(({ cause }) => cause))];
  record(facts({ gate: "unverified", causes, ...(causes.includes("watch-only") && { wouldHave: "deny" }) }));
  notify(workspace.secrets.mask(unverifiedNotice(doubts)));
}

/** Keeps the launcher waiting while `work` runs, and aborts it if the person pauses Pawl meanwhile. */
async function unlessPaused<T>(
  ctx: EventContext,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const pause = new AbortController();
  const pulse = setInterval(() => {
    ctx.heartbeat();
    if (pausedUntil(ctx.place.state)) pause.abort(new Error("it was paused"));
  }, PULSE_MS);
  try {
    return await work(AbortSignal.any([outer, pause.signal]));
  } finally {
    clearInterval(pulse);
  }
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
  const tampering = [
    ...changedGates(pin, place),
    ...works.flatMap(({ start, changed, folder }) => tamperingIn(start, changed, gates, folder)),
  ].map((change) => workspace.secrets.mask(change));

  const handoff = turn.handoff();
  if (handoff !== undefined) {
    turn.close();
    const text = `the agent handed off, saying "${oneLine(handoff, 600)}"`;
    return void showUnverified([{ cause: "handoff", text }, ...tamperingDoubts(tampering)], ctx, hook);
  }
  if (waitingFor > 0) {
    const text = `the gates wait for the last stop, since the agent still has ${count(waitingFor, "background task")} running`;
    if (works.length + tampering.length > 0) showUnverified([{ cause: "background", text }], ctx, hook);
    return undefined;
  }
  if (works.length + tampering.length === 0) return void turn.close();

  const checks: Check[] = [];
  await unlessPaused(ctx, hook.signal, async (signal) => {
    const options = { signal, since, deadline: since + STOP_BUDGET_MS };
    for (const work of works) checks.push(...(await checkWork(work, gates, progress, ctx, options)));
  });
  const verdict = verdictOn({ checks, tampering, progress, attempts: pin.attempts, watchOnly: config.rules.watchOnly });
  hook.record(
    facts({
      gates: checks.map(({ gate, root, run }) => ({
        name: gate.name,
        root,
        status: run.status,
        ms: run.ms,
        log: run.log,
      })),
    }),
  );

  if (verdict.kind === "refused") {
    const { text, shown } = refusalOf(verdict, progress, pin.attempts, pawlCommand(place));
    // Counted first: a refusal that cannot be counted could repeat for ever.
    turn.saveProgress(afterRefusal(progress, verdict, shown));
    hook.record(facts({ gate: "refused" }));
    return deny(workspace.secrets.mask(text), verdict.failing.length > 0 ? "gate.failed" : "gate.tampering");
  }
  turn.close();
  if (verdict.kind === "unverified") return void showUnverified(verdict.doubts, ctx, hook);
  hook.record(facts({ gate: "passed" }));
  hook.notify(passedNotice(checks));
  return undefined;
}

/** Decides whether an agent may stop. Whatever goes wrong in here leaves the turn unverified. */
export async function judgeStop(
  backgroundTasks: number,
  ctx: EventContext,
  hook: InterceptorContext,
): Promise<Deny | undefined> {
  const { place, session } = ctx;
  const turn = UncheckedWork.of(ctx, session.agent);
  if (!turn.isOpen() && !readPin(ctx)) return undefined;
  try {
    // The tasks are the whole session's, and a subagent has no later stop to wait for.
    const waitingFor = session.agent === undefined ? tasksAwaited(ctx, backgroundTasks) : 0;
    return turn.isOpen() ? await judge(turn, waitingFor, ctx, hook) : undefined;
  } catch (error) {
    const cause = messageOf(error);
    showUnverified([{ cause: "error", text: `Pawl could not run the gates: ${oneLine(cause, 300)}` }], ctx, hook);
    if (hook.signal.aborted || pausedUntil(place.state)) return undefined; // the changes still count at the next stop
    recordFailure(place.state, "gate", cause);
    turn.close();
    return undefined;
  }
}
