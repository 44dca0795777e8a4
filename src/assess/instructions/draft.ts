import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import type { Setting, SpeltCommand } from "./code.ts";
import type { Token } from "./tokens.ts";

/** A rule before it has its verdict and its sentence. */
export type Draft = (Omit<CommandRule, "verdict"> | Omit<FileRule, "verdict">) & {
  /** The words only imply it, so it gives way to the commands that the same file tells the agent to run. */
  readonly isImplied?: true;
};

/** What the rest of a statement says about one of its clauses. */
export interface Context extends Setting {
  /** All the words of the statement. */
  readonly tokens: readonly Token[];
  /** The commands that it says to use. */
  readonly preferred: readonly (SpeltCommand & { readonly written: string })[];
  /** The paths that it begins by describing, which "do not edit it" is about. */
  readonly subject: readonly string[];
  /** The paths that it says to edit. */
  readonly editable: readonly string[];
  /** The command that it is a comment on. */
  readonly command?: string;
  /** The words of the heading that it stands under. */
  readonly heading: readonly Token[];
}
