import { join, relative, resolve } from "node:path";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { decodeNames } from "../../system/raw-names.ts";
import { Spellings } from "../../system/spelling.ts";
import { lazy } from "../../system/values.ts";
import { peekText } from "../peek-text.ts";
import { configOf, type GitConfig } from "./config.ts";
import { globalGitFolder } from "./program.ts";
import { askGit, type GitOptions, type Settings } from "./run.ts";
import { parseStatus, STATUS_ARGS, type StatusEntry } from "./status.ts";

/** One git work tree, read-only. Answers are remembered, so it describes one moment. */
export class Repository {
  readonly root: string;
  readonly #place: Place;
  readonly #answers = new Map<string, string | undefined>();
  readonly #statuses = new Map<string, ReadonlyMap<string, StatusEntry> | undefined>();

  constructor(root: string, place: Place) {
    this.root = root;
    this.#place = place;
  }

  /** What a git command prints, less the final newline; `undefined` if it fails. */
  ask(...args: string[]): string | undefined {
    const key = args.join("\0");
    if (!this.#answers.has(key)) this.#answers.set(key, this.bytes(args)?.toString().replace(/\n$/, ""));
    return this.#answers.get(key);
  }

  lines(...args: string[]): string[] {
    return (this.ask(...args) ?? "").split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
  }

  bytes(args: readonly string[], options?: GitOptions): Buffer | undefined {
    return askGit(this.root, args, this.#place, options);
  }

  readonly gitDir = lazy((): string => {
    const link = /^gitdir: (.+)$/m.exec(peekText(join(this.root, ".git")) ?? "")?.[1];
    return resolve(this.root, link?.trim() ?? ".git");
  });

  /** The branch that is checked out; `undefined` when HEAD is detached. */
  readonly branch = lazy((): string | undefined => {
    const name = /^ref: refs\/heads\/(.+)$/m.exec(peekText(join(this.gitDir(), "HEAD")) ?? "")?.[1];
    return name === ".invalid" ? this.ask("symbolic-ref", "-q", "--short", "HEAD") : name; // the reftable format
  });

  readonly config = lazy((): GitConfig => configOf(this.root, this.gitDir(), this.#place));

  readonly submodules = lazy((): string[] => {
    const paths = (peekText(join(this.root, ".gitmodules")) ?? "").matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm);
    return [...paths]
      .map((match) => join(this.root, match[1] ?? ""))
      .filter((path) => path !== this.root && isWithin(path, this.root));
  });

  /** Whether a filter or a rule for line ends could make a file on disk other than its blob. */
  readonly mayConvert = lazy((): boolean => {
    const isSet =
      /^(?:true|input)$/.test(this.config().get("core.autocrlf") ?? "") || this.config().has("core.attributesfile");
    const files = [
      join(this.root, ".gitattributes"),
      join(this.gitDir(), "info/attributes"),
      join(globalGitFolder(this.#place), "attributes"),
    ];
    const tracked = (): number | undefined =>
      this.bytes(["ls-files", "--", "*.gitattributes"], { literal: false })?.length;
    return isSet || files.some(lstat) || tracked() !== 0;
  });

  /** The commit that is checked out. A branch with a file of its own spares asking git. */
  readonly head = lazy((): string | undefined => {
    const loose = this.branch() && peekText(join(this.gitDir(), "refs/heads", this.branch() ?? ""))?.trim();
    return loose && /^[\da-f]{40,64}$/.test(loose) ? loose : this.commitOf("HEAD");
  });

  /** The commit that a name stands for. */
  commitOf(name: string): string | undefined {
    return this.ask("rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`);
  }

  /** A file's bytes as a commit has them. */
  committed(path: string, commit = "HEAD"): Buffer | undefined {
    return this.bytes(["cat-file", "blob", `${commit}:${relative(this.root, path).replaceAll("\\", "/")}`]);
  }

  /** Every path that is not as committed, at least those that bear on `near`. `undefined` if git cannot say. */
  status(near = this.root): ReadonlyMap<string, StatusEntry> | undefined {
    // One listing serves every question, except where the work tree is a whole home folder.
    const scope = isWithin(this.#place.home, this.root) ? near : this.root;
    if (!this.#statuses.has(scope)) {
      const output = this.bytes([...STATUS_ARGS, "--", scope], { settings: this.#withoutFilters() });
      const entries = output && this.#asOnDisk(parseStatus(decodeNames(output), this.root));
      this.#statuses.set(scope, entries && new Map(entries.map((entry) => [entry.path, entry])));
    }
    return this.#statuses.get(scope);
  }

  /** The entry for a path itself, or for the folder that git lists in its place. */
  entryFor(path: string): StatusEntry | undefined {
    const status = this.status(path);
    return ancestors(path)
      .map((step) => status?.get(step))
      .find(Boolean);
  }

  isIgnored(path: string): boolean {
    return this.entryFor(path)?.states.includes("ignored") ?? false;
  }

  /** Whether the ignore rules cover a path, which need not exist yet. A tracked file is never ignored. */
  ignores(path: string): boolean {
    return this.bytes(["check-ignore", "-q", "-z", "--stdin"], { input: `${path}\0`, literal: false }) !== undefined;
  }

  /** Git names a tracked file as its index does, and on macOS composes accents. The disk may have either otherwise. */
  #asOnDisk(entries: StatusEntry[]): StatusEntry[] {
    if (!lstat(join(this.root, ".GIT")) && process.platform !== "darwin") return entries;
    const spellings = new Spellings();
    return entries.map((entry) => ({ ...entry, path: spellings.of(entry.path) }));
  }

  /** Comparing a file with the index runs its clean filter, which is any program the repository likes. */
  #withoutFilters(): Settings {
    const filters = [...this.config().keys()].filter((key) => /^filter\..*\.(?:clean|process|required)$/s.test(key));
    return filters.map((key) => [key, key.endsWith(".required") ? "false" : ""]);
  }
}
