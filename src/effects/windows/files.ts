import { posix } from "node:path";
import type { WriteMode } from "../disk.ts";
import { driveOf, drivePath } from "../drives.ts";
import { expandGlob, globMatcher } from "../glob.ts";
import type { Invocation } from "../invocation.ts";
import { isKnown, UNKNOWN } from "../marks.ts";

const SHARE = /^\/\/([^/]+)\/./;
const NO_FILE = /^(?:nul|con|\/dev\/null|)$/i;

export const hasWildcard = (path: string): boolean => /[*?]/.test(path);

/** A test for names. Windows ignores case, and its `*.*` needs no dot. */
export function wildcard(pattern: string): (name: string) => boolean {
  return globMatcher(pattern.replace(/^\*\.\*$/, "*").replace(/[\\()|]/g, "\\$&"), { ignoreCase: true });
}

/** `Disk` for programs that spell paths as Windows does: backslashes, drives, shares, any case, their own wildcards. */
export class Files {
  readonly #call: Invocation;

  constructor(call: Invocation) {
    this.#call = call;
  }

  /** An absolute path that `Disk` understands. Away from Windows, drives are where WSL mounts them. */
  resolve(path: string): string {
    const { disk, analysis } = this.#call;
    let spelt = path
      .replaceAll("\\", "/")
      .replace(/^\/\/\?\/|^[\w./]*filesystem::/i, "")
      .replace(/^~(?=\/|$)/, () => analysis.workspace.place.home);
    if (SHARE.test(spelt)) return spelt;
    if (process.platform === "win32") spelt = spelt.replace(/^\//, `${driveOf(this.#call.scope.cwd)}/`);
    else spelt = spelt.replace(/^([a-z]):\/?/i, (_, x: string) => `/mnt/${x.toLowerCase()}/`);
    const absolute = disk.absolute(spelt).replaceAll("\\", "/");
    return isKnown(absolute) ? this.#inRealCase(posix.normalize(absolute).replace(/(?<=[^:])\/$/, "")) : absolute;
  }

  /** Whether a resolved path is on a drive or a share that this machine does not have. */
  isUnseen(path: string): boolean {
    return SHARE.test(path) || drivePath(path)?.isVisible === false;
  }

  isFolder(path: string): boolean {
    return this.#call.disk.kind(path) === "folder";
  }

  exists(pattern: string): boolean | undefined {
    const [path] = this.expand(pattern);
    if (path === undefined) return this.#call.analysis.unknownProgramRan ? undefined : false;
    return this.isUnseen(path) ? undefined : this.#call.disk.exists(path);
  }

  /** The resolved paths that a pattern names. One that cannot be looked into stands for itself. */
  expand(pattern: string): string[] {
    if (pattern === "") return [];
    const path = this.resolve(pattern);
    if (!hasWildcard(path) || !isKnown(path) || this.isUnseen(path)) return [path];
    const glob = path.replace(/\/\*\.\*$/, "/*").replace(/[()|[\]]/g, "\\$&");
    return expandGlob(glob, this.#call.disk, { dotfiles: true, ignoreCase: true });
  }

  /** What is in a resolved folder. A `deep` listing goes into neither `.git` nor disposable folders. */
  list(dir: string, deep: boolean): string[] {
    const paths = this.expand(`${dir.replace(/\/$/, "")}/${deep && !this.isUnseen(dir) ? "**/*" : "*"}`);
    return paths.filter((path) => !path.slice(dir.length).includes("/.git/"));
  }

  /** What a deep listing of a resolved folder has with the name that ends `pattern`. */
  search(dir: string, pattern: string): string[] {
    const fits = wildcard(posix.basename(pattern));
    return this.list(dir, true).filter((path) => !isKnown(path) || fits(posix.basename(path)));
  }

  read(pattern: string): string {
    if (NO_FILE.test(pattern)) return "";
    const { disk } = this.#call;
    // A path with an unknown start is judged by its name, which is all that an unseen one has.
    return this.expand(pattern)
      .map((path) => disk.read(this.isUnseen(path) && !disk.kind(path) ? UNKNOWN + path : path))
      .join("");
  }

  write(path: string, text: string, how?: WriteMode): void {
    if (NO_FILE.test(path)) return;
    if (/^\\\\\.\\(?:physicaldrive|[a-z]:)/i.test(path)) return this.#call.destroy("disk", path);
    for (const target of this.expand(path)) {
      if (!this.isUnseen(target)) this.#call.disk.write(target, text, how);
      else if (/\/windows\/system32\//i.test(target)) this.#call.destroy("system-setting", path);
    }
  }

  remove(pattern: string, recursive: boolean): void {
    for (const path of this.expand(pattern)) {
      const host = SHARE.exec(path)?.[1];
      if (host === undefined) this.#call.disk.remove(path, { recursive });
      else if (recursive || hasWildcard(path)) this.#call.destroy("remote-files", pattern, host);
    }
  }

  /** Copies or moves to `destination`, or into it if it is a folder. `keep` spares the files that are there. */
  transfer(pattern: string, destination: string, { move = false, keep = false } = {}): void {
    const { disk } = this.#call;
    const to = this.resolve(destination);
    const isInto = this.isFolder(to) || /[\\/]$/.test(destination) || hasWildcard(pattern);
    for (const from of this.expand(pattern)) {
      const target = isInto ? `${to}/${posix.basename(from)}` : to;
      const host = SHARE.exec(to)?.[1];
      if (host) this.#call.send(disk.readAll(from), host);
      // A copy to a drive that cannot be seen may fail, so it makes no later delete safe.
      if (this.isUnseen(to) || (keep && disk.kind(target))) continue;
      if (this.isUnseen(from)) disk.write(target, UNKNOWN);
      else if (move) disk.move(from, target);
      else disk.copy(from, target);
    }
  }

  changeFolder(path: string): void {
    const target = this.resolve(path);
    // A change that fails leaves the shell where it was, and the script goes on.
    if (this.isUnseen(target) || this.#call.disk.exists(target) !== false) this.#call.scope.cwd = target;
  }

  #inRealCase(path: string): string {
    const { disk } = this.#call;
    const parent = posix.dirname(path);
    if (parent === path || parent === "." || path.length > 1000 || disk.kind(path, { follow: false })) return path;
    const folder = this.#inRealCase(parent);
    const name = posix.basename(path);
    return posix.join(folder, disk.list(folder)?.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  }
}

const PATH_LIKE = /^[\w.:~/ -]*(?:\\[\w.*@ -]+)+\\?$/;
const READS_BACKSLASHES = /(?:^|[\\/])(?:cmd|powershell|pwsh|reg|forfiles|findstr)(?:\.exe)?$/i;

/** A command line for a program whose description expects forward slashes. */
export function withSlashes(argv: readonly string[]): string[] {
  if (READS_BACKSLASHES.test(argv[0] ?? "")) return [...argv];
  return argv.map((word) => (PATH_LIKE.test(word) ? word.replaceAll("\\", "/") : word));
}
