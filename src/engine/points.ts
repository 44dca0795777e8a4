import type { Ask, Decision, Deny, Pass, Rewrite, Stop } from "./decisions.ts";

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
}

export interface ToolResult {
  readonly content: unknown;
  readonly isError: boolean;
}

/** Text to put before the model, beside whatever it was about to read. */
export interface Addition {
  readonly context: string;
}

/**
 * The fixed points of an agent's loop. Each has the `event` that hooks receive, the `reply` that an interceptor may
 * give (`undefined` always means no opinion), and the `outcome` that the replies add up to.
 *
 * Interceptors run one at a time, in registration order, and each sees the event as the one before left it. One fails
 * when it throws, overruns its deadline or gives a reply that means nothing at its point. An abort ends the wait for
 * a hook at once, starts no further one, and counts as a failure of each hook that it cut off.
 * Around a tool that is being run, each gets its own copy of the event's plain data, so only its reply counts.
 */
export interface Points<Message = unknown, Model = unknown> {
  /**
   * Before a tool runs. The first deny ends the chain. An ask is held while the rest run, so a later deny beats it.
   * An interceptor that throws, overruns or gives a reply of the wrong shape denies the call, and so does an abort.
   */
  beforeToolCall: {
    event: { readonly tool: ToolCall };
    reply: Deny | Ask | Rewrite;
    outcome: { readonly decision: Decision; readonly tool: ToolCall };
  };
  /**
   * After a tool ran or failed; not after a denial. A reply replaces the fields that it has. A stop ends the run once
   * the model's other calls of this turn are answered, and the rest of the chain still runs.
   * An interceptor that fails is skipped, unless it was registered with `failClosed`: then the result is withheld.
   */
  afterToolCall: {
    event: { readonly tool: ToolCall; readonly result: ToolResult };
    reply: Partial<ToolResult & Addition> | Stop;
    outcome: {
      readonly result: ToolResult;
      readonly context: readonly string[];
      readonly withheld?: string;
      readonly stop?: Stop;
    };
  };
  /**
   * Before a prompt reaches the model. `byPerson` is false for a prompt that a machine wrote.
   * Where a host has added attached files to `text`, `typed` is the prompt without them.
   * The first deny drops the prompt. An interceptor that fails is skipped; with `failClosed`, it denies.
   */
  beforePrompt: {
    event: { readonly text: string; readonly byPerson: boolean; readonly typed?: string };
    reply: Deny | Addition;
    outcome: { readonly decision: Pass | Deny; readonly context: readonly string[] };
  };
  /**
   * After each turn of a loop; on a coding agent, only when it wants to stop. The first reply ends the chain. A stop
   * ends the run now. A deny makes it go on, with the reason as the model's next input, at most `maxRefusals` times
   * for one prompt. An interceptor that fails is skipped, so neither a broken one nor an abort can trap the agent.
   */
  shouldStopAfterTurn: {
    event: {
      /** True after a turn that called tools, when the loop would go on anyway. Otherwise the model wants to stop. */
      readonly calledTools?: boolean;
      /** Absent on a coding agent, like the next two. */
      readonly turn?: number;
      /** How many stops have been refused since the prompt. */
      readonly refusals?: number;
      /** What the model said in this turn, where the loop tells. */
      readonly text?: string;
      readonly backgroundTasks: number;
    };
    reply: Deny | Stop;
    outcome: { readonly decision: Pass | Deny; readonly stop?: Stop };
  };
  /** Before each turn, which is one model call and its tool calls. Turns count from 1. A failing hook is skipped. */
  onTurnStart: {
    event: { readonly turn: number };
    reply: never;
    outcome: Record<never, never>;
  };
  /**
   * Before each turn, after `onTurnStart`. A reply replaces the fields that it has, for the rest of the run.
   * Additions follow the messages, in order. An interceptor that fails is skipped.
   */
  prepareNextTurn: {
    event: { readonly turn: number; readonly model: Model; readonly messages: readonly Message[] };
    reply: Partial<{ readonly model: Model; readonly messages: readonly Message[] } & Addition>;
    outcome: { readonly model: Model; readonly messages: readonly Message[]; readonly context: readonly string[] };
  };
  /**
   * Before each model call. It changes what this one call is sent: hooks get a copy, so the history stays as it is.
   * An interceptor that fails is skipped, unless it was registered with `failClosed`: then nothing is sent.
   */
  convertToLlm: {
    event: { readonly messages: readonly Message[] };
    reply: { readonly messages: readonly Message[] };
    outcome: { readonly messages: readonly Message[]; readonly withheld?: string };
  };
  /**
   * Before the host applies a changed settings file.
   * The first deny keeps it out. An interceptor that fails is skipped; with `failClosed`, it denies.
   */
  beforeConfigChange: {
    event: { readonly file: string };
    reply: Deny;
    outcome: { readonly decision: Pass | Deny };
  };
  /**
   * Before the conversation is replaced by a summary. Additions join the request for that summary.
   * The first deny skips the compaction. An interceptor that fails is skipped; with `failClosed`, it denies.
   */
  beforeCompact: {
    event: { readonly trigger: string };
    reply: Deny | Addition;
    outcome: { readonly decision: Pass | Deny; readonly context: readonly string[] };
  };
  /**
   * Any event of a coding agent that has no point of its own, with its name and payload in Claude Code's format.
   * The first deny refuses it, if it can be refused. An interceptor that fails is skipped; with `failClosed`, it denies.
   */
  onHostEvent: {
    event: { readonly name: string; readonly payload: Readonly<Record<string, unknown>> };
    reply: Deny | Addition;
    outcome: { readonly decision: Pass | Deny; readonly context: readonly string[] };
  };
  /** When a session starts or resumes. Additions are joined in order; an interceptor that fails is skipped. */
  onSessionStart: {
    event: { readonly source: string };
    reply: Addition;
    outcome: { readonly context: readonly string[] };
  };
  /**
   * When a session ends; in a loop, with the reason `done`, `stopped`, `error` or `aborted`. Its hooks run even after
   * an abort. Nothing can be changed any more, and one that fails is skipped.
   */
  onSessionEnd: {
    event: { readonly reason: string; readonly error?: unknown };
    reply: never;
    outcome: Record<never, never>;
  };
}

export type Point = keyof Points;
export type EventOf<P extends Point, Message = unknown, Model = unknown> = Points<Message, Model>[P]["event"];
export type ReplyOf<P extends Point, Message = unknown, Model = unknown> = Points<Message, Model>[P]["reply"];
export type OutcomeOf<P extends Point, Message = unknown, Model = unknown> = Points<Message, Model>[P]["outcome"];
