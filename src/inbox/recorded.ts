// What the recorder has of each call and turn. The journal names at most twenty files of a call, and has no diffs.
import { RULE_IDS } from "../assess/rules/index.ts";
import { pathsIn, standingRestores } from "../features/undo/history.ts";
import { lostIn } from "../features/undo/notices.ts";
import { changesIn, diffOf, type FileChange } from "../features/undo/turn-changes.ts";
import { loadConfig } from "../system/config/load.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { remembered } from "../system/remembered.ts";
import type { Snapshot } from "../workspace/recorder/snapshot.ts";
import { Snapshots } from "../workspace/recorder/snapshots.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { ChangedFile, FileDiff, Loss, Work } from "./api.ts";

interface Known {
  readonly file: string;
  /** The snapshot, without its changes. */
  readonly head: Snapshot;
  readonly paths: readonly string[];
  readonly lost: readonly string[];
}

const FILES_AT_FIRST = 5;
const TURNS_CACHED = 100;

export class Recorded {
  readonly #place: Place;
  readonly #store: Snapshots;
  /** By id, newest first. */
  #known = new Map<string, Known>();
  /** By the ids of a turn's calls. Working one out starts git. */
  readonly #changeSlots = remembered<{ changes?: readonly FileChange[] }>(TURNS_CACHED, () => ({}));

  constructor(place: Place) {
    this.#place = place;
    this.#store = new Snapshots(place.state);
  }

  /** Reads the snapshots that are new, and forgets those that are no longer kept. */
  refresh(): void {
    const finished = [...this.#known.values()].filter(({ head }) => !head.isUnfinished);
    const byFile = new Map(finished.map((known) => [known.file, known]));
    const all = this.#store.files().flatMap(({ file }) => byFile.get(file) ?? this.#read(file) ?? []);
    this.#known = new Map(all.map((known) => [known.head.id, known]));
  }

  /** The files that a call changed. */
  pathsOf(id = ""): readonly string[] {
    const known = this.#known.get(id);
    return known?.head.kind === "call" ? known.paths : [];
  }

  /** What a turn did, by the id of its checkpoint or of one of its calls; `undefined` if it is not on record. */
  workOf(id = ""): Work | undefined {
    if (!this.#known.has(id)) return undefined;
    const files = this.filesOf(id);
    const heads = [...this.#known.values()].map(({ head }) => head);
    const restores = standingRestores(heads).flatMap(({ restored, isUnfinished }) => (!isUnfinished && restored) || []);
    const isRestored = (call: Snapshot, paths: readonly string[]): boolean => {
      const settled = new Set(restores.flatMap((each) => (each.calls.includes(call.id) ? each.paths : [])));
      return paths.every((path) => settled.has(path));
    };
    return {
      files: files.slice(0, FILES_AT_FIRST),
      fileCount: files.length,
      losses: this.#lossesOf(id, isRestored),
      isTakenBack: files.length > 0 && this.#callsOf(id).every(({ head, paths }) => isRestored(head, paths)),
    };
  }

  filesOf(id: string): ChangedFile[] {
    const place = this.#placeOf(id);
    return this.#changesOf(id).map(({ path, change, doubt }) => ({ path: displayPath(path, place), change, doubt }));
  }

  /** `path` is as `filesOf` gave it. */
  diffOf(id: string, path: string): FileDiff | undefined {
    const place = this.#placeOf(id);
    const change = this.#changesOf(id).find((each) => displayPath(each.path, place) === path);
    return change && diffOf(change, this.#workspaceOf(id));
  }

  #read(file: string): Known | undefined {
    const snapshot = this.#store.read(file);
    if (!snapshot) return undefined;
    const lost = lostIn(snapshot).map(({ path }) => path);
    return { file, head: { ...snapshot, changes: [], copies: undefined }, paths: pathsIn(snapshot), lost };
  }

  #placeOf(id: string): Place {
    const project = this.#known.get(id)?.head.project ?? this.#place.project;
    return { ...this.#place, project, cwd: project };
  }

  #workspaceOf(id: string): Workspace {
    const place = this.#placeOf(id);
    return new Workspace(place, loadConfig(place, RULE_IDS).config.rules);
  }

  #callsOf(id: string): Known[] {
    const turn = this.#known.get(id)?.head.turn ?? id;
    return [...this.#known.values()].filter(({ head }) => head.kind === "call" && head.turn === turn);
  }

  #changesOf(id: string): readonly FileChange[] {
    const known = this.#callsOf(id);
    if (known.length === 0) return [];
    const slot = this.#changeSlots(known.map(({ head }) => head.id).join());
    slot.changes ??= changesIn(
      { calls: known.flatMap(({ file }) => this.#store.read(file) ?? []) },
      this.#workspaceOf(id),
    );
    return slot.changes;
  }

  #lossesOf(id: string, isRestored: (call: Snapshot, paths: readonly string[]) => boolean): Loss[] {
    const losing = this.#callsOf(id).filter(({ lost }) => lost.length > 0);
    const place = this.#placeOf(id);
    return losing.reverse().map(({ head, lost }) => ({
      snapshot: head.id,
      call: head.label,
      files: lost.slice(0, FILES_AT_FIRST).map((path) => displayPath(path, place)),
      fileCount: lost.length,
      isUndone: isRestored(head, lost),
    }));
  }
}
