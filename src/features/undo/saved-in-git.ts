import { isWithin } from "../../system/paths.ts";
import { remembered } from "../../system/remembered.ts";
import { lazy } from "../../system/values.ts";
import { blobId, filesAt, type GitFile, objectsSince } from "../../workspace/git/files.ts";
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
      return { repository, head, files, newObjects: lazy(() => objectsSince(repository, began, head)) };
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
    const history = this.wasTracked(path) ? this.#historyAt(path) : undefined;
    return history?.repository.committed(path, history.head)?.toString() ?? "";
  }

  isAsCommitted(version: Version, path: string): boolean {
    const blob = this.#historyAt(path)?.files().get(path)?.blob;
    return blob !== undefined && this.#isAmong(new Set([blob]), version);
  }

  /** A stash entry is a commit too. */
  isInNewCommit(version: Version, path: string): boolean {
    return this.#isAmong(this.#historyAt(path)?.newObjects() ?? new Set(), version);
  }

  hasMovedHead(path: string): boolean {
    const history = this.#historyAt(path);
    return history !== undefined && history.repository.commitOf("HEAD") !== history.head;
  }

  #isAmong(blobs: ReadonlySet<string>, version: Version): boolean {
    const [like] = blobs;
    if (like === undefined || version.type !== "file") return false;
    if (blobs.has(this.#objects.blobIdOf(version, like))) return true;
    if (version.size > MAX_TEXT_BYTES) return false;
    // Git may store a text with other line ends than it has on disk.
    const withLf = Buffer.from(this.#objects.bytesOf(version).toString("latin1").replaceAll("\r\n", "\n"), "latin1");
    return blobs.has(blobId(withLf.length, [withLf], like));
  }
}
