// A resident may die between closing a call and answering. The event is then handled again, and must tell the loss again.
import { join } from "node:path";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import { lostIn } from "./notices.ts";
import { agentPart, type Found, type OpenCall } from "./open-calls.ts";

interface LatestLoss extends Pick<Snapshot, "id" | "at"> {
  readonly v: 1;
  /** The file of the open call. */
  readonly file: string;
}

const noteFile = (state: string, session: OpenCall["session"]): string =>
  join(sessionDir(state, session), `${agentPart(session)}loss.json`);

/** Call it before the snapshot is saved. */
export function noteLoss({ file, call }: Found, snapshot: Snapshot, state: string): void {
  if (lostIn(snapshot).length === 0 && !snapshot.dropped) return;
  writeDocument<LatestLoss>(noteFile(state, call.session), { v: 1, file, id: snapshot.id, at: snapshot.at });
}

/** The snapshot of an agent's latest loss, if that came from the open call in `file`. */
export function lossOnRecord(file: string, session: OpenCall["session"], state: string): Snapshot | undefined {
  const latest = readDocument<LatestLoss>(noteFile(state, session), 1);
  const snapshots = new Snapshots(state);
  return latest?.file === file ? snapshots.read(snapshots.fileOf(latest)) : undefined;
}
