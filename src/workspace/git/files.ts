// What a repository stores of its files: in a commit, in the index, and as blobs. All paths are absolute.
import crypto from "node:crypto";
import { join, relative } from "node:path";
import { slashed } from "../../system/paths.ts";
import { decodeNames, isRawName } from "../../system/raw-names.ts";
import type { Repository } from "./repository.ts";

export interface GitFile {
  /** As git writes it, such as `100644`. */
  readonly mode: string;
  readonly blob: string;
}

/** With what git last saw of the file on disk, which is zero where it has not looked. */
export interface IndexFile extends GitFile {
  readonly size: number;
  readonly inode: number;
  readonly mtimeMs: number;
}

/** Past this many, listing every file is quicker than naming them. */
const MAX_NAMED = 100;

const SUBMODULE = "160000";

export const nameIn = (root: string, path: string): string => slashed(relative(root, path));

/** Throws if git fails, since a missing answer would read as no files. */
function listing(repository: Repository, args: readonly string[], paths?: readonly string[]): string {
  if (paths?.length === 0) return "";
  const named = paths && paths.length <= MAX_NAMED && !paths.some(isRawName) ? paths : [];
  const output = repository.bytes([...args, "--", ...named.map((path) => nameIn(repository.root, path))]);
  if (!output) throw new Error(`git could not list the files of ${repository.root}`);
  return decodeNames(output);
}

/** The files of a commit, submodules apart: all of them, or at least those among `paths`. */
export function filesAt(
  repository: Repository,
  commit: string | undefined,
  paths?: readonly string[],
): Map<string, GitFile> {
  const text = commit === undefined ? "" : listing(repository, ["ls-tree", "-r", "-z", commit], paths);
  const files = new Map<string, GitFile>();
  for (const [, mode = "", blob = "", name = ""] of text.matchAll(/(\d+) blob (\w+)\t([^\0]+)/g))
    files.set(join(repository.root, name), { mode, blob });
  return files;
}

const INDEX_ENTRY = /(\d+) (\w+) \d\t([^\0]+)\0.*\n *mtime: (\d+):(\d+)\n.*ino: (\d+)\n.*\n *size: (\d+).*\n/g;

/** The files of the index, submodules apart: all of them, or at least those among `paths`. */
export function filesInIndex(repository: Repository, paths?: readonly string[]): Map<string, IndexFile> {
  const text = listing(repository, ["ls-files", "--stage", "--debug", "-z"], paths);
  const files = new Map<string, IndexFile>();
  for (const [, mode = "", blob = "", name = "", seconds, nanoseconds, inode, size] of text.matchAll(INDEX_ENTRY)) {
    const seen = {
      inode: Number(inode),
      size: Number(size),
      mtimeMs: Number(seconds) * 1e3 + Number(nanoseconds) / 1e6,
    };
    if (mode !== SUBMODULE) files.set(join(repository.root, name), { mode, blob, ...seen });
  }
  return files;
}

/** The tracked files that git was told to overlook, each with whether that is how a sparse checkout marks an absent one. */
export function overlookedFiles(repository: Repository): { path: string; maybeSparse: boolean }[] {
  const marked = listing(repository, ["ls-files", "-v", "-z"]).matchAll(/(?<=^|\0)([a-zS]) ([^\0]+)/g);
  return [...marked].map(([, mark, name = ""]) => ({ path: join(repository.root, name), maybeSparse: mark !== "h" }));
}

/** The paths at which two commits differ. With no commit on one side, all those of the other. */
export function pathsBetween(repository: Repository, from: string | undefined, to: string | undefined): string[] {
  if (from === to) return [];
  if (from === undefined || to === undefined) return [...filesAt(repository, from ?? to).keys()];
  const names = listing(repository, ["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules", from, to]);
  return names.split("\0").flatMap((name) => (name ? join(repository.root, name) : []));
}

/** The objects of the commits and stash entries that were made since a time, less those that `known` had. */
export function objectsSince(repository: Repository, time: number, known: string | undefined): Set<string> {
  const since = `--max-age=${Math.floor(time / 1000) - 1}`;
  const ids = repository.lines(
    "rev-list",
    "--objects",
    "--no-object-names",
    "--all",
    since,
    ...(known ? [`^${known}`] : []),
  );
  return new Set(ids);
}

export function blobSizes(repository: Repository, blobs: readonly string[]): number[] {
  const output = repository.bytes(["cat-file", "--batch-check=%(objectsize)"], { input: `${blobs.join("\n")}\n` });
  return (output?.toString() ?? "").split("\n").map(Number);
}

/** The bytes of those blobs that git still has, by id. */
export function readBlobs(repository: Repository, blobs: readonly string[]): Map<string, Buffer> {
  const found = new Map<string, Buffer>();
  const output = blobs.length > 0 && repository.bytes(["cat-file", "--batch"], { input: `${blobs.join("\n")}\n` });
  for (let offset = 0; output && offset < output.length; ) {
    const start = output.indexOf("\n", offset) + 1;
    const [blob = "", , size] = output.toString("latin1", offset, start).split(" ");
    if (size) found.set(blob, output.subarray(start, start + Number(size)));
    offset = size ? start + Number(size) + 1 : start;
  }
  return found;
}

/** Git's name for some content, worked out here so that no object is written. `like` is any id of the same repository. */
export function blobId(size: number, parts: Iterable<Uint8Array>, like: string | undefined): string {
  const hash = crypto.createHash(like?.length === 64 ? "sha256" : "sha1").update(`blob ${size}\0`);
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}
