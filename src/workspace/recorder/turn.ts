import { join } from "node:path";
import { type AgentSession, sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { MomentId } from "./moment.ts";

/** The checkpoint of the last time that the person spoke in a session. */
export interface TurnStart {
  readonly v: 1;
  readonly id: string;
  readonly moment?: MomentId;
}

type SessionId = Pick<AgentSession, "host" | "id">;

const fileOf = (state: string, session: SessionId): string => join(sessionDir(state, session), "checkpoint.json");

export const turnStartOf = (state: string, session: SessionId): TurnStart | undefined =>
  readDocument(fileOf(state, session), 1);

export const startTurn = (state: string, session: SessionId, start: Omit<TurnStart, "v">): void =>
  writeDocument<TurnStart>(fileOf(state, session), { v: 1, ...start });
