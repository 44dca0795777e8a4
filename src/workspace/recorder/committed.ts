// Brings committed content out of git, as it was on disk and not as git stores it.
import type { Place } from "../../system/place.ts";
import { nameIn, readBlobs } from "../git/files.ts";
import { Repository } from "../git/repository.ts";
import { Objects } from "./objects.ts";
import type { CommittedVersion, Version } from "./version.ts";

const BATCH = 200;
const FILTER_MS = 120_000;
const LINK = "120000";

const withCrlf = (bytes: Buffer): Buffer => Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");

/** The size that the file had tells which form it was in. This runs the repository's filters, as a checkout would. */
function bytesOnDisk(
  path: string,
  { blob, size }: CommittedVersion,
  stored: Buffer,
  repository: Repository,
): Buffer | undefined {
  const hasFilters = [...repository.config().keys()].some((key) => /^filter\.(?!lfs\.)/.test(key));
  if (stored.length === size ? !hasFilters : size === undefined && !repository.mayConvert()) return stored;
  const args = ["cat-file", "--filters", `--path=${nameIn(repository.root, path)}`, blob];
  const checkedOut = repository.bytes(args, { timeoutMs: FILTER_MS });
  const exact = [checkedOut, stored, withCrlf(stored)].find((form) => size !== undefined && form?.length === size);
  // A pointer that the filter could not follow is not the file.
  return exact ?? (checkedOut && checkedOut.length >= (size ?? 0) / 2 ? checkedOut : undefined);
}

/**
 * Copies the committed versions among some changes into the object store. One that git can no longer give is `unkept`.
 * Only a restore, which only the person can ask for, runs filters: they are any program that the repository likes.
 */
export function fetchCommitted(
  changes: readonly { readonly path: string; readonly before: Version; readonly after?: Version }[],
  place: Place,
  { runsFilters = true } = {},
): Map<Version, Version> {
  const objects = new Objects(place.state);
  const wanted = changes.flatMap(({ path, before, after }) =>
    [before, after].flatMap((version) => (version?.type === "committed" ? [[path, version] as const] : [])),
  );
  const fetched = new Map<Version, Version>();
  for (const root of new Set(wanted.map(([, version]) => version.repository))) {
    const repository = new Repository(root, place);
    const own = wanted.filter(([, version]) => version.repository === root);
    while (own.length > 0) {
      const batch = own.splice(0, BATCH);
      const blobs = readBlobs(
        repository,
        batch.map(([, { blob }]) => blob),
      );
      for (const [path, version] of batch) {
        const stored = blobs.get(version.blob);
        const bytes =
          stored && runsFilters && version.mode !== LINK ? bytesOnDisk(path, version, stored, repository) : stored;
        const mode = (version.mode === "100755" ? 0o777 : 0o666) & ~process.umask(); // as a checkout would
        if (!bytes) fetched.set(version, { type: "unkept", why: "history" });
        else if (version.mode === LINK) fetched.set(version, { type: "link", target: bytes.toString() });
        else fetched.set(version, { type: "file", mode, ...objects.putBytes(bytes) });
      }
    }
  }
  return fetched;
}
