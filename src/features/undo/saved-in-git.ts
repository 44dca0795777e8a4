import { isWithin } from "../../system/paths.ts";
import { remembered } from "../../system/remembered.ts";
import { withLf } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import {
  blobId,
  blobSizes,
  filesAt,
  filesInIndex,
  type GitFile,
  objectsSince,
  readBlobs,
} from "../../workspace/git/files.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import type { Moment } from "../../workspace/recorder/moment.ts";
import { MEGABYTE, Objects } from "../../workspace/recorder/objects.ts";
import type { Change, Version } from "../../workspace/recorder/version.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const MAX_TEXT_BYTES = 8 * MEGABYTE;

interface History {
  readonly repository: Repository;
  /** The commit that the call began on. */
  readonly head: string | undefined;
  files(): ReadonlyMap<string, GitFile>;
  /** The committed bytes of the files that have changed and are still there. */
  blobs(): ReadonlyMap<string, Buffer>;
  newObjects(): ReadonlySet<string>;
}

/** What git has of the files that a call changed: in the commit that it began on, and in those that it made. */
export class SavedInGit {
  readonly #objects: Objects;
  readonly #historyAt: (path: string) => History | undefined;

  constructor(began: number, moments: readonly Moment[], changes: readonly Change[], workspace: Workspace) {
    this.#objects = new Objects(workspace.place.state);
    const historyOf = remembered(Infinity, (root): History => {
      const repository = workspace.repositoryAt(root) as Repository;
      const state = moments.flatMap(({ repositories }) => repositories).find((each) => each.root === root);
      const head = state && !state.head ? undefined : repository.commitOf(state?.head ?? "HEAD");
      const paths = changes.map(({ path }) => path).filter((path) => path !== root && isWithin(path, root));
      const files = lazy(() => filesAt(repository, head, paths));
      const edited = changes.filter(
        ({ before, after }) => before.type === "file" && before.size <= MAX_TEXT_BYTES && after.type !== "absent",
      );
      const blobs = lazy(() =>
        readBlobs(
          repository,
          edited.flatMap(({ path }) => files().get(path)?.blob ?? []),
        ),
      );
      return { repository, head, files, blobs, newObjects: lazy(() => objectsSince(repository, began, head)) };
    });
    this.#historyAt = (path) => {
      const root = workspace.repositoryAt(path)?.root;
      return root === undefined ? undefined : historyOf(root);
    };
  }

  wasTracked(path: string): boolean {
    return this.#historyAt(path)?.files().has(path) ?? false;
  }

  /** Empty for a file that was in no commit. */
  committedText(path: string): string {
    const history = this.#historyAt(path);
    return (
      history
        ?.blobs()
        .get(history.files().get(path)?.blob ?? "")
        ?.toString() ?? ""
    );
  }

  isAsCommitted(version: Version, path: string): boolean {
    const blob = this.#historyAt(path)?.files().get(path)?.blob;
    return blob !== undefined && this.#isAmong(new Set([blob]), version);
  }

  /** A stash entry is a commit too. */
  isInNewCommit(version: Version, path: string): boolean {
    return this.#isAmong(this.#historyAt(path)?.newObjects() ?? new Set(), version);
  }

  /** Those of the changes whose result git has stored and not staged, so that it may have come out of a stash. */
  broughtByGit(changes: readonly Change[]): Set<Change> {
    const asked = changes.flatMap((change) => {
      const history = this.#historyAt(change.path);
      return history?.head
        ? this.#blobIdsOf(change.after, history.head).map((blob) => ({ change, history, blob }))
        : [];
    });
    const brought = [...new Set(asked.map(({ history }) => history))].flatMap((history) => {
      const own = asked.filter((each) => each.history === history);
      const sizes = blobSizes(
        history.repository,
        own.map(({ blob }) => blob),
      );
      const stored = own.filter((_each, index) => (sizes[index] ?? 0) > 0);
      const staged = new Set(
        stored.length > 0 ? [...filesInIndex(history.repository).values()].map(({ blob }) => blob) : [],
      );
      return stored.flatMap(({ change, blob }) => (staged.has(blob) ? [] : change));
    });
    return new Set(brought);
  }

  hasMovedHead(path: string): boolean {
    const history = this.#historyAt(path);
    return history !== undefined && history.repository.commitOf("HEAD") !== history.head;
  }

  #isAmong(blobs: ReadonlySet<string>, version: Version): boolean {
    const [like] = blobs;
    return like !== undefined && this.#blobIdsOf(version, like).some((blob) => blobs.has(blob));
  }

  /** Git may store a text with other line ends than it has on disk. */
  #blobIdsOf(version: Version, like: string): string[] {
    if (version.type !== "file") return [];
    if (version.size > MAX_TEXT_BYTES) return [this.#objects.blobIdOf(version, like)];
    const bytes = this.#objects.bytesOf(version);
    const inLf = bytes.includes("\r\n") ? [Buffer.from(withLf(bytes.toString("latin1")), "latin1")] : [];
    return [bytes, ...inLf].map((form) => blobId(form.length, [form], like));
  }
}
