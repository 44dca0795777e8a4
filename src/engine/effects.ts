// What a call would do, in the words that people's rules and TypeScript hooks use.
import type { ToolCall } from "./points.ts";
import type { Hooks } from "./types.ts";

/** What a command may do, by whichever program. `effects/programs/acts.ts` says how each is known. */
// biome-ignore format: a line for each family
export const ACTS = [
  "stage", "stage-all", "commit", "amend", "push", "force-push", "pull", "merge", "rebase", "stash", "tag",
  "switch-branch", "create-branch", "delete-branch",
  "open-pull-request", "merge-pull-request", "open-issue", "comment", "publish", "deploy",
  "install", "add-dependency", "test", "test-all", "build", "serve", "migrate",
] as const;

export const FILE_ACTIONS = ["edit", "create", "delete", "read", "commit"] as const;

export type Act = (typeof ACTS)[number];
export type FileAction = (typeof FILE_ACTIONS)[number];

/** One thing that a call would do. `source` is the command that does it, and `…` stands for text that cannot be foreseen. */
export type CallEffect = {
  readonly source: string;
} /** A program starts. Every wrapper and what it wraps each get one. */ & (
  | {
      readonly kind: "run";
      readonly program: string;
      readonly args: readonly string[];
      readonly folder: string;
      readonly does: readonly Act[];
      /** Those that it pushes to, creates or switches to, or else the current one. */
      readonly branches: readonly string[];
      /** Of a commit, a tag, a pull request or an issue. */
      readonly messages: readonly string[];
    }
  /** `paths` are absolute. `text` is a file's whole new content, where that is known. */
  | { readonly kind: "file"; readonly action: FileAction; readonly paths: readonly string[]; readonly text?: string }
  /** Something other than a file, such as a `table` or a `volume`, is destroyed. */
  | { readonly kind: "destroy"; readonly thing: string; readonly name?: string; readonly host?: string }
  /** Something runs whose effects Pawl cannot tell. */
  | { readonly kind: "unknown"; readonly program: string }
);

/** The default export of a file in `.pawl/hooks/`. */
export type HookFile = (hooks: Hooks, pawl: { effectsOf(tool: ToolCall): CallEffect[] }) => void;
