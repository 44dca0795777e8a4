import fs from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, parse, relative, sep } from "node:path";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { listEntries, lstat } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import { ancestors } from "../system/place.ts";
import { folded, ignoresCase, Spellings } from "../system/spelling.ts";

export type Kind = "file" | "folder" | "link" | "device";

/** What an earlier part of the call has put at a path. It hides whatever the real disk has at and below it. */
export type Entry =
  | { readonly type: "gone" }
  /** One that is `doubtful` exists only if the command that makes it succeeds, as a clone does. */
  | { readonly type: "folder"; readonly doubtful?: boolean }
  /** `sources` are the files that were read to make it. */
  | { readonly type: "file"; readonly text: string; readonly sources: readonly string[] }
  | { readonly type: "link"; readonly target: string }
  | { readonly type: "copy"; readonly of: string };

const MAX_LINK_HOPS = 40;

/** The file system as it would be at this point of the call: the real one, under the changes made so far. */
export class Overlay {
  readonly #entries = new Map<string, Entry>();
  readonly #children = new Map<string, Set<string>>();
  readonly #stats = new Map<string, fs.Stats | undefined>();
  readonly #spellings = new Spellings();
  /** The names that this call has changed, by their folder and their folded form. */
  readonly #changedNames = new Map<string, string>();

  /** What decides a path's content: something this call made, or a `copy` of a real path (perhaps of itself). */
  lookUp(path: string): Entry {
    if (this.#entries.size === 0) return { type: "copy", of: path };
    for (const step of ancestors(path)) {
      const entry = this.#entries.get(step);
      if (entry?.type === "copy") return { type: "copy", of: join(entry.of, relative(step, path)) };
      if (entry) return step === path ? entry : { type: "gone" };
    }
    return { type: "copy", of: path };
  }

  kind(path: string): Kind | undefined {
    const entry = this.lookUp(path);
    if (entry.type !== "copy") return entry.type === "gone" ? undefined : entry.type;
    const stats = this.#statsOf(entry.of);
    return stats && kindOf(stats);
  }

  /** `undefined` unless what is at a path comes from the real disk. */
  stats(path: string): fs.Stats | undefined {
    const entry = this.lookUp(path);
    return entry.type === "copy" ? this.#statsOf(entry.of) : undefined;
  }

  /** The names in a folder, in order, with what each is. */
  entries(dir: string): [name: string, kind: Kind][] {
    const entry = this.lookUp(dir);
    const kinds = new Map<string, Kind>();
    for (const real of entry.type === "copy" ? listEntries(entry.of) : []) {
      // Windows lists a synced folder as a link, so only `lstat` is believed about those.
      kinds.set(real.name, real.isSymbolicLink() ? (this.kind(join(dir, real.name)) ?? "link") : kindOf(real));
    }
    for (const name of this.#children.get(dir) ?? []) {
      const kind = this.kind(join(dir, name));
      if (kind) kinds.set(name, kind);
      else kinds.delete(name);
    }
    return [...kinds].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  list(dir: string): string[] {
    return this.entries(dir).map(([name]) => name);
  }

  /**
   * The one name of an absolute path, found as the kernel would: symlinks first, then `..`, and each step in the spelling
   * that the disk has for it. The last link is followed only if `follow`.
   */
  resolve(path: string, follow: boolean): string {
    let resolved = normalize(parse(path).root);
    const pending = stepsOf(path);
    for (let hops = 0, step = pending.shift(); step !== undefined; step = pending.shift()) {
      const next = join(resolved, this.#nameIn(resolved, step));
      const isFollowed = (follow || pending.length > 0) && hops < MAX_LINK_HOPS && this.kind(next) === "link";
      const target = isFollowed ? this.#targetOf(next) : undefined;
      if (target === undefined) resolved = next;
      else {
        hops++;
        if (isAbsolute(target)) resolved = parse(target).root;
        pending.unshift(...stepsOf(target));
      }
    }
    return resolved;
  }

  put(path: string, entry: Entry): void {
    for (const [below] of this.entriesWithin(path)) {
      this.#entries.delete(below);
      this.#children.delete(below);
    }
    if (entry.type !== "gone" && dirname(path) !== path && !this.kind(dirname(path))) {
      this.put(dirname(path), { type: "folder" });
    }
    this.#entries.set(path, entry);
    for (let step = path; step !== dirname(step); step = dirname(step)) {
      const siblings = this.#children.get(dirname(step)) ?? new Set();
      this.#children.set(dirname(step), siblings.add(basename(step)));
      this.#changedNames.set(join(dirname(step), folded(basename(step))), basename(step));
    }
  }

  isDoubtful(path: string): boolean {
    return this.#doubtfulAround(path).length > 0;
  }

  /** Something else has made sure of the folders that lead to a path. */
  confirm(path: string): void {
    for (const folder of this.#doubtfulAround(path)) this.#entries.set(folder, { type: "folder" });
  }

  copy(from: string, to: string): void {
    const below = this.entriesWithin(from).filter(([path]) => path !== from && !isWithin(path, to));
    this.put(to, this.lookUp(from));
    for (const [path, entry] of below) this.put(join(to, relative(from, path)), entry);
  }

  /** The changes at and below a path, outermost first. */
  entriesWithin(path: string): [string, Entry][] {
    const entry = this.#entries.get(path);
    const below = [...(this.#children.get(path) ?? [])].flatMap((name) => this.entriesWithin(join(path, name)));
    return entry ? [[path, entry], ...below] : below;
  }

  #statsOf(real: string): fs.Stats | undefined {
    if (!this.#stats.has(real)) this.#stats.set(real, lstat(real));
    return this.#stats.get(real);
  }

  #nameIn(dir: string, name: string): string {
    if (name === "." || name === "..") return name;
    const changed = this.#changedNames.size > 0 ? this.#changedNames.get(join(dir, folded(name))) : undefined;
    if (changed !== undefined && (changed === name || ignoresCase(dir))) return changed;
    const entry = this.lookUp(dir);
    return entry.type === "copy" ? this.#spellings.nameIn(entry.of, name) : name;
  }

  #doubtfulAround(path: string): string[] {
    if (this.#entries.size === 0) return [];
    return ancestors(path).filter((step) => {
      const entry = this.#entries.get(step);
      return entry?.type === "folder" && entry.doubtful;
    });
  }

  #targetOf(link: string): string | undefined {
    const entry = this.lookUp(link);
    if (entry.type === "link") return entry.target;
    // Links under /proc and /dev would lead to Pawl's own process, not to the command's.
    if (entry.type !== "copy" || /^\/(?:proc|dev\/(?:fd|std))/.test(link)) return undefined;
    return expecting(UNREADABLE, () => fs.readlinkSync(entry.of));
  }
}

function kindOf(stats: fs.Stats | fs.Dirent): Kind {
  if (stats.isSymbolicLink()) return "link";
  return stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "device";
}

const stepsOf = (path: string): string[] =>
  path
    .slice(parse(path).root.length)
    .split(sep === "/" ? "/" : /[\\/]/)
    .filter(Boolean);
