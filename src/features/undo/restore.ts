// Carries out a plan. What it is about to do is on record first, so a restore that is killed can go on, or be taken back.
import fs from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { recordNote } from "../../records/journal/write.ts";
import { tryLock } from "../../records/lock.ts";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { onDisk } from "../../system/raw-names.ts";
import { count } from "../../system/text.ts";
import { capture } from "../../workspace/recorder/capture.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { newSnapshotId, Snapshots } from "../../workspace/recorder/snapshots.ts";
import { type FileVersion, isSameVersion } from "../../workspace/recorder/version.ts";
import type { Restore } from "./requests.ts";
import { isRealFolder, type Step } from "./steps.ts";

/** A file gets its content under this name and is then renamed, so it is never seen half written. */
const DRAFT = ".pawl-restoring";

/** Another restore is under way. */
export class Busy extends Error {}

export interface Restored {
  /** Its own snapshot, which takes it back. */
  readonly id: string;
  readonly done: readonly Step[];
  readonly failed: readonly { readonly path: string; readonly reason: string }[];
}

/** Where a version goes that cannot be put back. It is outside the project, where no commit can pick up a secret. */
export function asideFor(path: string, { id, project }: Pick<Restore, "id" | "project">, { state }: Place): string {
  return join(state, "recovered", id, relative(isWithin(path, project) ? project : parse(path).root, path));
}

function writeInto(path: string, flags: "w" | "wx", version: FileVersion, objects: Objects): void {
  const descriptor = fs.openSync(onDisk(path), flags, 0o600);
  try {
    for (const block of objects.blocksOf(version)) fs.writeFileSync(descriptor, block);
    fs.fchmodSync(descriptor, version.mode);
  } finally {
    fs.closeSync(descriptor);
  }
}

function putFile(path: string, version: FileVersion, objects: Objects): void {
  const draft = join(dirname(path), DRAFT);
  fs.rmSync(onDisk(draft), { force: true });
  try {
    writeInto(draft, "wx", version, objects);
    fs.renameSync(onDisk(draft), onDisk(path));
  } finally {
    fs.rmSync(onDisk(draft), { force: true });
  }
}

function take({ path, from, to, links }: Step, objects: Objects): void {
  const isReachable = isRealFolder(dirname(path));
  // The person may have taken so long to agree that the plan's own copies have been swept away.
  const present = capture(path, objects);
  if (to.type === "file" && !objects.isIntact(to)) throw new Error("its copy is gone; run the command again");
  if (isSameVersion(present, to)) return; // as for the second name of a file that was written in place
  if (!isReachable || !isSameVersion(present, from)) throw new Error("it changed while the restore was waiting");

  const file = onDisk(path);
  if (from.type === "folder" && to.type !== "folder") fs.rmdirSync(file);
  else if (from.type === "link" || (from.type === "file" && to.type !== "file")) fs.unlinkSync(file);
  if (to.type === "folder" && from.type !== "folder") fs.mkdirSync(file, { mode: to.mode | 0o700 });
  else if (to.type === "link") fs.symlinkSync(onDisk(to.target), file);
  else if (to.type === "file" && links === "shared") writeInto(path, "w", to, objects);
  else if (to.type === "file") putFile(path, to, objects);
}

function takeAll(steps: readonly Step[], objects: Objects): Restored["failed"] {
  const failed: { path: string; reason: string }[] = [];
  const attempt = ({ path }: Step, work: () => void): void => {
    try {
      work();
    } catch (error) {
      failed.push({ path, reason: messageOf(error) });
    }
  };
  const removals = steps.filter(({ action }) => action === "remove");
  const puts = steps.filter(({ action }) => action !== "remove");
  for (const step of [...removals.toReversed(), ...puts]) attempt(step, () => take(step, objects));
  // A folder's own mode comes last, since it may forbid writing into it.
  for (const step of puts.toReversed()) {
    const { path, to } = step;
    if (to.type === "folder" && isRealFolder(path)) attempt(step, () => fs.chmodSync(onDisk(path), to.mode));
  }
  return failed;
}

/** Changes only the paths of the plan's steps, and each only if it is still as the plan found it. */
export function carryOut(restore: Restore, place: Place): Restored {
  const lock = tryLock(join(place.state, "snapshots", "restore.lock"));
  if (!lock) throw new Busy("Another restore is under way. Nothing was changed.");
  try {
    const { plan, resumes, project, label, id, calls, paths } = restore;
    const [snapshots, objects] = [new Snapshots(place.state), new Objects(place.state)];
    const begun: Snapshot = resumes ?? {
      v: 2,
      id: newSnapshotId(),
      at: new Date().toISOString(),
      kind: "undo",
      project,
      label,
      restored: { id, calls, paths },
      changes: plan.steps.map(({ path, from, to }) => ({ path, before: from, after: to })),
    };
    for (const { path, copy } of plan.left) {
      const aside = asideFor(path, restore, place);
      if (copy) fs.mkdirSync(onDisk(dirname(aside)), { recursive: true, mode: 0o700 });
      if (copy) putFile(aside, { ...copy, mode: 0o600 }, objects);
    }
    snapshots.save({ ...begun, isUnfinished: true });
    for (const dir of new Set(resumes?.changes.map(({ path }) => dirname(path))))
      if (lstat(join(dir, DRAFT))) fs.rmSync(onDisk(join(dir, DRAFT)));

    const failed = takeAll(plan.steps, objects);
    const isDone = (path: string): boolean => !failed.some((each) => each.path === path);
    const restored = begun.restored && { ...begun.restored, paths: begun.restored.paths.filter(isDone) };
    snapshots.save({
      ...begun,
      restored,
      changes: begun.changes.filter(({ path }) => isDone(path)),
      isUnfinished: undefined,
    });
    const done = plan.steps.filter(({ path }) => isDone(path));
    recordNote({ ...place, project }, `Restored snapshot ${id} (${count(done.length, "path")})`);
    return { id: begun.id, done, failed };
  } finally {
    lock.release();
  }
}
