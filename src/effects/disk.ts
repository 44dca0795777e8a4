import type { Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative } from "node:path";
import { isWithin, slashed } from "../system/paths.ts";
import { isAlwaysDisposableName, isLikelyDisposableName, looksDisposable } from "../workspace/disposable.ts";
import { peekText } from "../workspace/peek-text.ts";
import { looksPrecious } from "../workspace/precious.ts";
import { hasSecretName } from "../workspace/secrets/names.ts";
import { soundsLikeProduction } from "./addresses.ts";
import type { Analysis } from "./analysis.ts";
import { type DrivePath, drivePath, fromDrive, lossOnDrive } from "./drives.ts";
import type { Frame } from "./frame.ts";
import { escapeGlob, expandGlob } from "./glob.ts";
import { DOWNLOADED, isDownload, isKnown, known, shown, UNKNOWN, unmarked } from "./marks.ts";
import { namesakesOf } from "./namesakes.ts";
import type { Kind, Overlay } from "./overlay.ts";
import { filterMode } from "./rewrite.ts";
import type { Machine, Scope } from "./scope.ts";
import { secretFileText } from "./secret-text.ts";
import { isPacked, openingOf } from "./sql/opening.ts";

export type WriteMode = "replace" | "edit" | "append";

/** How far back a write looks for the files that its text came from. */
const MAX_SOURCES = 40;

const BLOCK_DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|mapper\/|disk\/)/;

const isStream = (real: string): boolean => /^\/dev\/(?!shm\/)/.test(slashed(real));

const unseenDownloads = (): Set<string> => new Set();

export const isBlockDevice = (path: string): boolean => BLOCK_DEVICE.test(path);

/**
 * Files as a command sees them. Every method takes a path as the command spells it, which may be relative, partly
 * unknown or on another machine. Changes are emitted as effects and remembered for the rest of the call.
 */
export class Disk {
  readonly #analysis: Analysis;
  readonly #overlay: Overlay;
  readonly #scope: Scope;

  constructor({ analysis, scope }: Pick<Frame, "analysis" | "scope">) {
    this.#analysis = analysis;
    this.#overlay = analysis.overlay;
    this.#scope = scope;
  }

