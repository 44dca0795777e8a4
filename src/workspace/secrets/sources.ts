// Finds the files of a project that hold secrets, however deep they lie. Asking git takes too long for every event, so the
// answer is kept, as paths alone, until something may have changed it.
import { basename, join, relative } from "node:path";
import { expecting, UNWRITABLE } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import { fileNameFor, isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { decodeNames } from "../../system/raw-names.ts";
import { untilChanged } from "../../system/remembered.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { isAlwaysDisposableName, isLikelyDisposableName } from "../disposable.ts";
import type { Repository } from "../git/repository.ts";
import { type Bounds, SHALLOW, THOROUGH, textOf, walk } from "./disk.ts";
import { DECLARES_SECRET } from "./manifests.ts";
import { isSamplePath } from "./names.ts";
import { filesThatShellsLoad } from "./start-up.ts";

interface SourceList {
  readonly v: 1;
  /** The commit that `committed` was worked out for. */
  readonly head?: string;
  readonly committed: readonly string[];
  readonly others: readonly string[];
}

export interface Sieve {
  /** Whether a file's name says that it is read for secrets. */
  isSuspect(path: string): boolean;
  holdsSecrets(path: string): boolean;
}

/** For each folder that git does not look into. */
const UNLISTED: Bounds = { depth: THOROUGH.depth, names: 5000 };
const MAX_SOURCES = 500;

/** People keep their own settings out of git because of what is in them. */
const LOCAL_SETTINGS =
  /(?:config|settings|local|compose|application|database)[\w.-]*\.(?:json|ya?ml|toml|ini|xml)$|\.properties$/i;

const MANIFEST_NAME = /\.(?:ya?ml|json)$/;

const isDeclaration = (path: string): boolean =>
  path.endsWith(".tf") || (MANIFEST_NAME.test(path) && new RegExp(DECLARES_SECRET, "i").test(textOf(path)));

const listFile = (root: string, { state }: Place): string =>
  join(state, "cache", "secret-files", `${fileNameFor(root)}.json`);
const readList = untilChanged(16, (file) => readDocument<SourceList>(file, 1));

/** What the last surveys of some folders found; `undefined` if one of them has had none. */
export function listedSources(roots: readonly string[], place: Place): string[] | undefined {
  const lists = roots.flatMap((root) => readList(listFile(root, place)) ?? []);
  return lists.length === roots.length
    ? lists.flatMap(({ others, committed }) => [...others, ...committed])
    : undefined;
}

function committedSources(repository: Repository, { isSuspect, holdsSecrets }: Sieve): string[] {
  const paths = (...args: string[]): string[] =>
    decodeNames(repository.bytes(args, { literal: false }) ?? Buffer.alloc(0))
      .split("\0")
      .flatMap((name) => (name && !isSamplePath(name) ? join(repository.root, name) : []));
  const files = paths("ls-files", "-z");
  const manifests = files.some((path) => MANIFEST_NAME.test(path))
    ? paths("grep", "-lziE", DECLARES_SECRET, "--", "*.yaml", "*.yml", "*.json")
    : [];
  const declarations = [...files.filter((path) => path.endsWith(".tf")), ...manifests];
  return [...files.filter(isSuspect), ...declarations.filter(holdsSecrets)].slice(0, MAX_SOURCES);
}

/** The files that are not as committed, each with whether git ignores it. `undefined` if git cannot say. */
function uncommittedFiles(repository: Repository): (readonly [path: string, isIgnored: boolean])[] | undefined {
  const status = repository.status();
  const folders = repository.submodules().map((path) => ({ path, isFolder: true, states: [] as readonly string[] }));
  return (
    status &&
    [...status.values(), ...folders].flatMap(({ path, isFolder, states }) => {
      if (!isFolder) return [[path, states.includes("ignored")] as const];
      const files = isLikelyDisposableName(basename(path))
        ? walk(path, { ...UNLISTED, depth: 0 })
        : walk(path, UNLISTED);
      return files.filter((file) => !isSamplePath(relative(path, file))).map((file) => [file, false] as const);
    })
  );
}

/** Looks for the files with secrets in a project's folder, and keeps the list. */
export function surveySources(root: string, repository: Repository | undefined, place: Place, sieve: Sieve): string[] {
  const file = listFile(root, place);
  const earlier = readList(file);
  const isHome = isWithin(place.home, root);
  const git = repository && !isWithin(place.home, repository.root) ? repository : undefined;
  const changed = git && uncommittedFiles(git);
  const candidates = changed ?? walk(root, isHome ? SHALLOW : THOROUGH).map((path) => [path, false] as const);
  const isSource = ([path, isIgnored]: readonly [string, boolean]): boolean =>
    sieve.isSuspect(path) ||
    (((isIgnored && LOCAL_SETTINGS.test(basename(path))) || isDeclaration(path)) && sieve.holdsSecrets(path));
  const inProject = candidates
    .filter((each) => isSource(each) && !each[0].split(/[\\/]/).some(isAlwaysDisposableName))
    .map(([path]) => path)
    .slice(0, MAX_SOURCES);
  const others = [...inProject, ...filesThatShellsLoad(place.home).filter(sieve.holdsSecrets)];

  const head = changed && git?.head();
  const committed = !git || !head ? [] : head === earlier?.head ? earlier.committed : committedSources(git, sieve);
  const list: SourceList = { v: 1, head, committed, others };
  // Where nothing can be kept, as in a host's sandbox, the next event looks again.
  if (JSON.stringify(list) !== JSON.stringify(earlier) && lstat(place.state))
    expecting(UNWRITABLE, () => writeDocument(file, list));
  return [...others, ...committed];
}
