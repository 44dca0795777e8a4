import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { expecting, isOneOf, MISSING, UNREADABLE } from "./expected.ts";
import { decodeNames, onDisk } from "./raw-names.ts";
import { Spellings } from "./spelling.ts";

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const isMissing = (error: unknown): boolean => isOneOf(error, MISSING);

const ENCODING_BY_MARK: Readonly<Record<string, string>> = { fffe: "utf-16le", feff: "utf-16be" };

/** Decodes text as editors save it: UTF-8 with or without a byte-order mark, or UTF-16 with one. */
export const decodeText = (bytes: Buffer): string =>
  new TextDecoder(ENCODING_BY_MARK[bytes.toString("hex", 0, 2)]).decode(bytes);

/** The text of a file, or `undefined` if there is none. Any other trouble throws. */
export function readText(path: string): string | undefined {
  // Asking first is ten times faster than the error for a missing file.
  return expecting(MISSING, () => fs.statSync(path, { throwIfNoEntry: false }) && decodeText(fs.readFileSync(path)));
}

/** What is at a path, without following a final symlink; `undefined` if nothing can be seen there. */
export function lstat(path: string): fs.Stats | undefined {
  return expecting(UNREADABLE, () => fs.lstatSync(onDisk(path), { throwIfNoEntry: false }));
}

/** The names in a folder; none if it cannot be listed. */
export function listNames(dir: string): string[] {
  const folder = onDisk(dir);
  const names = (fs.existsSync(folder) && expecting(UNREADABLE, () => fs.readdirSync(folder))) || [];
  return names.some(isGarbled) ? fs.readdirSync(folder, "buffer").map(decodeNames) : names;
}

/** Some of the names in a folder. It never holds the others all at once, since they may be tens of thousands. */
export function namesWhere(dir: string, isWanted: (name: string) => boolean): string[] {
  const names: string[] = [];
  const listing = expecting(UNREADABLE, () => fs.opendirSync(onDisk(dir), { bufferSize: 256 }));
  try {
    for (let entry = listing?.readSync(); entry; entry = listing?.readSync())
      if (isWanted(entry.name)) names.push(entry.name);
  } finally {
    listing?.closeSync();
  }
  return names;
}

const isGarbled = (name: string): boolean => name.includes("\uFFFD");

/** Like `listNames`, with each name's type, which the listing gives for far less than asking about every name. */
export function listEntries(dir: string): fs.Dirent[] {
  const folder = onDisk(dir);
  const entries =
    (fs.existsSync(folder) && expecting(UNREADABLE, () => fs.readdirSync(folder, { withFileTypes: true }))) || [];
  if (!entries.some(({ name }) => isGarbled(name))) return entries;
  const raw = fs.readdirSync(folder, { withFileTypes: true, encoding: "buffer" });
  return raw.map((entry) =>
    Object.assign(entry as unknown as fs.Dirent, { name: decodeNames(Buffer.from(entry.name)) }),
  );
}

/** Resolves symlinks as far as the path exists, dangling ones included, and spells its names as the disk does. */
export function realPath(path: string): string {
  return realPathWith(new Spellings(), path);
}

/** For several paths at one moment, which share what `spellings` has seen. */
export function realPathWith(spellings: Spellings, path: string, hops = 0): string {
  const real = expecting(UNREADABLE, () => fs.realpathSync.native(path));
  // Only Linux leaves the spelling as it was given.
  if (real !== undefined) return process.platform === "linux" ? spellings.of(real) : real;
  if (dirname(path) === path) return path;
  const parent = realPathWith(spellings, dirname(path), hops);
  const here = join(parent, basename(path));
  return hops < 40 && lstat(here)?.isSymbolicLink()
    ? realPathWith(spellings, resolve(parent, fs.readlinkSync(here)), hops + 1)
    : here;
}

/** Creates a folder, and any above it, that only the user can enter. */
export function makePrivateDir(dir: string): void {
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step: a reader or a crash sees the old bytes or the new, never a mixture. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o600): void {
  makePrivateDir(dirname(path));
  replaceFile(path, data, mode);
}

/** As `writeAtomically`, but throws if the folder has gone, instead of bringing it back. */
export function replaceFile(path: string, data: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    fs.writeFileSync(draft, data, { mode, flag: "wx" });
    fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

const REMOVAL_MS = 5000;

/**
 * Removes whatever is at a path, even a folder that another process is changing. `rmSync` lists a folder only once, so
 * it fails if a file is added; in Node 24 it also stops, without an error, if a file is taken away.
 */
export function removeTree(path: string): void {
  for (const end = Date.now() + REMOVAL_MS; Date.now() < end; ) {
    expecting("ENOTEMPTY", () => fs.rmSync(path, { recursive: true, force: true }));
    if (!lstat(path)) return;
  }
  throw new Error(`${path} could not be removed, because another process keeps changing it`);
}

/** The bytes of a file between two offsets, as far as it has them; none if it is missing. */
export const readRange = (file: string, from: number, to: number): Buffer =>
  readInto(Buffer.alloc(Math.max(to - from, 0)), file, from);

/** Fills a buffer from an offset in a file, and returns the part of it that was filled. */
export function readInto(bytes: Buffer, file: string, from: number): Buffer {
  if (bytes.length === 0) return bytes;
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(onDisk(file), "r");
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, from));
  } catch (error) {
    if (isMissing(error)) return Buffer.alloc(0);
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
