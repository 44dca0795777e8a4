// Tells a file that has been replaced from one that has been edited.
import { basename } from "node:path";
import { keptShare } from "../../assess/losses.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat, readRange } from "../../system/files.ts";
import { isDatabaseHeader, mainFileOf } from "../../workspace/recorder/databases.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import { type Change, changeTimeOf, inodeOf, sizeOf } from "../../workspace/recorder/version.ts";
import { hasSecretName } from "../../workspace/secrets/names.ts";

/** An edit keeps more than this share of a file's work. */
const KEPT_SHARE = 0.5;

export const linesIn = (text: string): number => text.split("\n").filter((line) => line.trim() !== "").length;

export const isHalved = (before = 0, after = 0): boolean => after <= before * KEPT_SHARE;

/** Only the lines that are not in `baseline` count. A secret file cannot spare a single word. */
export const replacesText = (path: string, text: string, later: string, baseline: string): boolean =>
  keptShare(text, later, baseline) < (hasSecretName(basename(path)) ? 1 : KEPT_SHARE);

/** For content that is no text, or too large to read as one. `after` must be what is on disk. */
export function replacesBytes({ path, before, after }: Change, objects: Objects): boolean {
  if (after.type === "committed") return true;
  if (mainFileOf(path) !== path) return false;
  if (isHalved(sizeOf(before), sizeOf(after))) return true;
  if (before.type !== "file") return false;

  const header = objects.headerOf(before);
  const laterHeader = expecting(UNREADABLE, () => readRange(path, 0, header.length)) ?? header;
  // A database is written to all the time, so only a new file replaces it.
  if (isDatabaseHeader(header)) {
    const isMadeAnew =
      (lstat(path)?.birthtimeMs ?? 0) > (changeTimeOf(before) ?? Infinity) || inodeOf(before) !== inodeOf(after);
    return isMadeAnew || !isDatabaseHeader(laterHeader);
  }
  const hasGrown = before.size < (sizeOf(after) ?? 0) && laterHeader.equals(header);
  if (hasGrown || after.type !== "file") return !laterHeader.equals(header);
  const [blocks, laterBlocks] = [objects.filesFor(before), new Map(objects.filesFor(after))];
  return blocks.filter(([name]) => laterBlocks.has(name)).length < blocks.length * KEPT_SHARE;
}
