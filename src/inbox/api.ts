// What the server and its page say to each other. Both come from one build, so none of this is a public format.
import type { Obstacle } from "../features/approvals/allow.ts";
import type { DiffGap, FileChange } from "../features/undo/turn-changes.ts";
import type { Allowance } from "../records/decisions.ts";
import type { Card } from "../records/requests/request.ts";
import type { Verdict } from "../system/config/schema.ts";
import type { Phrase } from "../system/language.ts";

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

/**
 * What became of a call. Pawl or the host `refused` it, or the person `declined` it.
 * An `unreported` one has no result on record, and its turn has moved on.
 */
export const OUTCOMES = ["ran", "failed", "refused", "declined", "parked", "asking", "running", "unreported"] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** The fields that can change are those that a call's result adds to. */
export interface Row {
  /** Rises with time. */
  readonly seq: number;
  readonly at: string;
  readonly kind: "prompt" | "call" | "stop" | "start" | "end" | "compaction" | "settings" | "answer" | "note" | "event";
  readonly subagent?: string;
  readonly tool?: string;
  readonly summary: string;
  /** Those that `pawl log --verdict` finds it by. */
  readonly verdicts: readonly Verdict[];
  /** The one that decided comes first. */
  readonly rules: readonly string[];
  readonly gate?: "passed" | "refused" | "unverified";
  readonly answer?: "approve" | "deny";
  /** Why Pawl approved it by itself. */
  readonly approved?: string;
  outcome?: Outcome;
  detail?: string;
  snapshot?: string;
  files: readonly string[];
}

export type ChangedFile = Pick<FileChange, "path" | "change" | "doubt">;

export type FileDiff = readonly (readonly string[] | DiffGap)[];

/** The uncommitted work that one call destroyed. `files` are the first of `fileCount`, here and below. */
export interface Loss {
  readonly snapshot: string;
  readonly call: string;
  readonly files: readonly string[];
  readonly fileCount: number;
  readonly isUndone: boolean;
}

export interface Work {
  readonly files: readonly ChangedFile[];
  readonly fileCount: number;
  readonly losses: readonly Loss[];
  /** An undo or a rewind has since restored every file that it changed. */
  readonly isTakenBack: boolean;
}

export interface Turn {
  readonly seq: number;
  readonly at: string;
  /** The key of its `Agent`. Absent where the rows are what the person did. */
  readonly agent?: string;
  readonly host?: string;
  readonly project: string;
  readonly prompt?: string;
  /** Names the turn to the recorder. */
  readonly snapshot?: string;
  /** The latest verdict of its gates. */
  readonly gate?: Row["gate"];
  /** Of all its calls, matching or not. */
  readonly outcomes: Partial<Record<Outcome, number>>;
  /** The latest that match, oldest first. */
  readonly rows: readonly (Row & { readonly fileCount: number })[];
  /** How many more match. */
  readonly earlier: number;
  /** Absent if the recorder no longer has the turn. */
  readonly work?: Work;
}

export const FILTERS = ["all", "prompts", "stopped", "gates", "undoable"] as const;

export const ROWS_AT_FIRST = 12;

/** `verdict`, `rule`, `since` and `until` are those of `pawl log`. An empty `rule` finds the rows that have none. */
export type Narrowing = Partial<Record<"agent" | "filter" | "search" | "verdict" | "rule" | "since" | "until", string>>;

/** `before` and `turn` are a turn's `seq`, and `rows` says how many of each turn's to give. */
export type TimelineQuery = Narrowing & Partial<Record<"before" | "turn" | "rows", string>>;

export interface Timeline {
  /** Newest first. */
  readonly turns: readonly Turn[];
  readonly total: number;
  /** How many matching turns are newer than these. */
  readonly skipped: number;
  /** How many rows match, in all turns. */
  readonly matches: number;
}

export interface Chart {
  readonly totals: Readonly<Record<Verdict, number>>;
  /** When each bar begins. */
  readonly starts: readonly string[];
  /** The busiest first. `ask` and `deny` count all that a rule objected to, and `counts`, one a bar, what it decided. */
  readonly rules: readonly { rule: string; ask: number; deny: number; counts: number[] }[];
}

/** How far "always allow" on a card would reach, or why it cannot be given. */
export interface Reach {
  readonly project: string;
  readonly allowances: readonly Allowance[];
  readonly obstacle?: Obstacle;
}

export interface RuleBook {
  readonly project: string;
  /** Its rules hold in all projects. */
  readonly isGeneral?: boolean;
  /** One that has no `file` cannot be removed. */
  readonly rules: readonly { id: string; verdict: Verdict; what: Phrase; reason?: string; file?: string }[];
  readonly allowances: readonly Allowance[];
  readonly problem?: string;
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

export const VERBS = ["undo", "rewind"] as const;

export type Verb = (typeof VERBS)[number];

export interface UndoPlan {
  /** Stands for these very steps. Restoring needs it. */
  readonly stamp: string;
  readonly steps: readonly { action: "restore" | "overwrite" | "remove" | "merge" | "leave"; path: string }[];
}
