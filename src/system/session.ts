import { join } from "node:path";
import { fileNameFor } from "./paths.ts";

/** Who is calling. */
export interface AgentSession {
  readonly host: string;
  readonly id: string;
  /** Set inside a subagent, which shares its parent's `id`. */
  readonly agent?: string;
  /** Whether an ask is sure to reach a person. If not, its call is blocked. */
  readonly attended: boolean;
  /** Whether the host can replace the output of the call at hand. If absent, it can unless the call failed. */
  readonly replacesOutput?: boolean;
  /** How long the call at hand ran, without any wait for permission, if the host says. */
  readonly callMs?: number;
  /** The host has reported the call at hand as ended, and let it run on in the background. */
  readonly callGoesOn?: boolean;
  /** The host may not show the person what Pawl says as a session starts. */
  readonly dropsStartNotices?: boolean;
  readonly transcript?: string;
  /** The host's process, if it says which that is. */
  readonly pid?: number;
}

/** Where features keep what they know of one session. */
export const sessionDir = (state: string, { host, id }: Pick<AgentSession, "host" | "id">): string =>
  join(state, "sessions", fileNameFor(`${host}-${id}`));
