export type Dialect = "bash" | "powershell" | "cmd";

export interface Replacement {
  readonly before: string;
  readonly after: string;
  readonly all?: boolean;
}

export type FileAction =
  | { readonly kind: "write"; readonly path: string; readonly content: string }
  /** Unless it is `silent`, the host answers with the lines around the change. */
  | {
      readonly kind: "edit";
      readonly path: string;
      readonly replacements: readonly Replacement[];
      readonly silent?: boolean;
    }
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "move"; readonly path: string; readonly to: string };

/** What a tool call asks for, in words that no host owns. Paths may be relative to the working folder. */
export type Action =
  | {
      readonly kind: "shell";
      readonly command: string;
      readonly dialect: Dialect;
      /** The host may run it somewhere other than the working folder, and does not say. */
      readonly folderUnknown?: boolean;
      /** The host does not wait for it to end. */
      readonly inBackground?: boolean;
    }
  | { readonly kind: "read"; readonly path: string }
  | FileAction
  /** Prints the lines that match a regular expression, in a file or below a folder. Skips what git ignores. */
  | { readonly kind: "search"; readonly path: string; readonly pattern: string; readonly glob?: string }
  /** Makes a file or folder available to other people. */
  | { readonly kind: "publish"; readonly path: string }
  /** Removes the work tree that the agent is in, with whatever is uncommitted there. */
  | { readonly kind: "discard-worktree" }
  /** A tool known only by its name and arguments, such as an MCP server's. */
  | { readonly kind: "opaque"; readonly name: string; readonly input: unknown };

/** The `code` of the error for a tool call that lacks an argument, and so has no actions. */
export const MALFORMED_CALL = "PAWL_MALFORMED_CALL";
