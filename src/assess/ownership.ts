import type { Caller } from "../protocol/caller.ts";
import { type Content, ledgerOf, type PersonSpoke, PUT_AWAY, type Written } from "../records/ledger.ts";
import { recordingFailure } from "../system/failures.ts";
import { lstat } from "../system/files.ts";
import { remembered } from "../system/remembered.ts";
import type { AgentSession } from "../system/session.ts";
import { readRecords } from "../system/store.ts";
import { digestOf, markOfFile, sha256 } from "../workspace/digest.ts";
import { filesAt, readBlobs } from "../workspace/git/files.ts";

type Viewpoint = Pick<Caller, "place" | "workspace"> & {
  readonly session: Pick<AgentSession, "host" | "id" | "agent">;
};

/** Git may check a text file out with other line endings than it stores. */
const formsOf = (bytes: Buffer | undefined): Buffer[] =>
  bytes ? [bytes, Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1")] : [];

interface Entry {
  readonly record: Written;
  /** Its place in the ledger. */
  readonly index: number;
}

/** Whose work a file holds, from the point of view of the agent that is calling. */
export class Ownership {
  readonly #caller: Viewpoint;
  readonly #written = new Map<string, Entry[]>();
  readonly #beginnings = new Map<Entry, number | undefined>();
  #turnStart = 0;

  constructor(caller: Viewpoint) {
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

  /** The agent's only if its calls wrote these bytes, by default the present ones, and nobody else's uncommitted work lay beneath. */
  of(path: string, digest = this.#presentDigest(path)): "person" | "agent" | "handed-over" {
    const began = digest === undefined ? undefined : this.#beganAt({ path, digest }, Infinity);
    if (began === undefined) return "person";
    return began < this.#turnStart ? "handed-over" : "agent";
  }

  /** Whether one of the agent's programs made all of this content. */
  isGenerated(path: string, digest: string): boolean {
    const writes = this.#written.get(path) ?? [];
    return this.of(path, digest) !== "person" && writes.every(({ record }) => record.generated);
  }

  /** The digest of what the agent last wrote to a path. */
  lastWritten(path: string): string | undefined {
    return this.#written.get(path)?.at(-1)?.record.digest;
  }

  /** A file that was too large to copy is on record by its mark. */
  #presentDigest(path: string): string | undefined {
    const last = this.lastWritten(path);
    const stats = last === undefined ? undefined : lstat(path);
    return stats && (last === markOfFile(stats) ? last : digestOf(path));
  }

  /** Where in the ledger the agent's uncommitted work on this version began; `undefined` if it is not all the agent's. */
  #beganAt({ path, digest }: Content, before: number): number | undefined {
    const found = this.#written.get(path)?.findLast(({ record, index }) => index < before && record.digest === digest);
    if (found && !this.#beginnings.has(found)) this.#beginnings.set(found, this.#beginningOf(found));
    return found && this.#beginnings.get(found);
  }

  #beginningOf(found: Entry): number | undefined {
    const { path } = found.record;
    let began = found.index;
    const previous = this.#written.get(path)?.findLast(({ index }) => index < found.index);
    const putAway = previous?.record.digest === PUT_AWAY ? [previous] : [];
    const bases = [found, ...putAway].flatMap(({ record, index }) => record.bases.map((base) => ({ base, index })));
    for (const { base, index } of bases.filter((each) => !this.#isCommitted(each.base))) {
      const earlier = this.#beganAt(base, index);
      if (earlier === undefined) return undefined;
      began = Math.min(began, earlier);
    }
    return began;
  }

  /** For each file of a repository that something was written over, the digests that its committed content goes by. */
  readonly #committedIn = remembered(Infinity, (root): ReadonlyMap<string, readonly string[]> => {
    const repository = this.#caller.workspace.repositoryAt(root);
    const bases = [...this.#written.values()].flat().flatMap(({ record }) => record.bases.map(({ path }) => path));
    const paths = new Set(bases.filter((path) => this.#caller.workspace.repositoryAt(path) === repository));
    const head = repository?.commitOf("HEAD");
    const files = repository ? [...filesAt(repository, head, [...paths])].filter(([path]) => paths.has(path)) : [];
    const blobs =
      repository &&
      readBlobs(
        repository,
        files.map(([, { blob }]) => blob),
      );
    return new Map(files.map(([path, { blob }]) => [path, [blob, ...formsOf(blobs?.get(blob)).map(sha256)]]));
  });

  #isCommitted({ path, digest }: Content): boolean {
    const root = this.#caller.workspace.repositoryAt(path)?.root;
    return (
      digest === sha256("") || (root !== undefined && this.#committedIn(root).get(path)?.includes(digest) === true)
    );
  }
}
