import type { Effect } from "../../effects/effect.ts";
import type { Caller } from "../../protocol/caller.ts";
import { type Touch, type Undo, weightOf } from "../../protocol/explanation.ts";
import { lstat } from "../../system/files.ts";
import { wordSet } from "../../system/values.ts";
import { latestCheckpoint } from "../../workspace/snapshots/checkpoint.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import type { ProposedCall } from "../proposed-call.ts";

/** What lies outside the files, where no snapshot reaches. */
const BEYOND_UNDO: ReadonlySet<Touch["kind"]> = new Set([
  "delete-everything",
  "destroy",
  "table",
  "drop-ref",
  "drop-stash",
  "purge-history",
  "push",
  "force-push",
  "delete-remote",
  "commit",
  "amend",
  "branch",
  "git",
  "operation",
  "packages",
  "disclose",
  "chmod",
  "move",
]);

const ADDING_VERBS = wordSet("add clone fetch init");

const KEEPING_OPERATIONS = wordSet(
  "stage stash unstash switch check-out create-branch create-tag merge cherry-pick revert",
);

function losesNothing(touch: Touch): boolean {
  if (touch.kind === "operation") return KEEPING_OPERATIONS.has(touch.operation);
  return touch.kind === "git" ? ADDING_VERBS.has(touch.verb) : /^(?:commit|branch|move)$/.test(touch.kind);
}

function forEdits(effects: readonly Effect[], { workspace, place, session }: Caller): Undo {
  const edited = effects.flatMap((effect) =>
    effect.kind === "write" && lstat(effect.path) && !workspace.isDisposable(effect.path) ? effect.path : [],
  );
  if (edited.length === 0) return "needless";
  const unsaved = edited.filter((path) => findUnsaved(workspace, path).files.length > 0);
  if (unsaved.length === 0) return "git";
  const kept = new Set(latestCheckpoint(place, session)?.entries.map(({ path }) => path));
  return unsaved.every((path) => kept.has(path)) ? "checkpoint" : "no";
}

/** Whether `pawl undo` could take a call back. It asks the planner that takes the snapshots, and promises no more. */
export function undoOf(call: ProposedCall, touches: readonly Touch[]): Undo {
  const { files, failure } = call.snapshotPlan();
  const beyond = touches.filter(({ kind }) => BEYOND_UNDO.has(kind));
  const isUnsure = touches.some((touch) => weightOf(touch) === "unknown" || touch.kind === "delete-unknown");
  const edits = (): Undo => {
    const copied = new Set(files.map(({ path }) => path));
    const others = call.effectsOfKind("write").filter(({ path }) => !copied.has(path));
    return forEdits(others, call);
  };
  if (failure) return "no";
  if (files.length > 0) return beyond.length > 0 || isUnsure || edits() !== "needless" ? "partly" : "yes";
  if (!beyond.every(losesNothing)) return "no";
  if (isUnsure) return "unknown";
  // Files that were too many to copy, and are all committed.
  const rest = touches.some((touch) => touch.kind === "delete" && touch.files > 0) ? "git" : edits();
  if (beyond.length === 0) return rest;
  return rest === "needless" ? "harmless" : "no";
}
