// No hook runs between the person's yes and the call. So while a call waits, a watcher keeps what they save meanwhile.
import fs from "node:fs";
import { join } from "node:path";
import { MAX_FILES } from "../../assess/snapshot-plan.ts";
import { isHeld } from "../../records/lock.ts";
import type { Config } from "../../system/config/schema.ts";
import { startDetached } from "../../system/detached.ts";
import { expecting, MISSING } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { appendRecords, readRecords } from "../../system/store.ts";
import { isBefore } from "../../workspace/recorder/compare.ts";
import { SURVEY_MS } from "../../workspace/recorder/look.ts";
import type { Moment } from "../../workspace/recorder/moment.ts";
import { Survey } from "../../workspace/recorder/survey.ts";
import { isSameVersion } from "../../workspace/recorder/version.ts";
import { filesBelow } from "../../workspace/walk.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { differences, momentsOf, observerAt, type Sighting } from "./observe.ts";
import { callsFolder, type Found, isWaiting, type OpenCall, waitingFile } from "./open-calls.ts";

/** One watcher serves all of a user's calls. */
export const watcherLock = (state: string): string => join(callsFolder(state), "watcher.lock");

export function startWaiting(file: string, place: Place): void {
  if (!lstat(file)) return;
  expecting(MISSING, () => fs.appendFileSync(waitingFile(file), "", { mode: 0o600 }));
  if (!isHeld(watcherLock(place.state))) startDetached(place, { part: "undo", program: "watcher" });
}

/** Tells without writing whether anything has been saved since a call was proposed, so that an idle watcher writes nothing. */
function hasNews(call: OpenCall, moments: readonly Moment[], workspace: Workspace): boolean {
  const surveyed = moments.flatMap(({ root, repositories }) => {
    const paths = [...new Survey(root, workspace, repositories, Date.now() + SURVEY_MS).paths.keys()];
    // A file that is moved in with its folder keeps its own time.
    return paths.flatMap(ancestors).filter((path) => isWithin(path, root));
  });
  const named = call.named.flatMap((path) => filesBelow(path, workspace, MAX_FILES).entries.map((entry) => entry.path));
  const paths = new Set([...surveyed, ...named, ...call.copies.map(([path]) => path)]);
  const at = Math.min(call.at, ...moments.map((moment) => moment.at));
  return [...paths].some((path) => !isBefore(lstat(path)?.ctimeMs ?? 0, { at }));
}

/** Copies whatever has been saved since some calls of one project were proposed. */
export function sight(calls: readonly Found[], place: Place, config: Config): void {
  const observer = observerAt(place, config);
  for (const { file, call } of calls) {
    const moments = momentsOf(call, place.state);
    // The news may be that the whole home folder is being removed, with this call in it.
    if (!hasNews(call, moments, observer.workspace) || !isWaiting(file)) continue;
    const known = new Map(readRecords<Sighting>(waitingFile(file), 1).map(({ path, version }) => [path, version]));
    const fresh = differences(call, moments, observer).flatMap(({ path, after }): Sighting[] => {
      const isKnown = isSameVersion(after, known.get(path) ?? { type: "absent" });
      return after.type === "file" && after.size > 0 && !isKnown ? [{ v: 1, path, version: after }] : [];
    });
    if (fresh.length > 0 && isWaiting(file)) appendRecords(waitingFile(file), ...fresh);
  }
}
