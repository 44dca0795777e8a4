import type { Stats } from "node:fs";
import { join, sep } from "node:path";
import { listEntries, lstat } from "../system/files.ts";
import { lazy } from "../system/values.ts";
import type { Workspace } from "./workspace.ts";

export interface Found {
  readonly path: string;
  readonly stats: Stats;
}

export interface Below {
  readonly entries: readonly Found[];
  /** False if there are more names than the limit. */
  readonly complete: boolean;
}

/** Stops at one more than `limit`. */
function namesBelow(root: string, workspace: Workspace, limit: number): { paths: string[]; folders: string[] } {
  const paths = [root];
  const folders = lstat(root)?.isDirectory() ? [root] : [];
  for (const folder of folders) {
    const prefix = join(folder, sep);
    for (const entry of workspace.isDisposable(folder) ? [] : listEntries(folder)) {
      if (paths.push(prefix + entry.name) > limit) return { paths, folders };
      if (entry.isDirectory()) folders.push(prefix + entry.name);
    }
  }
  return { paths, folders };
}

/**
 * A path and all that is below it, parents first, leaving out what is disposable. Symlinks are not followed.
 * Names are cheap and `entries` are not, so they are only looked at once they are asked for.
 * `files` counts the names that are no folders.
 */
export function filesBelow(root: string, workspace: Workspace, limit = 20_000): Below & { readonly files: number } {
  const { paths, folders } = namesBelow(root, workspace, limit);
  const entries = lazy(() =>
    paths.flatMap((path) => {
      const stats = lstat(path);
      return stats && !workspace.isDisposable(path) ? { path, stats } : [];
    }),
  );
  return {
    files: paths.length - folders.length,
    complete: paths.length <= limit,
    get entries() {
      return entries();
    },
  };
}
