import type { Config } from "../system/config/schema.ts";
import type { McpServer } from "../system/config/services.ts";
import type { ModelCli } from "../system/models/model.ts";
import type { Place } from "../system/place.ts";
import type { AgentSession } from "../system/session.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Payload } from "./events.ts";
import type { HostSettings, SettingsFormat } from "./host-settings.ts";

/** What a host's own permission dialog can be made to show, given the payload of the call that it would be about. */
export interface Dialog {
  /** Whether a reply's `summary` would be shown, and would displace nobody else's rewrite. */
  takesSummary(payload: Payload, place: Place): boolean;
  /** Whether an `allow` would spare this call its dialog and nothing else: no rule, mode or sandbox of the host's. */
  takesApproval(payload: Payload): boolean;
  /** Whether a subagent's dialog is sure to be on the screen while its permission request is held. */
  showsWhileHeld(session: AgentSession): boolean;
  /** Whether this is an edit that the host will ask about anyway. */
  asksAboutEdit(payload: Payload, place: Place): boolean;
}

/** What a host can do for Pawl, besides calling it. */
export interface HostServices {
  readonly modelCli?: ModelCli;
  readonly dialog?: Dialog;
  /** For a host that says when its settings have changed: the files that may register Pawl, and how they are read. */
  readonly userSettings?: { file(place: Place): string; readonly projectFile: string; readonly format: SettingsFormat };
  /** A server in the host's own config. Throws if there is one that the person has not approved. */
  mcpServer?(name: string, place: Place): McpServer | undefined;
}

/** Who is calling, from where, under which config, and through which host. */
export interface Caller {
  readonly place: Place;
  readonly session: AgentSession;
  readonly config: Config;
  readonly workspace: Workspace;
  readonly services?: HostServices;
  /** Those of every host, since one agent can change another's settings. */
  readonly hostSettings: readonly HostSettings[];
  /** Tells the launcher that a long wait is no hang. Call it every few seconds while waiting. */
  heartbeat(): void;
}

const BEAT_MS = 3000;

/** Keeps the launcher from taking the wait for a hang, until the work is done or `signal` aborts. */
export async function withHeartbeat<T>(
  { heartbeat }: Caller,
  work: () => T | PromiseLike<T>,
  signal?: AbortSignal,
): Promise<T> {
  heartbeat();
  const timer = setInterval(heartbeat, BEAT_MS);
  signal?.addEventListener("abort", () => clearInterval(timer));
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
