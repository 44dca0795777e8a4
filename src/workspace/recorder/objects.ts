import crypto from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { expecting, MISSING } from "../../system/expected.ts";
import { decodeText, listNames, lstat, readRange, readText, writeAtomically } from "../../system/files.ts";
import { onDisk } from "../../system/raw-names.ts";
import { sha256 } from "../digest.ts";
import { blobId } from "../git/files.ts";
import { blocksIn, type Reader, WHOLE_BYTES } from "./blocks.ts";
import type { Version } from "./version.ts";

export const MEGABYTE = 1024 * 1024;

/** Larger content is never taken for text. */
export const MAX_TEXT_BYTES = 2 * MEGABYTE;

/** An object this young may belong to a snapshot that another process is still writing. */
const GRACE_MS = 10 * 60 * 1000;

/** The `code` of the error for content that is missing or is not what was stored. */
export const DAMAGED = "PAWL_DAMAGED_COPY";

export interface Content {
  readonly hash: string;
  readonly size: number;
}

/**
 * Content by its SHA-256, in Pawl's own folder. Content of several blocks is a file `<hash>.blocks` that lists their
 * hashes, so two versions of a large file share all that they have in common.
 */
export class Objects {
  readonly #folder: string;

  constructor(state: string) {
    this.#folder = join(state, "objects");
  }

  putBytes(bytes: Buffer): Content {
    return this.#put((into, from) => bytes.copy(into, 0, from), bytes.length);
  }

  /** Holds little of the file in memory at a time. It never follows a link or waits for a pipe. */
  putFile(path: string, size: number): Content {
    const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = fs.constants;
    const descriptor = fs.openSync(onDisk(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      return this.#put((into, from) => fs.readSync(descriptor, into, 0, into.length, from), size);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Throws `DAMAGED`, at the latest after the last block. */
  *blocksOf({ hash }: Pick<Content, "hash">): Generator<Buffer> {
    const whole = crypto.createHash("sha256");
    for (const name of this.#listed(hash) ?? [hash]) {
      const block = expecting(MISSING, () => fs.readFileSync(join(this.#folder, name)));
      if (!block) throw Object.assign(new Error("a stored copy is missing"), { code: DAMAGED });
      whole.update(block);
      yield block;
    }
    if (whole.digest("hex") !== hash) throw Object.assign(new Error("a stored copy is damaged"), { code: DAMAGED });
  }

  bytesOf(content: Pick<Content, "hash">): Buffer {
    return Buffer.concat([...this.blocksOf(content)]);
  }

  isIntact(content: Content): boolean {
    let size = 0;
    const measure = (): boolean => {
      for (const block of this.blocksOf(content)) size += block.length;
      return size === content.size;
    };
    return expecting(DAMAGED, measure) ?? false;
  }

  /** `undefined` for anything but an intact file of modest size that holds text. */
  textOf(version: Version): string | undefined {
    if (version.type !== "file" || version.size > MAX_TEXT_BYTES) return undefined;
    const text = expecting(DAMAGED, () => decodeText(this.bytesOf(version)));
    return text?.includes("\0") ? undefined : text;
  }

  /** The first bytes, which tell what kind of file it is. */
  headerOf({ hash }: Content): Buffer {
    return readRange(join(this.#folder, this.#listed(hash)?.[0] ?? hash), 0, 512);
  }

  blobIdOf(content: Content, like: string | undefined): string {
    return blobId(content.size, this.blocksOf(content), like);
  }

  /** The files that hold some content, each with its share of the size. */
  filesFor({ hash, size }: Content): [name: string, size: number][] {
    const blocks = size > WHOLE_BYTES ? this.#listed(hash) : undefined;
    if (!blocks) return [[hash, size]];
    const share = size / blocks.length;
    return [[`${hash}.blocks`, blocks.join().length], ...blocks.map((name): [string, number] => [name, share])];
  }

  /** Removes every file but the `used` ones and those that have just been written. */
  sweep(used: ReadonlySet<string>, now: number): void {
    for (const name of listNames(this.#folder).filter((each) => !used.has(each))) {
      const file = join(this.#folder, name);
      if (now - (lstat(file)?.mtimeMs ?? now) > GRACE_MS) fs.rmSync(file, { force: true });
    }
  }

  #put(read: Reader, limit: number): Content {
    const whole = crypto.createHash("sha256");
    const names: string[] = [];
    let size = 0;
    for (const block of blocksIn(read, limit)) {
      if (limit > WHOLE_BYTES) whole.update(block);
      names.push(this.#write(sha256(block), block));
      size += block.length;
    }
    if (names.length === 1) return { hash: names.join(), size };
    const hash = whole.digest("hex");
    this.#write(`${hash}.blocks`, Buffer.from(names.join("\n")));
    return { hash, size };
  }

  /** Using an object again restarts its grace period. */
  #write(name: string, bytes: Buffer): string {
    const file = join(this.#folder, name);
    const stats = lstat(file);
    if (stats?.size !== bytes.length) writeAtomically(file, bytes);
    else if (Date.now() - stats.mtimeMs > GRACE_MS / 2) fs.utimesSync(file, new Date(), new Date());
    return name;
  }

  #listed(hash: string): string[] | undefined {
    return readText(join(this.#folder, `${hash}.blocks`))
      ?.split("\n")
      .filter(Boolean);
  }
}
