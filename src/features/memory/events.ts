// What memory does at each event. It is built into a file of its own, which no tool call loads.
import { recordingFailure } from "../../system/failures.ts";
import { isInsideModelCall } from "../../system/models/complete.ts";
import { replaceSpans } from "../../workspace/secrets/spans.ts";
import type { Scene } from "../scene.ts";
import type { ReadConversation } from "./conversation.ts";
import { Progress, workingSetOf } from "./gather.ts";
import { markOfPrompt, noteHeard } from "./heard.ts";
import { catchUp, closeSession, openSession } from "./queue.ts";
import { notesForPrompt, notesForStart } from "./recall.ts";
import { restoreWorkingSet, saveWorkingSet } from "./working-set.ts";

/** What memory needs from the program that it runs in. */
export interface Means {
  readonly read: ReadConversation;
  /** Starts a worker on this project's queue, and does not wait for it. */
  startWorker(options: { readonly retry: boolean }): void;
}

/** A host shows the model only a preview of a longer addition. The smallest such limit is 10,000 characters. */
const MAX_ADDITION = 9000;

/** One part that fails must not take the others with it. */
const attempt = <T>({ place }: Scene, part: () => T): T | undefined => recordingFailure(place.state, "memory", part);

/** A value may have become a secret since it was remembered, or be one only in this project. */
const shown = ({ workspace }: Scene, notes: string | undefined): string | undefined =>
  notes && replaceSpans(notes, workspace.secrets.find(notes));

export function atStart(scene: Scene, means: Means, source: string): string | undefined {
  if (isInsideModelCall(scene.place)) return undefined;
  const isCompaction = source === "compact";
  const restored = isCompaction ? attempt(scene, () => restoreWorkingSet(scene)) : undefined;
  const budget = Math.min(scene.config.memory.budget, MAX_ADDITION - (restored?.length ?? 0));
  const notes = attempt(scene, () => shown(scene, notesForStart(scene, source, budget)));
  attempt(scene, () => {
    if (isCompaction) return;
    const hasWork = catchUp(scene);
    openSession(scene);
    if (hasWork) means.startWorker({ retry: true });
  });
  return [restored, notes].filter(Boolean).join("\n\n") || undefined;
}

export const atPrompt = (scene: Scene, text: string): string | undefined =>
  isInsideModelCall(scene.place) ? undefined : shown(scene, notesForPrompt(scene, text));

export async function atCompaction(scene: Scene, { read }: Means, signal: AbortSignal): Promise<void> {
  const progress = new Progress(scene);
  const pulse = setInterval(scene.heartbeat, 3000);
  try {
    for await (const part of scene.session.transcript ? read(scene.session.transcript) : []) {
      signal.throwIfAborted();
      progress.add(part);
    }
  } finally {
    clearInterval(pulse);
    saveWorkingSet(scene, await workingSetOf(scene, progress));
  }
}

export function atEnd(scene: Scene, means: Means): void {
  if (!isInsideModelCall(scene.place) && closeSession(scene)) means.startWorker({ retry: false });
}

/** What is said while memory is off stays unlearned, even if the session goes on after it is back. */
export const overhear = (scene: Scene, text: string): void => noteHeard(scene, [markOfPrompt(scene.session.id, text)]);

export const dropSession = (scene: Scene): void => void closeSession(scene, { drop: true });
