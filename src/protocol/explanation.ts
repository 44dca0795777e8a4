// The facts about one call, for any language. The inbox's page imports this and the renderer, so neither may use Node.
import type { Activity, Outward, Thing } from "../effects/effect.ts";

/** One thing that a call would touch. Paths are as the person would write them, and a folder's ends in a slash. */
export type Touch =
  /** `discard` takes only what git sees as changed. `names` are the first of the `unsaved`, which are in no commit. */
  | {
      readonly kind: "delete" | "discard";
      readonly path: string;
      readonly files: number;
      readonly unsaved: number;
      readonly names: readonly string[];
      /** There were too many to count them all. */
      readonly atLeast?: boolean;
      /** A `.git` folder is among them, in whole or in part, so no commit can be said to hold the rest. */
      readonly takesGit?: boolean;
    }
  | { readonly kind: "overwrite" | "edit" | "append"; readonly path: string; readonly unsaved: boolean }
  | { readonly kind: "create" | "read" | "chmod" | "delete-disposable" | "delete-absent"; readonly path: string }
  /** The home folder or one of the system's, which is not walked. */
  | { readonly kind: "delete-everything"; readonly path: string }
  | { readonly kind: "move"; readonly path: string; readonly to: string }
  | { readonly kind: "delete-unknown"; readonly path?: string }
  | { readonly kind: "destroy"; readonly thing: Thing; readonly name?: string; readonly host?: string }
  | { readonly kind: "outward"; readonly act: Outward; readonly to: string; readonly what?: string }
  | { readonly kind: "kill"; readonly name?: string; readonly port?: string }
  | Activity
  | { readonly kind: "drop-ref"; readonly ref: string; readonly movesTo?: string }
  | { readonly kind: "drop-stash"; readonly entry?: string }
  | { readonly kind: "purge-history" }
  | { readonly kind: "contact"; readonly host: string }
  | { readonly kind: "disclose"; readonly secret: string; readonly to?: string }
  | { readonly kind: "bypass"; readonly how: string }
  /**
   * What a program, a task or a tool is for. It vouches for nothing, so it never takes the place of `unknown`, and `looks`
   * only repeats what the effects say. It brings its own words, which keeps their tables out of the hook and the inbox.
   */
  | { readonly kind: "purpose"; readonly text: string; readonly translations: Translations; readonly looks: boolean }
  | { readonly kind: "unknown"; readonly programs: readonly string[] }
  | { readonly kind: "unreadable" };

export type TouchOf<K extends Touch["kind"]> = Touch & { readonly kind: K };

/**
 * What `pawl undo` could do about the call. `checkpoint` and `git` occur only in requests that 0.1.0 stored.
 * `harmless` is a change that it does not take back and that loses nothing, such as a commit.
 */
export type Undo = "yes" | "partly" | "no" | "checkpoint" | "git" | "unknown" | "harmless" | "needless";

export interface Diff {
  readonly path: string;
  readonly added: number;
  readonly removed: number;
  /** Unified, from the first `@@` on. */
  readonly lines: readonly string[];
  /** Why `lines` are not the whole change. */
  readonly gap?: "secret" | "long";
}

/** Why Pawl asks or denies. `text` is in English, or else in the words of the person's own hook or rule. */
export interface Concern {
  readonly rule: string;
  readonly text: string;
  readonly translations?: Translations;
}

/** One sentence in each language that Pawl has besides English. */
export type Translations = Readonly<Record<"zh", string>>;

export interface Asker {
  readonly host: string;
  readonly project: string;
  readonly branch?: string;
  /** A subagent's type, or else its id. */
  readonly subagent?: string;
}

/** All text in it is masked, and has its control characters made visible. */
export interface Explanation {
  readonly tool: string;
  /** The command, the path or the arguments. */
  readonly call: string;
  /** How many characters `call` leaves out. */
  readonly omitted?: number;
  readonly cwd: string;
  readonly asker?: Asker;
  /** What the person last asked of this session. */
  readonly task?: string;
  /** The agent's own reason, which nothing has checked. */
  readonly claim?: string;
  readonly concerns: readonly Concern[];
  /** The gravest first. */
  readonly touches: readonly Touch[];
  /** How many more there are than `touches` holds. */
  readonly more?: number;
  readonly diffs: readonly Diff[];
  readonly undo: Undo;
}

/** The programs that have a name. One whose name is only known once the call runs is an ellipsis. */
export const namedIn = ({ programs }: TouchOf<"unknown">): string[] => programs.filter((name) => name !== "…");

/** How much a touch matters: it loses something, changes something, cannot be told, or only looks. */
export type Weight = "loss" | "change" | "unknown" | "look";

export function weightOf(touch: Touch): Weight {
  switch (touch.kind) {
    case "delete":
    case "discard":
    case "overwrite":
      return touch.unsaved ? "loss" : "change";
    case "delete-everything":
    case "delete-unknown":
    case "destroy":
    case "outward":
    case "drop-stash":
    case "purge-history":
    case "force-push":
    case "delete-remote":
    case "disclose":
    case "bypass":
      return "loss";
    case "unknown":
    case "unreadable":
      return "unknown";
    case "purpose":
      return touch.looks ? "look" : "change";
    case "read":
    case "contact":
    case "delete-absent":
      return "look";
    default:
      return "change";
  }
}

/** The first few touches. That something is unknown is never what is cut. */
export const gravest = (touches: readonly Touch[], limit: number): Touch[] =>
  touches.filter((touch, index) => index < limit || weightOf(touch) === "unknown");
