// What one channel has still to be told. Each piece of news is a file, which is renamed once it has been delivered.
import fs from "node:fs";
import { join } from "node:path";
import type { Channel } from "../../system/config/services.ts";
import { listNames, lstat, removeTree } from "../../system/files.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { sha256 } from "../../workspace/digest.ts";
import type { News, Told } from "./news.ts";

/** How the latest try went. */
export interface Delivery {
  readonly v: 1;
  readonly at: string;
  readonly failure?: string;
}

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const WAITING = ".news";
const DELIVERED = ".sent";
const LOCK = "sender.lock";

const folderOf = (state: string): string => join(state, "notify");

const outboxFolders = (state: string): string[] =>
  listNames(folderOf(state)).map((name) => join(folderOf(state), name));

/** The sender of each channel holds one. */
export const senderLocks = (state: string): string[] => outboxFolders(state).map((folder) => join(folder, LOCK));

export class Outbox {
  readonly channel: Channel;
  readonly lock: string;
  readonly #folder: string;

  /** A webhook's address is its password, so it is in no file name. */
  constructor(state: string, channel: Channel) {
    this.channel = channel;
    this.#folder = join(folderOf(state), sha256(`${channel.format} ${channel.url}`).slice(0, 16));
    this.lock = join(this.#folder, LOCK);
  }

  add({ key, news }: Told): void {
    const stem = join(this.#folder, sha256(key).slice(0, 16));
    if (!lstat(stem + WAITING) && !lstat(stem + DELIVERED)) writeDocument(stem + WAITING, news);
  }

  /** Oldest first, by file. */
  waiting(): Map<string, News> {
    const files = listNames(this.#folder).flatMap((name) => (name.endsWith(WAITING) ? join(this.#folder, name) : []));
    const found = files.flatMap((file) => {
      const news = readDocument<News>(file, 1);
      return news ? [[file, news] as const] : [];
    });
    return new Map(found.sort(([, a], [, b]) => a.at.localeCompare(b.at)));
  }

  latest(): Delivery | undefined {
    return readDocument<Delivery>(join(this.#folder, "delivery.json"), 1);
  }

  noteDelivered(files: Iterable<string>): void {
    for (const file of files) fs.renameSync(file, file.slice(0, -WAITING.length) + DELIVERED);
    this.#note({});
  }

  noteFailure(failure: string): void {
    this.#note({ failure });
  }

  #note(outcome: Pick<Delivery, "failure">): void {
    writeDocument<Delivery>(join(this.#folder, "delivery.json"), { v: 1, at: new Date().toISOString(), ...outcome });
  }
}

/** Also of the channels that are no longer in the config. */
export function removeOldNews(state: string): void {
  const files = outboxFolders(state).flatMap((folder) => listNames(folder).map((name) => join(folder, name)));
  for (const file of files) if (Date.now() - (lstat(file)?.mtimeMs ?? Date.now()) > KEPT_MS) removeTree(file);
}
