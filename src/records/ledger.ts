// What each of a session's calls wrote, from which `Ownership` tells the agent's work from the person's.
import { join } from "node:path";
import type { Caller } from "../protocol/caller.ts";
import { sessionDir } from "../system/session.ts";

export interface Version {
  readonly path: string;
  readonly digest: string;
}

/** A call left these bytes at this path. `bases` are what it overwrote, built on or moved there. */
export interface Written extends Version {
  readonly v: 1;
  readonly type: "written";
  readonly agent?: string;
  readonly bases: readonly Version[];
}

/** The person spoke, so whatever was written before has been handed over. */
export interface PersonSpoke {
  readonly v: 1;
  readonly type: "turn";
}

export const ledgerOf = ({ place, session }: Caller): string =>
  join(sessionDir(place.state, session), "ownership.jsonl");
