import { dirname } from "node:path";
import { messageOf } from "../engine/errors.ts";
import { neverHappened, planRestore, type Step } from "../features/undo/plan.ts";
import { restore } from "../features/undo/restore.ts";
import { recordNote } from "../records/journal/write.ts";
import { DEFAULTS } from "../system/config/schema.ts";
import { errorCode, lstat } from "../system/files.ts";
import { displayPath, homePath, isWithin } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, oneLine } from "../system/text.ts";
import type { Snapshot } from "../workspace/snapshots/snapshot.ts";
import { SnapshotStore } from "../workspace/snapshots/store.ts";
import { Workspace } from "../workspace/workspace.ts";
import { confirm, currentPlace, print, printJson, type Register, UserError } from "./command.ts";
import { describeError } from "./errors.ts";
import { paint } from "./style.ts";

interface Options {
  readonly list?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

const MAX_LISTED_STEPS = 40;

const filesIn = ({ entries }: Snapshot): string[] =>
  entries.flatMap(({ type, path }) => (type === "folder" ? [] : path));

function belongsHere(snapshot: Snapshot, { project, cwd }: Place): boolean {
  if (snapshot.project === project || snapshot.base?.root === project) return true;
  const reachesHere = (): boolean => snapshot.entries.some(({ path }) => isWithin(path, project));
  if (lstat(`${project}/.git`)) return reachesHere();
  if (isWithin(cwd, snapshot.project)) return true;
  if (!isWithin(snapshot.project, cwd)) return reachesHere();
  // A folder of projects does not answer for them all, but it stands in for one that has been deleted.
  return snapshot.kind === "call" && dirname(snapshot.project) === cwd && !lstat(snapshot.project);
}

function* snapshotsHere(store: SnapshotStore, place: Place): Generator<Snapshot> {
  for (const snapshot of store.all()) if (belongsHere(snapshot, place)) yield snapshot;
}

/** Points to the latest call's snapshot if that is another project's, since the person may be in the wrong folder. */
function hintOfElsewhere(store: SnapshotStore, place: Place): string {
  for (const snapshot of store.all()) {
    if (snapshot.kind !== "call") continue;
    if (belongsHere(snapshot, place)) break;
    return ` The latest of any project is ${snapshot.id}, in ${oneLine(homePath(snapshot.project, place), 200)}.`;
  }
  return "";
}

function heading(snapshot: Snapshot): string {
  const when = new Date(snapshot.at).toLocaleString();
  return `${paint("bold", snapshot.id)}  ${when}  ${snapshot.kind.padEnd(10)}  ${count(filesIn(snapshot).length, "file").padEnd(9)}  ${oneLine(snapshot.label, 80)}`;
}

function list(snapshots: readonly Snapshot[], { json }: Options): void {
  if (json)
    printJson(
      snapshots.map((each) => ({ id: each.id, at: each.at, kind: each.kind, label: each.label, files: filesIn(each) })),
    );
  else print(snapshots.length > 0 ? snapshots.map(heading).join("\n") : "There are no snapshots of this project.");
}

function named(store: SnapshotStore, id: string): Snapshot {
  const [snapshot, ...others] = id === "" ? [] : store.find(id);
  if (!snapshot)
    throw new UserError(`There is no snapshot "${oneLine(id)}". \`pawl undo --list\` shows the ones that are kept.`);
  if (others.length > 0) throw new UserError(`"${oneLine(id)}" starts ${others.length + 1} ids. Give more of it.`);
  return snapshot;
}

function preview(snapshot: Snapshot, steps: readonly Step[], place: Place): void {
  print(heading(snapshot));
  for (const { action, entry } of steps.slice(0, MAX_LISTED_STEPS)) {
    const path = oneLine(displayPath(entry.path, place), 200) + (entry.type === "folder" ? "/" : "");
    print(`  ${paint(action === "restore" ? "green" : "yellow", action.padEnd(9))}  ${path}`);
  }
  if (steps.length > MAX_LISTED_STEPS) print(`  and ${steps.length - MAX_LISTED_STEPS} more`);
  for (const path of snapshot.skipped?.slice(0, 5) ?? [])
    print(`  not kept   ${oneLine(displayPath(path, place), 200)} (too large, or no time)`);
}

/** Says which snapshots were passed over, since one of them may be the one that the person wants. */
function warnOfUnreadable({ unreadable }: SnapshotStore, place: Place): void {
  const [latest] = unreadable;
  if (latest === undefined) return;
  const where = oneLine(displayPath(latest, place), 200);
  process.stderr.write(
    `pawl: Skipped ${count(unreadable.size, "snapshot")} that cannot be read. The latest is ${where}.\n`,
  );
  unreadable.clear();
}

async function run(id: string | undefined, options: Options): Promise<void> {
  const place = currentPlace();
  const store = new SnapshotStore(place.state);
  try {
    if (options.list) list([...snapshotsHere(store, place)], options);
    else await restoreOne(id, store, place, options);
  } finally {
    warnOfUnreadable(store, place);
  }
}

async function restoreOne(id: string | undefined, store: SnapshotStore, place: Place, options: Options): Promise<void> {
  // Undo has to work when the config does not.
  const workspace = new Workspace(place, DEFAULTS.rules);
  for (const snapshot of id === undefined ? snapshotsHere(store, place) : [named(store, id)]) {
    const steps = planRestore(snapshot, store, workspace);
    if (steps.length === 0 || (id === undefined && neverHappened(snapshot, workspace))) continue;
    warnOfUnreadable(store, place);
    if (!options.json) preview(snapshot, steps, place);
    if (!(await confirm("Restore these?", options))) return print("Nothing was changed.");
    let inverse: Snapshot;
    try {
      inverse = restore(steps, snapshot, store);
    } catch (error) {
      throw new UserError(
        `Snapshot ${snapshot.id} could not be restored${errorCode(error) ? ` in full. ${describeError(error)}` : `: ${messageOf(error)}.`}`,
      );
    }
    recordNote(place, `Restored snapshot ${snapshot.id} (${count(steps.length, "path")})`);
    if (options.json)
      return printJson({
        id: snapshot.id,
        undo: inverse.id,
        changes: steps.map(({ action, entry }) => ({ action, path: entry.path })),
      });
    const again = `${pawlCommand(place)} undo`;
    return print(
      `${snapshot.kind === "undo" ? "The earlier undo is taken back" : "Restored"}. \`${again}\` takes this back, and \`${again} --list\` shows older snapshots.`,
    );
  }
  if (id === undefined)
    throw new UserError(
      `There is nothing to undo: no snapshot of this project differs from what is on disk.${hintOfElsewhere(store, place)}`,
    );
  if (options.json) printJson({ id, changes: [] });
  else print("Everything in that snapshot is already as it was.");
}

export const undo: Register = (program) => {
  program
    .command("undo")
    .description("bring back what a call destroyed, or the uncommitted work as it was at a prompt")
    .argument("[id]", "a snapshot; by default the latest one that would change something")
    .option("--list", "list this project's snapshots, newest first")
    .option("-y, --yes", "restore without asking")
    .option("--json", "print JSON")
    .action(run);
};
