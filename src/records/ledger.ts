// What the recorder saw each of a session's calls write, from which `Ownership` tells the agent's work from the person's.
import { join } from "node:path";
import type { Place } from "../system/place.ts";
import { type AgentSession, sessionDir } from "../system/session.ts";

export interface Content {
  readonly path: string;
  /** Its SHA-256, or git's id for what was committed. */
  readonly digest: string;
}

/** A call left these bytes at this path. `bases` are what it overwrote, built on or moved there. */
export interface Written extends Content {
  readonly v: 1;
  readonly type: "written";
  readonly agent?: string;
  readonly bases: readonly Content[];
  /** A program made it, and no effect of the call had named it. */
  readonly generated?: true;
}

/** The digest of a record whose `bases` were stashed or packed. What is next written to that path may be them again. */
export const PUT_AWAY = "";

/** The person spoke, so whatever was written before has been handed over. */
export interface PersonSpoke {
  readonly v: 1;
  readonly type: "turn";
}

export const ledgerOf = ({ place, session }: { place: Place; session: Pick<AgentSession, "host" | "id"> }): string =>
  join(sessionDir(place.state, session), "ownership.jsonl");
