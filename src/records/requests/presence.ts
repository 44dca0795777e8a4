// Each running inbox keeps a file fresh, which is all that hooks know of it. The file holds no token.
import fs from "node:fs";
import { join } from "node:path";
import { listNames } from "../../system/files.ts";
import { isAlive } from "../../system/process-tree.ts";
import { readDocument, writeDocument } from "../../system/store.ts";

export interface Presence {
  readonly v: 1;
  readonly at: string;
  readonly pid: number;
  readonly port: number;
  /** Those of earlier runs, on which it leads their pages to `port`. */
  readonly formerPorts?: readonly number[];
  /** Whether one of its pages is on a screen. */
  readonly visible: boolean;
}

export const ANNOUNCE_MS = 2000;

/** An inbox that is stopped or stuck this long counts as gone. */
const STALE_MS = 12_000;

const dirOf = (state: string): string => join(state, "inbox");
const fileOf = (state: string, pid: number): string => join(dirOf(state), `${pid}.json`);

export function runningInboxes(state: string): Presence[] {
  return listNames(dirOf(state))
    .flatMap((name) => (name.endsWith(".json") && readDocument<Presence>(join(dirOf(state), name), 1)) || [])
    .filter(({ at, pid }) => Date.now() - Date.parse(at) < STALE_MS && isAlive(pid));
}

export const announce = (state: string, about: Omit<Presence, "v" | "at">): void =>
  writeDocument<Presence>(fileOf(state, about.pid), { v: 1, at: new Date().toISOString(), ...about });

/** Also removes what killed inboxes left. */
export function withdraw(state: string, pid: number): void {
  const pids = listNames(dirOf(state)).map((name) => Number.parseInt(name, 10));
  for (const other of pids) if (other === pid || !isAlive(other)) fs.rmSync(fileOf(state, other), { force: true });
}
