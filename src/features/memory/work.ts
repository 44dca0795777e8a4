import fs from "node:fs";
import type { EventContext } from "../../assess/assessment.ts";
import { messageOf } from "../../engine/errors.ts";
import type { Part, ReadConversation } from "../../protocol/conversation.ts";
import { tryLock } from "../../records/lock.ts";
import { CapReached } from "../../system/models/ledger.ts";
import { pausedUntil } from "../../system/pause.ts";
import type { Place } from "../../system/place.ts";
import { writeDocument } from "../../system/store.ts";
import { oneLine } from "../../system/text.ts";
import { learn, type Tally } from "./learn.ts";
import { type Job, jobFile, jobsAt, queueFolderOf, take, workerLockOf } from "./queue.ts";
import { recordRun } from "./runs.ts";

export interface WorkerOptions {
  readonly place: Place;
  /** Whether to try again what has failed before. That waits for a start, so a fault is not retried in a loop. */
  readonly retry: boolean;
  /** When this process has ended at the latest, in milliseconds since the epoch. */
  readonly until: number;
  /** Aborts shortly before that. */
  readonly signal: AbortSignal;
  readonly read: ReadConversation;
  contextFor(job: Job): EventContext;
}

const MAX_ATTEMPTS = 3;

async function attempt(job: Job, queueFolder: string, options: WorkerOptions): Promise<void> {
  const { place, signal, read, contextFor } = options;
  const file = jobFile(queueFolder, "tried", job);
  const tally: Tally = { saved: new Set(), rejected: 0 };
  const report = (cause?: string): void =>
    recordRun(place, { host: job.host, session: job.session, ...tally, saved: tally.saved.size, cause });
  async function* transcript(): AsyncGenerator<Part> {
    for await (const part of read(job.transcript)) {
      signal.throwIfAborted();
      yield part;
    }
  }

  if (job.taken) report("a worker was killed before it had finished");
  const attempts = (job.attempts ?? 0) + 1;
  if (attempts > MAX_ATTEMPTS) return fs.rmSync(file, { force: true });
  writeDocument<Job>(file, { ...job, attempts, taken: true });
  let ctx: EventContext | undefined;
  try {
    ctx = contextFor(job);
    if (ctx.config.memory.enabled) {
      await learn(ctx, transcript, tally, signal);
      report();
    }
    fs.rmSync(file, { force: true });
  } catch (error) {
    const spent = error instanceof CapReached ? attempts - 1 : attempts;
    if (spent < MAX_ATTEMPTS) writeDocument<Job>(file, { ...job, attempts: spent, taken: false });
    else fs.rmSync(file, { force: true });
    const cause = oneLine(ctx?.workspace.secrets.mask(messageOf(error)) ?? messageOf(error), 300);
    report(`${cause}; ${spent < MAX_ATTEMPTS ? "the next start tries again" : `given up after ${spent} attempts`}`);
  }
}

/** Works through a project's queue, unless another worker is. Returns whether sessions are left for lack of time. */
export async function work(options: WorkerOptions): Promise<boolean> {
  const { place, until } = options;
  const queueFolder = queueFolderOf(place);
  // A job that is begun late would be cut off through no fault of its own.
  const lastCall = (Date.now() + until) / 2;
  let retry = options.retry;
  do {
    const held = tryLock(workerLockOf(queueFolder));
    if (!held) return false;
    const signal = AbortSignal.any([options.signal, held.lost]);
    try {
      const failed = retry ? jobsAt(queueFolder, "tried") : [];
      // The later entry wins, so a session that has ended again is taken once.
      const jobs = new Map(
        [...failed, ...jobsAt(queueFolder, "queued")].map((job) => [jobFile(queueFolder, "tried", job), job]),
      );
      retry = false;
      for (const [index, job] of [...jobs.values()].entries()) {
        if (pausedUntil(place.state)) return false;
        if (index > 0 && Date.now() > lastCall) break;
        take(queueFolder, job);
        await attempt(job, queueFolder, { ...options, signal });
        if (held.lost.aborted) return false;
      }
    } finally {
      held.release();
    }
    // Whoever found the lock taken has left, and counts on this last look.
    if (jobsAt(queueFolder, "queued").length === 0) return false;
  } while (Date.now() < lastCall);
  return true;
}
