// What memory does at each event. It is built into a file of its own, which no tool call loads.

import type { EventContext } from "../../assess/assessment.ts";
import { withHeartbeat } from "../../protocol/caller.ts";
import type { ReadConversation } from "../../protocol/conversation.ts";
import { recordingFailure } from "../../system/failures.ts";
import { isInsideModelCall } from "../../system/models/complete.ts";
import { replaceSpans } from "../../workspace/secrets/spans.ts";
import { WorkSoFar, workingSetOf } from "./gather.ts";
import { markOfPrompt, noteHeard } from "./heard.ts";
import { followMove } from "./moves.ts";
import { catchUp, closeSession, openSession } from "./queue.ts";
import { notesForPrompt, notesForStart } from "./recall.ts";
import { restoreWorkingSet, saveWorkingSet } from "./working-set.ts";

/** What memory needs from the program that it runs in. */
export interface MemoryRuntime {
  readonly read: ReadConversation;
  /** Starts a worker on this project's queue, and does not wait for it. */
  startWorker(options: { readonly retry: boolean }): void;
}

/** A host shows the model only a preview of a longer addition. The smallest such limit is 10,000 characters. */
const MAX_ADDITION = 9000;

/** One part that fails must not take the others with it. */
const attempt = <T>({ place }: EventContext, part: () => T): T | undefined =>
  recordingFailure(place.state, "memory", part);

/** A value may have become a secret since it was remembered, or be one only in this project. */
const shown = ({ workspace }: EventContext, notes: string | undefined): string | undefined =>
  notes && replaceSpans(notes, workspace.secrets.find(notes));

export function atStart(ctx: EventContext, runtime: MemoryRuntime, source: string): string | undefined {
  if (isInsideModelCall(ctx.place)) return undefined;
  attempt(ctx, () => followMove(ctx.place));
  const isCompaction = source === "compact";
  const restored = isCompaction ? attempt(ctx, () => restoreWorkingSet(ctx)) : undefined;
  const budget = Math.min(ctx.config.memory.budget, MAX_ADDITION - (restored?.length ?? 0));
  const notes = attempt(ctx, () => shown(ctx, notesForStart(ctx, source, budget)));
  attempt(ctx, () => {
    if (isCompaction) return;
    const hasWork = catchUp(ctx);
    openSession(ctx);
    if (hasWork) runtime.startWorker({ retry: true });
  });
  return [restored, notes].filter(Boolean).join("\n\n") || undefined;
}

export const atPrompt = (ctx: EventContext, text: string): string | undefined =>
  isInsideModelCall(ctx.place) ? undefined : shown(ctx, notesForPrompt(ctx, text));

export async function atCompaction(ctx: EventContext, { read }: MemoryRuntime, signal: AbortSignal): Promise<void> {
  const progress = new WorkSoFar(ctx);
  try {
    await withHeartbeat(ctx, async () => {
      for await (const part of ctx.session.transcript ? read(ctx.session.transcript) : []) {
        signal.throwIfAborted();
        progress.add(part);
      }
    });
  } finally {
    saveWorkingSet(ctx, workingSetOf(ctx, progress));
  }
}

export function atEnd(ctx: EventContext, runtime: MemoryRuntime): void {
  if (!isInsideModelCall(ctx.place) && closeSession(ctx)) runtime.startWorker({ retry: false });
}

/** What is said while memory is off stays unlearned, even if the session goes on after it is back. */
export const skipPrompt = (ctx: EventContext, text: string): void =>
  noteHeard(ctx, [markOfPrompt(ctx.session.id, text)]);

export const dropSession = (ctx: EventContext): void => void closeSession(ctx, { drop: true });
