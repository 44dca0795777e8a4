import type { Receipt } from "../../hosts/install/installer.ts";
import type { Place } from "../../system/place.ts";
import { recordFile } from "../../system/self.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { PinnedGit } from "../../workspace/git/program.ts";

export interface InstalledRuntime {
  /** Its folder's name in `runtime/`. */
  readonly folder: string;
  /** The Node that ran `init`. */
  readonly node: string;
  /** The SHA-256 of each script that leads to it, by its path in the state folder. */
  readonly scripts: Readonly<Record<string, string>>;
}

export interface Registration {
  readonly host: string;
  readonly file: string;
  readonly receipt: Receipt;
  /** Whether the file's folder was missing too. */
  readonly madeFolder: boolean;
  /** The folders above that which were missing as well, innermost first. */
  readonly madeAbove?: readonly string[];
}

/** What `init` has done, for `doctor` to check and `uninstall` to take back. */
export interface InstallRecord {
  readonly v: 1;
  readonly runtime?: InstalledRuntime;
  readonly git?: PinnedGit;
  readonly registrations: readonly Registration[];
}

export function readRecord(place: Place): InstallRecord {
  const record = readDocument<InstallRecord>(recordFile(place), 1);
  return record && Array.isArray(record.registrations) ? record : { v: 1, registrations: [] };
}

export const updateRecord = (place: Place, change: Partial<InstallRecord>): void =>
  writeDocument<InstallRecord>(recordFile(place), { ...readRecord(place), ...change });
