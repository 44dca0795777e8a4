// The tracked files that `git status` calls clean, although git could not give them back as they are.
import { join } from "node:path";
import { lstat } from "../../system/files.ts";
import { blobSizes, filesInIndex, overlookedFiles } from "../git/files.ts";
import type { Repository } from "../git/repository.ts";
import type { IndexNotes } from "./moment.ts";
import { stampOf } from "./version.ts";

/** The smallest of them are copied. The others go through git's own conversion when they are restored. */
const MAX_CONVERTED = 500;
const MAX_CONVERTED_BYTES = 8 * 1024 * 1024;

function convertedFiles(repository: Repository): string[] {
  if (!repository.mayConvert()) return [];

  const files = [...filesInIndex(repository)].filter(([, { size }]) => size > 0 && size <= MAX_CONVERTED_BYTES);
  const stored = blobSizes(
    repository,
    files.map(([, { blob }]) => blob),
  );
  // Where every text file is checked out with CRLF, git's conversion does give it back.
  const usesCrlf = repository.config().get("core.autocrlf") === "true" || process.platform === "win32";
  const isOther = (size: number, blob = size): boolean => size < blob || size > blob * (usesCrlf ? 2 : 1);
  return files
    .filter(([, { size }], index) => isOther(size, stored[index]))
    .sort(([, a], [, b]) => a.size - b.size)
    .slice(0, MAX_CONVERTED)
    .map(([path]) => path);
}

export function indexNotes(repository: Repository, earlier: IndexNotes | undefined): IndexNotes | undefined {
  const stats = lstat(join(repository.gitDir(), "index"));
  if (!stats) return undefined;
  if (earlier?.stamp === stampOf(stats)) return earlier;
  const overlooked = overlookedFiles(repository).flatMap(({ path, maybeSparse }) =>
    maybeSparse && !lstat(path) ? [] : path,
  );
  return { stamp: stampOf(stats), overlooked, converted: convertedFiles(repository) };
}
