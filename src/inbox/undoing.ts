import { RULE_IDS } from "../assess/rules/index.ts";
import { History } from "../features/undo/history.ts";
import { observerAt } from "../features/undo/observe.ts";
import { openCalls } from "../features/undo/open-calls.ts";
import { isIdle, rewindOf, undoOf } from "../features/undo/requests.ts";
import { carryOut } from "../features/undo/restore.ts";
import { loadConfig } from "../system/config/load.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { sha256 } from "../workspace/digest.ts";
import { Snapshots } from "../workspace/recorder/snapshots.ts";
import { contentIdOf } from "../workspace/recorder/version.ts";
import type { UndoPlan, Verb } from "./api.ts";

/** What undoing a call or rewinding its turn would change now, and the way to do it; `undefined` if it is no longer kept. */
export function undoing(anywhere: Place, verb: Verb, id: string): { plan: UndoPlan; carryOut(): void } | undefined {
  const { state } = anywhere;
  const known = [...new Snapshots(state).find(id), ...openCalls(state).map(({ call }) => call)];
  const project = known.find((each) => each.id === id)?.project;
  if (project === undefined) return undefined;
  const place = { ...anywhere, project, cwd: project };
  const history = new History(observerAt(place, loadConfig(place, RULE_IDS).config));
  const snapshot = history.everywhere().find((each) => each.id === id);
  if (!snapshot) return undefined;
  const turn = history.turnsOf(history.everywhere()).find((each) => each.id === (snapshot.turn ?? id));
  const restore = verb === "undo" ? undoOf(snapshot, [], history) : rewindOf(turn ?? snapshot, history);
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
    plan: { stamp, steps: listed },
    carryOut() {
      const [failure] = isIdle(restore) ? [] : carryOut(restore, place).failed;
      if (failure) throw new Error(`${failure.path} was not restored: ${failure.reason}`);
    },
  };
}
