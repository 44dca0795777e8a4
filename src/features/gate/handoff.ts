import { currentWorkTree } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { UncheckedWork } from "./turn.ts";

/**
 * Records a handoff from the command itself, and returns whether there was unchecked work to hand off.
 * A hook that saw the call has tied it to its agent already. If none did, as when a script or the person runs the
 * command, it goes to the turn in this work tree that was last active, and to no other.
 */
export function handOff(workspace: Workspace, reason: string): boolean {
  const turns = UncheckedWork.all(workspace.place.state);
  const root = currentWorkTree(workspace);
  const here = turns.filter((turn) => turn.covers(root));
  const turn = turns.find((each) => each.handoff() === reason) ?? here[0];
  turn?.handOff(reason);
  return turn !== undefined;
}
