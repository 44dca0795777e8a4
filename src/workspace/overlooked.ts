// Edits that `git status` keeps quiet about, because their files are marked `assume-unchanged` or `skip-worktree`.

import { join } from "node:path";
import { lstat, readRange } from "../system/files.ts";
import { untilChanged } from "../system/remembered.ts";
import { withLf } from "../system/text.ts";
import { blobId, filesAt, filesInIndex, type IndexFile, overlookedFiles } from "./git/files.ts";
import type { Repository } from "./git/repository.ts";

export interface OverlookedEdit {
  readonly path: string;
  /** Whether git's own commands, such as `reset --hard` and `stash`, leave it alone. */
  readonly isSpared: boolean;
}

const MAX_COMPARED_BYTES = 32 * 1024 * 1024;

function differs(path: string, blob: string | undefined): boolean {
  const size = lstat(path)?.size ?? 0;
  if (size > MAX_COMPARED_BYTES) return true;
  const bytes = readRange(path, 0, size);
  const withoutCr = Buffer.from(withLf(bytes.toString("latin1")), "latin1");
  return [bytes, withoutCr].every((each) => blobId(each.length, [each], blob) !== blob);
}

/** A filter makes a file differ from its blob, so this goes by the size and the time that git last saw. */
function isAsCheckedOut(path: string, seen: IndexFile | undefined, blob: string | undefined): boolean {
  const stats = lstat(path);
  return seen !== undefined && seen.blob === blob && seen.size === stats?.size && seen.mtimeMs === stats.mtimeMs;
}

/** The marks are in the index, so git is asked for them again only once that has changed. */
const indexAt = untilChanged(50, (): { marked?: ReturnType<typeof overlookedFiles> } => ({}));

const known = new WeakMap<Repository, readonly OverlookedEdit[]>();

function findEdits(repository: Repository): OverlookedEdit[] {
  const index = indexAt(join(repository.gitDir(), "index")) ?? { marked: [] };
  index.marked ??= overlookedFiles(repository).filter(({ path, maybeSparse }) => !maybeSparse || lstat(path));
  const marked = index.marked.filter(({ path }) => lstat(path)?.isFile());
  const committed = filesAt(
    repository,
    repository.head(),
    marked.map(({ path }) => path),
  );
  const differing = marked.filter(({ path }) => differs(path, committed.get(path)?.blob));
  const seen = filesInIndex(
    repository,
    differing.map(({ path }) => path),
  );
  return differing.flatMap(({ path, maybeSparse }) =>
    isAsCheckedOut(path, seen.get(path), committed.get(path)?.blob) ? [] : { path, isSpared: maybeSparse },
  );
}

export function overlookedEdits(repository: Repository): readonly OverlookedEdit[] {
  const edits = known.get(repository) ?? findEdits(repository);
  known.set(repository, edits);
  return edits;
}
