import type { Caller } from "../protocol/caller.ts";
import { ledgerOf, type PersonSpoke, type Version, type Written } from "../records/ledger.ts";
import { recordingFailure } from "../system/failures.ts";
import { readRecords } from "../system/store.ts";
import { digestOf, sha256 } from "../workspace/digest.ts";

/** Whose work a file holds, from the point of view of the agent that is calling. */
export class Ownership {
  readonly #caller: Caller;
  readonly #written = new Map<string, { readonly record: Written; readonly index: number }[]>();
  #turnStart = 0;

  constructor(caller: Caller) {
    this.#caller = caller;
    // Without a ledger everything is the person's, which is the safe answer.
    const records =
      recordingFailure(caller.place.state, "ownership", () =>
        readRecords<Written | PersonSpoke>(ledgerOf(caller), 1),
      ) ?? [];
    for (const [index, record] of records.entries()) {
      if (record.type === "turn") this.#turnStart = index;
      else if (record.agent === caller.session.agent)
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
      const bytes = this.#caller.workspace.repositoryAt(path)?.committed(path);
      // Git may check a text file out with other line endings than it stores.
      const forms = bytes ? [bytes, Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1")] : [];
      this.#committed.set(path, [...forms, ""].map(sha256));
    }
    return this.#committed.get(path)?.includes(digest) ?? false;
  }
}
