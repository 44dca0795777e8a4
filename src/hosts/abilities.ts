// What each host can and cannot do. The table in docs/reference/hosts.md is made from the hosts' declarations.

export const FEATURES = {
  guard: "Block a call",
  ask: "Ask in the host's dialog",
  approve: "Answer a plainly safe prompt",
  failClosed: "Block when Pawl is broken",
  undo: "Undo and rewind",
  redaction: "Redact output",
  prompt: "Stop a prompt that holds a secret",
  gates: "Refuse a stop",
  subagents: "Gate a subagent's stop",
  notices: "Show Pawl's notices",
  hooks: "Run your own hooks",
  rewrite: "Run a call as a hook rewrote it",
  recall: "Recall memories",
  learn: "Learn through its own login",
  compaction: "Keep the working set over a compaction",
  replay: "Replay transcripts",
} as const;

/** What is missing of a feature, in a sentence. */
type Limit = { readonly partly: string } | { readonly no: string };

/** A host has all of each feature that is not listed. */
export interface Abilities extends Readonly<Partial<Record<keyof typeof FEATURES, Limit>>> {
  /** The version of the real program that the tests run, if they run one. */
  readonly testedWith: string | undefined;
}

export const PARKED: Limit = { no: "The call is blocked, and parked for `pawl approve`" };

export const NOT_APPROVED: Limit = {
  no: "Pawl cannot be sure that its yes would leave the host's own rules and sandbox in force",
};
