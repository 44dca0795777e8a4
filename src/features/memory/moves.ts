// Memories are filed under their repository's path, and go with it when its folder is renamed or moved.
import fs from "node:fs";
import { join } from "node:path";
import { expecting, MISSING } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { dirFor, memoryDir, repositoryAt } from "./scope.ts";

interface LastSeen {
  readonly v: 1;
  readonly root: string;
}

/** A move within one disk keeps both parts, and a copy or a clone has others. An inode alone is given out again. */
function markOf(root: string): string | undefined {
  const stats = lstat(join(root, ".git"));
  return stats?.birthtimeMs ? `${stats.ino}-${stats.birthtimeMs}` : undefined;
}

/** Notes where the project's repository is, and fetches its memories from where it last was. */
export function followMove({ project, home, state }: Place): void {
  const root = repositoryAt(project, home);
  const mark = root && markOf(root);
  if (!root || !mark) return;
  const file = join(memoryDir(state), "places", `${mark}.json`);
  const last = readDocument<LastSeen>(file, 1)?.root;
  // A repository that is mounted in two places has not moved.
  if (last !== undefined && markOf(last) === mark) return;
  if (last !== undefined && !lstat(dirFor(state, root)))
    expecting(MISSING, () => fs.renameSync(dirFor(state, last), dirFor(state, root)));
  writeDocument<LastSeen>(file, { v: 1, root });
}
