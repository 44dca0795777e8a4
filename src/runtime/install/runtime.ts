// The copy of the build that hooks run from, so that they outlive the package: a cleared npx cache, another Node.

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { watcherLock } from "../../features/undo/waiting.ts";
import { revokeLock } from "../../records/lock.ts";
import { listNames, lstat, makePrivateDir, removeTree, writeAtomically } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { isAlive, sleepSync } from "../../system/process-tree.ts";
import { projectRuntimesDir, recordFile } from "../../system/self.ts";
import { sha256 } from "../../workspace/digest.ts";
import { readAddress, readStarter } from "../resident/address.ts";
import { type Build, buildAt, damagedBuild, intactBytes, MANIFEST } from "./build.ts";
import { SCRIPTS, scriptsFor } from "./launcher.ts";
import { type InstalledRuntime, readRecord, updateRecord } from "./record.ts";

/** `start.cjs` compares the hook's bundle with this copy on every call. */
const BUNDLE = "hook.cjs";
const COPY = `${BUNDLE}.copy`;

/** Longer than any hook may run: one that started before an upgrade still loads parts from its own folder. */
const KEEP_REPLACED_MS = 2 * 60 * 60 * 1000;

const runtimesDir = ({ state }: Place): string => join(state, "runtime");

export const runtimeDir = (place: Place, { folder }: InstalledRuntime): string => join(runtimesDir(place), folder);

const damagedIn = (dir: string, hashes: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(hashes).flatMap(([name, hash]) => (intactBytes(join(dir, name), hash) ? [] : join(dir, name)));

export function damagedParts(dir: string): string[] {
  const files = buildAt(dir)?.files;
  return files ? damagedIn(dir, { ...files, [COPY]: files[BUNDLE] }) : [join(dir, MANIFEST)];
}

/** The same for a package, which has no second copy of its bundle. */
export const damagedInPackage = ({ dir, files }: Build): string[] => damagedIn(dir, files);

/** The installed files that are missing, or no longer as `init` wrote them. */
export const damagedFiles = (place: Place, runtime: InstalledRuntime): string[] => [
  ...damagedIn(place.state, runtime.scripts),
  ...damagedParts(runtimeDir(place, runtime)),
];

/** Whether this very build is installed, whole, for this Node. */
export function isInstalled(place: Place, build: Build): boolean {
  const { runtime } = readRecord(place);
  if (runtime?.node !== process.execPath) return false;
  return buildAt(runtimeDir(place, runtime))?.id === build.id && damagedFiles(place, runtime).length === 0;
}

/** One of a build's files. An installed build can mend its own bundle from the copy. */
export function partOf({ dir, files }: Build, name: string): Buffer {
  const bytes = intactBytes(join(dir, name), files[name]) ?? intactBytes(join(dir, `${name}.copy`), files[name]);
  if (!bytes) throw damagedBuild(join(dir, name));
  return bytes;
}

/** Fills a new folder in `parent`, which nothing refers to until it is whole. */
export function copyBuild(parent: string, build: Build): string {
  const parts = Object.keys(build.files).map((name) => [name, partOf(build, name)] as const);
  makePrivateDir(parent);
  const dir = fs.mkdtempSync(join(parent, `${build.id}-`));
  try {
    for (const [name, bytes] of [...parts, [COPY, partOf(build, BUNDLE)] as const]) {
      fs.writeFileSync(join(dir, name), bytes, { mode: 0o600, flush: true });
    }
    fs.copyFileSync(join(build.dir, MANIFEST), join(dir, MANIFEST));
  } catch (error) {
    removeTree(dir);
    throw error;
  }
  return dir;
}

/** Installs, upgrades or repairs. The launcher names its runtime, so one rename switches both. */
export function installRuntime(place: Place, build: Build): void {
  makePrivateDir(place.state);
  fs.chmodSync(place.state, 0o700);
  const earlier = readRecord(place).runtime;
  const earlierDir = earlier && runtimeDir(place, earlier);
  const canStay = earlierDir && buildAt(earlierDir)?.id === build.id && damagedParts(earlierDir).length === 0;
  const dir = canStay ? earlierDir : copyBuild(runtimesDir(place), build);

  const scripts = Object.entries(scriptsFor(place, dir, partOf(build, "launcher.bash").toString()));
  for (const [name, text] of scripts) writeAtomically(join(place.state, name), text, 0o700);
  const hashes = Object.fromEntries(scripts.map(([name, text]) => [name, sha256(text)]));
  updateRecord(place, { runtime: { folder: basename(dir), node: process.execPath, scripts: hashes } });

  if (earlierDir && lstat(earlierDir)) fs.utimesSync(earlierDir, new Date(), new Date());
  for (const other of listNames(runtimesDir(place)).map((name) => join(runtimesDir(place), name))) {
    const isOld = Date.now() - (lstat(other)?.mtimeMs ?? 0) > KEEP_REPLACED_MS;
    if (other !== dir && isOld) removeTree(other);
  }
}

/** Whatever there is of the runtimes, their scripts and the record of them. */
export function runtimeFiles(place: Place): string[] {
  const scripts = Object.values(SCRIPTS).map((name) => join(place.state, name));
  return [...scripts, runtimesDir(place), projectRuntimesDir(place), recordFile(place)].filter((path) => lstat(path));
}

/** A resident removes its starting file only once it has written its address, so this order cannot miss it. */
const residentsOf = (dir: string): number[] => [readStarter(dir) ?? [], readAddress(dir)?.pid ?? []].flat();

/** A resident or a watcher leaves by itself, and this waits for that. A signal could hit a reused process id. */
export function removeRuntime(place: Place): void {
  // The record goes first, so that a resident which is only starting does not take the missing files for damage.
  removeTree(recordFile(place));
  const residents = [runtimesDir(place), projectRuntimesDir(place)].flatMap((dir) =>
    listNames(dir).flatMap((name) => residentsOf(join(dir, name))),
  );
  // The batch file may be what started this, and then it stays in sight until cmd.exe lets go of it.
  const batchFile = join(place.state, SCRIPTS.batchCommand);
  for (const path of runtimeFiles(place)) {
    if (path === batchFile) fs.rmSync(path, { force: true });
    else removeTree(path);
  }
  removeIfEmpty(dirname(join(place.state, SCRIPTS.command)));
  const leaving = [residents, revokeLock(watcherLock(place.state)) ?? []].flat();
  for (let tries = 0; tries < 250 && leaving.some(isAlive); tries++) sleepSync(20);
}

export function removeIfEmpty(dir: string): void {
  if (lstat(dir)?.isDirectory() && listNames(dir).length === 0) fs.rmdirSync(dir);
}
