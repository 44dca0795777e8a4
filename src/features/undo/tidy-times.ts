// When the recorder's store was last tidied. Every result and prompt asks, so this stands apart from the tidying.
import { join } from "node:path";
import { lstat } from "../../system/files.ts";

const INTERVAL_MS = 5 * 60 * 1000;

export const tidiedMarker = (state: string): string => join(state, "snapshots", ".tidied");

/** `never` is a store that is new. */
export function lastTidied(state: string): "never" | "lately" | "long ago" {
  const stats = lstat(tidiedMarker(state));
  if (!stats) return "never";
  return Date.now() - stats.mtimeMs < INTERVAL_MS ? "lately" : "long ago";
}
