import { join } from "node:path";
import { decodeText } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { sha256 } from "../digest.ts";
import { blobId, filesAt, type GitFile, nameIn, readBlobs } from "../git/files.ts";
import { Repository } from "../git/repository.ts";
import { fetchCommitted } from "./committed.ts";
import { repositoryOf } from "./compare.ts";
import type { Moment } from "./moment.ts";
import { MAX_TEXT_BYTES, Objects } from "./objects.ts";
import { whyUnkept } from "./unkept.ts";
import { ABSENT, gitModeOf, markOf, type Version } from "./version.ts";

interface File {
  /** Its mode and object id, as git would commit it. */
  readonly id: string;
  readonly version?: Version;
  readonly committedIn?: Repository;
}

/** The files of a commit or of the index, to take the place of those of a moment's own repository. */
export interface Saved {
  readonly files: ReadonlyMap<string, GitFile>;
  /** The paths that stay as the moment has them. */
  readonly except?: ReadonlySet<string>;
}

/** All the files of a moment, committed or not, less what is ignored. Names are from its root, with forward slashes. */
export class Tree {
  readonly root: string;
  /** When the moment was recorded. */
  readonly at: number;
  readonly #moment: Moment;
  readonly #place: Place;
  readonly #objects: Objects;
  readonly #saved?: Saved;

  constructor(moment: Moment, place: Place, saved?: Saved) {
    this.root = moment.root;
    this.at = moment.at;
    this.#saved = saved;
    this.#moment = moment;
    this.#place = place;
    this.#objects = new Objects(place.state);
  }

  /** Throws, naming the cause, if they cannot all be told. */
  readonly #files = lazy((): ReadonlyMap<string, File> => {
    const { repositories, entries } = this.#moment;
    const files = new Map<string, File>();
    for (const { root, head } of repositories.filter(({ isIgnored }) => !isIgnored)) {
      const committedIn = new Repository(root, this.#place);
      for (const [path, { mode, blob }] of (root === this.root && this.#saved?.files) || filesAt(committedIn, head))
        files.set(nameIn(this.root, path), { id: `${mode} ${blob}`, committedIn });
    }
    for (const [path, { standing, version }] of entries) {
      if (standing === "ignored" || standing === "converted" || this.#isReplaced(path)) continue;
      const id = this.#idOf(path, version);
      if (id) files.set(nameIn(this.root, path), { id, version });
      else files.delete(nameIn(this.root, path));
    }
    return files;
  });

  #isReplaced(path: string): boolean {
    return (
      this.#saved !== undefined &&
      !this.#saved.except?.has(path) &&
      repositoryOf(this.#moment, path)?.root === this.root
    );
  }

  #idOf(path: string, version: Version): string | undefined {
    const like = repositoryOf(this.#moment, path)?.head;
    if (version.type === "file") return `${gitModeOf(version)} ${this.#objects.blobIdOf(version, like)}`;
    if (version.type === "link")
      return `120000 ${blobId(Buffer.byteLength(version.target), [Buffer.from(version.target)], like)}`;
    if (version.type === "unkept" && !version.stamp)
      throw new Error(`${path} was not looked through: ${whyUnkept(version)}`);
    return markOf(version);
  }

  /** Stands for the content alone: staging or committing the same files does not change it. */
  readonly key = lazy((): string =>
    sha256(
      [...this.#files()]
        .map(([name, { id }]) => `${name}\0${id}\0`)
        .sort()
        .join(""),
    ),
  );

  names(): string[] {
    return [...this.#files().keys()];
  }

  has(name: string): boolean {
    return this.#files().has(name);
  }

  /** The names of the files that were added, changed or removed, by whatever route. */
  changedSince(earlier: Tree): string[] {
    const [before, after] = [earlier.#files(), this.#files()];
    const names = new Set([...before.keys(), ...after.keys()]);
    return [...names].filter((name) => before.get(name)?.id !== after.get(name)?.id).sort();
  }

  /** What was at each name, with its content in the object store. That includes the ignored files that were kept. */
  versionsOf(names: readonly string[]): Map<string, Version> {
    const wanted = names.map((name) => ({ name, path: join(this.root, name), before: this.#versionOf(name) }));
    const fetched = fetchCommitted(wanted, this.#place, { runsFilters: false });
    return new Map(wanted.map(({ name, before }) => [name, fetched.get(before) ?? before]));
  }

  #versionOf(name: string): Version {
    const path = join(this.root, name);
    const recorded = this.#isReplaced(path) ? undefined : this.#moment.entries.get(path)?.version;
    const { id = "", committedIn } = this.#files().get(name) ?? {};
    const [mode = "", blob = ""] = id.split(" ");
    return recorded ?? (committedIn ? { type: "committed", repository: committedIn.root, mode, blob } : ABSENT);
  }

  /** The text that these files had. Left out are those that were absent, huge or not kept. */
  textsOf(names: readonly string[]): Map<string, string> {
    const texts = new Map<string, string>();
    const committed = new Map<Repository, [name: string, blob: string][]>();
    for (const name of names) {
      const { id = "", version, committedIn } = this.#files().get(name) ?? {};
      const text = version && this.#objects.textOf(version);
      if (text !== undefined) texts.set(name, text);
      if (committedIn && id.startsWith("100"))
        committed.set(committedIn, [...(committed.get(committedIn) ?? []), [name, id.replace(/.* /, "")]]);
    }
    for (const [repository, files] of committed) {
      const blobs = readBlobs(
        repository,
        files.map(([, blob]) => blob),
      );
      for (const [name, blob] of files) {
        const bytes = blobs.get(blob);
        if (!bytes) throw new Error(`git could not read the committed text of ${name}`);
        if (bytes.length <= MAX_TEXT_BYTES) texts.set(name, decodeText(bytes));
      }
    }
    return texts;
  }
}
