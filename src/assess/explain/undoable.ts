import { type Touch, type Undo, weightOf } from "../../protocol/explanation.ts";
import { wordSet } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";

/** What lies outside the files, where no snapshot reaches. */
const BEYOND_UNDO: ReadonlySet<Touch["kind"]> = new Set([
  "delete-everything",
  "destroy",
  "outward",
  "kill",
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

/** Whether `pawl undo` could take a call back. It asks the planner that makes the copies, and promises no more. */
export function undoOf(call: ProposedCall, touches: readonly Touch[]): Undo {
  const { files, failure } = call.snapshotPlan();
  if (failure()) return "no";
  const beyond = touches.filter(({ kind }) => BEYOND_UNDO.has(kind));
  const isUnsure = touches.some((touch) => weightOf(touch) === "unknown" || touch.kind === "delete-unknown");
  const losesNoFile = touches.every(({ kind }) => !/^(?:delete|discard|overwrite|edit|append)$/.test(kind));
  const changesFiles =
    (files.length > 0 && !losesNoFile) || touches.some((touch) => touch.kind === "delete" && touch.files > 0);
  if (changesFiles) return !beyond.every(losesNothing) || isUnsure ? "partly" : "yes";
  if (!beyond.every(losesNothing)) return "no";
  return isUnsure ? "unknown" : beyond.length > 0 ? "harmless" : "needless";
}
