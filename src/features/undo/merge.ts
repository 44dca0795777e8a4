import fs from "node:fs";
import { join } from "node:path";
import { makePrivateDir, removeTree } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { askGit } from "../../workspace/git/run.ts";
import { type Content, Objects } from "../../workspace/recorder/objects.ts";
import type { FileVersion, Version } from "../../workspace/recorder/version.ts";

/** `git merge-file` needs no repository, and fails where two changes touch. */
function mergeLines(sides: readonly FileVersion[], place: Place): Content | undefined {
  const objects = new Objects(place.state);
  if (sides.some((side) => objects.textOf(side) === undefined)) return undefined;
  makePrivateDir(place.state);
  const folder = fs.mkdtempSync(join(place.state, "merge-"));
  try {
    for (const [index, side] of sides.entries()) fs.writeFileSync(join(folder, String(index)), objects.bytesOf(side));
    const merged = askGit(folder, ["merge-file", "--stdout", "0", "1", "2"], place);
    return merged && objects.putBytes(merged);
  } finally {
    removeTree(folder);
  }
}

/** What a file would be without the change from `before` to `after`, with all that was done since; `undefined` for a conflict. */
export function withoutChange(now: Version, after: Version, before: Version, place: Place): Version | undefined {
  if (now.type !== "file" || after.type !== "file" || before.type !== "file") return undefined;
  const mode = before.mode === after.mode || now.mode !== after.mode ? now.mode : before.mode;
  if (before.hash === after.hash || now.hash === before.hash) return { ...now, mode };
  const content = now.hash === after.hash ? before : mergeLines([now, after, before], place);
  return content && { type: "file", mode, hash: content.hash, size: content.size };
}
