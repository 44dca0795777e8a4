import type { Config } from "../../system/config/schema.ts";
import { filesInIndex, readBlobs } from "../git/files.ts";
import type { Workspace } from "../workspace.ts";
import { captureAll } from "./capture.ts";
import {
  type Entry,
  loadMoment,
  type Moment,
  pin,
  pinned,
  renewPin,
  type Standing,
  type StoredMoment,
  saveMoment,
} from "./moment.ts";
import { MEGABYTE, Objects } from "./objects.ts";
import { Survey } from "./survey.ts";
import { ABSENT, type FileVersion, sizeOf } from "./version.ts";

/** A call waits for its look. Past the first time no folder is begun, and past the second no copy. */
export const SURVEY_MS = 3000;
const COPY_MS = 2500;

const MAX_STAGED_BYTES = 8 * MEGABYTE;

const RANKS: readonly Standing[] = ["tracked", "untracked", "ignored", "converted"];

/** Git drops a staged version that no commit took, so it is copied too. */
function stagedVersions(
  { restaged }: Survey,
  objects: Objects,
  isSmall: (path: string) => boolean,
): Map<string, FileVersion> {
  const versions = new Map<string, FileVersion>();
  for (const [repository, all] of restaged) {
    const paths = new Set(all.filter(isSmall));
    const files = [...filesInIndex(repository, [...paths])].filter(([path]) => paths.has(path));
    const blobs = readBlobs(
      repository,
      files.map(([, { blob }]) => blob),
    );
    for (const [path, { blob }] of files) {
      const bytes = blobs.get(blob);
      if (bytes) versions.set(path, { type: "file", mode: 0o644, ...objects.putBytes(bytes) });
    }
  }
  return versions;
}

/** Far quicker than storing it again only to find that it is there. A file that was not read again has the very same version. */
function isUnchanged(earlier: Moment, { repositories, staged, entries }: Moment): boolean {
  const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);
  if (!isSame([earlier.repositories, ...earlier.staged], [repositories, ...staged])) return false;
  const isAsBefore = ([path, { standing, version }]: [string, Entry]): boolean =>
    earlier.entries.get(path)?.standing === standing && isSame(earlier.entries.get(path)?.version, version);
  return earlier.entries.size === entries.size && [...entries].every(isAsBefore);
}

/**
 * Records a work tree as it is now. It reads only the files that have changed since the last look, and never writes to
 * a repository. What it cannot keep has an `unkept` entry. Throws if the store cannot be written.
 */
export function look(root: string, workspace: Workspace, limits: Config["undo"]): StoredMoment {
  const at = Date.now();
  const { state } = workspace.place;
  const objects = new Objects(state);
  const earlier = loadMoment(state, pinned(state, root));
  const survey = new Survey(root, workspace, earlier?.repositories ?? [], at + SURVEY_MS);
  const versions = captureAll(survey.paths.keys(), objects, {
    bytes: limits.snapshotMegabytes * MEGABYTE,
    deadline: Date.now() + COPY_MS,
    known: (path) => earlier?.entries.get(path)?.version,
    rank: (path) => RANKS.indexOf(survey.paths.get(path) ?? "ignored"),
  });

  const entries = new Map<string, Entry>();
  for (const [path, standing] of survey.paths) {
    const version = versions.get(path) ?? ABSENT;
    if (standing !== "converted" || version.type === "file") entries.set(path, { standing, version });
  }
  for (const { path, standing, why } of survey.skipped)
    entries.set(path, { standing, version: { type: "unkept", why } });
  const isSmall = (path: string): boolean => (sizeOf(versions.get(path) ?? ABSENT) ?? 0) <= MAX_STAGED_BYTES;
  const staged = stagedVersions(survey, objects, isSmall);

  const moment = { root, at, repositories: survey.repositories, entries, staged };
  if (earlier && isUnchanged(earlier, moment) && renewPin(state, root)) return { ...moment, id: { ...earlier.id, at } };
  const stored = saveMoment(state, moment);
  pin(state, stored.id, root);
  return stored;
}
