// All that a call would touch, file by file, where its explanation only has room for a count.

import { touchesOf } from "../../assess/explain/touches.ts";
import { destructions, isBeyondWalking, isWhollyKept } from "../../assess/losses.ts";
import type { ProposedCall } from "../../assess/proposed-call.ts";
import type { EffectOf } from "../../effects/effect.ts";
import type { Explanation, Touch } from "../../protocol/explanation.ts";
import { FATES, type Fate, type Listing } from "../../records/requests/request.ts";
import { lstat } from "../../system/files.ts";
import { displayPath } from "../../system/paths.ts";
import { oneLine } from "../../system/text.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import { filesBelow } from "../../workspace/walk.ts";

const MAX_PATH = 1000;

const depthOf = ({ path }: { path: string }): number => path.split(/[\\/]/).length;

const standsForFiles = (touch: Touch): boolean =>
  touch.kind === "delete-unknown" ||
  touch.kind === "unreadable" ||
  ((touch.kind === "delete" || touch.kind === "discard") && (touch.files > 1 || touch.path.endsWith("/")));

function filesOf(call: ProposedCall): { fates: Map<string, Fate>; isComplete: boolean } {
  const { workspace, place } = call;
  const fates = new Map<string, Fate>();
  let isComplete = true;
  const note = (fate: Fate, found: readonly { path: string }[], complete = true): void => {
    for (const { path } of found) if (!fates.has(path)) fates.set(path, fate);
    isComplete &&= complete;
  };
  const noteDeletion = (effect: EffectOf<"delete">, isKept: boolean): void => {
    const { path, states } = effect;
    if (isBeyondWalking(effect, place)) return note("delete", [effect], false);
    if (!states && workspace.isDisposable(path)) return note("delete", [effect]);
    const unsaved = findUnsaved(workspace, path, states);
    note(isKept ? "move" : "lose", unsaved.files, unsaved.complete);
    if (states) return;
    const { entries, complete } = filesBelow(path, workspace);
    const files = entries.filter(({ stats }) => !stats.isDirectory());
    note(isKept ? "move" : "delete", files, complete);
  };

  for (const { effect, keeps } of destructions(call.effects()))
    if (effect.kind === "delete") noteDeletion(effect, isWhollyKept(effect.path, keeps));
  for (const effect of call.effectsOfKind("write", "chmod")) note(lstat(effect.path) ? "change" : "create", [effect]);
  for (const { path = place.project } of call.effectsOfKind("delete-unknown")) {
    const { files, complete } = findUnsaved(workspace, path);
    note("risk", files, complete);
  }
  return { fates, isComplete };
}

/** `undefined` if the explanation leaves nothing out. Its texts are masked and safe to show. */
export function listingOf(call: ProposedCall, { touches, more }: Explanation): Listing | undefined {
  if (!more && !touches.some(standsForFiles)) return undefined;
  const { fates, isComplete } = filesOf(call);
  const shown = (path: string): string => oneLine(call.workspace.secrets.mask(displayPath(path, call.place)), MAX_PATH);
  const files = [...fates]
    .map(([path, fate]) => ({ path: shown(path), fate }))
    // The few files at the top of the project are not to be buried under the many in one folder.
    .sort(
      (a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate) || depthOf(a) - depthOf(b) || (a.path < b.path ? -1 : 1),
    );
  const rest = more ? touchesOf(call) : [];
  return files.length + rest.length > 0 ? { v: 1, files, touches: rest, isComplete } : undefined;
}
