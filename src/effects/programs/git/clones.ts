// New repositories and work trees. Pawl follows their files so as to see them copied over the person's edits.
import { basename, join, relative } from "node:path";
import { listNames, lstat } from "../../../system/files.ts";
import type { Repository } from "../../../workspace/git/repository.ts";
import type { Invocation } from "../../invocation.ts";
import type { Git } from "./context.ts";

const MAX_CHECKED_OUT = 500;

/** Makes a folder that is a repository of its own, in which nothing is at stake yet. */
export function create({ call }: Git, folder: string): void {
  call.disk.makeFolder(folder);
  call.disk.makeFolder(`${folder}/.git`);
  call.analysis.unknownProgramRan = true;
}

/** All the tracked files of a small repository, and of a large one those with uncommitted changes. */
function filesToFollow(repository: Repository): string[] {
  const tracked = repository.lines("ls-files", "-z");
  if (tracked.length <= MAX_CHECKED_OUT) return tracked;
  return [...(repository.status()?.values() ?? [])]
    .filter(({ states }) => !states.includes("untracked") && !states.includes("ignored"))
    .slice(0, MAX_CHECKED_OUT)
    .map(({ path }) => relative(repository.root, path));
}

export function checkOutInto({ disk }: Invocation, repository: Repository | undefined, folder: string): void {
  const real = disk.locate(folder);
  if (!repository || real === undefined || listNames(real).length > 0) return;
  for (const file of filesToFollow(repository)) disk.expect(join(real, file));
}

/** The host and path of a remote, which are the same over HTTPS and SSH. */
const addressOf = (url: string): string =>
  url
    .replace(/^\w+:\/\/|[^@/]*@|\/?(?:\.git)?\/?$/g, "")
    .replace(":", "/")
    .toLowerCase();

/** The repository on this machine that `url` names, or the project's if `url` is one of its remotes. */
function originalOf({ disk, analysis: { workspace } }: Invocation, url: string): Repository | undefined {
  const local = disk.locate(url.replace(/^file:\/\//, ""));
  if (local !== undefined && lstat(local)) {
    const repository = workspace.repositoryAt(local);
    return repository && [repository.root, repository.gitDir()].includes(local) ? repository : undefined;
  }
  const project = workspace.repositoryAt(workspace.place.project);
  const remotes = [...(project?.config() ?? [])].filter(([key]) => /^remote\..+\.url$/.test(key));
  return remotes.some(([, each]) => addressOf(each) === addressOf(url)) ? project : undefined;
}

export function clone(git: Git): void {
  const { call } = git;
  const args = git.parse();
  const [url = "", folder = basename(url.replace(/\/?(?:\.git)?$/, "").replace(":", "/"))] = args.operands;
  const path = call.disk.locate(folder);
  call.analysis.unknownProgramRan = true;
  if (!path || call.disk.list(path)?.length) return;
  const isNew = !call.disk.kind(path);
  if (isNew) call.emit({ kind: "make-folder", path });
  const original = args.has("--bare --mirror -n --no-checkout") ? undefined : originalOf(call, url);
  if (!original) return;
  // A clone can fail: after `git clone …; cd x` the shell may not have moved.
  if (isNew) call.analysis.overlay.put(path, { type: "folder", doubtful: true });
  call.analysis.overlay.put(join(path, ".git"), { type: "folder" });
  checkOutInto(call, original, path);
}
