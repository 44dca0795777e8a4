// Memories are filed under their repository's path, and go with it when its folder is renamed or moved.
import fs from "node:fs";
import { join } from "node:path";
import { markOf } from "../../system/checkout.ts";
import { expecting, MISSING } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { appendRecords, readDocument, readRecords, writeDocument } from "../../system/store.ts";
import { dirFor, LOGS, memoryDir, repositoryAt } from "./scope.ts";

interface LastSeen {
  readonly v: 1;
  readonly root: string;
}

/** Adds to what is there. If another repository has been in the old place `since` some time, it keeps all, and what came later is its alone. */
function carry(from: string, to: string, since: Date | undefined): void {
  if (!since && !lstat(to)) return expecting(MISSING, () => fs.renameSync(from, to));
  for (const name of Object.values(LOGS)) {
    const all = readRecords<{ v: 1; at?: string }>(join(from, name), 1);
    const records = all.filter(({ at = "" }) => !since || at < since.toISOString());
    if (records.length > 0) appendRecords(join(to, name), ...records);
    if (!since) fs.rmSync(join(from, name), { force: true });
  }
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
  if (last !== undefined && last !== root)
    carry(dirFor(state, last), dirFor(state, root), lstat(join(last, ".git"))?.birthtime);
  writeDocument<LastSeen>(file, { v: 1, root });
}
