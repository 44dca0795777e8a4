import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expected, expecting, UNREADABLE, UNWRITABLE } from "../../system/expected.ts";
import { listNames, lstat, makePrivateDir, removeTree } from "../../system/files.ts";
import { isWithin, slashed } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { isAlive } from "../../system/process-tree.ts";
import { onDisk } from "../../system/raw-names.ts";
import { Objects } from "../recorder/objects.ts";
import type { Tree } from "../recorder/tree.ts";
import { whyUnkept } from "../recorder/unkept.ts";
import type { Workspace } from "../workspace.ts";
import { contentsOf, foldersOf, type Item } from "./contents.ts";
import { makeRepository } from "./history.ts";

const AT_ONCE = 32;

/** What installers write the project's full path into: launchers, and the notes of Python's editable installs. */
const HOLDS_PATHS = /\/(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/__editable__[^/]*\.py$|\/\.modules\.yaml$/;
const MAX_HOLDER_BYTES = 100_000;

/** Replaces a path where it stands as a whole or as the start of a longer one. */
function replacePath(text: string, from: string, to: string): string {
  const literal = from.replace(/[^\w\s]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => to);
}

/**
 * A work tree's files and dependencies, copied into Pawl's own folder, where a check can run on other versions of them.
 * Links and paths that led into the work tree lead into the copy, so that what the check writes there stays in it.
 */
export class ScratchCopy {
  readonly root: string;
  readonly #original: string;
  readonly #workspace: Workspace;

  /** Makes the empty folder, and removes those that killed processes have left. */
  constructor(original: string, workspace: Workspace) {
    const all = join(workspace.place.state, "gates", "copies");
    makePrivateDir(all);
    for (const name of listNames(all).filter((each) => !isAlive(Number.parseInt(each, 10))))
      expecting(UNWRITABLE, () => removeTree(join(all, name)));
    // Some tools name a project after its folder.
    this.root = join(fs.realpathSync(fs.mkdtempSync(join(all, `${process.pid}-`))), basename(original));
    this.#original = original;
    this.#workspace = workspace;
  }

  /** Copies the work tree from the disk. Returns the ignored files that were written after a time. */
  async fill(now: Tree, since: number, signal?: AbortSignal): Promise<string[]> {
    const items = await contentsOf(now, signal);
    const folders = foldersOf(items.map(({ name, stats }) => (stats.isDirectory() ? `${name}/.` : name)));
    for (const folder of folders) fs.mkdirSync(onDisk(join(this.root, folder)), { recursive: true });
    for (let done = 0; done < items.length; done += AT_ONCE) {
      const copies = items.slice(done, done + AT_ONCE).map((item) => this.#copy(item).catch(expected(UNREADABLE)));
      await Promise.allSettled(copies);
      await Promise.all(copies);
      signal?.throwIfAborted();
    }
    makeRepository(this.#workspace.repositoryRootedAt(this.#original), this.root, this.#workspace.place);
    // A linked work tree inside the main one finds its packages there.
    const outer = ancestors(dirname(this.#original))
      .map((folder) => join(folder, "node_modules"))
      .find(lstat);
    if (outer) fs.symlinkSync(outer, join(dirname(this.root), "node_modules"), "junction");
    const isNewer = ({ kind, stats }: Item): boolean => kind === "ignored" && stats.isFile() && stats.mtimeMs > since;
    return items.filter(isNewer).map(({ name }) => name);
  }

  /** Gives some files the versions that they had in a tree. Those that it did not have are removed. */
  put(tree: Tree, names: readonly string[]): void {
    const objects = new Objects(this.#workspace.place.state);
    const versions = tree.versionsOf(names);
    for (const name of names) this.#clear(name);
    const kept = foldersOf(tree.names());
    for (const folder of [...foldersOf(names)]
      .filter((each) => !kept.has(each))
      .sort()
      .reverse())
      if (listNames(join(this.root, folder)).length === 0) this.#clear(folder);
    for (const [name, version] of versions) {
      if (version.type === "file") this.write(name, objects.bytesOf(version), version.mode);
      else if (version.type === "link") fs.symlinkSync(this.#targetFor(name, version.target), this.#makeWay(name));
      else if (version.type === "unkept" && tree.has(name))
        throw new Error(`the earlier ${name} was not kept: ${whyUnkept(version)}`);
    }
  }

  write(name: string, content: string | Buffer, mode?: number): void {
    fs.writeFileSync(this.#makeWay(name), this.#relocated(Buffer.from(content)), { mode });
  }

  /** A command, a path or a variable's value, with the copy in place of the work tree. */
  inward(text: string): string {
    const fromHome = slashed(relative(this.#workspace.place.home, this.#original));
    const spellings = [this.#original, ...["~", "$HOME", "${HOME}"].map((home) => `${home}/${fromHome}`)];
    return spellings.reduce((rest, spelling) => replacePath(rest, spelling, this.root), text);
  }

  /** A check's output, as it would read had it run in the work tree. */
  outward(text: string): string {
    const [own, original] = [pathToFileURL(this.root).href, pathToFileURL(this.#original).href];
    return text.replaceAll(own, () => original).replaceAll(this.root, () => this.#original);
  }

  /** What cannot be removed now goes when the next copy is made. */
  remove(): void {
    expecting(UNWRITABLE, () => removeTree(dirname(this.root)));
  }

  async #copy({ name, stats, kind }: Item): Promise<void> {
    const [from, to] = [onDisk(join(this.#original, name)), onDisk(join(this.root, name))];
    if (stats.isSymbolicLink()) return fs.promises.symlink(this.#targetFor(name, await fs.promises.readlink(from)), to);
    if (!stats.isFile()) return;
    if (stats.size < MAX_HOLDER_BYTES && (kind !== "dependency" || HOLDS_PATHS.test(name)))
      await fs.promises.writeFile(to, this.#relocated(await fs.promises.readFile(from)), { mode: stats.mode });
    else await fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
    await fs.promises.utimes(to, stats.atime, stats.mtime); // builds go by these
  }

  /** A text file, such as `.env`, may name the work tree by its full path. */
  #relocated(bytes: Buffer): Buffer | string {
    const isHolder =
      bytes.length < MAX_HOLDER_BYTES && bytes.includes(this.#original) && isUtf8(bytes) && !bytes.includes(0);
    return isHolder ? this.inward(bytes.toString()) : bytes;
  }

  /** A link to a file of the work tree leads to its copy. Any other leads where it did. */
  #targetFor(name: string, target: string): string {
    const path = resolve(this.#original, dirname(name), target);
    if (!isWithin(path, this.#original)) return path;
    return relative(dirname(join(this.#original, name)), path) || ".";
  }

  /** Removes a file, or the link or file that stands where one of its folders should. So no link is ever followed. */
  #clear(name: string): void {
    const steps = ancestors(join(this.root, name)).filter((step) => isWithin(dirname(step), this.root));
    const obstacle = steps.findLast((step) => !lstat(step)?.isDirectory()) ?? join(this.root, name);
    fs.rmSync(onDisk(obstacle), { recursive: true, force: true });
  }

  #makeWay(name: string): string | Buffer {
    this.#clear(name);
    fs.mkdirSync(onDisk(dirname(join(this.root, name))), { recursive: true });
    return onDisk(join(this.root, name));
  }
}
