import { join } from "node:path";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { type AgentSession, sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { Repository } from "../git/repository.ts";
import { findUnsaved } from "../unsaved.ts";
import type { Workspace } from "../workspace.ts";
import type { Entry, Snapshot } from "./snapshot.ts";
import { MEGABYTE, SnapshotStore } from "./store.ts";

/** A prompt waits for its checkpoint, so this is all the time that one gets. */
const BUDGET_MS = 1500;

/** An ignored database changes with every prompt, and a copy of a big one each time would push all else out. */
const MAX_FILE_BYTES = 20 * MEGABYTE;

interface Pointer {
  readonly v: 1;
  readonly id: string;
}

export interface CheckpointRequest {
  readonly workspace: Workspace;
  readonly repository: Repository;
  readonly session: AgentSession;
  readonly label: string;
  readonly maxBytes: number;
}

const pointerFile = (place: Place, session: AgentSession): string =>
  join(sessionDir(place.state, session), "checkpoint.json");

/** The checkpoint of the last time that the person spoke in a session. */
export function latestCheckpoint(place: Place, session: AgentSession): Snapshot | undefined {
  const id = readDocument<Pointer>(pointerFile(place, session), 1)?.id;
  return id === undefined ? undefined : new SnapshotStore(place.state).find(id)[0];
}

/** Records HEAD and every file that differs from it, precious ignored ones included. Throws if git does not answer in time. */
export function takeCheckpoint({ workspace, repository, session, label, maxBytes }: CheckpointRequest): Snapshot {
  const deadline = Date.now() + BUDGET_MS;
  const { place } = workspace;
  const { root } = repository;
  const status = repository.status(root, BUDGET_MS);
  if (!status) throw new Error(`git did not list the changes in ${root} within ${BUDGET_MS} ms`);

  const store = new SnapshotStore(place.state);
  const previous = latestCheckpoint(place, session);
  const earlier = new Map(previous?.entries.map((entry) => [entry.path, entry]));
  const deleted = [...status.keys()].filter((path) => !lstat(path));
  const entries: Entry[] = deleted.map((path) => ({ path, type: "absent" }));
  const skipped: string[] = [];

  // The person's own work comes before ignored files, and small files before large ones.
  const { files, complete } = findUnsaved(workspace, root);
  const rank = ({ states, stats }: (typeof files)[number]): number =>
    stats.size + (states.includes("ignored") ? MAX_FILE_BYTES : 0);
  let room = maxBytes;
  for (const { path, stats } of files.toSorted((a, b) => rank(a) - rank(b))) {
    const fits = stats.size <= Math.min(room, MAX_FILE_BYTES) && Date.now() < deadline;
    const entry = fits ? captureIfReadable(store, path, earlier.get(path)) : undefined;
    if (entry) entries.push(entry);
    else skipped.push(path);
    room -= entry ? stats.size : 0;
  }
  if (!complete) skipped.push(root);

  const base = { root, head: repository.commitOf("HEAD") };
  const snapshot = store.save({
    kind: "checkpoint",
    project: place.project,
    label,
    base,
    entries,
    ...(skipped.length > 0 && { skipped }),
  });
  writeDocument<Pointer>(pointerFile(place, session), { v: 1, id: snapshot.id });
  return snapshot;
}

function captureIfReadable(store: SnapshotStore, path: string, earlier: Entry | undefined): Entry | undefined {
  try {
    return store.capture(path, earlier);
  } catch (error) {
    // A file that cannot be read is skipped. A store that cannot be written is a failure.
    if ((error as NodeJS.ErrnoException).path === path) return undefined;
    throw error;
  }
}
