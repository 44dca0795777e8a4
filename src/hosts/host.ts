import type { Action } from "../effects/action.ts";
import type { EventOf, ToolCall } from "../engine/points.ts";
import type { HostServices } from "../protocol/caller.ts";
import type { Payload } from "../protocol/events.ts";
import type { HostSettings } from "../protocol/host-settings.ts";
import type { Reply } from "../protocol/reply.ts";
import type { Env, Place } from "../system/place.ts";
import type { AgentSession } from "../system/session.ts";

/** The points that a coding agent has. The others are for people's own loops. */
export type HostPoint =
  | "beforeToolCall"
  | "afterToolCall"
  | "beforePrompt"
  | "shouldStopAfterTurn"
  | "beforeConfigChange"
  | "beforeCompact"
  | "onHostEvent"
  | "onSessionStart"
  | "onSessionEnd";

export type Occurrence = { [P in HostPoint]: { readonly point: P; readonly event: EventOf<P> } }[HostPoint];

export interface HostRequest {
  /** The event, as the host calls it. */
  readonly name: string;
  readonly session: AgentSession;
  readonly cwd?: string;
  readonly projectDir?: string;
  /** The event in Claude Code's format, which people's own hooks are written for. */
  readonly payload: Payload;
  /** What people's own hooks get instead, where Claude Code would have sent several events or none. */
  readonly views?: readonly Payload[];
  /** A tool call in it is in Claude Code's words too. */
  readonly occurrence: Occurrence;
  /** What the background tasks of a stop run, as far as the host says. */
  readonly backgroundCommands?: readonly string[];
  /** Puts a rewritten input back into the host's words. Absent where the host cannot run one. */
  readonly inHostWords?: (input: unknown) => unknown;
}

/** A reply that is no JSON: plain text for stdout or, with exit code 2, a refusal for stderr. */
export class TextReply {
  readonly code: 0 | 2;
  readonly text: string;

  constructor(code: 0 | 2, text: string) {
    this.code = code;
    this.text = text;
  }
}

/** How a shell can start this hook again, and the exit code that says that all went well. */
export interface Restart {
  /** The file that `argv` runs. It is gone once Pawl has been removed. */
  readonly script: string;
  readonly argv: readonly string[];
  readonly success: number;
}

/** A coding agent's protocol. It only translates: no verdict is made here. */
export interface Host {
  /** Also the name of its folder, in which `install.ts` and `transcript.ts` are looked for. */
  readonly id: string;
  readonly settings: HostSettings;
  readonly services?: HostServices;
  /** Throws, naming the cause, on a payload that cannot be understood. */
  decode(payload: Record<string, unknown>, env: Env): HostRequest;
  /** The reply, as JSON unless it is a `TextReply`; `undefined` for no opinion. */
  encode(request: HostRequest, reply: Reply): object | undefined;
  /** A reply that only shows the person a message. */
  encodeNotice(message: string): object;
  /** A reply that blocks a call, for a host that does not pass on the reason behind exit code 2. */
  encodeBlock?(reason: string): object;
  /** The event that brings a call's output, as the host calls it. */
  readonly outputEvent: string;
  /** A reply to that event which shows the model and the person only `message`. `payload` is what could be read of it. */
  encodeWithheld(message: string, payload: Record<string, unknown>): object;
  /** Sets up whatever the host needs besides hooks. It hears of every event, even during a pause. */
  prepare?(request: HostRequest, place: Place, restart: Restart | undefined): void;
  /** Throws, naming the cause, when a tool that it knows lacks an argument that it needs. */
  actionsOf(tool: ToolCall): readonly Action[];
  /** Whether a failure must block: true before a tool call, and for a payload so broken that it may be one. */
  mustFailClosed(rawPayload: string): boolean;
}
