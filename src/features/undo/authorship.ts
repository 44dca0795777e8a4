import { join, relative } from "node:path";
import { keptShare } from "../../assess/losses.ts";
import { type Content, PUT_AWAY, type Written } from "../../records/ledger.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import { type Change, contentIdOf, isNothing, isSameVersion } from "../../workspace/recorder/version.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { originsOf } from "./moves.ts";
import type { OpenCall } from "./open-calls.ts";
import { SavedInGit } from "./saved-in-git.ts";

/** Past this many, the files of one call count as the person's. */
const MAX_FILES = 5000;

/** What a change wrote over. */
function baseOf({ path, before }: Change): Content[] {
  const digest = isNothing(before) ? undefined : contentIdOf(before);
  return digest ? [{ path, digest }] : [];
}

/** Whether nothing is left of a file that was lost. That has been told, and need not be again each time it is made anew. */
function isWipedOut({ before, after, harm }: Change, objects: Objects): boolean {
  const [text, later] = harm === "lost" ? [before, after].map((version) => objects.textOf(version)) : [];
  return harm === "lost" && (text === undefined || later === undefined || keptShare(text, later, "") === 0);
}

/** The ledger's records of the files that a call surely wrote. Work that was built on, moved, packed or unstashed stays its author's. */
export function writtenBy(call: OpenCall, changes: readonly Change[], workspace: Workspace): Written[] {
  const objects = new Objects(workspace.place.state);
  const origins = originsOf(changes, objects);
  const named = new Set(call.named);
  const isNamed = (path: string): boolean => ancestors(path).some((each) => named.has(each));
  const gone = new Map(changes.flatMap((change) => (change.after.type === "absent" ? [[change.path, change]] : [])));
  const keptIn = (path: string): Change[] =>
    call.keeps.flatMap(({ path: from, holder }) => {
      if (holder === path) return [...gone.values()].filter((each) => isWithin(each.path, from));
      return (isWithin(path, holder) && gone.get(join(from, relative(holder, path)))) || [];
    });

  const own = changes
    .filter(({ doubt, before, after }) => !doubt && after.type !== "committed" && !isSameVersion(before, after))
    .slice(0, MAX_FILES);
  const unnamed = own.filter(({ path }) => !isNamed(path));
  const git = new SavedInGit(call.at, [], [], workspace);
  const fromGit = git.broughtByGit(unnamed);
  const { agent } = call.session;
  const moved = new Set(origins.values());
  const isStashed = ({ path, before }: Change): boolean => call.moments.length > 0 && git.isInNewCommit(before, path);
  const putAway = changes
    .filter((change) => change.before.type === "file" && !change.harm && !moved.has(change))
    .filter((change) => change.after.type === "absent" || isStashed(change))
    .map(
      (change): Written => ({
        v: 1,
        type: "written",
        agent,
        path: change.path,
        digest: PUT_AWAY,
        bases: baseOf(change),
      }),
    );
  if (call.unstashes) return putAway;
  const away = new Set(putAway.map(({ path }) => path));
  const written = own.flatMap((change): Written[] => {
    const { path, after } = change;
    const digest = contentIdOf(after);
    if (!digest || fromGit.has(change) || away.has(path)) return [];
    const beneath = !isNamed(path) && isWipedOut(change, objects) ? [] : [change];
    const bases = [...new Set([beneath, origins.get(change) ?? [], keptIn(path)].flat())].flatMap(baseOf);
    return [
      {
        v: 1,
        type: "written",
        agent,
        path,
        digest,
        bases,
        ...(!isNamed(path) && { generated: true }),
      },
    ];
  });
  return [...putAway, ...written];
}
