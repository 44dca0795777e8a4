// Nothing goes into the journal unmasked or unbounded.

import type { TraceEntry } from "../../engine/types.ts";
import { DEFAULTS } from "../../system/config/schema.ts";
import { recordingFailure } from "../../system/failures.ts";
import type { Place } from "../../system/place.ts";
import { clip } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import type { Secrets } from "../../workspace/secrets/secrets.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { append } from "./files.ts";
import type { JournalRecord } from "./record.ts";

const MAX_TEXT = 1000;
export const MAX_ID = 200;
const MAX_ITEMS = 20;
const MAX_DEPTH = 4;

/** Masks first: clipping could cut a secret down to something that is no longer recognised. */
export const scrub = (secrets: Secrets, text: string, length = MAX_TEXT): string => clip(secrets.mask(text), length);

export const stamp = ({ project, cwd }: Place): Pick<JournalRecord, "v" | "at" | "project" | "cwd"> => ({
  v: 1,
  at: new Date().toISOString(),
  project,
  cwd,
});

export const scrubEntry = (secrets: Secrets, { error, facts, ...entry }: TraceEntry): TraceEntry => ({
  ...entry,
  error: error && scrub(secrets, error),
  facts: scrubData(secrets, facts) as TraceEntry["facts"],
});

/** Any hook may record anything, so this keeps only a bounded amount of what JSON can hold. */
export function scrubData(secrets: Secrets, value: unknown, depth = 0): unknown {
  if (typeof value === "string" || typeof value === "bigint") return scrub(secrets, String(value));
  if (!Array.isArray(value) && !isRecord(value)) return value;
  if (depth > MAX_DEPTH) return "…";
  const inner = (item: unknown): unknown => scrubData(secrets, item, depth + 1);
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map(inner);
  const entries = Object.entries(value).slice(0, MAX_ITEMS);
  return Object.fromEntries(entries.map(([key, item]) => [scrub(secrets, key, MAX_ID), inner(item)]));
}

/** Puts something that the person did on the record. Never throws: a failure shows in `pawl doctor`. */
export function recordNote(place: Place, text: string): void {
  recordingFailure(place.state, "journal", () => {
    const summary = scrub(new Workspace(place, DEFAULTS.rules).secrets, text);
    append(place.state, { ...stamp(place), point: "note", summary }, DEFAULTS.journal);
  });
}
