import { join, normalize } from "node:path";
import { lstat } from "../../../system/files.ts";
import { isWithin } from "../../../system/paths.ts";
import { ancestors } from "../../../system/place.ts";
import { folded } from "../../../system/spelling.ts";
import { looksDisposable } from "../../../workspace/disposable.ts";
import type { Repository } from "../../../workspace/git/repository.ts";
import type { FileState } from "../../../workspace/git/status.ts";
import type { GitEffect } from "../../effect.ts";
import { globMatcher, isGlob } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, shown } from "../../marks.ts";
import type { Args } from "../../options/args.ts";

export type Verb = (git: Git) => void;
export type Verbs = Readonly<Record<string, Verb>>;

/** What earlier git commands of the same call have done to a repository. */
interface GitState {
  /** Set once the call has switched branches; `null` for a detached HEAD. */
  branch?: string | null;
  /** Whether `branch` may be a tag, a commit or an old name, and so is not to be shown. */
  isBranchUnsure?: boolean;
  /** Branches whose commits have been given a second name, merged or pushed. */
  readonly saved: Set<string>;
  /** How many stash entries this call has made and not yet taken off. */
  stashes: number;
  /** The branch of each commit that this call has made. */
  readonly commits: (string | undefined)[];
  /** Whether a branch or its remote counterpart may have moved. */
  hasMoved: boolean;
  hasFetched?: boolean;
  /** Settings that it has written, as `key=value`. */
  readonly settings: string[];
  /** The paths at or below which it has changed what is staged. */
  readonly restaged: string[];
  /** The paths that it has given to `git add`, which may be tracked from then on. */
  readonly added: string[];
  /** Where a soft or mixed reset has taken the branch, until the next commit. */
  undoneTo?: string;
}

const sessions = (): Map<string, GitState> => new Map();

type WithoutRepository<E> = E extends unknown ? Omit<E, "repository"> : never;

export const TRACKED: readonly FileState[] = ["modified", "staged"];

/** The name of the store for what this call commits to a branch. */
export const commitsOn = (branch: string | undefined): string => `commits on ${branch ?? "HEAD"}`;

/** How many commits before HEAD a revision such as `HEAD~2` or `@^` is. */
function stepsBack(revision = ""): number | undefined {
  const [, marks, count] = /^(?:HEAD|@)(?:([~^]*)|~(\d+))$/.exec(revision) ?? [];
  return count ? Number(count) : marks?.length;
}

/** One git command: its verb's arguments, and the repository that it runs in. */
export class Git {
  readonly call: Invocation;
  readonly verb: string;
  readonly words: readonly string[];
  /** Settings given with `-c`. */
  readonly settings: readonly string[];
  /** `undefined` outside any, on another machine, and in one that this call has made. */
  readonly repository: Repository | undefined;
  readonly session: GitState;

  constructor(call: Invocation, [verb = "", ...words]: readonly string[], settings: readonly string[]) {
    this.call = call;
    this.verb = verb;
    this.words = words;
    this.settings = settings;
    this.repository = findRepository(call);
    const all = call.analysis.memo(sessions);
    this.session = all.get(this.root) ?? {
      saved: new Set(),
      stashes: 0,
      commits: [],
      hasMoved: false,
      settings: [],
      restaged: [],
      added: [],
    };
    if (this.repository) all.set(this.root, this.session);
  }

  get root(): string {
    return this.repository?.root ?? "";
  }

  get branch(): string | undefined {
    return this.session.branch === undefined ? this.repository?.branch() : (this.session.branch ?? undefined);
  }

  parse(valued = ""): Args {
    return this.call.parse({ valued }, this.words, `git ${this.verb}`);
  }

  emit(effect: WithoutRepository<GitEffect>): void {
    this.call.emit({ ...effect, repository: this.root });
  }

  /** A made-up path that stands for where git stores something, so that it can hold copies like any other. */
  store(name: string): string {
    return join(this.root, ".git", `<${name}>`);
  }

  /** The real paths that pathspecs select; the whole work tree if there are none, or they are unknown. */
  select(pathspecs: readonly string[]): string[] {
    const { repository, call } = this;
    if (!repository) return [];
    if (pathspecs.length === 0 || !pathspecs.every(isKnown)) return [repository.root];
    const locate = (spec: string): string => {
      const [, magic = "", path = ""] = /^(:\([^)]*\)|:[!^/]+)?(.*)$/s.exec(spec) ?? [];
      return (
        (/\/|top/.test(magic) ? join(repository.root, path) : call.disk.locate(path || ".", { follow: false })) ??
        repository.root
      );
    };
    const isExclusion = (spec: string): boolean => /^:(?:\/?[!^]|\([^)]*exclude)/.test(spec);
    const [wanted, unwanted] = [pathspecs.filter((spec) => !isExclusion(spec)), pathspecs.filter(isExclusion)];
    if (unwanted.length === 0 && wanted.every((spec) => !isGlob(spec) || call.disk.kind(spec)))
      return wanted.map(locate);

