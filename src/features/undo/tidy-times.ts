// When the recorder's store was last tidied. Every result and prompt asks, so this stands apart from the tidying.
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { lstat } from "../../system/files.ts";

const INTERVAL_MS = 5 * 60 * 1000;

export const tidiedMarker = (state: string): string => join(state, "snapshots", ".tidied");

/**
 * `never` is a store that is new. It goes by the event's own time, so the resident, which hands on an event that will tidy,
 * cannot find halfway through another that tidying has fallen due.
 */
export function lastTidied({
  place: { state },
  at,
}: Pick<EventContext, "place" | "at">): "never" | "lately" | "long ago" {
  const stats = lstat(tidiedMarker(state));
  if (!stats) return "never";
  return at - stats.mtimeMs < INTERVAL_MS ? "lately" : "long ago";
}
