// What staging, committing and pushing put where other people can read it.

import { dirname, join } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import { ancestors } from "../../../system/place.ts";
import type { FileState } from "../../../workspace/git/status.ts";
import { isKnown, shown, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { filesAt, matcherFor, shareFiles } from "../../sharing.ts";
import { sendMail } from "../network/messages.ts";
import type { Git } from "./context.ts";

/** Whether an ignore file that this call has written covers a path. Git knows only of those that are on disk. */
function newlyIgnored({ call, root }: Git): (path: string) => boolean {
  const tests = call.analysis.overlay.entriesWithin(root).flatMap(([file, entry]) => {
    if (entry.type !== "file" || !file.endsWith(".gitignore")) return [];
    const matches = matcherFor(dirname(file), entry.text);
    return (path: string): boolean => isWithin(path, dirname(file)) && matches(path);
  });
  return (path) => tests.some((test) => test(path));
}

/** The files in these states that pathspecs select. */
export function changedFiles(git: Git, pathspecs: readonly string[], states: readonly FileState[]): string[] {
  const { call, repository } = git;
  if (!repository) {
    const isNew = ancestors(call.disk.locate(".") ?? "/").some((dir) => call.disk.kind(join(dir, ".git")));
    const named = (pathspecs.length > 0 ? pathspecs : ["."]).flatMap((spec) => call.disk.locate(spec) ?? []);
    const files = isNew && states.includes("untracked") ? filesAt(call, ".", [".gitignore"]) : [];
    return files.filter((path) => named.some((root) => isWithin(path, root)));
  }
  const roots = git.select(pathspecs);
  const isIgnored = states.includes("ignored") ? () => false : newlyIgnored(git);
  const entries = [...(repository.status()?.values() ?? [])].filter((entry) =>
    entry.states.some((state) => states.includes(state)),
  );
  return entries.flatMap(({ path, isFolder, states: [state] }) => {
    const selected = roots.some((root) => isWithin(path, root)) ? [path] : roots.filter((root) => isWithin(root, path));
    if (!isFolder) return state === "untracked" && selected.some(isIgnored) ? [] : selected;
    return state === "ignored" ? selected.flatMap((each) => filesAt(call, each)) : [];
  });
}

/** Asking git about each takes a process. */
const MAX_COPIES = 20;

/** The files that this call has copied or moved to where pathspecs select them. */
function copiedFiles(git: Git, pathspecs: readonly string[]): string[] {
  const { call, repository, root } = git;
  const roots = git.select(pathspecs);
  return (repository ? call.analysis.overlay.entriesWithin(root) : [])
    .filter(([, entry]) => entry.type === "copy")
    .slice(0, MAX_COPIES)
    .flatMap(([path]) => (repository?.ignores(path) ? [] : filesAt(call, path, [".gitignore"])))
    .filter((path) => roots.some((each) => isWithin(path, each)));
}

/** Files go into the index, and take the place of whatever is staged for them. */
export function shareChanges(git: Git, pathspecs: readonly string[], states: readonly FileState[]): void {
  const files = [
    ...changedFiles(git, pathspecs, states),
    ...(states.includes("untracked") ? copiedFiles(git, pathspecs) : []),
  ];
  git.session.restaged.push(...files);
  shareFiles(git.call, files, "git");
}

/** The message of a commit or a tag. */
export function shareMessage({ call }: Git, args: Args): void {
  const parts = [...args.values("-m --message"), ...args.values("-F --file").map((file) => call.read(file))];
  const trailers = args.values("--trailer").map((trailer) => trailer.replace(/^([\w-]+)=/, "$1: "));
  const message = [...parts, ...trailers].join("\n\n");
  // Without a text of its own, a commit takes an earlier one's, which cannot be seen.
  if (message) call.messages.push(shown(parts.length > 0 ? message : `${UNKNOWN}\n\n${message}`));
  call.analysis.share(message, "git");
}

/** A commit takes what was staged before this call, too. */
export function shareStaged({ call, repository, session }: Git): void {
  if (repository)
    call.emit({
      kind: "share",
      to: "git",
      content: { type: "staged", repository: repository.root, except: [...session.restaged] },
    });
}

/** A push takes the commits of `revisions` that no remote has. A name that is not there yet is a branch that this call makes. */
export function shareCommits({ call, repository }: Git, revisions: readonly string[], remote: string): void {
  if (!repository || revisions.length === 0) return;
  const named = revisions.map((name) => (isKnown(name) ? name : "HEAD"));
  call.emit({ kind: "share", to: remote, content: { type: "commits", repository: repository.root, revisions: named } });
}

export function sendEmail(git: Git): void {
  const args = git.parse("--to --cc --bcc --smtp-server");
  const recipients = args.values("--to --cc --bcc");
  if (!args.has("--dry-run"))
    sendMail(git.call, recipients.length > 0 ? recipients : ["those in git's config"], args.value("--smtp-server"));
}
