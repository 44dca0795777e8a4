import { join } from "node:path";
import type { Effect, EffectOf } from "../effects/effect.ts";
import { destroys, withKeeps } from "../effects/readings.ts";
import type { Caller } from "../protocol/caller.ts";
import { isWithin } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import type { Repository } from "../workspace/git/repository.ts";
import { peekText } from "../workspace/peek-text.ts";
import { isSystemPath } from "../workspace/system-paths.ts";
import { findUnsaved, type UnsavedFile } from "../workspace/unsaved.ts";
import type { Ownership } from "./ownership.ts";

type Destruction = EffectOf<"delete" | "write">;

/** What one effect would destroy that is not the agent's own and has no other copy. */
export interface Loss {
  readonly effect: Destruction;
  readonly files: readonly UnsavedFile[];
  readonly histories: readonly Repository[];
  /** False when there may be more than could be looked at. */
  readonly complete: boolean;
}

/** A rewrite that keeps this much of a file's uncommitted words is an edit. */
const KEPT_SHARE = 0.8;

type Keep = EffectOf<"keep">;

/** A lock file is made again by the next install, unless a commit depends on it. */
const LOCK_FILE =
  /[\\/](?:package-lock\.json|pnpm-lock\.yaml|(?:yarn|bun|Cargo|poetry|uv|Gemfile|composer)\.lockb?|go\.sum)$/;

export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);

/** Whether all that is at a path has been moved or copied. */
export const isWhollyKept = (path: string, keeps: readonly Keep[]): boolean =>
  keeps.some((keep) => !keep.states && keep.except.length === 0 && isWithin(path, keep.path));

/** Each delete and overwrite, with the copies that are sure to exist when it happens. */
export function* destructions(effects: readonly Effect[]): Generator<{ effect: Destruction; keeps: readonly Keep[] }> {
  for (const { effect, keeps } of withKeeps(effects)) if (destroys(effect)) yield { effect, keeps: keeps() };
}

/** Deleting the home folder or the system's has rules of its own, which need no walk. */
export const isBeyondWalking = (effect: Destruction, place: Place): boolean =>
  !("states" in effect && effect.states) && (isWithin(place.home, effect.path) || isSystemPath(effect.path, place));

export function findLosses(caller: Caller, effects: readonly Effect[], ownership: () => Ownership): Loss[] {
  const { workspace, place } = caller;
  // Beside the loss of the whole home folder, listing the rest would only take time.
  if (effects.some((effect) => effect.kind === "delete" && !effect.states && isWithin(place.home, effect.path)))
    return [];

  const counted = new Set<string>();
  const losses: Loss[] = [];

  for (const { effect, keeps } of destructions(effects)) {
    if (isBeyondWalking(effect, place) || isWhollyKept(effect.path, keeps)) continue;

    const isSweeping = effect.kind === "delete" && effect.sweeping === true;
    const isLost = (file: UnsavedFile): boolean => {
      if (counted.has(file.path) || !holdsWork(file)) return false;
      if (keeps.some((keep) => covers(keep, file)) || keepsTheWork(effect, file, caller)) return false;
      const owner = ownership().of(file.path);
      return owner === "person" || (owner === "handed-over" && isSweeping);
    };
    const unsaved = findUnsaved(workspace, effect.path, effect.kind === "delete" ? effect.states : undefined);
    const files = unsaved.files.filter(isLost);
    const histories = unsaved.histories.filter(({ root }) => !isWhollyKept(join(root, ".git"), keeps));
    for (const { path } of files) counted.add(path);
    if (files.length + histories.length > 0 || !unsaved.complete)
      losses.push({ effect, files, histories, complete: unsaved.complete });
  }
  return losses;
}

function holdsWork({ path, stats, states }: UnsavedFile): boolean {
  if (!stats.isFile() || stats.size === 0 || (states.includes("untracked") && isLockFile(path))) return false;
  // Until somebody resolves a conflict, the file holds only what the two commits do.
  return !states.includes("conflicted") || !/^<{7} /m.test(peekText(path) ?? "<<<<<<< binary");
}

function covers({ path, states, except }: Keep, file: UnsavedFile): boolean {
  if (!isWithin(file.path, path) || except.some((gap) => isWithin(file.path, gap))) return false;
  // Of a file that is both staged and changed again, what is on disk is the later change.
  const state = file.states.includes("modified") ? "modified" : file.states[0];
  return !states || (state !== undefined && states.includes(state));
}

const trimmedLines = (text: string): string[] => text.split("\n").map((line) => line.trim());

/**
 * The share of a text's uncommitted words that a later text still has; 1 if it had none.
 * It compares words and not lines, so that reformatting or extending a line loses nothing.
 */
export function keptShare(text: string, later: string, committedText: string): number {
  const committed = new Set(trimmedLines(committedText));
  const newWords = (whole: string): Set<string> =>
    new Set(
      trimmedLines(whole).flatMap((line) =>
        committed.has(line) ? [] : (line.match(/[\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*/gu) ?? [line]),
      ),
    );
  const [before, after] = [newWords(text), newWords(later)];
  return before.size === 0 ? 1 : [...before].filter((word) => after.has(word)).length / before.size;
}

function keepsTheWork(effect: Destruction, { path }: UnsavedFile, { workspace }: Caller): boolean {
  if (effect.kind !== "write" || effect.text === undefined || effect.path !== path) return false;
  const current = peekText(path);
  if (current === undefined || current.includes("\0")) return false;
  const committed = workspace.repositoryAt(path)?.committed(path)?.toString() ?? "";
  return keptShare(current, effect.text, committed) >= (workspace.secrets.isSecretFile(path) ? 1 : KEPT_SHARE);
}
