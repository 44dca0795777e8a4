import type fs from "node:fs";
import { markOfFile } from "../digest.ts";

export interface FileVersion {
  readonly type: "file";
  readonly mode: number;
  readonly size: number;
  /** The SHA-256 of its bytes, by which the object store has them. */
  readonly hash: string;
  readonly stamp?: string;
  /** It had only just been written, so it could change again without its stamp showing that. */
  readonly isFresh?: true;
}

/** A file whose content git has. `size` and `inode` are those that it had on disk, where they are known. */
export interface CommittedVersion {
  readonly type: "committed";
  readonly repository: string;
  readonly mode: string;
  readonly blob: string;
  readonly size?: number;
  readonly inode?: number;
}

/** Something that there is no copy of. With no `stamp`, it is a folder and all that is in it. */
export interface UnkeptVersion {
  readonly type: "unkept";
  readonly why: "size" | "time" | "count" | "home" | "unreadable" | "history" | "damaged";
  readonly stamp?: string;
}

/** What was at a path. */
export type Version =
  | FileVersion
  | CommittedVersion
  | UnkeptVersion
  | { readonly type: "link"; readonly target: string }
  | { readonly type: "folder"; readonly mode: number }
  | { readonly type: "absent" };

export const ABSENT: Version = { type: "absent" };

export const stampOf = (stats: fs.Stats): string => `${markOfFile(stats)}:${stats.ctimeMs}`;

const stampParts = (version: Version): number[] => ("stamp" in version && version.stamp?.split(":").map(Number)) || [];

export const inodeOf = (version: Version): number =>
  (version.type === "committed" ? version.inode : stampParts(version)[0]) ?? Number.NaN;

/** Git's index keeps only the low half of an inode's number. */
export const isSameInode = (version: Version, inode: number): boolean => inodeOf(version) % 2 ** 32 === inode % 2 ** 32;

/** A file or a link, kept or not. */
export const isFile = ({ type }: Version): boolean => type !== "absent" && type !== "folder";

export const sizeOf = (version: Version): number | undefined =>
  "size" in version ? version.size : stampParts(version)[1];

/** Absent, or an empty file. */
export const isNothing = (version: Version): boolean => version.type === "absent" || sizeOf(version) === 0;

/** When a file was last written to or moved. */
export const changeTimeOf = (version: Version): number | undefined => stampParts(version)[3];

/** The `markOfFile` that it had. */
export const markOf = (version: Version): string | undefined => stampParts(version).slice(0, 3).join(":") || undefined;

/** Tells one file's content from another's. */
export const contentIdOf = (version: Version): string | undefined =>
  version.type === "file" ? version.hash : version.type === "committed" ? version.blob : markOf(version);

export function isSameVersion(a: Version, b: Version): boolean {
  if (a.type === "unkept" || b.type === "unkept") return markOf(a) === markOf(b) && (a.type === b.type || !!markOf(a));
  if (a.type === "link") return b.type === "link" && a.target === b.target;
  const modeOf = (version: Version): unknown => "mode" in version && version.mode;
  return a.type === b.type && modeOf(a) === modeOf(b) && contentIdOf(a) === contentIdOf(b);
}

/** Why it is not certain that a change is the call's own. */
export type Doubt = "other-agent" | "subagent" | "background" | "dialog" | "unfinished" | "older";

export interface Change {
  readonly path: string;
  readonly before: Version;
  readonly after: Version;
  readonly doubt?: Doubt;
  /** `lost`: work that was in no commit is gone. `removed`: what is gone was committed, generated or the agent's own. */
  readonly harm?: "lost" | "removed";
  /** `before` was in git's index and not on disk, and `path` is where it can be put. */
  readonly isStaged?: true;
  /** What was there when the call was proposed, if `before` replaced it while the call waited. */
  readonly earlier?: Version;
}

/** The mode that git would commit a file with. */
export const gitModeOf = ({ mode }: FileVersion): string => (mode & 0o100 ? "100755" : "100644");
