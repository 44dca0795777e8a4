import type { Operation, Outward, Thing } from "../../../effects/effect.ts";
import { type Asker, namedIn, type Touch, type TouchOf, type Undo } from "../../../protocol/explanation.ts";
import { page } from "./en-page.ts";

type Phrases = { readonly [K in Touch["kind"]]: (touch: TouchOf<K>) => string };

const many = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const on = (host?: string): string => (host ? ` on ${host}` : "");
const dirty = (unsaved: boolean): string => (unsaved ? ", which holds work that is in no commit" : "");
const listed = ({ names, unsaved }: TouchOf<"delete" | "discard">): string =>
  `(${names.join(", ")}${unsaved > names.length ? ", …" : ""})`;

const operations: Record<Operation, string> = {
  stage: "Stages changes with git add",
  unstage: "Unstages changes, and leaves the files as they are",
  untrack: "Stops tracking files, and leaves them on disk",
  stash: "Moves uncommitted changes into the stash",
  unstash: "Brings back stashed changes",
  switch: "Switches branch",
  "check-out": "Checks out a branch, a commit or files",
  "move-branch": "Moves the current branch to another commit, and leaves the files as they are",
  "create-branch": "Creates a branch",
  "create-tag": "Creates a tag",
  merge: "Merges into the current branch",
  rebase: "Rewrites the current branch's commits onto a new base",
  pull: "Pulls remote commits into the current branch",
  "cherry-pick": "Copies commits onto the current branch",
  revert: "Adds commits that reverse earlier ones",
  "configure-git": "Changes a git setting",
  publish: "Publishes to a registry",
  upload: "Copies files to another machine",
  "remote-command": "Runs a command on another machine",
  "change-cluster": "Changes resources in a cluster",
  "change-infrastructure": "Changes infrastructure, which may replace or delete resources",
  "open-pull-request": "Opens a pull request",
  "merge-pull-request": "Merges a pull request",
};

const things: Record<Thing, string> = {
  database: "Wipes a database",
  table: "Drops or empties a table",
  column: "Drops a column with its data",
  rows: "Deletes or overwrites rows in bulk",
  volume: "Removes a volume with its data",
  "cluster-resource": "Deletes from a cluster",
  infrastructure: "Tears down infrastructure",
  "cloud-resource": "Deletes a cloud resource",
  "stored-objects": "Deletes stored objects",
  "hosted-app": "Deletes a hosted app, or part of one",
  "hosted-repository": "Deletes a hosted repository, or part of one",
  "published-package": "Withdraws a published package",
  "api-resource": "Deletes through an API",
  "remote-files": "Deletes files on another machine",
  privacy: "Makes something private public",
  disk: "Destroys what is on a disk",
  backup: "Deletes backups",
  user: "Removes or locks out an account",
  key: "Deletes a key or a stored secret",
  crontab: "Discards every scheduled job",
  processes: "Ends processes that are not the agent's",
  uptime: "Takes the machine or a service down",
  "system-setting": "Wipes or switches off a system setting",
  "system-package": "Removes a package that the system needs",
};

const outward: Record<Outward, string> = {
  message: "Sends a message to",
  payment: "Moves money through",
  publish: "Publishes to",
  upload: "Uploads local data, for anyone with the link, to",
  production: "Changes production, at",
  download: "Runs code that nobody has read, from",
  shell: "Opens a shell on this machine to",
  protection: "Weakens a protection at",
};

