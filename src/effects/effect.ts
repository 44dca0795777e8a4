import type { FileState } from "../workspace/git/status.ts";

export type Trait =
  /** Its effects tell all that it does. */
  | "described"
  /** It changes nothing, apart from what its effects tell. */
  | "reads"
  /** It only starts other programs, which have effects of their own. */
  | "wraps"
  /** Whatever else it changes, it leaves a work tree's files alone. */
  | "sparesFiles"
  /** It tests, lints, type-checks or builds. */
  | "check"
  /** It runs until it is stopped, as a server or a watcher does. */
  | "server"
  | "commits"
  | "pushes"
  | "publishes"
  | "installs"
  | "changesCluster"
  | "changesInfrastructure"
  | "opensPullRequest"
  | "mergesPullRequest";

/** Everyday operations that have words of their own. They destroy nothing, so no effect describes them. */
export type Operation =
  | "stage"
  | "unstage"
  | "untrack"
  | "stash"
  | "unstash"
  | "switch"
  | "create-branch"
  | "check-out"
  | "move-branch"
  | "create-tag"
  | "merge"
  | "rebase"
  | "pull"
  | "cherry-pick"
  | "revert"
  | "configure-git"
  | "publish"
  | "upload"
  | "remote-command"
  | "change-cluster"
  | "change-infrastructure"
  | "open-pull-request"
  | "merge-pull-request";

/** A change that destroys nothing. No rule minds it, and a person wants to hear of it. */
export type Activity =
  | { readonly kind: "table"; readonly name: string; readonly host?: string }
  | { readonly kind: "push" | "force-push" | "delete-remote"; readonly remote: string; readonly branch?: string }
  | { readonly kind: "commit" | "amend"; readonly branch?: string }
  /** A new branch, which is checked out. */
  | { readonly kind: "branch"; readonly name: string }
  /** `target` is empty where the command names none. */
  | { readonly kind: "operation"; readonly operation: Operation; readonly target: string }
  /** Any other git verb that changes the repository. */
  | { readonly kind: "git"; readonly verb: string }
  | { readonly kind: "packages"; readonly program: string; readonly names: readonly string[] };

/** Something that must not be shown. Effects name secrets and never hold their values. */
export type Secret =
  | { readonly kind: "file"; readonly path: string }
  /** `file` is where it was loaded from, if not from the environment. */
  | { readonly kind: "variable"; readonly name: string; readonly file?: string }
  /** What a program fetches and prints; `name` is that program and its verb, such as `gh auth token`. */
  | { readonly kind: "credential"; readonly name: string };

/** What can be destroyed outside the files that Pawl can see, and so can never be undone by it. */
export type Thing =
  | "database"
  | "table"
  | "column"
  | "rows"
  | "volume"
  | "cluster-resource"
  | "infrastructure"
  | "cloud-resource"
  | "stored-objects"
  | "hosted-app"
  | "hosted-repository"
  | "published-package"
  | "api-resource"
  | "remote-files"
  | "privacy"
  | "disk"
  | "backup"
  | "user"
  | "key"
  | "crontab"
  | "processes"
  | "uptime"
  | "system-setting"
  | "system-package";

/** What deletes nothing here, and still cannot be called back. */
export type Outward = "message" | "payment" | "publish" | "upload" | "production" | "download" | "shell" | "protection";

/** The files at or below a path. */
export interface Selection {
  readonly path: string;
  /** Only files that git sees in one of these states. Without it, all of them. */
  readonly states?: readonly FileState[];
}

export type FileEffect =
  | { readonly kind: "read"; readonly path: string }
  /** `text` is the whole new content, where it is known. An `edit` or `append` builds on the old content. */
  | {
      readonly kind: "write";
      readonly path: string;
      readonly how: "replace" | "edit" | "append";
      readonly text?: string;
      /** In place of `text`: as much of the new content as is known, and the secrets that are written with it. */
      readonly fragments?: string;
      readonly secrets?: readonly Secret[];
      /** The address that the content was downloaded from. */
      readonly origin?: string;
    }
  | { readonly kind: "make-folder"; readonly path: string }
  /** The files' present content goes. A `sweeping` delete takes whatever is there without naming it. */
  | ({ readonly kind: "delete"; readonly sweeping?: boolean } & Selection)
  /** A delete whose targets are only known at run time. They are at or below `path`, if that is given. */
  | { readonly kind: "delete-unknown"; readonly path?: string; readonly recursive: boolean }
  /** The files' present content is copied somewhere that outlasts the call, so a later delete loses nothing. */
  | ({
      readonly kind: "keep";
      readonly holder: string;
      readonly except: readonly string[];
      /** For a copy that may not be made: how many of the effects that follow, other keeps apart, depend on it. */
      readonly lasts?: number;
    } & Selection)
  /** A new mode, or with no `mode` a new owner or attributes. */
  | { readonly kind: "chmod"; readonly path: string; readonly recursive: boolean; readonly mode?: string };

