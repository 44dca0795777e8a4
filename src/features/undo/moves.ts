import { basename } from "node:path";
import type { Objects } from "../../workspace/recorder/objects.ts";
import { type Change, contentIdOf, markOf, sizeOf, type Version } from "../../workspace/recorder/version.ts";

/** For each change that left a path with what another had held before the call, that other change. */
export function originsOf(changes: readonly Change[], objects: Objects): Map<Change, Change[]> {
  const holders = new Map<string, Change[]>();
  // All empty files are alike, so one of those has moved only if it has kept its name.
  const idsOf = (version: Version, path: string): string[] =>
    sizeOf(version) === 0 ? [`/${basename(path)}`] : [contentIdOf(version) ?? [], markOf(version) ?? []].flat();
  for (const change of changes)
    for (const id of idsOf(change.before, change.path)) (holders.get(id) ?? holders.set(id, []).get(id))?.push(change);
  const goneFromGit = changes.find(
    ({ before, after }) => before.type === "committed" && after.type === "absent",
  )?.before;

  const origins = new Map<Change, Change[]>();
  for (const change of changes) {
    const { after } = change;
    const asBlob = goneFromGit && after.type === "file" ? [objects.blobIdOf(after, contentIdOf(goneFromGit))] : [];
    const others = new Set([...idsOf(after, change.path), ...asBlob].flatMap((id) => holders.get(id) ?? []));
    others.delete(change);
    if (others.size > 0) origins.set(change, [...others]);
  }
  return origins;
}
