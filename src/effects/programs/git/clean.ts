import { join, relative } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import type { Repository } from "../../../workspace/git/repository.ts";
import type { FileState } from "../../../workspace/git/status.ts";
import { peekText } from "../../../workspace/peek-text.ts";
import { isGlob } from "../../glob.ts";
import type { Args } from "../../options/args.ts";
import { excluder } from "../files/packing.ts";
import type { Git } from "./context.ts";

function statesToClean({ call, root }: Git, args: Args): FileState[] {
  if (args.has("-X")) return ["ignored"];
  // Once .gitignore has gone, what it hid is merely untracked.
  const ignoreFile = join(root, ".gitignore");
  const rules = call.disk.peek(ignoreFile);
  const stillIgnores = (peekText(ignoreFile) ?? "").split("\n").every((line) => rules.includes(line.trim()));
  return args.has("-x") || !stillIgnores ? ["untracked", "ignored"] : ["untracked"];
}

/** In a repository that this call has only just made, everything is untracked until it is added. */
function cleanNewRepository({ call }: Git): void {
  const hasAdded = call.analysis.effects.some(
    (effect) => effect.kind === "run" && effect.program === "git" && effect.args.includes("add"),
  );
  if (hasAdded || !call.disk.kind(".git")) return;
  for (const name of call.disk.list(".") ?? [])
    if (name !== ".git") call.disk.remove(name, { recursive: true, sweeping: true });
}

/** Copies that this call made in the work tree are untracked files like any other. */
function releaseNewCopies(
  git: Git,
  repository: Repository,
  paths: readonly string[],
  states: readonly FileState[],
): void {
  const { copies } = git.call.analysis;
  for (const holder of paths.flatMap((path) => copies.holdersWithin(path))) {
    if (repository.lines("ls-files", "-z", "--", holder).length > 0) continue;
    if (states.includes(git.repository?.ignores(holder) ? "ignored" : "untracked")) copies.release(holder);
  }
}

/** With `-X`, git takes a whole ignored folder if a pattern could match something in it, whether or not it does. */
function removeIgnoredFolders({ call, repository }: Git, pathspecs: readonly string[]): void {
  const starts = pathspecs
    .filter(isGlob)
    .flatMap((spec) => call.disk.locate(`./${spec.replace(/[^/]*[*?[].*/, "")}`) ?? []);
  for (const { path, isFolder, states } of starts.length > 0 ? (repository?.status()?.values() ?? []) : []) {
    if (isFolder && states.includes("ignored") && starts.some((start) => isWithin(path, start)))
      call.emit({ kind: "delete", path, states, sweeping: true });
  }
}

export function clean(git: Git): void {
  const args = git.parse();
  const { repository, call } = git;
  const force = args.given("-f").length;
  const needsNoForce = (): boolean =>
    git.settings.some((each) => /^clean\.requireforce=false/i.test(each)) ||
    repository?.config().get("clean.requireforce") === "false";
  if (args.has("-n --dry-run") || (force === 0 && !needsNoForce())) return;
  if (!repository) {
    git.discardUnseen();
    return cleanNewRepository(git);
  }

  const states = statesToClean(git, args);
  const pathspecs = args.operands.length > 0 ? args.operands : ["."];
  const roots = git.select(pathspecs);
  const excludes = args.values("-e --exclude");
  const spared = args.has("-X") ? excludes.flatMap((each) => (each.startsWith("!") ? each.slice(1) : [])) : excludes;
  const entersFolders = args.has("-d") || args.operands.length > 0;
  releaseNewCopies(git, repository, roots, states);
  if (args.has("-X")) removeIgnoredFolders(git, pathspecs);
  if (entersFolders && spared.length === 0 && force < 2) return git.discard(pathspecs, states);

  const isSpared = excluder(spared);
  const trackedFolders = new Set(repository.lines("ls-files", "-z").map((file) => join(git.root, file, "..")));
  for (const { path, isFolder, states: found } of repository.status()?.values() ?? []) {
    const isReached = entersFolders || (!isFolder && trackedFolders.has(join(path, "..")));
    if (!isReached || isSpared(relative(git.root, path)) || !roots.some((root) => isWithin(path, root))) continue;
    if (!found.some((state) => states.includes(state))) continue;
    // A second -f takes nested repositories and work trees too.
    call.emit({ kind: "delete", path, sweeping: true, ...(!(isFolder && force > 1) && { states }) });
  }
}