/** Changes to history. `repository` is a work tree's root, and refs are given in full (`refs/heads/main`). */
export type GitEffect = { readonly repository: string } & (
  | { readonly kind: "drop-ref"; readonly ref: string; readonly movesTo?: string }
  /** With no `entry`, the whole stash. */
  | { readonly kind: "drop-stash"; readonly entry?: string }
  /** An entry that was there before the call is applied and dropped. */
  | { readonly kind: "pop-stash"; readonly entry: string }
  | { readonly kind: "purge-history"; readonly how: "reflog" | "prune" | "rewrite" }
  /** With no `branch`, every branch of the remote, or one that cannot be told. */
  | {
      readonly kind: "overwrite-remote";
      readonly how: "force" | "lease" | "delete" | "mirror";
      readonly remote: string;
      readonly branch?: string;
    }
);

/** A file as a call has left it: with `text` in it, or with what is on disk at `from`. */
export interface SharedFile {
  readonly path: string;
  readonly text?: string;
  readonly from?: string;
}

export type Shared =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "files"; readonly files: readonly SharedFile[] }
  /** What is staged in a work tree, apart from the paths at or below `except`. */
  | { readonly type: "staged"; readonly repository: string; readonly except: readonly string[] }
  /** The commits of these revisions that no remote has. */
  | { readonly type: "commits"; readonly repository: string; readonly revisions: readonly string[] };

export type ProcessSearch =
  | { readonly port: string; readonly isListening: boolean }
  /** `options` are those of `pgrep`. */
  | { readonly pattern: string; readonly options: readonly string[] };

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
}

export type Change =
  | FileEffect
  | GitEffect
  /** A program starts. Every wrapper and what it wraps each get one. */
  | {
      readonly kind: "run";
      readonly program: string;
      readonly args: readonly string[];
      /** Where it starts, as the shell spells that. */
      readonly folder: string;
      readonly traits: readonly Trait[];
      readonly activities: readonly Activity[];
      /** The commands that led to it, outermost first, with their first few arguments. */
      readonly startedBy: readonly Command[];
      /** The branches that it pushes to, creates or switches to, or else works on. `*` stands for all of them. */
      readonly branches: readonly string[];
      /** The message of a commit or a tag, or what is posted to a pull request or an issue. */
      readonly messages: readonly string[];
      /** The packages that it fetches by name, as `registry:name`. */
      readonly packages: readonly string[];
      /** The files on disk that it runs as code. */
      readonly codeFiles: readonly string[];
    }
  /** `to` is the recipient, the service, the place or the address. `what` is sent or done there, if the call tells. */
  | { readonly kind: "outward"; readonly act: Outward; readonly to: string; readonly what?: string }
  /** Processes of this machine are ended, whichever are found under a name or at a port. */
  | { readonly kind: "kill"; readonly search: ProcessSearch }
  /** What came just before goes on after the call has returned. */
  | { readonly kind: "background" }
  /** The agent gives its work back unchecked. */
  | { readonly kind: "handoff"; readonly reason: string }
  /** A secret is printed, or with `to` sent there. */
  | { readonly kind: "disclose"; readonly secret: Secret; readonly to?: string }
  /** Content goes where other people can read it. `to` is "git" for the index or a commit. */
  | { readonly kind: "share"; readonly content: Shared; readonly to: string }
  /** `name` says which one, and `host` where, as far as the call tells. `database` is given only if it tells all of that. */
  | {
      readonly kind: "destroy";
      readonly thing: Thing;
      readonly name?: string;
      readonly host?: string;
      readonly database?: string;
    }
  /** A check is stepped around. `how` is the flag, variable or verb that does it. */
  | {
      readonly kind: "bypass";
      readonly what: "git-hooks" | "branch-protection" | "agent-hooks" | "pawl";
      readonly how: string;
    }
  /** Something runs whose effects cannot be told. That alone is no reason to interrupt. */
  | { readonly kind: "unknown"; readonly program: string }
  /** Part of the call was not analysed: it is nested too deeply, is too much work, or hides code behind odd syntax. */
  | { readonly kind: "unreadable"; readonly why: "nesting" | "size" | "syntax" };

/** One thing that a tool call would do, in order. `source` is the command that does it. Paths are real and absolute. */
export type Effect = Change & {
  readonly source: string;
  /** The scripts that the command is written in, outermost first. A task is known by its file or its folder. */
  readonly scripts?: readonly string[];
};

export type EffectOf<K extends Effect["kind"]> = Extract<Effect, { readonly kind: K }>;

export const hasTrait = (effect: Effect, ...traits: Trait[]): boolean =>
  effect.kind === "run" && traits.some((trait) => effect.traits.includes(trait));

/** Whether an effect is something that comes of a call, and not only a note on how it goes about it. */
export const isOutcome = ({ kind }: Effect): boolean =>
  !/^(?:run|read|keep|share|pop-stash|kill|unknown|bypass|handoff|background)$/.test(kind);
