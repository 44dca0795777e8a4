import { planRestore } from "../features/undo/plan.ts";
import { restore } from "../features/undo/restore.ts";
import { recordNote } from "../records/journal/write.ts";
import { DEFAULTS } from "../system/config/schema.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { count } from "../system/text.ts";
import { sha256 } from "../workspace/digest.ts";
import { SnapshotStore } from "../workspace/snapshots/store.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { UndoPlan } from "./api.ts";

const MAX_LISTED = 200;

/** What restoring a snapshot would change now, and the way to do it; `undefined` if it is no longer kept. */
export function undoing(anywhere: Place, id: string): { plan: UndoPlan; carryOut(): void } | undefined {
  const store = new SnapshotStore(anywhere.state);
  const snapshot = store.find(id).find((each) => each.id === id);
  if (!snapshot) return undefined;
  const place = { ...anywhere, project: snapshot.project, cwd: snapshot.project };
  const steps = planRestore(snapshot, store, new Workspace(place, DEFAULTS.rules));
  const listed = steps.map(({ action, entry }) => ({
    action,
    path: displayPath(entry.path, place) + (entry.type === "folder" ? "/" : ""),
  }));
  return {
    plan: { stamp: sha256(JSON.stringify(listed)), total: steps.length, steps: listed.slice(0, MAX_LISTED) },
    carryOut() {
      if (steps.length === 0) return;
      restore(steps, snapshot, store);
      recordNote(place, `Restored snapshot ${id} (${count(steps.length, "path")})`);
    },
  };
}
