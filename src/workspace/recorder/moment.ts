// A work tree at one moment: the commits that it stood on, and every file that git could not give back as it was.
import fs from "node:fs";
import { join } from "node:path";
import { expecting, MISSING } from "../../system/expected.ts";
import { fileNameFor } from "../../system/paths.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { Tips } from "../git/tips.ts";
import { type Content, DAMAGED, Objects } from "./objects.ts";
import type { FileVersion, Version } from "./version.ts";

/** A `converted` file is as committed, but a filter or its line ends make it other than git's blob. */
export type Standing = "tracked" | "untracked" | "ignored" | "converted";

export interface Entry {
  readonly standing: Standing;
  readonly version: Version;
}

/** What takes a pass over the whole index to find out. It holds while the index has this `stamp`. */
export interface IndexNotes {
  readonly stamp: string;
  /** Marked `assume-unchanged` or `skip-worktree`, so `git status` says nothing of them. */
  readonly overlooked: readonly string[];
  readonly converted: readonly string[];
}

/** The tree's own repository, a submodule, or one that lies inside it. */
export interface RepositoryState {
  readonly root: string;
  readonly head?: string;
  readonly isIgnored?: boolean;
  readonly index?: IndexNotes;
  readonly tips?: Tips;
}

export interface Moment {
  readonly root: string;
  /** When the look began. */
  readonly at: number;
  readonly repositories: readonly RepositoryState[];
  /** By absolute path. A file with no entry was as committed, absent or disposable. */
  readonly entries: ReadonlyMap<string, Entry>;
  /** What the index held of files that had been changed again. */
  readonly staged: ReadonlyMap<string, FileVersion>;
}

/** Names a stored moment. */
export interface MomentId extends Content {
  readonly at: number;
}

export interface StoredMoment extends Moment {
  readonly id: MomentId;
}

interface Stored extends Pick<Moment, "root" | "repositories"> {
  readonly v: 1;
  readonly entries: readonly [string, Entry][];
  readonly staged: readonly [string, FileVersion][];
}

/** The time is no part of what is stored, so an unchanged tree takes no more room. */
export function saveMoment(state: string, moment: Moment): StoredMoment {
  const { root, at, repositories, entries, staged } = moment;
  const stored: Stored = { v: 1, root, repositories, entries: [...entries], staged: [...staged] };
  return { ...moment, id: { ...new Objects(state).putBytes(Buffer.from(JSON.stringify(stored))), at } };
}

/** `undefined` if it is no longer kept. */
export function loadMoment(state: string, id: MomentId | undefined): StoredMoment | undefined {
  const bytes = id && expecting(DAMAGED, () => new Objects(state).bytesOf(id));
  const stored = bytes && (JSON.parse(bytes.toString()) as Stored);
  if (!id || stored?.v !== 1) return undefined;
  return { ...stored, id, at: id.at, entries: new Map(stored.entries), staged: new Map(stored.staged) };
}

/** Keeps a moment, and the files in it, from being swept away. */
export interface Pin {
  readonly v: 1;
  readonly moment: MomentId;
  /** Work that has not been checked yet is compared with it, so it is no routine state. */
  readonly isAwaited?: boolean;
}

export const pinsFolder = (state: string): string => join(state, "moments");

const pinFile = (state: string, name: string): string => join(pinsFolder(state), `${fileNameFor(name)}.json`);

/** A pin takes the place of an earlier one of the same name. */
export const pin = (state: string, moment: MomentId, name = moment.hash): void =>
  writeDocument<Pin>(pinFile(state, name), { v: 1, moment });

/** Makes a pin count as new, for far less than writing it again. Fails if it has gone. */
export function renewPin(state: string, name: string): boolean {
  const renew = (): boolean => {
    fs.utimesSync(pinFile(state, name), new Date(), new Date());
    return true;
  };
  return expecting(MISSING, renew) ?? false;
}

export const pinForCheck = (state: string, moment: MomentId): void =>
  writeDocument<Pin>(pinFile(state, `check ${moment.hash}`), { v: 1, moment, isAwaited: true });

export const pinned = (state: string, name: string): MomentId | undefined =>
  readDocument<Pin>(pinFile(state, name), 1)?.moment;
