import type { Snapshot } from "./snapshot.ts";
import type { Version } from "./version.ts";

interface Version1 extends Pick<Snapshot, "id" | "at" | "kind" | "project" | "label" | "base"> {
  readonly v: 1;
  readonly entries: readonly ({ readonly path: string } & Version)[];
}

/** Reads a snapshot of format 1, which was taken before a call and never after it. The file stays as it is. */
export function fromVersion1(stored: unknown): Snapshot | undefined {
  const old = stored as Version1 | undefined;
  if (old?.v !== 1 || !Array.isArray(old.entries)) return undefined;
  const { id, at, kind, project, label, base, entries } = old as Version1;
  const copies = entries.map(({ path, ...version }) => [path, version] as const);
  return { v: 2, id, at, kind, project, label, base, copies, changes: [] };
}
