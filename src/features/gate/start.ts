import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { isWatched } from "../../effects/checks/tampering/index.ts";
import { messageOf } from "../../engine/errors.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { latestCheckpoint } from "../../workspace/snapshots/checkpoint.ts";
import { Tree, type TreeState } from "../../workspace/snapshots/tree.ts";
import { gatesDir, type Start, UncheckedWork } from "./unchecked-work.ts";

interface Spent {
  readonly v: 1;
  readonly checkpoint: string;
}

/**
 * The checkpoint of the person's prompt serves the first agent to write after it. Any later start is the tree as it is
 * now, since the checkpoint would charge that agent with what others did in between. So is one where there is none.
 */
function startingTree(ctx: EventContext, root: string, hasRun: boolean): TreeState {
  const { place, session, workspace } = ctx;
  const checkpoint = latestCheckpoint(place, session);
  const spent = join(gatesDir(ctx), "spent.json");
  const isWhole = checkpoint?.base?.root === root && !checkpoint.skipped?.includes(root);
  if (isWhole && readDocument<Spent>(spent, 1)?.checkpoint !== checkpoint.id) {
    const { state } = Tree.atCheckpoint(checkpoint, workspace, isWatched);
    writeDocument<Spent>(spent, { v: 1, checkpoint: checkpoint.id });
    return state;
  }
  const { state } = Tree.read(root, place, isWatched);
  // After the call, its changes cannot be told from earlier ones, so all that is uncommitted counts.
  return hasRun ? { ...state, differences: [] } : state;
}

/** Records how a work tree stood before this agent's first write in it. A subagent's parent answers for that too. */
export function noteStart(ctx: EventContext, root: string, { hasRun }: { hasRun: boolean }): void {
  const { agent } = ctx.session;
  const turn = UncheckedWork.of(ctx, agent);
  if (turn.claim(root)) return;
  let start: Start;
  try {
    ctx.heartbeat();
    start = { v: 1, root, tree: startingTree(ctx, root, hasRun) };
  } catch (error) {
    start = { v: 1, root, problem: messageOf(error) };
  }
  turn.open(start, "own");
  if (agent !== undefined) UncheckedWork.of(ctx, undefined).open(start, "delegated");
}
