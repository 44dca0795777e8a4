// Which of a work tree's files go into a scratch copy: all of its own, and the ignored ones that a check may need.
import fs from "node:fs";
import { join, posix } from "node:path";
import { expected, UNREADABLE } from "../../system/expected.ts";
import { listNames } from "../../system/files.ts";
import { onDisk } from "../../system/raw-names.ts";
import { wordSet } from "../../system/values.ts";
import { isAlwaysDisposableName } from "../disposable.ts";
import { MEGABYTE } from "../recorder/objects.ts";
import type { Tree } from "../recorder/tree.ts";

/** A file, a link or a folder, named from the work tree's root. */
export interface Item {
  readonly name: string;
  readonly stats: fs.Stats;
  /** A `dependency` was installed by a package manager. Whatever else git ignores is `ignored`. */
  readonly kind: "own" | "dependency" | "ignored";
}

const MAX_BYTES = 3000 * MEGABYTE;
const MAX_ITEMS = 400_000;

/** An ignored folder that is larger than this is data or build output, and is left out. */
const MAX_IGNORED_BYTES = 200 * MEGABYTE;
const MAX_IGNORED_ITEMS = 20_000;

const DEPENDENCIES = wordSet("node_modules bower_components .yarn .pnpm-store .venv venv vendor deps Pods .bundle");

/** Caches, and the build folders of tools that know the files in them by their full paths. */
const UNMOVABLE = /^(?:\.git|\.nx|\.gradle|CMakeCache\.txt|CACHEDIR\.TAG)$/;

class Listing {
  readonly items: Item[] = [];
  #bytes = 0;
  readonly #root: string;
  readonly #signal?: AbortSignal;

  constructor(root: string, signal?: AbortSignal) {
    this.#root = root;
    this.#signal = signal;
  }

  /** Adds some files, and all that is below those that are folders. Past a limit it adds nothing, and returns false. */
  async add(names: readonly string[], kind: Item["kind"]): Promise<boolean> {
    const [maxBytes, maxItems] = kind === "ignored" ? [MAX_IGNORED_BYTES, MAX_IGNORED_ITEMS] : [Infinity, Infinity];
    const found: Item[] = [];
    let bytes = 0;
    for (const queue = [...names]; queue.length > 0; ) {
      this.#signal?.throwIfAborted();
      for (const item of await Promise.all(queue.splice(-500).map((name) => this.#itemAt(name, kind)))) {
        if (!item) continue;
        found.push(item);
        bytes += item.stats.size;
        if (item.stats.isDirectory() && kind !== "own") for (const name of this.#below(item)) queue.push(name);
      }
      const count = found.length + queue.length;
      if (bytes > Math.min(maxBytes, MAX_BYTES - this.#bytes)) return false;
      if (count > Math.min(maxItems, MAX_ITEMS - this.items.length)) return false;
    }
    for (const item of found) this.items.push(item);
    this.#bytes += bytes;
    return true;
  }

  async #itemAt(name: string, kind: Item["kind"]): Promise<Item | undefined> {
    // A work tree may borrow all its packages through one link, and a check must not write through that.
    const isBorrowable =
      kind === "dependency" &&
      name.split("/").findIndex((step) => DEPENDENCIES.has(step)) === name.split("/").length - 1;
    const stat = isBorrowable ? fs.promises.stat : fs.promises.lstat;
    const stats = await stat(onDisk(join(this.#root, name))).catch(expected(UNREADABLE));
    return stats && { name, stats, kind };
  }

  #below({ name, kind }: Item): string[] {
    const names = listNames(join(this.#root, name));
    // That leaves out other repositories and work trees too.
    if (kind === "ignored" && names.some((each) => UNMOVABLE.test(each))) return [];
    return names.filter((each) => kind === "dependency" || !isCache(each)).map((each) => `${name}/${each}`);
  }
}

const isCache = (name: string): boolean =>
  UNMOVABLE.test(name) || (isAlwaysDisposableName(name) && !DEPENDENCIES.has(name) && !name.endsWith(".egg-info"));

/** The folders that hold some files, with "." for the root. */
export function foldersOf(names: readonly string[]): Set<string> {
  const folders = new Set(["."]);
  for (const name of names)
    for (let folder = posix.dirname(name); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  return folders;
}

/** Throws, before anything is copied, if the tree and its dependencies are too large. */
export async function contentsOf(tree: Tree, signal?: AbortSignal): Promise<Item[]> {
  const folders = foldersOf(tree.names());
  const others = [...folders]
    .flatMap((folder) => listNames(join(tree.root, folder)).map((name) => posix.join(folder, name)))
    .filter((name) => !tree.has(name) && !folders.has(name) && !isCache(posix.basename(name)));
  const isDependency = (name: string): boolean =>
    DEPENDENCIES.has(posix.basename(name)) || fs.existsSync(join(tree.root, name, "pyvenv.cfg"));

  const listing = new Listing(tree.root, signal);
  if (!((await listing.add(tree.names(), "own")) && (await listing.add(others.filter(isDependency), "dependency"))))
    throw new Error(`with its dependencies the project has over ${MAX_BYTES / MEGABYTE} MB or ${MAX_ITEMS} files`);
  for (const name of others.filter((each) => !isDependency(each))) await listing.add([name], "ignored");
  return listing.items;
}
