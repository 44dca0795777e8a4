import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { messageOf } from "../../engine/errors.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { loadMoment, type MomentId, pinForCheck, saveMoment } from "../../workspace/recorder/moment.ts";
import { turnStartOf } from "../../workspace/recorder/turn.ts";
import { gatesDir, type Start, UncheckedWork } from "./unchecked-work.ts";

interface Spent {
  readonly v: 1;
  readonly checkpoint: string;
}

/**
 * The checkpoint of the person's prompt serves the first agent to write after it. Any later start is the tree as it is
 * now, since the checkpoint would charge that agent with what others did in between. So is one where there is none.
 */
function startingMoment(ctx: EventContext, root: string, hasRun: boolean): MomentId {
  const { state } = ctx.place;
  const turn = turnStartOf(state, ctx.session);
  const spent = join(gatesDir(ctx), "spent.json");
  if (
    turn?.moment &&
    readDocument<Spent>(spent, 1)?.checkpoint !== turn.id &&
    loadMoment(state, turn.moment)?.root === root
  ) {
    writeDocument<Spent>(spent, { v: 1, checkpoint: turn.id });
    return turn.moment;
  }
  const now = ctx.look(root);
  // After the call, its changes cannot be told from earlier ones, so all that is uncommitted counts.
  return (hasRun ? saveMoment(state, { ...now, entries: new Map() }) : now).id;
}

/** Records how a work tree stood before this agent's first write in it. A subagent's parent answers for that too. */
export function noteStart(ctx: EventContext, root: string, { hasRun }: { hasRun: boolean }): void {
  const { agent } = ctx.session;
  const turn = UncheckedWork.of(ctx, agent);
  if (turn.claim(root)) return;
  let start: Start;
  try {
    ctx.heartbeat();
    const moment = startingMoment(ctx, root, hasRun);
    pinForCheck(ctx.place.state, moment);
    start = { v: 1, root, moment };
  } catch (error) {
    start = { v: 1, root, problem: messageOf(error) };
  }
  turn.open(start, "own");
  if (agent !== undefined) UncheckedWork.of(ctx, undefined).open(start, "delegated");
}
