import crypto from "node:crypto";
import { join } from "node:path";
import { lstat, namesWhere, readText } from "../../system/files.ts";
import { parseJson } from "../../system/json.ts";
import { writeDocument } from "../../system/store.ts";
import { fromVersion1 } from "./migration.ts";
import type { Snapshot } from "./snapshot.ts";

export const newSnapshotId = (): string => crypto.randomBytes(4).toString("hex");

/** The snapshots of all projects. A file's name gives its time and its id, so few need to be read. */
export class Snapshots {
  /** The files that this store has passed over so far: damaged ones, and those of a later release. */
  readonly unreadable = new Set<string>();
  readonly #folder: string;

  constructor(state: string) {
    this.#folder = join(state, "snapshots");
  }

  /** Saving one again replaces it. */
  save(snapshot: Snapshot): Snapshot {
    writeDocument(this.fileOf(snapshot), snapshot);
    return snapshot;
  }

  fileOf({ at, id }: Pick<Snapshot, "at" | "id">): string {
    return join(this.#folder, `${Date.parse(at)}-${id}.json`);
  }

  /** Newest first, each read only when it is reached. */
  *all(since = 0): Generator<Snapshot> {
    for (const { file } of this.files(since)) {
      const snapshot = this.read(file);
      if (snapshot) yield snapshot;
    }
  }

  /** The snapshots whose id starts with some text. */
  find(start: string): Snapshot[] {
    return this.files().flatMap(({ file, id }) => (id.startsWith(start) && this.read(file)) || []);
  }

  /** Newest first. */
  files(since = 0): { file: string; time: number; id: string }[] {
    return namesWhere(this.#folder, (name) => name.endsWith(".json") && !(Number.parseInt(name, 10) < since))
      .sort()
      .reverse()
      .map((name) => ({
        file: join(this.#folder, name),
        time: Number.parseInt(name, 10),
        id: name.slice(name.indexOf("-") + 1),
      }));
  }

  read(file: string): Snapshot | undefined {
    const stored = lstat(file)?.isFile() ? (parseJson(readText(file) ?? "") as Snapshot | undefined) : undefined;
    const snapshot = stored?.v === 2 && Array.isArray(stored.changes) ? stored : fromVersion1(stored);
    if (!snapshot && lstat(file)) this.unreadable.add(file);
    return snapshot;
  }
}
