import { join } from "node:path";
import { recordingFailure } from "../../system/failures.ts";
import { sessionDir } from "../../system/session.ts";
import { readRecords } from "../../system/store.ts";
import { digestOf, sha256 } from "../../workspace/digest.ts";
import type { Scene } from "../scene.ts";

export interface Version {
  readonly path: string;
  readonly digest: string;
}

/** A call left these bytes at this path. `bases` are what it overwrote, built on or moved there. */
export interface Written extends Version {
  readonly v: 1;
  readonly type: "written";
  readonly agent?: string;
  readonly bases: readonly Version[];
}

/** The person spoke, so whatever was written before has been handed over. */
export interface Turn {
  readonly v: 1;
  readonly type: "turn";
}

export const ledgerOf = ({ place, session }: Scene): string =>
  join(sessionDir(place.state, session), "ownership.jsonl");

/** Whose work a file holds, from the point of view of the agent that is calling. */
export class Ownership {
  readonly #scene: Scene;
  readonly #written = new Map<string, { readonly record: Written; readonly index: number }[]>();
  #turnStart = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
    // Without a ledger everything is the person's, which is the safe answer.
    const records =
      recordingFailure(scene.place.state, "ownership", () => readRecords<Written | Turn>(ledgerOf(scene), 1)) ?? [];
    for (const [index, record] of records.entries()) {
      if (record.type === "turn") this.#turnStart = index;
      else if (record.agent === scene.session.agent)
        this.#written.set(record.path, [...(this.#written.get(record.path) ?? []), { record, index }]);
    }
  }

  /** The agent's only if its calls wrote the present bytes, and nobody else's uncommitted work lay beneath. */
  of(path: string): "person" | "agent" | "handed-over" {
    const digest = this.#written.has(path) ? digestOf(path) : undefined;
    const began = digest === undefined ? undefined : this.#beganAt({ path, digest }, Infinity);
    if (began === undefined) return "person";
    return began < this.#turnStart ? "handed-over" : "agent";
  }

  /** Where in the ledger the agent's uncommitted work on this version began; `undefined` if it is not all the agent's. */
  #beganAt({ path, digest }: Version, before: number): number | undefined {
    const found = this.#written.get(path)?.findLast(({ record, index }) => index < before && record.digest === digest);
    if (!found) return undefined;
    let began = found.index;
    for (const base of found.record.bases.filter((each) => !this.#isCommitted(each))) {
      const earlier = this.#beganAt(base, found.index);
      if (earlier === undefined) return undefined;
      began = Math.min(began, earlier);
    }
    return began;
  }

  readonly #committed = new Map<string, readonly string[]>();

  #isCommitted({ path, digest }: Version): boolean {
    if (!this.#committed.has(path)) {
      const bytes = this.#scene.workspace.repositoryAt(path)?.committed(path);
      // Git may check a text file out with other line endings than it stores.
      const forms = bytes ? [bytes, Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1")] : [];
      this.#committed.set(path, [...forms, ""].map(sha256));
    }
    return this.#committed.get(path)?.includes(digest) ?? false;
  }
}
