// What is known of a run of a program besides what it would lose.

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
