import { basename } from "node:path";
import { keptShare } from "../../assess/losses.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import {
  type Change,
  contentIdOf,
  isFile,
  isSameVersion,
  markOf,
  sizeOf,
  type Version,
} from "../../workspace/recorder/version.ts";

/** A new file that has this share of a deleted one's words is that file, moved and edited. */
const KEPT_IN_MOVE = 0.8;

/** Texts are compared in pairs, so there must be few. */
const MAX_PAIRS = 400;

/** What a version is known by. Files that are alike pair up by their name first, and empty ones only so. */
function keysOf(version: Version, path: string, blob?: string): string[] {
  const ids = [contentIdOf(version), markOf(version), blob].filter((id) => id !== undefined);
  return [...ids.map((id) => `${id}/${basename(path)}`), ...(sizeOf(version) === 0 ? [] : ids)];
}

function pairEdited(gone: readonly Change[], fresh: readonly Change[], objects: Objects): [Change, Change][] {
  const isFew = gone.length * fresh.length <= MAX_PAIRS;
  const byName = new Map(gone.map((change) => [basename(change.path), change]));
  return fresh.slice(0, MAX_PAIRS).flatMap((change): [Change, Change][] => {
    const candidates = isFew ? gone : [byName.get(basename(change.path)) ?? []].flat();
    const later = candidates.length > 0 && objects.textOf(change.after);
    const isOrigin = ({ before }: Change): boolean => {
      const text = objects.textOf(before);
      return !!text?.trim() && !!later && keptShare(text, later, "") >= KEPT_IN_MOVE;
    };
    const origin = candidates.find(isOrigin);
    return origin ? [[change, origin]] : [];
  });
}

/** For each change that left a path with what another path had held before the call, that other path's change. */
export function originsOf(all: readonly Change[], objects: Objects): Map<Change, Change> {
  const changes = all.filter(({ before, after }) => !isSameVersion(before, after));
  const holders = new Map<string, Change[]>();
  for (const change of changes.filter(({ before, after }) => contentIdOf(before) !== contentIdOf(after))) {
    for (const key of keysOf(change.before, change.path))
      (holders.get(key) ?? holders.set(key, []).get(key))?.push(change);
  }
  const goneFromGit = changes.find(({ before, after }) => before.type === "committed" && after.type === "absent");

  const origins = new Map<Change, Change>();
  for (const change of changes.filter(({ after }) => isFile(after))) {
    const { path, after } = change;
    const blob =
      goneFromGit && after.type === "file" ? objects.blobIdOf(after, contentIdOf(goneFromGit.before)) : undefined;
    const alike = keysOf(after, path, blob)
      .map((key) => holders.get(key))
      .find((each) => each?.length);
    // The last one stays, since the same content may have gone to several places.
    const origin = alike && alike.length > 1 ? alike.pop() : alike?.[0];
    if (origin && origin !== change) origins.set(change, origin);
  }
  const taken = new Set(origins.values());
  const gone = changes.filter(
    (each) => each.before.type === "file" && each.after.type === "absent" && !taken.has(each),
  );
  // What another agent has written from the same template is no copy of a deleted file.
  const isOwn = ({ doubt }: Change): boolean => doubt !== "other-agent" && doubt !== "subagent";
  const fresh = changes.filter(
    (each) => each.before.type === "absent" && each.after.type === "file" && !origins.has(each) && isOwn(each),
  );
  return new Map([...origins, ...pairEdited(gone, fresh, objects)]);
}