const touch: Phrases = {
  delete(it) {
    const { path, files, unsaved, atLeast, takesGit } = it;
    if (!path.endsWith("/"))
      return `Deletes ${path}${dirty(unsaved > 0) || `, which is ${takesGit ? "git's own data" : "committed"}`}`;
    const losses = [unsaved && `${unsaved} in no commit ${listed(it)}`, takesGit && "including git's own data"];
    const saved = losses.filter(Boolean).join(", ") || "all committed";
    return `Deletes ${path}: ${files || atLeast ? `${atLeast ? "at least " : ""}${many(files, "file")}, ${saved}` : "no files"}`;
  },
  discard: (it) =>
    it.unsaved
      ? `Discards work that is in no commit: ${it.atLeast ? "at least " : ""}${many(it.unsaved, "file")} ${listed(it)}`
      : `Resets ${it.path}, where Pawl finds no uncommitted work`,
  overwrite: ({ path, unsaved }) => `Overwrites ${path}${dirty(unsaved)}`,
  edit: ({ path, unsaved }) => `Edits ${path}${dirty(unsaved)}`,
  append: ({ path }) => `Appends to ${path}`,
  create: ({ path }) => `Creates ${path}`,
  read: ({ path }) => `Reads ${path}`,
  chmod: ({ path }) => `Changes the permissions or owner of ${path}`,
  move: ({ path, to }) => `Moves ${path} to ${to}`,
  "delete-disposable": ({ path }) => `Deletes ${path}, which is build output or temporary`,
  "delete-absent": ({ path }) => `Deletes ${path}, which does not exist now`,
  "delete-everything": ({ path }) => `Deletes ${path} and everything in it`,
  "delete-unknown": ({ path }) => `Deletes files${path ? ` in ${path}` : ""} that are unknown until it runs`,
  destroy: ({ thing, name, host }) => `${things[thing]}${name ? `: ${name}` : ""}${on(host)}`,
  outward: ({ act, to, what }) => `${outward[act]} ${to}${what ? `: ${what}` : ""}`,
  kill: ({ name, port }) => `Ends every process ${port ? `that uses port ${port}` : `that matches ${name}`}`,
  table: ({ name, host }) => `Changes the table ${name}${on(host)}`,
  "drop-ref": ({ ref, movesTo }) => (movesTo ? `Moves ${ref} to ${movesTo}` : `Deletes the branch or tag ${ref}`),
  "drop-stash": ({ entry }) => `Drops ${entry ?? "the whole stash"}`,
  "purge-history": () => "Erases or rewrites git history",
  push: ({ remote, branch }) => `Pushes${branch ? ` ${branch}` : ""} to ${remote}`,
  "force-push": ({ remote, branch }) => `Force-pushes over ${branch ?? "branches"} on ${remote}`,
  "delete-remote": ({ remote, branch }) => `Deletes ${branch ? `the branch ${branch}` : "branches"} on ${remote}`,
  commit: ({ branch }) => `Makes a commit${on(branch)}`,
  amend: ({ branch }) => `Replaces the last commit${on(branch)}`,
  branch: ({ name }) => `Creates the branch ${name} and switches to it`,
  operation: ({ operation, target }) => operations[operation] + (target && `: ${target}`),
  git: ({ verb }) => (verb === "fetch" ? "Fetches commits from a remote" : `Changes the repository with git ${verb}`),
  packages: ({ program, names }) => `Changes installed packages: ${[program, ...names].join(" ")}`,
  contact: ({ host }) => `Contacts ${host}`,
  disclose: ({ secret, to }) => (to ? `Sends the secret ${secret} to ${to}` : `Shows the model the secret ${secret}`),
  bypass: ({ how }) => `Gets around a safety check (${how})`,
  purpose: ({ text }) => text,
  unknown: (it) => `Pawl cannot see all that ${namedIn(it).join(", ") || "this call"} will do`,
  unreadable: () => "part of the call is too complex to follow",
};

const undo: Record<Undo, string> = {
  yes: "`pawl undo` can take it back",
  partly: "`pawl undo` brings back files, and nothing else",
  no: "`pawl undo` cannot take it back",
  checkpoint: "`pawl undo` can go back only to your last prompt",
  git: "git has the present version; `pawl undo` keeps no copy",
  unknown: "`pawl undo` covers the project's files, and nothing else that it may do",
  harmless: "not by `pawl undo`, but nothing is lost",
  needless: "not needed; nothing of value is lost",
};

export const en = {
  code: "en",
  /** Its own name first. */
  names: ["English"],
  touch,
  undo,
  asker: ({ host, project, branch, subagent }: Asker) =>
    `${host}${subagent ? ` (subagent ${subagent})` : ""} in ${project}${branch ? `, on ${branch}` : ""}`,
  quote: (text: string) => `“${text}”`,
  more: (n: number) => `and ${n} more`,
  omitted: (n: number) => `(${many(n, "more character")} not shown)`,
  diffGap: { secret: "a secret file, so its lines are hidden", long: "the change is longer than is shown" },
  labels: {
    colon: ": ",
    separator: "; ",
    fullStop: ".",
    agent: "Agent",
    task: "Your task",
    claim: "The agent claims",
    folder: "Folder",
    undo: "Undo",
    why: "Why, by a model",
    hook: "From your hook",
    nothing: "Changes nothing",
    unknown: "Effects unknown",
    restUnknown: "Other effects unknown",
    instead: "Instead",
    always: "To allow it from now on",
  },
  verdicts: { pass: "pass", ask: "ask", deny: "deny" },
  /** What kind of request it is, and what an answer will do. */
  requests: {
    held: { title: "Waiting for you", hint: "The agent goes on as soon as you answer." },
    parked: {
      title: "Blocked until you approve",
      hint: "If you approve, this exact call may run once, within ten minutes.",
    },
    terminal: { title: "Waiting in its terminal", hint: "This one can only be answered where the agent runs." },
    question: { title: "Has a question", hint: "Answer it where the agent runs." },
    gate: { title: "Ended unverified", hint: "The turn ended, and its checks do not vouch for it." },
    refusal: { title: "Denied in auto mode", hint: "The agent's own auto mode refused this call. It did not run." },
  },
  /** What came of an answer. */
  results: {
    approved: "Approved. The agent has your answer.",
    denied: "Denied. The agent has your answer.",
    granted: "Approved. That exact call may run once, within ten minutes.",
    refused: "Denied. The agent is told if it tries again.",
    dismissed: "Dismissed.",
    gone: "That request is no longer waiting: it was answered elsewhere, or has expired.",
    unanswerable: "That request cannot be approved or denied from here.",
    undelivered: "The agent did not take the answer. Answer in its terminal.",
  },
  notEnforced: "Pawl is paused or only watching, so right now this would run.",
  nothingPending: "Nothing is waiting for you.",
  serving: {
    running:
      "Pawl's inbox is at that address until you press Ctrl-C. Whoever has it can approve calls, so show it to no agent.",
    noBrowser: "No browser could be opened. Open the address yourself.",
  },
  page,
};

export type Language = typeof en;
