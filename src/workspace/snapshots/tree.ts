import crypto from "node:crypto";
import fs from "node:fs";
import { join, relative, sep } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { decodeText, listNames, lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { sha256 } from "../digest.ts";
import { isAlwaysDisposableName, isLikelyDisposableName } from "../disposable.ts";
import { Repository } from "../git/repository.ts";
import { peekText } from "../peek-text.ts";
import type { Workspace } from "../workspace.ts";
import type { Entry, Snapshot } from "./snapshot.ts";
import { MEGABYTE, SnapshotStore } from "./store.ts";

/** A file that is not as committed. Its `name` is its path from the root, with forward slashes. */
interface Difference {
  readonly name: string;
  /** Its mode and object id as git would commit it; absent if it was deleted. */
  readonly version?: string;
  readonly text?: string;
}

/** A tree as plain data, to be stored. Outside git, every file is a difference. */
export interface TreeState {
  readonly root: string;
  readonly head?: string;
  readonly differences: readonly Difference[];
}

/** Says which uncommitted files' text will be asked for later, when the disk no longer has it. */
export type KeepsText = (name: string) => boolean;

const MAX_FILES_OUTSIDE_GIT = 20_000;
const MAX_HASHED_BYTES = 32 * MEGABYTE;
const MAX_TEXT_BYTES = 2 * MEGABYTE;
const READ_BUDGET_MS = 8000;
const NESTED = "160000";

const nameIn = (root: string, path: string): string => relative(root, path).replaceAll(sep, "/");

const modeOf = (mode: number): string => (mode & 0o100 ? "100755" : "100644");

/** Git's name for some content, worked out here so that no object is written. */
function blobId(bytes: Buffer, head: string | undefined): string {
  const hash = crypto.createHash(head?.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

function versionOnDisk(path: string, head: string | undefined): string | undefined {
  const stats = lstat(path);
  if (stats?.isSymbolicLink()) return `120000 ${blobId(fs.readlinkSync(path, "buffer"), head)}`;
  if (!stats?.isFile()) return undefined;
  const bytes = stats.size <= MAX_HASHED_BYTES && expecting(UNREADABLE, () => fs.readFileSync(path));
  return `${modeOf(stats.mode)} ${bytes ? blobId(bytes, head) : `${stats.size}:${stats.mtimeMs}`}`;
}

/** Tracked files that git was told not to look at, and so leaves out of its status. */
function hiddenFiles(repository: Repository): string[] {
  return repository.lines("ls-files", "-v", "-z").flatMap((line) => {
    const name = /^[a-zS] /.test(line) ? line.slice(2) : undefined;
    // A sparse checkout marks its absent files in the same way.
    return name !== undefined && (line[0] === "h" || lstat(join(repository.root, name))) ? name : [];
  });
}

function namesInGit(repository: Repository): { files: string[]; nested: string[] } {
  const { root } = repository;
  const status = repository.status();
  if (!status) throw new Error(`git did not list the changes in ${root}`);
  const files = hiddenFiles(repository);
  const nested = repository.submodules().filter((path) => lstat(join(path, ".git")));
  for (const { path, states, isFolder } of status.values()) {
    const name = nameIn(root, path);
    if (states.includes("ignored")) continue;
    if (states.includes("untracked") && name.split("/").some(isAlwaysDisposableName)) continue;
    if (!isFolder) files.push(name);
    // A linked work tree has a `.git` file. It is another agent's, and no part of this one.
    else if (lstat(join(path, ".git"))?.isDirectory()) nested.push(path);
  }
  return { files: [...new Set(files)], nested };
}

function namesOutsideGit(root: string, place: Place): { files: string[]; nested: string[] } {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const name of listNames(folder)) {
      const path = join(folder, name);
      if (name === ".git" || path === place.state || isLikelyDisposableName(name)) continue;
      if (lstat(path)?.isDirectory()) folders.push(path);
      else files.push(nameIn(root, path));
    }
    if (files.length + folders.length > MAX_FILES_OUTSIDE_GIT)
      throw new Error(`${root} is not in git, and has more than ${MAX_FILES_OUTSIDE_GIT} files`);
  }
  return { files, nested: [] };
}

/** The content of a work tree at one moment, less what is ignored. It reads the repository and never writes to it. */
export class Tree {
  readonly state: TreeState;
  readonly #repository: Repository;

  constructor(state: TreeState, place: Place) {
    this.state = state;
    this.#repository = new Repository(state.root, place);
  }

  /** The tree as it is now. Throws, naming the cause, if that cannot be told. */
  static read(root: string, place: Place, keepsText: KeepsText = () => false): Tree {
    const deadline = Date.now() + READ_BUDGET_MS;
    const repository = lstat(join(root, ".git")) && new Repository(root, place);
    const head = repository?.commitOf("HEAD");
    const { files, nested } = repository ? namesInGit(repository) : namesOutsideGit(root, place);
    const differences = files.map((name): Difference => {
      if (Date.now() > deadline) throw new Error(`the uncommitted files in ${root} took too long to read`);
      const path = join(root, name);
      return { name, version: versionOnDisk(path, head), text: keepsText(name) ? peekText(path) : undefined };
    });
    for (const path of nested)
      differences.push({ name: nameIn(root, path), version: `${NESTED} ${Tree.read(path, place).key()}` });
    return new Tree({ root, head, differences }, place);
  }

  /** The tree as a checkpoint saw it. What the checkpoint does not record is taken as it is now. */
  static atCheckpoint(checkpoint: Snapshot, workspace: Workspace, keepsText: KeepsText): Tree {
    const { place } = workspace;
    const { base, entries, skipped = [] } = checkpoint;
    const repository = base && workspace.repositoryAt(base.root);
    if (!base || !repository) throw new Error(`the snapshot ${checkpoint.id} is not of a work tree`);
    const { root, head } = base;
    const hidden = new Set(hiddenFiles(repository));
    const unrecorded = Tree.read(root, place, keepsText).state.differences.filter(({ name, version }) => {
      const path = join(root, name);
      if (version?.startsWith(NESTED) || hidden.has(name) || skipped.some((each) => isWithin(path, each))) return true;
      return repository.entryFor(path)?.states.includes("untracked") && workspace.isDisposable(path);
    });

    const store = new SnapshotStore(place.state);
    const differenceOf = (entry: Entry): Difference => {
      const name = nameIn(root, entry.path);
      if (entry.type === "link") return { name, version: `120000 ${blobId(Buffer.from(entry.target), head)}` };
      if (entry.type !== "file") return { name };
      const bytes = store.bytesOf(entry);
      const text = keepsText(name) && bytes.length <= MAX_TEXT_BYTES ? decodeText(bytes) : undefined;
      return { name, version: `${modeOf(entry.mode)} ${blobId(bytes, head)}`, text };
    };
    const own = entries.filter(
      ({ path }) => workspace.repositoryAt(path) === repository && !repository.isIgnored(path),
    );
    return new Tree({ root, head, differences: [...unrecorded, ...own.map(differenceOf)] }, place);
  }

  /** Each file's version, by name. */
  readonly #files = lazy((): ReadonlyMap<string, string> => {
    const { root, head, differences } = this.state;
    const listing = head === undefined ? "" : this.#repository.ask("ls-tree", "-r", "-z", head);
    if (listing === undefined) throw new Error(`git could not list the commit ${head} in ${root}`);
    const files = new Map<string, string>();
    for (const [, mode, id, name = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g))
      files.set(name, `${mode} ${id}`);
    for (const { name, version } of differences) {
      if (version === undefined) files.delete(name);
      else files.set(name, version);
    }
    return files;
  });

  /** Stands for the content alone: staging or committing the same files does not change it. */
  readonly key = lazy((): string =>
    sha256(
      [...this.#files()]
        .map(([name, version]) => `${name}\0${version}\0`)
        .sort()
        .join(""),
    ),
  );

  /** The names of the files that were added, changed or removed, by whatever route. */
  changedSince(earlier: Tree): string[] {
    const [before, after] = [earlier.#files(), this.#files()];
    const names = new Set([...before.keys(), ...after.keys()]);
    return [...names].filter((name) => before.get(name) !== after.get(name)).sort();
  }

  /** The text that these files had. Left out are those that were absent, huge, or uncommitted and not kept. */
  textsOf(names: readonly string[]): Map<string, string> {
    const differences = new Map(this.state.differences.map((difference) => [difference.name, difference]));
    const texts = new Map<string, string>();
    const committed: { name: string; id: string }[] = [];
    for (const name of names) {
      const { text } = differences.get(name) ?? {};
      const [mode, id] = this.#files().get(name)?.split(" ") ?? [];
      if (text !== undefined) texts.set(name, text);
      else if (id && mode?.startsWith("100") && !differences.has(name)) committed.push({ name, id });
    }
    if (committed.length === 0) return texts;

    const output = this.#repository.bytes(["cat-file", "--batch"], {
      input: committed.map(({ id }) => `${id}\n`).join(""),
    });
    let offset = 0;
    for (const { name } of committed) {
      const start = (output?.indexOf("\n", offset) ?? 0) + 1;
      const size = Number(/ blob (\d+)\n/.exec(output?.toString("latin1", offset, start) ?? "")?.[1]);
      if (!output || Number.isNaN(size)) throw new Error(`git could not read the committed text of ${name}`);
      if (size <= MAX_TEXT_BYTES) texts.set(name, decodeText(output.subarray(start, start + size)));
      offset = start + size + 1;
    }
    return texts;
  }
}
