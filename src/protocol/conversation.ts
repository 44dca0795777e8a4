import type { ToolCall } from "../engine/points.ts";

export type Speaker = "person" | "agent";

/** Prose: what the person typed, or what the agent answered. */
export interface Said {
  readonly kind: "said";
  readonly speaker: Speaker;
  readonly text: string;
  readonly at?: string;
  readonly cwd?: string;
}

/** One piece of a past session, in words that no host owns. */
export type Part =
  | Said
  | { readonly kind: "call"; readonly tool: ToolCall; readonly cwd?: string }
  | {
      readonly kind: "result";
      readonly call: string;
      readonly text: string;
      readonly failed: boolean;
      /** What the person typed when they refused the call. A tool that words its own errors can forge this. */
      readonly refusal?: string;
      readonly at?: string;
    }
  /** Text that a hook or the host put before the model. */
  | { readonly kind: "injected"; readonly text: string }
  /** A to-do was added or changed. What is absent stays as it was. */
  | { readonly kind: "todo"; readonly id: string; readonly text?: string; readonly open?: boolean }
  | { readonly kind: "todos-cleared" };

/** Streams a transcript. Throws, naming the cause, if it is missing or in a format that is not known. */
export type ReadConversation = (transcript: string) => AsyncIterable<Part>;
