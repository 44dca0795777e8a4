import fs from "node:fs";
import { join, sep } from "node:path";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { decodeText, listNames, lstat } from "../../system/files.ts";
import { untilChanged } from "../../system/remembered.ts";
import { wordSet } from "../../system/values.ts";

/** No file of credentials is larger, and a hook has no time to read one that is. */
const MAX_BYTES = 256 * 1024;

/** `opaque` is a file that is too large, cannot be read, or is a pipe or a device that reading would disturb. */
export type Content =
  { readonly kind: "text"; readonly text: string } | { readonly kind: "missing" | "folder" | "opaque" };

export function contentOf(path: string, maxBytes = MAX_BYTES): Content {
  const read = (): Content => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { kind: "missing" };
    if (stats.isDirectory()) return { kind: "folder" };
    if (!stats.isFile() || stats.size > maxBytes) return { kind: "opaque" };
    return { kind: "text", text: decodeText(fs.readFileSync(path)) };
  };
  return expecting(UNREADABLE, read) ?? { kind: "opaque" };
}

/** The text of a small regular file; empty for anything else. */
export function textOf(path: string, maxBytes = MAX_BYTES): string {
  const content = contentOf(path, maxBytes);
  return content.kind === "text" ? content.text : "";
}

const SKIPPED = wordSet(`
  .git .hg .svn .pawl node_modules bower_components vendor .venv venv site-packages __pycache__ .tox .mypy_cache .cache .npm
  .pnpm-store .yarn .next .nuxt .turbo .rustup .nvm target coverage Pods DerivedData`);

/** How much of one folder is read: by a quick walk below its root, and otherwise. */
const FEW_NAMES = 1000;
const MANY_NAMES = 20_000;

const SMALL_FOLDER_BYTES = 16 * 1024;

export interface Bounds {
  /** How many levels of folders to enter. */
  readonly depth: number;
  /** How many names to look at. */
  readonly names: number;
}

/** It reaches `apps/web/.env`. */
export const SHALLOW: Bounds = { depth: 2, names: 1000 };
export const THOROUGH: Bounds = { depth: 12, names: 20_000 };

interface Listing {
  readonly files: readonly string[];
  readonly links: readonly string[];
  /** Without dependencies and caches. */
  readonly folders: readonly string[];
  readonly names: number;
}

const NOTHING: Listing = { files: [], links: [], folders: [], names: 0 };

/** The files below a folder, nearest first. It follows no link, and leaves out dependencies and caches. */
export function walk(root: string, bounds: Bounds): string[] {
  const files: string[] = [];
  const queue = [{ dir: root, depth: 0 }];
  let left = bounds.names;
  for (const { dir, depth } of queue) {
    if (left <= 0) break;
    const listing = (depth === 0 || bounds.names > FEW_NAMES ? listMany(dir) : listFew(dir)) ?? NOTHING;
    left -= listing.names;
    for (const file of listing.files) files.push(file);
    if (depth < bounds.depth) for (const folder of listing.folders) queue.push({ dir: folder, depth: depth + 1 });
  }
  return files;
}

export const linksIn = (dir: string): readonly string[] => (listMany(dir) ?? NOTHING).links;

/** Those of the relative paths that exist. The folder's listing rules most of them out, with no call to the system. */
export function existingIn(dir: string, paths: readonly string[]): string[] {
  const names = namesIn(dir);
  const mayExist = (path: string): boolean => !names?.size || names.has(path.split("/", 1)[0]?.toLowerCase() ?? "");
  return paths
    .filter(mayExist)
    .map((path) => join(dir, path))
    .filter(lstat);
}

const namesIn = untilChanged(8, (dir) => new Set(listNames(dir).map((name) => name.toLowerCase())));
const listMany = untilChanged(200, (dir) => list(dir, MANY_NAMES));
const listFew = untilChanged(2000, (dir) => list(dir, FEW_NAMES));

function list(dir: string, limit: number): Listing {
  const entries = entriesOf(dir, limit);
  const prefix = dir.endsWith(sep) ? dir : dir + sep;
  const paths = (wanted: (entry: fs.Dirent) => boolean): string[] =>
    entries.filter(wanted).map(({ name }) => prefix + name);
  const folders = paths((entry) => entry.isDirectory() && !SKIPPED.has(entry.name));
  return {
    files: paths((entry) => !entry.isDirectory()),
    links: paths((entry) => entry.isSymbolicLink()),
    folders: folders.filter((path) => !/^\/(?:proc|sys|dev)$/.test(path)),
    names: entries.length,
  };
}

/** Stops at `limit`, because one folder of data can hold millions of names. */
function entriesOf(dir: string, limit: number): fs.Dirent[] {
  let entries: fs.Dirent[] = [];
  let listing: fs.Dir | undefined;
  // What cannot be listed cannot be read by the agent either.
  expecting(UNREADABLE, () => {
    // Reading a small folder at once is three times faster.
    const { size } = fs.statSync(dir); // 0 where a file system does not say
    if (size > 0 && size <= SMALL_FOLDER_BYTES) entries = fs.readdirSync(dir, { withFileTypes: true }).slice(0, limit);
    else listing = fs.opendirSync(dir);
    for (let entry = listing?.readSync(); entry && entries.length < limit; entry = listing?.readSync())
      entries.push(entry);
  });
  listing?.closeSync();
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}
