// What the server and its page say to each other. Both come from one build, so none of this is a public format.
import type { Card } from "../records/requests/request.ts";
import type { Verdict } from "../system/config/schema.ts";

export interface Agent {
  readonly key: string;
  readonly host: string;
  readonly session: string;
  readonly project: string;
  readonly state: "waiting" | "working" | "idle" | "ended";
  readonly at: string;
  readonly task?: string;
}

/** Sent whenever any of it changes. */
export interface Live {
  /** As the config or the locale says, if either does. */
  readonly language?: string;
  readonly cards: readonly Card[];
  readonly agents: readonly Agent[];
  /** Changes with the journal. */
  readonly revision: number;
  /** Why the lists may be incomplete. */
  readonly problem?: string;
}

export interface Row {
  /** Rises with time. */
  readonly seq: number;
  readonly at: string;
  readonly kind: "prompt" | "call" | "stop" | "start" | "end" | "compaction" | "settings" | "answer" | "note";
  /** The key of its `Agent`. */
  readonly agent?: string;
  readonly host?: string;
  readonly project: string;
  readonly subagent?: boolean;
  readonly tool?: string;
  readonly summary: string;
  readonly verdict?: Verdict;
  readonly rule?: string;
  readonly detail?: string;
  readonly gate?: "passed" | "refused" | "unverified";
  readonly answer?: "approve" | "deny";
  readonly snapshot?: string;
  readonly failed?: boolean;
}

export const FILTERS = ["all", "prompts", "stopped", "gates", "undoable"] as const;

export interface TimelineQuery {
  readonly agent?: string;
  readonly filter?: string;
  readonly search?: string;
  /** Only rows before this `seq`. */
  readonly before?: number;
}

export interface Timeline {
  /** Newest first. */
  readonly rows: readonly Row[];
  readonly total: number;
  /** How many matching rows are newer than these. */
  readonly skipped: number;
}

export const PERIODS = [1, 7, 30] as const;

export interface Chart {
  readonly totals: Readonly<Record<Verdict, number>>;
  /** When each bar begins. */
  readonly starts: readonly number[];
  /** The busiest first. `counts` has one number a bar. */
  readonly rules: readonly { rule: string; ask: number; deny: number; counts: number[] }[];
}

export interface Remembered {
  readonly id: string;
  /** Names the scope to the server. */
  readonly scope: string;
  /** Absent for a memory that holds in all projects. */
  readonly project?: string;
  readonly kind: "preference" | "decision" | "worked" | "mistake" | "note";
  readonly text: string;
  readonly quote?: string;
  readonly speaker: "person" | "agent";
  readonly at: string;
}

export interface UndoPlan {
  /** Stands for these very steps. Restoring needs it. */
  readonly stamp: string;
  readonly total: number;
  readonly steps: readonly { action: "restore" | "overwrite" | "remove" | "merge" | "leave"; path: string }[];
}
