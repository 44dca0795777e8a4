import { RULE_IDS } from "../assess/rules/index.ts";
import { History } from "../features/undo/history.ts";
import { observerAt } from "../features/undo/observe.ts";
import { isIdle, rewindOf, undoOf } from "../features/undo/requests.ts";
import { carryOut } from "../features/undo/restore.ts";
import { loadConfig } from "../system/config/load.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { sha256 } from "../workspace/digest.ts";
import { Snapshots } from "../workspace/recorder/snapshots.ts";
import { contentIdOf } from "../workspace/recorder/version.ts";
import type { UndoPlan } from "./api.ts";

const MAX_LISTED = 200;

/** What undoing a call or rewinding to a prompt would change now, and the way to do it; `undefined` if it is no longer kept. */
export function undoing(anywhere: Place, id: string): { plan: UndoPlan; carryOut(): void } | undefined {
  const snapshot = new Snapshots(anywhere.state).find(id).find((each) => each.id === id);
  if (!snapshot) return undefined;
  const place = { ...anywhere, project: snapshot.project, cwd: snapshot.project };
  const history = new History(observerAt(place, loadConfig(place, RULE_IDS).config));
  const restore = snapshot.moment ? rewindOf(snapshot, history) : undoOf(snapshot, [], history);
  const { steps, left } = restore.plan;
  const listed: UndoPlan["steps"] = [
    ...left.map(({ path }) => ({ action: "leave" as const, path: displayPath(path, place) })),
    ...steps.map(({ action, path, to }) => ({
      action,
      path: displayPath(path, place) + (to.type === "folder" ? "/" : ""),
    })),
  ];
  const stamp = sha256(JSON.stringify([listed, steps.map(({ from }) => contentIdOf(from))]));
  return {
    plan: { stamp, total: listed.length, steps: listed.slice(0, MAX_LISTED) },
    carryOut() {
      const [failure] = isIdle(restore) ? [] : carryOut(restore, place).failed;
      if (failure) throw new Error(`${failure.path} was not restored: ${failure.reason}`);
    },
  };
}
