// Takes one snapshot's change to one file back, on paper. A database and its side files count as one file.
import type { Place } from "../../system/place.ts";
import {
  ABSENT,
  type Doubt,
  isNothing,
  isSameVersion,
  type UnkeptVersion,
  type Version,
} from "../../workspace/recorder/version.ts";
import { withoutChange } from "./merge.ts";

/** A file's version, and for a database those of its side files after it. */
export type State = readonly [main: Version, ...sides: Version[]];

export interface Layer {
  readonly before: State;
  /** Without it, whatever is there gives way. */
  readonly after?: State;
  readonly isHarmed: boolean;
  readonly doubt?: Doubt;
}

export type Outcome =
  | { readonly kind: "taken-back" | "merged"; readonly state: State }
  | { readonly kind: "needless" }
  | { readonly kind: "conflict" }
  | { readonly kind: "uncertain"; readonly doubt: Doubt }
  | { readonly kind: "no-copy"; readonly version: UnkeptVersion };

/** An empty side file is as good as none. */
export const isSameState = (a: State, b: State): boolean =>
  a.every((each, index) => {
    const other = b[index] ?? ABSENT;
    return isSameVersion(each, other) || (index > 0 && isNothing(each) && isNothing(other));
  });

export function takeBack(now: State, { before, after, isHarmed, doubt }: Layer, place: Place): Outcome {
  if (isSameState(now, before)) return { kind: "needless" };
  if (doubt && !isHarmed) return { kind: "uncertain", doubt };
  const unkept = [...before, ...now].find((version) => version.type === "unkept");
  if (unkept) return { kind: "no-copy", version: unkept };
  if (!after || isSameState(now, after) || (isHarmed && isNothing(now[0])))
    return { kind: "taken-back", state: before };
  // Only a folder's mode can differ, and that is not worth a conflict.
  if (now[0].type === "folder" && [before[0], after[0]].some(({ type }) => type === "folder"))
    return { kind: "needless" };
  const merged = now.length === 1 ? withoutChange(now[0], after[0], before[0], place) : undefined;
  return merged ? { kind: "merged", state: [merged] } : { kind: "conflict" };
}
