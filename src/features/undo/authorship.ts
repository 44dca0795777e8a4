import type { Content, Written } from "../../records/ledger.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import { type Change, contentIdOf, isSameVersion } from "../../workspace/recorder/version.ts";
import { originsOf } from "./moves.ts";
import type { OpenCall } from "./open-calls.ts";

/** Past this many, the files of one call count as the person's. */
const MAX_FILES = 5000;

/** What a change wrote over, unless git has that. */
function baseOf({ path, before }: Change): Content[] {
  const digest = before.type === "committed" ? undefined : contentIdOf(before);
  return digest ? [{ path, digest }] : [];
}

/** The ledger's records of the files that a call surely wrote. Work that was built on, moved or packed stays its author's. */
export function writtenBy(call: OpenCall, changes: readonly Change[], objects: Objects): Written[] {
  const origins = originsOf(changes, objects);
  const named = new Set(call.named);
  const gone = changes.filter(({ after }) => after.type === "absent");
  const own = changes.filter(
    ({ doubt, before, after }) => !doubt && after.type !== "committed" && !isSameVersion(before, after),
  );
  return own.slice(0, MAX_FILES).flatMap((change): Written[] => {
    const { path, after, harm } = change;
    const digest = contentIdOf(after);
    if (!digest) return [];
    const packed = call.keeps.flatMap((keep) =>
      keep.holder === path ? gone.filter((each) => isWithin(each.path, keep.path)) : [],
    );
    const isNamed = ancestors(path).some((each) => named.has(each));
    // A program that has replaced a file has left nothing of what was there, and that loss has been told.
    const bases = [...(harm === "lost" && !isNamed ? [] : [change]), ...(origins.get(change) ?? []), ...packed].flatMap(
      baseOf,
    );
    return [
      { v: 1, type: "written", agent: call.session.agent, path, digest, bases, ...(!isNamed && { generated: true }) },
    ];
  });
}
