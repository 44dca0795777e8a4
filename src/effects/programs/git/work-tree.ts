import { basename, join } from "node:path";
import { lstat } from "../../../system/files.ts";
import { isWithin } from "../../../system/paths.ts";
import type { FileState } from "../../../workspace/git/status.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { patchedFiles, pipedDiff } from "../files/editors.ts";
import { listing } from "../files/packing.ts";
import { clean } from "./clean.ts";
import { checkOutInto, clone, create } from "./clones.ts";
import { type Git, TRACKED, type Verbs } from "./context.ts";
import { printList } from "./listings.ts";
import { changedFiles, shareChanges } from "./sharing.ts";
import { stash } from "./stash.ts";

function remove(git: Git): void {
  const args = git.parse();
  const { repository, call } = git;
  if (!repository || args.has("-n --dry-run") || args.operands.length === 0) return;
  git.session.restaged.push(...git.select(args.operands));
  if (args.has("--cached")) return;
  const isForced = args.has("-f --force");
  const paths = git.select(args.operands);
  const files = paths.length > 0 ? repository.lines("ls-files", "-z", "--", ...paths) : [];
  if (files.length > 2000) return isForced ? git.discard(args.operands, TRACKED) : undefined;
  for (const path of files.map((file) => join(git.root, file))) {
    if (isForced || !repository.entryFor(path)) call.disk.remove(path);
  }
}

function add(git: Git): void {
  const args = git.parse();
  const { disk, analysis } = git.call;
  if (args.has("-n --dry-run -N --intent-to-add -p --patch")) return;
  const isForced = args.has("-f --force");
  const states: FileState[] = args.has("-u --update")
    ? ["modified"]
    : isForced
      ? ["modified", "untracked", "ignored"]
      : ["modified", "untracked"];
  // One path that is not there makes git add nothing, and so does naming none without -A or -u.
  const isMissing = (spec: string): boolean =>
    !/^:|[*?]/.test(spec) && disk.exists(spec) === false && git.namesUntracked([spec]);
  const isSure =
    args.hasOnly("-A -u -f -v --no-ignore-removal --ignore-errors --chmod --sparse") &&
    (args.operands.length > 0 ? !args.operands.some(isMissing) : args.has("-A -u")) &&
    !(args.has("-A") && args.has("-u"));
  git.call.copying(isSure, () => git.keep(args.operands, states, "index"));
  if (isSure && !args.has("-u")) git.session.added.push(...git.select(args.operands));

  shareChanges(git, args.operands, states);
  const newFiles = changedFiles(git, args.operands, states.slice(1));
  for (const path of newFiles.filter((each) => analysis.workspace.secrets.isSecretFile(each)))
    if (disk.kind(path, { follow: false }) === "file") analysis.disclose(disk.peek(path), "git");
  stageWritten(git, args.operands, { newFiles: states.includes("untracked"), isForced });
}

/** A file that this call has written may hold a secret under any name. */
export function stageWritten(git: Git, pathspecs: readonly string[], { newFiles = true, isForced = false }): void {
  if (!git.repository) return;
  const { disk, analysis } = git.call;
  const roots = git.select(pathspecs);
  for (const [path] of analysis.overlay.entriesWithin(git.root)) {
    const mayBeNews = lstat(path) ? !analysis.workspace.secrets.isSecretFile(path) : newFiles;
    if (!mayBeNews || !roots.some((root) => isWithin(path, root))) continue;
    const text = disk.kind(path, { follow: false }) === "file" ? disk.peek(path) : "";
    if (analysis.taint.secretsIn(text).length > 0 && (isForced || !git.repository.ignores(path)))
      analysis.disclose(text, "git");
  }
}

function worktree(git: Git): void {
  const args = git.parse();
  const [verb, path, destination] = args.operands;
  const { disk } = git.call;
  if (verb === "list" && args.has("--porcelain"))
    printList(git, args, () => git.repository?.lines("worktree", "list", "--porcelain"));
  if (path === undefined) return;
  if (args.has("-B")) git.dropRef(`refs/heads/${args.value("-B")}`, destination ?? "HEAD");
  if (verb === "add") {
    create(git, path);
    checkOutInto(git.call, git.repository, path);
  }
  if (verb === "move" && destination) disk.move(path, destination);
  if (verb !== "remove") return;
  const known = git.repository
    ?.lines("worktree", "list", "--porcelain")
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);
  const folder = disk.kind(path) || !isKnown(path) ? path : (known?.find((each) => basename(each) === path) ?? path);
  const real = disk.locate(folder);
  if (real === git.root && real === known?.[0]) return; // git refuses to remove the main one
  if (args.has("-f --force")) disk.remove(folder, { recursive: true, sweeping: true });
  else if (real && disk.kind(folder))
    git.call.emit({ kind: "delete", path: real, states: ["ignored"], sweeping: true });
}

/** The verbs that change files. */
export const workTreeVerbs: Verbs = {
  clean,
  rm: remove,
  add,
  stage: add,
  stash,
  worktree,
  init: (git) => create(git, git.parse().operands[0] ?? "."),
  clone,
  mv: (git) => {
    const args = git.parse();
    if (args.has("-n --dry-run")) return;
    // It refuses a source that git does not track.
    const isSure = !git.repository || !git.namesUntracked(args.operands.slice(0, -1));
    git.call.copying(isSure, () => {
      git.call.exec(["mv", args.has("-f") ? "-f" : "-n", "--", ...args.operands]);
      git.keep(args.operands.slice(-1), ["untracked"], "index");
    });
    git.session.added.push(...git.select(args.operands.slice(-1)));
  },
  apply: (git) => {
    const args = git.parse();
    const { call } = git;
    if (args.has("--check --stat --numstat --cached")) return;
    const reversed = pipedDiff(call, args.has("-R --reverse"));
    if (reversed) return git.discard(reversed, ["modified"]);
    for (const path of patchedFiles(call.input(args.operands), Number(args.value("-p") ?? 1)))
      call.disk.write(path, UNKNOWN, "edit");
  },
  archive: (git) => {
    const args = git.parse();
    const paths = git.select(args.operands.slice(1));
    const files = paths.length > 0 ? git.repository?.lines("ls-files", "-z", "--", ...paths) : [];
    git.call.write(
      args.value("-o --output") ?? "-",
      listing((files ?? []).map((file) => (args.value("--prefix") ?? "") + file)),
    );
  },
  submodule: (git) => {
    const [verb, ...rest] = git.words.filter((word) => !/^(?:--recursive|-q|--quiet)$/.test(word));
    const isForced = git.parse().has("-f --force");
    for (const path of git.repository?.submodules() ?? []) {
      if (verb === "foreach") git.call.script(rest.join(" "), { cwd: path });
      else if (isForced && verb === "deinit") git.call.disk.remove(path, { recursive: true, sweeping: true });
      else if (isForced && verb === "update") git.call.emit({ kind: "delete", path, states: TRACKED, sweeping: true });
    }
  },
};
