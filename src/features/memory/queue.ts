// The sessions that are still to be learned from. Each is one file, which moves through three folders:
// open/ while it runs, queued/ once it has ended, and tried/ from when a worker takes it until one has succeeded.

import fs from "node:fs";
import { dirname, join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { expecting, MISSING } from "../../system/expected.ts";
import { listNames, lstat, makePrivateDir, realPath } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { isAlive } from "../../system/process-tree.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { projectScope, projectsDir } from "./scope.ts";

export type Stage = "open" | "queued" | "tried";

export interface Job {
  readonly v: 1;
  readonly host: string;
  readonly session: string;
  readonly transcript: string;
  readonly project: string;
  readonly cwd: string;
  /** The host's process, where it is known. */
  readonly pid?: number;
  /** The transcript's size when an open session was last queued. */
  readonly bytes?: number;
  readonly attempts?: number;
  /** Whether a worker took it and has not said how that went. */
  readonly taken?: boolean;
}

const HOUR_MS = 60 * 60 * 1000;
/** A process id can be given out again, so a session that is this quiet is learned from even if it seems to live. */
const QUIET_MS = 6 * HOUR_MS;
const ABANDONED_MS = 30 * 24 * HOUR_MS;

/** Where a project's sessions wait. A worker serves one project, because it has that project's environment and login. */
export const queueFolderOf = (place: Place): string => projectScope(place, place.project).dir;

export const jobFile = (queueFolder: string, stage: Stage, { host, session }: Pick<Job, "host" | "session">): string =>
  join(queueFolder, stage, `${fileNameFor(`${host}-${session}`)}.json`);

export const jobsAt = (queueFolder: string, stage: Stage): Job[] =>
  listNames(join(queueFolder, stage))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readDocument<Job>(join(queueFolder, stage, name), 1) ?? []);

function jobOf({ place, session }: EventContext): Job | undefined {
  const { host, id, transcript, pid } = session;
  return transcript ? { v: 1, host, session: id, transcript, project: place.project, cwd: place.cwd, pid } : undefined;
}

/** Leaves word of a session, in case it never gets to say that it has ended. */
export function openSession(ctx: EventContext): void {
  const job = jobOf(ctx);
  if (job) writeDocument(jobFile(queueFolderOf(ctx.place), "open", job), job);
}

/** Queues a session unless it is to be dropped, or never got a transcript. Returns whether it did. */
export function closeSession(ctx: EventContext, { drop = false } = {}): boolean {
  const job = jobOf(ctx);
  if (!job) return false;
  const queueFolder = queueFolderOf(ctx.place);
  const isQueued = !drop && lstat(job.transcript) !== undefined;
  if (isQueued) writeDocument(jobFile(queueFolder, "queued", job), job);
  fs.rmSync(jobFile(queueFolder, "open", job), { force: true });
  return isQueued;
}

/** Queues the sessions that ended without saying so. Returns whether a worker has anything to do. */
export function catchUp({ place }: EventContext): boolean {
  const queueFolder = queueFolderOf(place);
  for (const job of jobsAt(queueFolder, "open")) {
    const file = jobFile(queueFolder, "open", job);
    const transcript = lstat(realPath(job.transcript));
    const quietMs = Date.now() - ((transcript ?? lstat(file))?.mtimeMs ?? 0);
    const hasDied = job.pid !== undefined && !isAlive(job.pid);
    const mayHaveDied = hasDied || job.pid === undefined || quietMs > QUIET_MS;
    const isQueued = transcript && mayHaveDied && transcript.size !== job.bytes;
    if (isQueued) writeDocument(jobFile(queueFolder, "queued", job), job);
    if (hasDied || quietMs > ABANDONED_MS) fs.rmSync(file, { force: true });
    else if (isQueued) writeDocument(file, { ...job, bytes: transcript.size });
  }
  return jobsAt(queueFolder, "queued").length + jobsAt(queueFolder, "tried").length > 0;
}

/** Moves a job out of the queue before it is read, so that a session that ends again meanwhile is queued anew. */
export function take(queueFolder: string, job: Job): void {
  const tried = jobFile(queueFolder, "tried", job);
  makePrivateDir(dirname(tried));
  expecting(MISSING, () => fs.renameSync(jobFile(queueFolder, "queued", job), tried));
}

/** One worker serves a queue at a time. */
export const workerLockOf = (queueFolder: string): string => join(queueFolder, "locks", "worker");

/** Tells every worker to stop. A signal would not do: a stored process id may be another program's by now. */
export function revokeLocks(state: string): void {
  for (const name of listNames(projectsDir(state)))
    fs.rmSync(workerLockOf(join(projectsDir(state), name)), { force: true });
}