    const matcher = (spec: string) => (path: string) => isWithin(path, locate(spec)) || globMatcher(locate(spec))(path);
    const [includes, excludes] = [(wanted.length > 0 ? wanted : [":/"]).map(matcher), unwanted.map(matcher)];
    return [...(repository.status()?.keys() ?? [])].filter(
      (path) => includes.some((test) => test(path)) && !excludes.some((test) => test(path)),
    );
  }

  /** Whether a pathspec covers no tracked file, for which most verbs fail as a whole. What this call has staged counts. */
  namesUntracked(pathspecs: readonly string[]): boolean {
    const isTracked = (path: string): boolean =>
      this.session.added.some((added) => isWithin(path, added) || isWithin(added, path)) ||
      (this.repository?.lines("ls-files", "-z", "--", path).length ?? 0) > 0;
    return pathspecs.some((spec) => !this.select([spec]).some(isTracked));
  }

  /** Throws away the changes in the given states. */
  discard(pathspecs: readonly string[], states: readonly FileState[]): void {
    this.discardUnseen();
    const isNamed = pathspecs.length > 0 && pathspecs.every((spec) => this.call.disk.kind(spec) === "file");
    for (const path of this.select(pathspecs))
      this.call.emit({ kind: "delete", path, states, ...(!isNamed && { sweeping: true }) });
  }

  /** On another machine Pawl cannot see whether there are changes to lose, unless this call has stashed them. */
  discardUnseen(): void {
    const { scope, analysis, disk } = this.call;
    if (this.repository || !scope.machine || scope.machine.ephemeral || looksDisposable(scope.cwd)) return;
    const isMadeSafe = analysis.effects.some(
      (each) =>
        each.kind === "run" &&
        each.program === "git" &&
        each.startedBy.length > 0 &&
        (each.folder === scope.cwd || each.args[0] === "clone") &&
        /^(?:stash(?: push| -.*)?|clone .*|commit .*)$/.test(each.args.join(" ")),
    );
    if (!isMadeSafe)
      this.call.destroy("remote-files", `uncommitted work in ${disk.absolute(".").replace(/\/\.$/, "")}`);
  }

  keep(pathspecs: readonly string[], states: readonly FileState[], store: string): void {
    this.keepIn(this.store(store), pathspecs, states);
  }

  /** Even where the disk ignores case, git does not find a path in another spelling. */
  keepIn(holder: string, pathspecs: readonly string[], states: readonly FileState[]): void {
    const { analysis, disk } = this.call;
    const isMisspelt = (spec: string): boolean => {
      const given = normalize(spec)
        .replace(/^(?:\.\.[\\/])+|[\\/]$/g, "")
        .normalize();
      const stored = disk.locate(spec, { follow: false })?.normalize() ?? given;
      return !stored.endsWith(given) && folded(stored).endsWith(folded(given));
    };
    for (const path of pathspecs.some(isMisspelt) ? [] : this.select(pathspecs)) {
      analysis.keep({ path, states }, holder);
      // A copy or move that this call has made is an untracked file.
      for (const copy of states.includes("untracked") ? analysis.copies.holdersWithin(path) : []) {
        analysis.copies.duplicate(copy, join(holder, copy));
      }
    }
  }

  /** Takes a branch or tag off its commits, by deleting it or by pointing it at `movesTo`. */
  dropRef(ref: string, movesTo?: string): void {
    const { repository, session, call } = this;
    const name = ref.replace(/^refs\/heads\//, "");
    if (!repository || movesTo === name) return;
    if (session.saved.has(ref)) return movesTo === undefined ? undefined : this.share(movesTo, name);

    // The repository knows nothing yet of this call's own commits, which are the first to go.
    const made = session.commits.filter((branch) => branch === name).length;
    const steps = made > 0 && name === this.branch ? stepsBack(movesTo) : undefined;
    if (steps !== undefined && steps < made) return;
    // What was staged for those commits went into them.
    if (made > 0) call.analysis.copies.release(this.store("index"));
    for (const held of call.analysis.copies.release(this.store(commitsOn(name))))
      call.emit({ kind: "delete", ...held, sweeping: true });
    if (movesTo !== undefined) this.share(movesTo, name);
    if (steps === made) return;
    const target = steps === undefined ? movesTo : `HEAD~${steps - made}`;

    const refs = isKnown(ref)
      ? [ref]
      : repository
          .lines("for-each-ref", "--format=%(refname)", "refs/heads")
          .filter((each) => globMatcher(ref)(each) && each !== `refs/heads/${this.branch}`);
    for (const each of refs)
      this.emit({ kind: "drop-ref", ref: each, ...(target !== undefined && { movesTo: shown(target) }) });
  }

  /** What this call has committed to one branch is now on another too. */
  share(from: string, to = this.branch): void {
    this.call.analysis.copies.duplicate(this.store(commitsOn(from)), this.store(commitsOn(to)));
  }

  /** Notes that the commits of a branch (by default the present one) now have another home. */
  save(branch = "HEAD"): void {
    this.session.saved.add(`refs/heads/${branch === "HEAD" ? this.branch : branch}`);
  }
}

function findRepository({ disk, scope, analysis }: Invocation): Repository | undefined {
  const { workspace, overlay } = analysis;
  // Of all the places that an unknown folder could be, the project is where most is at stake.
  const cwd = disk.locate(".") ?? (scope.machine ? undefined : workspace.place.project);
  if (cwd === undefined || overlay.kind(cwd) !== "folder") return undefined;
  const root = ancestors(cwd).find((dir) => overlay.kind(join(dir, ".git")));
  return root !== undefined && lstat(join(root, ".git")) ? workspace.repositoryAt(root) : undefined;
}