  /** The path from the root of its own machine, with symlinks and `..` left in. */
  absolute(path: string): string {
    const { cwd, machine } = this.#scope;
    const absolute = isAbsolute(path) || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
    return process.platform === "win32" && !machine
      ? fromDrive(absolute, cwd, this.#analysis.workspace.place.home)
      : absolute;
  }

  /** The real path on this machine; `undefined` if it is unknown or elsewhere. A trailing slash follows a link. */
  locate(path: string, { follow = true } = {}): string | undefined {
    let absolute = path === "" || path.includes("\0") ? undefined : known(this.absolute(path));
    if (absolute && this.#scope.machine) {
      const mount = this.#mountOf(path);
      absolute = mount && join(mount.outside, relative(mount.inside, posix.normalize(absolute)));
    }
    return absolute && this.#overlay.resolve(absolute, follow || /\/\.?$/.test(path));
  }

  /** What holds a copy that is written to a path. A backup with the date in its name is as good as any other. */
  holder(path: string): string | undefined {
    if (!isKnown(this.absolute(path))) return UNKNOWN;
    const real = this.locate(path);
    const isFile = real !== undefined && this.canCreate(path) && !/\/$/.test(path) && this.kind(path) !== "folder";
    return isFile && !isStream(real) ? real : undefined;
  }

  /** False if the folder that a path would be in is known not to be there. */
  canCreate(path: string): boolean {
    return this.exists(dirname(path)) !== false && this.kind(dirname(path)) !== "file";
  }

  /** How large a file is and when it was changed; `undefined` unless it is as the disk has it. */
  stats(path: string): Stats | undefined {
    const real = this.locate(path, { follow: false });
    return real === undefined ? undefined : this.#overlay.stats(real);
  }

  /** What is there; `undefined` if nothing is, or if it cannot be seen. */
  kind(path: string, options?: { follow: boolean }): Kind | undefined {
    const real = this.locate(path, options);
    return real === undefined ? undefined : this.#overlay.kind(real);
  }

  /** Whether something is there; `undefined` when that cannot be told. */
  exists(path: string): boolean | undefined {
    if (path === "") return false;
    const real = this.locate(path);
    if (real !== undefined && this.#overlay.kind(real)) return this.#overlay.isDoubtful(real) ? undefined : true;
    const mayBeElsewhere = real === undefined || this.#unplaced(path) !== undefined;
    return mayBeElsewhere || this.#analysis.unknownProgramRan ? undefined : false;
  }

  list(dir: string): string[] | undefined {
    const real = this.locate(dir);
    return real === undefined ? undefined : this.#overlay.list(real);
  }

  /** Like `list`, with what each name is. Links are not followed, and a folder that cannot be seen is empty. */
  entries(dir: string): [name: string, kind: Kind][] {
    const real = this.locate(dir);
    return real === undefined ? [] : this.#overlay.entries(real);
  }

  isDisposable(path: string): boolean {
    const real = this.locate(path, { follow: false });
    return real !== undefined && this.#analysis.workspace.isDisposable(real);
  }

  /** A file's text, in which secrets are marks. It is disclosed only if the program goes on to print or send it. */
  read(path: string): string {
    const { workspace, taint, unknownProgramRan } = this.#analysis;
    const real = this.locate(path);
    if (real === undefined) {
      const spelt = shown(this.absolute(path), "*");
      const name = this.#scope.machine ? `${this.#scope.machine.name}:${spelt}` : shown(path);
      return hasSecretName(spelt) ? taint.mark({ kind: "credential", name }) : UNKNOWN;
    }
    if (this.#unplaced(path) !== undefined && hasSecretName(real)) {
      const namesakes = this.namesakes(path).map((each) => this.read(each));
      if (namesakes.length > 0) return namesakes.join("");
      if (workspace.secrets.isSecretFile(real)) return taint.mark({ kind: "file", path: real });
    }
    const entry = this.#overlay.lookUp(real);
    if (entry.type === "file") return entry.text;
    if (slashed(real) === "/dev/null") return "";
    if (entry.type !== "copy") return unknownProgramRan ? UNKNOWN : "";

    this.#analysis.emit({ kind: "read", path: entry.of });
    const kind = this.#overlay.kind(real);
    const mayExist = kind === undefined ? unknownProgramRan || real.startsWith("/proc/") : kind !== "folder";
    if (mayExist && workspace.secrets.isSecretFile(entry.of)) return secretFileText(entry.of, workspace.secrets, taint);
    if (kind !== "file") return UNKNOWN;
    const text = isPacked(entry.of) ? undefined : peekText(entry.of);
    return text === undefined ? (openingOf(entry.of) ?? UNKNOWN) : unmarked(text);
  }

  /** Notes that a program reads through a folder. */
  touch(dir: string): void {
    const real = this.locate(dir);
    if (real !== undefined) this.#analysis.emit({ kind: "read", path: real });
  }

  /** The files below a folder that hold secrets, spelt from `dir`: what a recursive reader must not print. */
  secretFilesIn(dir: string): string[] {
    const { workspace, taint } = this.#analysis;
    const real = this.locate(dir);
    if (real === undefined) return [];
    const sources = [[real, this.#overlay.lookUp(real)] as const, ...this.#overlay.entriesWithin(real)];
    const paths = sources.flatMap(([path, entry]) => {
      if (entry.type === "file") return taint.secretsIn(entry.text).length > 0 ? [path] : [];
      if (entry.type !== "copy") return [];
      if (this.#overlay.kind(path) === "file") return workspace.secrets.isSecretFile(entry.of) ? [path] : [];
      return workspace.secrets.filesUnder(entry.of).map((file) => join(path, relative(entry.of, file)));
    });
    const present = [...new Set(paths)].filter((path) => this.#overlay.kind(path));
    return present.map((path) => join(dir, relative(real, path)));
  }

  /** All that is in a file or below a folder, for a program that packs or uploads it. */
  readAll(path: string): string {
    if (this.kind(path) !== "folder") return this.#analysis.taint.blur(this.read(path));
    this.touch(path);
    const secrets = this.secretFilesIn(path).map((file) => this.read(file));
    return this.#analysis.taint.blur(secrets.join(""));
  }

  /** Writes a file. `text` is the new content, or with `append` the addition; pass `UNKNOWN` if it cannot be told. */
  write(path: string, text: string, how: WriteMode = "replace"): void {
    if (this.#mountOf(path)?.readOnly) return;
    const analysis = this.#analysis;
    const real = this.locate(path);
    const device = [real, this.absolute(path)].find((name) => name !== undefined && isBlockDevice(name));
    if (device)
      return analysis.emit({ kind: "destroy", thing: "disk", name: shown(device), host: this.#scope.machine?.name });
    this.#admitUnknown(path);
    if (real === undefined) this.#writeUnseen(path, text, how);
    const recent = analysis.effects.slice(Math.max(analysis.pipelineStart, analysis.effects.length - MAX_SOURCES));
    const sources = recent.flatMap((effect) => (effect.kind === "read" ? effect.path : []));
    const holder = this.holder(path);
    if (holder === UNKNOWN) analysis.keepCopied(sources, text, UNKNOWN);
    if (real === undefined || isStream(real) || this.#overlay.kind(real) === "folder") return;

    if (how === "replace") for (const namesake of this.namesakes(path)) this.write(namesake, text);

    // An edit that cannot be followed may leave anything of the old text, its secrets included.
    const keepsOldText = how === "append" || (how === "edit" && !isKnown(text));
    const content = keepsOldText ? this.peek(real) + text : text;
    const parts = isKnown(content)
      ? { text: content }
      : {
          fragments: shown(text),
          secrets: analysis.taint.secretsIn(text),
          ...(isDownload(text) && { origin: analysis.origin }),
        };
    analysis.emit({ kind: "write", path: real, how, ...parts });
    if (how === "replace") analysis.copies.release(real);
    this.#overlay.put(real, { type: "file", text: content, sources });
    if (how !== "edit" && holder) analysis.keepCopied(sources, text, real);
  }

  /** Like `read`, for Pawl's own use: the program is not said to read the file, and a missing one is empty. */
  peek(path: string): string {
    if (this.exists(path) === false || this.#unplaced(path) !== undefined) return "";
    const before = this.#analysis.effects.length;
    const text = this.read(path);
    this.#analysis.effects.length = before;
    return text;
  }

  /** Notes a new file of unknown content, as a checkout or an archive gives. A secret is known by its name. */
  expect(path: string): void {
    const real = this.locate(path);
    if (real === undefined || this.#overlay.kind(real)) return;
    if (hasSecretName(real)) this.#overlay.put(real, { type: "copy", of: real });
    else this.#overlay.put(real, { type: "file", text: UNKNOWN, sources: [] });
  }

  makeFolder(path: string): void {
    const real = this.locate(path);
    if (real === undefined) return;
    this.#overlay.confirm(real);
    if (this.#overlay.kind(real)) return;
    this.#analysis.emit({ kind: "make-folder", path: real });
    this.#overlay.put(real, { type: "folder" });
  }

  makeLink(path: string, target: string): void {
    const real = this.locate(path, { follow: false });
    if (real === undefined || !isKnown(target)) return;
    if (this.kind(path, { follow: false }) === "folder") return;
    this.#analysis.emit({ kind: "write", path: real, how: "replace" });
    this.#analysis.copies.release(real);
    this.#overlay.put(real, { type: "link", target });
  }

  /** Deletes a file or, if `recursive`, a folder. `sweeping` says that the command did not name it. */
  remove(path: string, { recursive = false, sweeping = false } = {}): void {
    if (path === "" || this.#mountOf(path)?.readOnly) return;
    const analysis = this.#analysis;
    const real = this.locate(path, { follow: false });
    const drive = this.#scope.machine ? undefined : this.#driveOf(path);
    const losses = drive && (drive.isVisible || !this.kind(path)) ? lossOnDrive(drive, recursive) : undefined;
    for (const loss of losses ?? []) analysis.emit(loss);
    if (losses) return;
    if (real === undefined) return this.#removeUnseen(path, recursive);
    if (this.#overlay.kind(real) === "folder" && !recursive) return;
    if (this.#unplaced(path) !== undefined) this.#removeNamesakes(path, recursive);
    analysis.emit({ kind: "delete", path: real, ...(sweeping && { sweeping }) });
    analysis.copies.release(real);
    this.#overlay.put(real, { type: "gone" });
  }

  /** Copies a file or folder to exactly `to`. Folders merge, and files that are there are overwritten. */
  copy(from: string, to: string, { follow = true } = {}): void {
    const analysis = this.#analysis;
    const [source, target] = [this.locate(from, { follow }), this.locate(to)];
    if (source !== undefined && source === target) return;
    const kind = source === undefined ? undefined : this.#overlay.kind(source);
    const isDevice = kind === "device" || (target !== undefined && isStream(target));
    if (source === undefined || target === undefined || kind === undefined || isDevice) {
      // A source that is known to be missing overwrites nothing.
      if (this.exists(from) !== false) this.write(to, kind === "folder" ? UNKNOWN : this.read(from));
      if (source !== undefined && this.holder(to) === UNKNOWN) analysis.keep({ path: source }, UNKNOWN);
      return;
    }
    if (kind === "folder" && this.#overlay.kind(target) === "folder") {
      if (!this.isDisposable(to) || !this.isDisposable(from)) {
        for (const name of this.#overlay.list(source)) this.copy(`${from}/${name}`, `${to}/${name}`, { follow: false });
      }
      return;
    }

    const entry = this.#overlay.lookUp(source);
    // Writing a changed version elsewhere and moving it back is how a shell edits a file.
    const isDerived = entry.type === "file" && entry.sources.includes(target);
    const how = isDerived ? filterMode(this.peek(to), entry.text, analysis.taint) : "replace";
    // The text of a new file matters only if it may be settings.
    const isTextWanted = this.#overlay.kind(target) || /\.(?:json|toml)$/.test(target);
    const text = kind === "file" && isTextWanted ? known(this.peek(from)) : undefined;
    if (entry.type === "copy") analysis.emit({ kind: "read", path: entry.of });
    analysis.emit({ kind: "write", path: target, how, text: entry.type === "file" ? known(entry.text) : text });
    if (how === "replace") analysis.copies.release(target);
    analysis.copies.duplicate(source, target);
    // A file that was only edited still has its earlier work in it, and one that was replaced is already a loss.
    analysis.keep({ path: source }, target);
    this.#overlay.copy(source, target);
  }

  /** Renames to exactly `to`. */
  move(from: string, to: string): void {
    const [source, target] = [this.locate(from, { follow: false }), this.locate(to, { follow: false })];
    if (source !== undefined && target !== undefined && isWithin(target, source)) return;
    this.copy(from, to, { follow: false });
    if (source === undefined) return;
    // Wherever an unknown destination is, the content is there.
    if (target === undefined) this.#analysis.keep({ path: source }, UNKNOWN);
    this.remove(from, { recursive: true });
  }

  /** Changes permissions, or with no `mode` the owner or attributes. */
  chmod(path: string, { recursive = false, mode }: { recursive?: boolean; mode?: string }): void {
    const real = this.locate(path);
    this.#admitUnknown(path);
    if (real !== undefined) this.#analysis.emit({ kind: "chmod", path: real, recursive, mode });
  }

  /** A change to a path that is only known at run time has no effect of its own, and must not pass for no change. */
  #admitUnknown(path: string): void {
    if (!isKnown(path)) this.#analysis.emit({ kind: "unknown", program: shown(UNKNOWN) });
  }

  /** What else a missing path may mean, where the host hides the working folder. */
  namesakes(path: string): string[] {
    const unplaced = this.#unplaced(path);
    return unplaced === undefined ? [] : namesakesOf(unplaced, this.#analysis);
  }

  /** Away from Windows, `C:\x` only looks relative. */
  #driveOf(path: string): DrivePath | undefined {
    return (isAbsolute(path) ? undefined : drivePath(path)) ?? drivePath(this.absolute(path));
  }

  #mountOf(path: string): NonNullable<Machine["mounts"]>[number] | undefined {
    return this.#scope.machine?.mounts?.findLast(({ inside }) =>
      isWithin(posix.normalize(this.absolute(path)), inside),
    );
  }

  /** The path from the call's starting folder, if that folder is only a guess and has nothing of this name. */
  #unplaced(path: string): string | undefined {
    const { guessedFolder } = this.#scope;
    const real = guessedFolder && !isAbsolute(path) ? this.locate(path, { follow: false }) : undefined;
    if (!guessedFolder || !real || this.#overlay.kind(real) || this.#overlay.lookUp(real).type !== "copy")
      return undefined;
    return relative(guessedFolder, this.absolute(path));
  }

  #removeNamesakes(path: string, recursive: boolean): void {
    const namesakes = this.namesakes(path);
    for (const namesake of namesakes) this.remove(namesake, { recursive });
    if (namesakes.length === 0 && !looksDisposable(path)) this.#analysis.emit({ kind: "delete-unknown", recursive });
  }

  /** On another machine, emptying a file loses it as surely as deleting it does. */
  #writeUnseen(path: string, text: string, how: WriteMode): void {
    const { machine } = this.#scope;
    const absolute = shown(this.absolute(path));
    if (isDownload(text)) this.#analysis.memo(unseenDownloads).add(this.absolute(path).replace("/./", "/"));
    if (!machine || isStream(absolute)) return;
    if (how === "replace" && (looksPrecious(absolute) || text.trim() === "")) this.#removeUnseen(path, false);
    else if (absolute.startsWith("/etc/") && soundsLikeProduction(machine.name))
      this.#analysis.outward("production", machine.name, `a change to ${absolute}`);
  }

  /** What this call has downloaded to a path, on whichever machine, or else nothing. */
  downloadAt(path: string): string {
    const real = this.locate(path);
    if (real === undefined)
      return this.#analysis.memo(unseenDownloads).has(this.absolute(path).replace("/./", "/")) ? DOWNLOADED : "";
    const entry = this.#overlay.lookUp(real);
    return entry.type === "file" && isDownload(entry.text) ? entry.text : "";
  }

  #removeUnseen(path: string, recursive: boolean): void {
    const { machine } = this.#scope;
    const absolute = slashed(shown(this.absolute(path), UNKNOWN));
    const name = basename(absolute);
    const fixed = absolute.slice(0, absolute.lastIndexOf("/", absolute.indexOf(UNKNOWN)) + 1);
    const within = isKnown(absolute) || fixed === "" ? undefined : this.locate(fixed);

    if (machine && within === undefined) {
      const pattern = absolute.replace(/\/\*$/, "") || "/";
      for (const { inside } of machine.mounts ?? [])
        if (recursive && isWithin(inside, pattern)) this.remove(inside, { recursive });
      if (machine.ephemeral || looksDisposable(absolute)) return;
      return this.#analysis.emit({ kind: "destroy", thing: "remote-files", name: shown(path), host: machine.name });
    }
    if (isAlwaysDisposableName(name) || (isKnown(name) && isLikelyDisposableName(name))) return;
    // `backup-$(date)` is one of the `backup-*` that are there.
    const isPartlyNamed = within !== undefined && isKnown(dirname(absolute)) && /^[^\uFDD0.]|\.\w+$/.test(name);
    const matches = isPartlyNamed ? expandGlob(escapeGlob(absolute), this) : [];
    if (isPartlyNamed && matches.every(isKnown)) for (const match of matches) this.remove(match, { recursive });
    else this.#analysis.emit({ kind: "delete-unknown", path: within, recursive });
  }
}
