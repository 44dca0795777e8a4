// The commands that take things back, in this process.
import fs from "node:fs";
import path from "node:path";
import { History } from "../../src/features/undo/history.ts";
import { observerAt } from "../../src/features/undo/observe.ts";
import { latestLoss, rewindOf, undoOf, unfinishedRestore } from "../../src/features/undo/requests.ts";
import { carryOut } from "../../src/features/undo/restore.ts";
import { changesIn } from "../../src/features/undo/turn-changes.ts";
import { contextOf } from "./guard.ts";

export function historyOf(fixture) {
  const { place, config } = contextOf(fixture);
  return new History(observerAt(place, config));
}

const turnOf = (history, back) => history.turnsOf(history.snapshots())[back];

export function planUndo(fixture, id = undefined, names = []) {
  const history = historyOf(fixture);
  const paths = names.map((name) => path.join(fixture.project, name));
  const named = history.everywhere().find((each) => each.id === id);
  return unfinishedRestore(id, history) ?? (named ? undoOf(named, paths, history) : latestLoss(paths, history));
}

export function planRewind(fixture, back = 0) {
  const history = historyOf(fixture);
  return rewindOf(turnOf(history, back), history);
}

/** Gives the restore's own id, and what it showed as one line for each path. */
export function carry(fixture, restore) {
  if (!restore) return undefined;
  const { id, failed } = carryOut(restore, contextOf(fixture).place);
  if (failed.length > 0) throw new Error(JSON.stringify(failed));
  const { steps, left } = restore.plan;
  const shown = [...steps, ...left].map(
    (each) => `${each.action ?? each.why} ${path.relative(fixture.project, each.path)}`,
  );
  return { id, shown };
}

export const undo = (fixture, id = undefined, names = []) => carry(fixture, planUndo(fixture, id, names));

export const rewind = (fixture, back = 0) => carry(fixture, planRewind(fixture, back));

export function changes(fixture, back = 0) {
  const history = historyOf(fixture);
  return changesIn(turnOf(history, back), history.observer.workspace).map(
    ({ path: file, change, doubt }) => `${change} ${path.relative(fixture.project, file)}${doubt ? ` (${doubt})` : ""}`,
  );
}

/** `undefined` if there is no such file. */
export function textIn({ project }, name) {
  const file = path.join(project, name);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}
