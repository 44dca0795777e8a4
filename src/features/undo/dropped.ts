// Branches and stash entries that went during a call, and took work with them. Undo never writes to git, so it names the command.
import { join } from "node:path";
import { factsNamed } from "../../records/journal/facts.ts";
import { JournalReader } from "../../records/journal/reader.ts";
import { lstat } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { shellQuote } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import { isAdrift, unreachable } from "../../workspace/git/adrift.ts";
import { Repository } from "../../workspace/git/repository.ts";
import { BRANCHES, STASH } from "../../workspace/git/tips.ts";
import type { Moment } from "../../workspace/recorder/moment.ts";
import type { Dropped, Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { Observer } from "./observe.ts";
import { LIVE_MS, type OpenCall } from "./open-calls.ts";

/** Each takes a dozen questions to git, while the call's reply waits. */
const MAX_CHECKED = 20;

/** The refs that a call named, and those named by any agent's calls that ended while it ran. The guard has judged them. */
function judgedDrops({ at, drops = [] }: OpenCall, { state }: Place): string[] {
  const [start, earliest] = [new Date(at).toISOString(), new Date(at - LIVE_MS).toISOString()];
  const records = new JournalReader(state).latest(
    Infinity,
    (record) => (record.point === "afterToolCall" ? record.at >= start : factsNamed(record, "drops").length > 0),
    earliest,
  );
  const ended = new Set(
    records.flatMap(({ point, session, call }) => (point === "afterToolCall" ? `${session} ${call}` : [])),
  );
  const run = records.filter(({ session, call }) => ended.has(`${session} ${call}`));
  return [...drops, ...run.flatMap((record) => factsNamed(record, "drops"))];
}

export function droppedDuring(call: OpenCall, moments: readonly Moment[], { look, place }: Observer): Dropped[] {
  const judged = lazy(() => judgedDrops(call, place));
  const dropped = moments.flatMap((before) =>
    before.repositories.flatMap(({ root, tips }): Dropped[] => {
      const now = look(before.root).repositories.find((each) => each.root === root)?.tips;
      if (!tips || !now) return [];
      const names = new Set(now.all.map(({ branch, commit }) => branch ?? commit));
      const gone = tips.all
        .filter(({ branch, commit }) => !names.has(branch ?? commit))
        .filter(({ branch }) => !judged().includes(branch === undefined ? STASH : BRANCHES + branch));
      const repository = new Repository(root, place);
      return unreachable(gone, repository).flatMap((tip, index) => {
        if (index >= MAX_CHECKED) return { ...tip, root, isUnchecked: true };
        return isAdrift(tip, repository) ? { ...tip, root } : [];
      });
    }),
  );
  // Work trees share their branches and their stash.
  return [...new Map(dropped.map((each) => [`${each.branch} ${each.commit}`, each])).values()];
}

/** Those that are known to have taken work with them, which nobody has brought back. */
export const stillDropped = ({ dropped = [] }: Snapshot, place: Place): Dropped[] =>
  dropped.filter((each) => {
    const repository = new Repository(each.root, place);
    if (each.isUnchecked || !lstat(join(each.root, ".git"))) return false;
    return unreachable([each], repository).some((tip) => isAdrift(tip, repository));
  });

/** The command that gives it a name again; `undefined` once git has pruned the commit. */
export function revivalOf({ root, commit, branch }: Dropped, place: Place): string | undefined {
  const [repository, id] = [new Repository(root, place), commit.slice(0, 12)];
  if (!repository.commitOf(commit)) return undefined;
  const name = branch && repository.commitOf(BRANCHES + branch) ? `${branch}-${id}` : branch;
  const words = name === undefined ? ["stash", "store", "-m", "recovered"] : ["branch", name];
  return ["git", "-C", root, ...words, id].map(shellQuote).join(" ");
}
