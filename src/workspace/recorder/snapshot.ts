import type { Tip } from "../git/tips.ts";
import type { MomentId } from "./moment.ts";
import type { Change, Version } from "./version.ts";

/** A branch or a stash entry that went, from the repository at `root`. */
export interface Dropped extends Tip {
  readonly root: string;
  /** So many went at once that Pawl did not look for this one's work elsewhere. */
  readonly isUnchecked?: boolean;
}

/** One entry in a project's history. Paths are absolute, and the content of files is in the object store. */
export interface Snapshot {
  readonly v: 2;
  readonly id: string;
  readonly at: string;
  /** What a tool call changed, the start of a turn, or what a restore changed. */
  readonly kind: "call" | "checkpoint" | "undo";
  readonly project: string;
  /** The command, the prompt, or what was restored. It holds no secret. */
  readonly label: string;
  readonly changes: readonly Change[];
  /** Of a call: the id of its turn's checkpoint, or one that stands for a session that sent no prompt. */
  readonly turn?: string;
  /** Of a call: those that took work with them. */
  readonly dropped?: readonly Dropped[];
  /** Of a checkpoint: the work tree when the person spoke. */
  readonly moment?: MomentId;
  /** Of a restore: the id that it went by, the calls that it took back, and the paths that it dealt with, changed or not. */
  readonly restored?: { readonly id: string; readonly calls: readonly string[]; readonly paths: readonly string[] };
  /** Of a restore: it was begun, and not all of its changes may have been made. */
  readonly isUnfinished?: boolean;
  /** Of a snapshot of format 1: how some paths were, with no word of what became of them. */
  readonly copies?: readonly (readonly [path: string, version: Version])[];
  /** Of a checkpoint of format 1: its work tree and commit, from which `copies` differed. */
  readonly base?: { readonly root: string; readonly head?: string };
}
